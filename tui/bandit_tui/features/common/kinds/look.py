"""What the screens ask about a kind of problem. The defaults suit coins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from types import MappingProxyType
from typing import TYPE_CHECKING

from bandit_engine.environments import Instance, Words
from bandit_engine.running import Game, Reveal
from bandit_tui.features.common.coin import chance_of
from bandit_tui.features.common.kinds.beliefs import Belief, ChanceBelief
from bandit_tui.features.common.kinds.tally import Tally
from bandit_tui.features.common.kinds.truth import NumberTruth, Spans, Truth

if TYPE_CHECKING:  # it needs NumPy, which the first frame does not
    from bandit_engine.running import Trace

ABOUT_NUMBERS = (
    "Each arm pays a number that scatters about a hidden mean. Trying an arm tells you about it "
    "(exploring); pulling the one that looks best earns the most now (exploiting). The "
    "algorithms then play the same arms, with the same luck."
)


@dataclass(frozen=True)
class Stretch:
    """Some pulls of a game, counted from 0, and the means that held at them."""

    label: str
    pulls: Sequence[int]
    means: Sequence[float | None]


class Look:
    """How a kind of problem is shown. A method that is given a `Game` can know no secret."""

    glossary: Mapping[str, str] | None = None  # in place of the app's own
    standings = "on the same luck"  # over the scores at the end of a game
    about_replay = "Everyone plays the same coins with the same luck. ★ is the best coin."
    report_note = ""  # under the tables of many runs
    # What a lesson may quote of a finished run, besides its reward and regret.
    run_facts: Mapping[str, Callable[["Trace"], float]] = MappingProxyType(
        {"pseudo_regret": lambda trace: trace.regrets(pseudo=True)[-1]}
    )

    # While a person plays

    def about(self, game: Game) -> str:
        """Return the help on a game and its reveal, or "" if each page's own will do."""
        return "" if game.bounded else ABOUT_NUMBERS

    def story(self, game: Game) -> str:
        """Return a sentence for a problem that has no story of its own."""
        words = game.words
        if prior := game.told.get("prior"):
            usual = f"{100 * prior[0] / sum(prior):.2g}%"
            return f"Each {words.arm} has a hidden chance of {words.success}: {usual} on average."
        if game.binary:
            return f"Each {words.arm} has its own hidden {chance_of(words, game.valued)}."
        return f"Each {words.arm} pays a number that scatters about a hidden mean."

    def secret(self, game: Game) -> str:
        """Return the line over a card's tally, which says what is unknown."""
        return f"{chance_of(game.words, game.valued)}: ?" if game.binary else "true mean: ?"

    def tally(self, game: Game, arm: int) -> Tally:
        return Tally(game, arm)

    def has_beliefs(self, game: Game) -> bool:
        return game.bounded

    def beliefs(self, game: Game, counts: Sequence[tuple[float, float]]) -> Sequence[Belief]:
        """Return a curve for each arm, given its successes and failures."""
        a, b = game.told.get("prior") or (1, 1)
        return [ChanceBelief(won + a - 1, lost + b - 1, game.binary) for won, lost in counts]

    def pages_features(self, game: Game) -> bool:
        """Return whether a context may have more features than a screen holds."""
        return False

    # Once the means are known

    def truth(self, reveal: Reveal) -> Truth:
        return Truth(reveal) if reveal.deal.coins.bounded else NumberTruth(reveal)

    def against(self, words: Words) -> str:
        """Return what follows the word "regret" in a chart's title."""
        return ""

    def regret_from(self, words: Words) -> str:
        """Return what regret is counted from, for a newcomer."""
        return f"what the best {words.arm} pays on average"

    def stretches(self, coins: Instance, horizon: int) -> list[Stretch]:
        """Return a drawn game's pulls, in groups that have the same means."""
        starts = coins.phase_starts(horizon)
        return [
            Stretch(
                f"From {coins.words.pull} {start}" if len(starts) > 1 else "",
                range(start - 1, stop - 1),
                coins.means_at(start),
            )
            for start, stop in pairwise([*starts, horizon + 1])
        ]

    def class_moral(self, coins: Instance, horizon: int) -> tuple[str, str] | None:
        """Return a headline for the end of a class's round, and the sum behind it."""
        return None

    def facts(self, coins: Instance, horizon: int) -> Mapping[str, float]:
        """Return the figures of a drawn game that a lesson may quote."""
        best = coins.best_at(1)[0]
        return {"best_coin": best + 1, "best_mean": coins.means[best]}

    # In a replay

    def restless(self, coins: Instance) -> bool:
        """Return whether the means differ from each pull to the next."""
        return False

    def truth_at(self, coins: Instance, t: int) -> Spans | None:
        """Return what the status line says at pull `t`, or None to list the means."""
        return None

    def pulls_like(self, trace: "Trace", t: int) -> Sequence[int] | None:
        """Return the pulls, from 0, that a person counts at pull `t`, or None for all of them."""
        return None

    def replay_note(self, words: Words) -> str:
        """Return what a watcher must know to read the panes rightly."""
        return ""

    def marks(self, trace: "Trace", t: int) -> Mapping[int, tuple[str, str]]:
        """Return a character and its ink, for each arm that a pane marks after pull `t`."""
        return {}

    def aside(self, trace: "Trace", made: int) -> str:
        """Return a few words for a pane, once its player has made so many pulls."""
        return ""

    def commentary(self, trace: "Trace", made: int, decided: bool) -> str:
        """Return a sentence for a zoomed pane, in place of its algorithm's summary."""
        return ""

    # In what `replay` prints

    def columns(self, trace: "Trace") -> Mapping[str, Sequence[float]]:
        """Return the columns that follow regret, by their headings. Each has a cell for a pull."""
        return {"pseudo_regret": trace.regrets(pseudo=True).tolist()}

    def exported(self, trace: "Trace") -> Mapping[str, object]:
        """Return what it adds to a run's JSON."""
        return {}

    # In headings

    def size(self, instance: Instance) -> str:
        """Return what a heading says in place of the means, like "3 contexts", or else ""."""
        return ""

    def means_in_words(self, coins: Instance, listed: str) -> str:
        """Return a sentence on a drawn problem's means, which are `listed`."""
        return f"Means: {listed}"
