"""The kinds of experiment. A new one is a file here and an entry below."""

from bandit_tui.lessons.kinds.beliefs import Beliefs
from bandit_tui.lessons.kinds.estimate import Estimate
from bandit_tui.lessons.kinds.game import OwnGame
from bandit_tui.lessons.kinds.growth import Growth
from bandit_tui.lessons.kinds.kind import Kind
from bandit_tui.lessons.kinds.moment import OneMoment
from bandit_tui.lessons.kinds.race import Race

KINDS: dict[str, type[Kind]] = {
    "game": OwnGame,
    "race": Race,
    "growth": Growth,
    "estimate": Estimate,
    "moment": OneMoment,
    "beliefs": Beliefs,
}
