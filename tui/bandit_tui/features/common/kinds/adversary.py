"""How a game against the adversary is shown."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from bandit_engine.environments import Guesswork, Instance, Words
from bandit_engine.running import Game, Reveal
from bandit_tui.features.common.coin import reworded, scored
from bandit_tui.features.common.kinds.look import Look
from bandit_tui.features.common.kinds.truth import Spans, Truth
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.wording import amount, counted

if TYPE_CHECKING:  # it needs NumPy, which the first frame does not
    from bandit_engine.running import Trace

UNLIKELY = 0.05  # a habit is named only if luck alone would seldom be guessed so often


def _guessed(trace: "Trace", made: int) -> int:
    """Return how many of a player's first `made` choices its adversary expected."""
    return int((trace.choices[:made] == trace.remarks[:made]).sum())


class AdversaryLook(Look):
    glossary = MappingProxyType(
        {"regret": "what the best single coin in hindsight would have paid, less what you got"}
    )
    standings = "one adversary each"
    about_replay = "Everyone faces their own copy of the adversary, and ◀ marks its guess."
    report_note = (
        "Each algorithm faced its own copy of the adversary. Regret is against the best arm in "
        "hindsight: the one that would have paid most on the rewards that were set."
    )
    run_facts = MappingProxyType(
        {"guessed": lambda trace: _guessed(trace, trace.played) / trace.played}
    )

    def about(self, game: Game) -> str:
        return (
            "Before each toss the adversary guesses your coin: the one that has most often "
            "followed your last two. That coin lands tails, and every other heads. Any habit can "
            "be learnt, so only choosing at random is safe. Each algorithm faces an adversary of "
            "its own."
        )

    def secret(self, game: Game) -> str:
        return ""

    def has_beliefs(self, game: Game) -> bool:
        return False

    def truth(self, reveal: Reveal) -> Truth:
        return AdversaryTruth(reveal)

    def against(self, words: Words) -> str:
        return f" against the best single {words.arm} in hindsight"

    def regret_from(self, words: Words) -> str:
        return f"what the best single {words.arm} would have paid"

    def facts(self, coins: Instance, horizon: int) -> Mapping[str, float]:
        return {}

    def truth_at(self, coins: Instance, t: int) -> Spans:
        return [("each against its own adversary", "muted")]

    def replay_note(self, words: Words) -> str:
        return f"◀ is its guess. Regret is in {words.score},{self.against(words)}."

    def marks(self, trace: "Trace", t: int) -> Mapping[int, tuple[str, str]]:
        return {int(trace.remarks[t - 1]): ("◀", "bad bold")}

    def aside(self, trace: "Trace", made: int) -> str:
        return f"guessed {_guessed(trace, made) / made:.0%}" if made else ""

    def commentary(self, trace: "Trace", made: int, decided: bool) -> str:
        coins, guesses = trace.deal.coins, trace.remarks
        now = f"expected {coins.words.arm} {guesses[made - 1] + 1}, and " if decided else ""
        return (
            f"Its adversary {now}has guessed {_guessed(trace, made):,} of {made:,}; "
            f"1 in {coins.arms} is chance."
        )

    def columns(self, trace: "Trace") -> Mapping[str, Sequence[float]]:
        return {"guess": (trace.remarks + 1).tolist()}

    def exported(self, trace: "Trace") -> Mapping[str, object]:
        return {"guesses": self.columns(trace)["guess"]}

    def means_in_words(self, coins: Instance, listed: str) -> str:
        return f"Each plays its own adversary, and regret is{self.against(Words(arm='arm'))}."


class AdversaryTruth(Truth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        self.guesswork = Guesswork.of(self.coins.arms, reveal.choices, reveal.remarks)
        self.best = self.guesswork.best_arms

    def title(self) -> str:
        return "How often it guessed you"

    def regrets(self) -> list[str]:
        got, regret = self.reveal.reward, self.reveal.regret
        return [
            f"On the results set for you, the best single {self.words.arm} would have paid "
            f"{scored(got + regret, self.words)}, and you got {amount(got)}. The gap, "
            f"{amount(regret)}, is your regret. Each player's adversary set different results."
        ]

    def verdict(self) -> str:
        guesswork, habit = self.guesswork, self.guesswork.habit
        tosses = counted(len(guesswork.guesses), "toss", "tosses")
        text = (
            f"It guessed {guesswork.right} of your {tosses}; chance gets 1 in {self.coins.arms}. "
        )
        if guesswork.by_luck > UNLIKELY or habit is None:
            text += "No habit gave you away."
        else:
            first, second = (arm + 1 for arm in habit.after)
            text += (
                f"A habit gave you away: after coin {first} then coin {second}, you tossed "
                f"coin {habit.then + 1} in {habit.times} cases of {habit.out_of}."
            )
        return reworded(text, self.words)

    def heights(self) -> tuple[int, int]:
        return self.coins.arms + 3, 2 * self.coins.arms + 5

    def figure(self, arm: int) -> str:
        return str(self.guesswork.paid[arm])

    def draw(self, canvas: Canvas) -> None:
        guesswork, (least, most) = self.guesswork, self.heights()
        canvas = canvas.middle(canvas.width, most if canvas.height >= most else least + 1)
        shares = ("guessed", guesswork.rate, "accent"), ("by chance", guesswork.chance, "muted")
        for y, (label, share, ink) in enumerate(shares):
            figure = f"{share:>4.0%} ", "bold"
            canvas.write(0, y, f"{label:<10}", figure, (bar(share, canvas.width - 15), ink))
        table = canvas.part(0, 2 + (canvas.height > least))
        if table.height <= self.coins.arms:
            table.write(0, 0, (f"What each {self.words.arm} would have paid", "muted"))
            self._draw_briefly(table.part(0, 1))
            return
        rows: list[Spans] = [
            [
                self.name(arm, self.best),
                f"{sum(seen):.0f} of {len(seen)}",
                (self.figure(arm), "bold"),
            ]
            for arm, seen in enumerate(self.seen)
        ]
        self.draw_rows(table, [self.words.score, "you got", "would pay"], rows)
