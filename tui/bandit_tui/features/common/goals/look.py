"""What the screens ask about a goal. The answers here are those for earning the most reward."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bandit_engine.environments import Instance, Words
from bandit_tui.features.common.coin import scored
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import short

if TYPE_CHECKING:  # they need NumPy, which the first frame does not
    import numpy as np
    from numpy.typing import NDArray

    from bandit_engine.running import Curve, Floats, Result, Trace

    Times = NDArray[np.int64]

Points = tuple["Sequence[int] | Times", "Sequence[float] | Floats"]  # pulls, and a figure at each

HEADINGS = {
    "pseudo_regret": "Mean pseudo-regret in {score}",
    "regret": "Mean regret in {score}",
    "best_share": "Mean share of pulls on the best arm",
    "step_reward": "Mean reward of each pull",
    "step_best": "Share of runs that pull the best arm",
}
ON_REGRET = "Regret is the shortfall from the best arm. Pseudo-regret leaves out luck."


@dataclass(frozen=True)
class Caption:
    """The words on a replay's chart."""

    title: str  # on its frame, after "Everyone's"
    forms: Sequence[str]  # where it has no frame, the fullest first
    advice: str = ""
    digits: int = 1  # of each line's last figure
    least_top: float = 2  # the y axis reaches at least this


def with_error(curve: "Curve") -> str:
    digits = 2 if abs(curve.mean) < 100 else 1
    return short(curve.mean, digits) + ("" if curve.se is None else f" ± {short(curve.se, digits)}")


def share_with_error(curve: "Curve") -> str:
    return f"{curve.mean:.1%}" + ("" if curve.se is None else f" ± {curve.se:.1%}")


class GoalLook:
    """How a goal is shown, whatever the kind of problem."""

    # A person's game

    game_route, reveal_route = "game", "reveal"
    tosses = 20  # in a game or a replay, unless the problem has a length of its own
    unreviewed = ""  # why its games have no grades or hints, as a phrase

    def check_game(self, instance: Instance) -> None:
        """Refuse a problem that a person can't play with this goal."""

    def played(self, problem: str) -> str:
        """Return what History says was played, given the problem's name and length."""
        return problem

    def outcome(self, game: GameRecord) -> str:
        """Return what History says of a game that has had all its tosses."""
        return scored(game.score, game.outline.words)

    # In a replay

    about_replay = ""  # the last paragraph of the replay's help
    shows_regret = True  # or else each pane has its `standing` in that place
    slowing = 0  # how many steps below the usual speed it starts

    def replay_length(self, own: int | None) -> int:
        """Return how long a replay is, given the problem's own length if it has one."""
        return own or self.tosses

    def score(self, trace: "Trace", made: int) -> str:
        """Return a number and its noun for a pane's corner, after so many pulls."""
        return scored(trace.total_reward.item(made - 1) if made else 0, trace.deal.coins.words)

    def standing(self, trace: "Trace", made: int, width: int) -> Sequence[Span]:
        """Return a line on how near a player is to the goal."""
        return ()

    def conclusion(self, trace: "Trace", made: int) -> str:
        """Return a sentence on how a player's run has ended, if it has and there is one."""
        return ""

    def tour_card(self, trace: "Trace", made: int) -> tuple[str, str]:
        """Return the title and the text with which the tour explains a pane's last line."""
        words, regret = trace.deal.coins.words, short(trace.regret[made - 1] if made else 0, 1)
        moral = "Below zero, luck has put it ahead." if regret[0] == "-" else "Lower is better."
        return "Its regret", (
            f"Regret is how far a player is behind {look_of(trace.deal.coins).regret_from(words)}. "
            f"For {trace.title} it is {regret} {words.score} so far. {moral}"
        )

    def caption(self, coins: Instance, pseudo: bool) -> Caption:
        measure = "pseudo-regret" if pseudo else "regret"
        full, hindsight = f"{measure} in {coins.words.score}", look_of(coins).against(coins.words)
        return Caption(full + hindsight, (full, measure), "" if hindsight else "lower is better")

    def curve(self, trace: "Trace", times: "Times", pseudo: bool) -> Points:
        """Return a player's line on the chart, at about these times: 0, and some pulls made."""
        running = trace.regrets(pseudo)
        if not len(running):
            return [0], [0.0]
        return times, running[times - 1] * (times > 0)

    def target(self, trace: "Trace", t: int) -> tuple[str, Points] | None:
        """Return the name of a line that the players strive to pass, and its points up to `t`."""
        return None

    def span(self, horizon: int, t: int) -> int:
        """Return how many pulls the chart covers at pull `t`."""
        return horizon

    def exported(self, trace: "Trace") -> Mapping[str, object]:
        """Return what the goal adds to a whole run's JSON."""
        return {}

    # In the lab

    def headings(self, instance: Instance) -> dict[str, str]:
        """Return the measures that can be charted, the usual one first, each with its heading."""
        headings = {
            name: text.format(score=instance.words.score) for name, text in HEADINGS.items()
        }
        headings["regret"] += look_of(instance).against(Words(arm="arm"))
        return {measure: headings[measure] for measure in headings if instance.has(measure)}

    def figures(self, result: "Result", wide: bool) -> dict[str, str]:
        """Return an algorithm's cells in the table, by their headings."""
        regret, runs, reward = with_error(result.regret), f"{result.runs:,}", result.reward
        if not result.instance.has("pseudo_regret"):
            return {"regret": regret, "runs": runs, "reward": with_error(reward)}
        cells = {"pseudo-regret": with_error(result.curve("pseudo_regret")), "regret": regret}
        cells |= {"on best arm": f"{result.curve('best_share').mean:.0%}", "runs": runs}
        return cells | ({"reward": with_error(reward)} if wide else {})

    def footnote(self, instance: Instance) -> str:
        """Return what the table's figures mean."""
        return ON_REGRET if instance.has("pseudo_regret") else ""
