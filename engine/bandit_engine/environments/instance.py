"""A problem as people meet it: its mathematics, with names and a story."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import sqrt

from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.text import check_text
from bandit_engine.environments.bandit import MAX_ADVERSARY_ARMS, MAX_ARMS, MAX_HORIZON, Bandit
from bandit_engine.environments.fields import in_order, settle
from bandit_engine.environments.shapes import Normal

MAX_NAME = 24  # of an arm
MAX_FEATURE_NAME = 60


@dataclass(frozen=True)
class Words:
    """What a screen calls things."""

    title: str = ""
    story: str = ""
    arm: str = "coin"
    pull: str = "toss"
    pulls: str = "tosses"
    chose: str = "tossed"
    success: str = "heads"
    failure: str = "tails"
    score: str = "heads"
    context: str = "context"

    def __post_init__(self) -> None:
        for key, text in vars(self).items():
            limit = {"story": 300, "title": 40}.get(key, 16)
            if text or key not in ("title", "story"):
                check_text(key, text, limit)


@dataclass(frozen=True, kw_only=True)
class Instance(Bandit):
    """`Instance([0.2, 0.5, 0.7])` is three coins. Nothing that it adds changes a number."""

    names: Sequence[str] = ()
    feature_names: Sequence[str] = ()
    words: Words = field(default_factory=Words)
    horizon: int | None = None  # a suggested length of play

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.horizon is not None:
            check_whole("The horizon", self.horizon, 1, MAX_HORIZON)
        settle(self, "names", self.per_arm("names", self.names))
        for name in self.names:
            check_text("An arm's name", name, MAX_NAME)
        self._name_features()
        if (self.valued or not self.binary) and self.words.score == Words.score:
            settle(self, "words", replace(self.words, score="points"))  # they aren't heads

    def _name_features(self) -> None:
        names = in_order("features' names", self.feature_names)
        if len(names) not in (0, self.features):
            raise BanditError(
                f"There are {self.features} features, but {len(names)} names for them."
            )
        for name in names:
            check_text("A feature's name", name, MAX_FEATURE_NAME)
        numbered = tuple(f"x{number}" for number in range(1, self.features + 1))
        settle(self, "feature_names", names or numbered)


def i1() -> Instance:
    """The talk's instance I₁: means 0.01, 0.02, …, 0.20."""
    return Instance([arm / 100 for arm in range(1, 21)], horizon=100_000)


def hard(horizon: int, arms: int = 5) -> Instance:
    """The instance behind the √(nT) lower bound: one arm at ½ + √(n/T), the rest at ½."""
    check_whole("The horizon", horizon, 1, MAX_HORIZON)
    check_whole("The number of arms", arms, 2, MAX_ARMS)
    if horizon < 4 * arms:
        raise BanditError(f"The hard instance needs a horizon of at least {4 * arms}.")
    return Instance([0.5] * (arms - 1) + [0.5 + sqrt(arms / horizon)], horizon=horizon)


def adversary(coins: int = 3) -> Instance:
    """It guesses each choice from the player's habits. That coin pays 0, and the others 1."""
    check_whole("The number of an adversary's coins", coins, 2, MAX_ADVERSARY_ARMS)
    story = (
        "Before each toss it guesses your coin from your habits. That coin lands tails, and every "
        "other heads. It never sees your choice in advance."
    )
    words = Words("The adversary", story)
    return Instance([1 - 1 / coins] * coins, adversary=True, words=words, horizon=60)


def testbed(
    offset: float = 0, walk: float = 0, spread: float = 1, sd: float = 1, arms: int = 10
) -> Instance:
    """Sutton and Barto's: each run draws its means from Normal(offset, spread²).

    Their Exercise 2.5 is `testbed(walk=0.01, spread=0)`.
    """
    check_whole("The number of arms", arms, 2, MAX_ARMS)
    story = "Each arm pays a number from a bell curve of its own. Find the one that lies highest."
    if walk:
        story += " The curves drift as you play."
    title = "The ten-armed testbed" if arms == 10 else "The testbed"
    return Instance(
        shapes=[Normal(offset, sd)] * arms,
        spread=spread,
        walk=walk,
        words=Words(title, story, "arm", "pull", "pulls", "pulled"),
        horizon=10_000 if walk else 1000,
    )


testbed.__test__ = False  # type: ignore[attr-defined]  # or pytest would collect it where imported
