"""What has been seen of one arm, in the words of its card."""

from bandit_engine.running import Game
from bandit_tui.features.common.coin import record, result_mark, scored, successes
from bandit_tui.features.common.kinds.truth import Spans
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, width_of
from bandit_tui.ui.wording import counted, short

MARKS_KEPT = 50  # more than a card can show


class Tally:
    """An arm's results so far. In a class, `arm` is its place on this student's screen."""

    current = 0  # the row to keep in view

    def __init__(self, game: Game, arm: int) -> None:
        self.game, self.arm = game, arm
        outcomes = game.outcomes
        self.tosses = [t for t, choice in enumerate(game.choices) if choice == arm]
        self.seen = [outcomes[t] for t in self.tosses if t < len(outcomes)]
        self.waiting = len(self.tosses) - len(self.seen)

    @property
    def counts(self) -> tuple[float, float]:
        """The successes and failures that bear on the next choice."""
        return sum(self.seen), len(self.seen) - sum(self.seen)

    def described(self) -> str:
        """Describe the arm's record for a screen reader."""
        game, (wins, losses) = self.game, self.counts
        tosses = round(wins + losses)
        if not tosses:
            return "nothing seen yet"
        if not game.bounded:
            return f"a mean of {short(wins / tosses)} in {tosses}"
        return f"{scored(wins, game.words)} in {tosses}"

    def rows(self) -> tuple[tuple[Spans, ...], ...]:
        """Return each row of the tally, in ever shorter forms."""
        game, tosses = self.game, len(self.seen)
        if not tosses:
            untried = f"not {'tossed' if game.words.pull == 'toss' else 'tried'} yet", "untried"
            forms = ("no result yet", "waiting") if self.waiting else untried
            return (tuple(((form, "muted"),) for form in (*forms, "−")),)
        if game.binary:
            return (self._count_forms(),)
        mean, rough = ((short(sum(self.seen) / tosses, digits), "bold") for digits in (2, 1))
        label = "mean ", "muted"
        return (((label, mean), (label, rough), (rough,)),)

    def _count_forms(self) -> tuple[Spans, ...]:
        game, tosses, wins = self.game, len(self.seen), sum(self.seen)
        words, valued = game.words, game.valued
        rate = f"  {wins / tosses:.0%}", "muted"
        full = record(wins, tosses, words, valued), "bold"
        usual = f"{successes(wins, words, valued)} in {tosses}", "bold"
        brief = (((f"{wins:.0f}{of}{tosses}", "bold"),) for of in (" of ", "/"))
        # A form with a rate is as wide on every card, so that all of them use it or none does.
        most = max(map(game.choices.count, range(game.arms)))
        return (
            _as_wide_as(f"{record(game.horizon, game.horizon, words, valued)}  100%", full, rate),
            _as_wide_as(f"{successes(most, words, valued)} in {most}  100%", usual, rate),
            (usual,),
            *brief,
        )

    def count(self) -> Span:
        """Return how many results its mean is of."""
        words = self.game.words
        return counted(len(self.seen), words.pull, words.pulls) * bool(self.seen), "muted"

    def marks(self) -> tuple[Span, ...]:
        game, ink = self.game, f"{hue(self.arm)} bold"
        marks = [
            (result_mark(game, outcome), ink if outcome or not game.binary else "muted")
            for outcome in self.seen[-MARKS_KEPT:]
        ]
        return *marks, *[("?", "muted")] * min(self.waiting, MARKS_KEPT)


def _as_wide_as(text: str, *spans: Span) -> Spans:
    spare = width_of(text) - width_of(*spans)
    return " " * (spare - spare // 2), *spans, " " * (spare // 2)
