"""The reveal's box and its moral, for a game with contexts or against an adversary."""

from collections import Counter

from bandit_engine.running import Reveal
from bandit_tui.features.common.coin import reworded
from bandit_tui.features.play.cards import Spans
from bandit_tui.features.play.truth import NumberTruth, Truth
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import counted, short

UNLIKELY = 0.05  # to be guessed so often by luck


class ContextTruth(Truth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        worth = reveal.context_worth
        assert worth is not None
        self.worth = worth

    def moral(self) -> str:
        words, worth = self.words, self.worth
        informed, blind = round(worth.informed, 1), round(worth.blind, 1)
        return (
            f"Ignoring the {words.context} would have cost {short(informed - blind, 1)} "
            f"{words.score}. Each one's best {words.arm} gives {short(informed, 1)} on average; "
            f"{self.names[worth.blind_arm]} for all, {short(blind, 1)}."
        )


class KindsTruth(ContextTruth):
    """The kinds that came most often are first."""

    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        self.tallies = reveal.tallies
        self.came = [sum(tally.pulls for tally in row) for row in self.tallies]
        self.order = sorted(range(len(self.came)), key=lambda kind: -self.came[kind])

    def title(self) -> str:
        return f"Each {self.words.context}'s best {self.words.arm}"

    def heights(self) -> tuple[int, int]:
        kinds = len(self.order)
        return min(kinds, 10) + 1, kinds * (self.coins.arms + 2) - 1

    def draw(self, canvas: Canvas) -> None:
        kinds, block = len(self.order), self.coins.arms + 1
        if canvas.height < kinds * block:
            self._draw_best_only(canvas)
            return
        pitch = min((canvas.height + 1) // kinds, block + 1)
        canvas = canvas.middle(canvas.width, pitch * (kinds - 1) + block)
        for place, kind in enumerate(self.order):
            self._draw_kind(canvas.part(0, place * pitch), kind)

    def _draw_kind(self, canvas: Canvas, kind: int) -> None:
        context = self.coins.contexts[kind]
        end = canvas.right(0, ("true  you saw", "muted"))
        came = f" ×{self.came[kind]}"
        canvas.write(0, 0, (fit(context.name, end - len(came) - 1), "bold"), (came, "muted"))
        names = min(max(map(len, self.names)) + 2, end - 2)
        for arm, (mean, tally) in enumerate(zip(context.means, self.tallies[kind], strict=True)):
            seen = f"{tally.successes} of {tally.pulls}" if tally.pulls else "−"
            canvas.write(1, arm + 1, self.name(arm, self.worth.best_arms[kind], names))
            canvas.write(names + 2, arm + 1, (bar(mean, end - names - 3), hue(arm)))
            canvas.right(arm + 1, (short(mean), "bold"), (f"{seen:>9}", "muted"))

    def _draw_best_only(self, canvas: Canvas) -> None:
        shown = self.order
        if len(shown) > canvas.height:
            shown = shown[: canvas.height - 1]
        rows: list[Spans] = []
        for kind in shown:
            context, (arm, *_) = self.coins.contexts[kind], self.worth.best_arms[kind]
            name = self.name(arm, [arm], canvas.width // 2)
            rows.append([context.name, name, (short(context.means[arm]), "bold")])
        if hidden := len(self.order) - len(shown):
            rows.append([(f"{hidden} more", "muted"), "", ""])
        self.draw_rows(canvas, ["", "", "true"], rows, left=(0, 1))


class TableTruth(ContextTruth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        pulls = range(1, len(reveal.choices) + 1)
        self.came = Counter(list(self.coins.chances_at(t)).index(1) for t in pulls)
        self.best = []

    def title(self) -> str:
        return f"The {self.words.pulls} that came"

    def heights(self) -> tuple[int, int]:
        return self.coins.arms + 1, 2 * self.coins.arms + 1

    def figure(self, arm: int) -> str:
        return str(self.came[arm])

    def draw(self, canvas: Canvas) -> None:
        if canvas.height < self.coins.arms:
            self._draw_briefly(canvas)
            return
        rows: list[Spans] = [
            [self.name(arm, []), (self.figure(arm), "bold"), str(len(seen)), f"{sum(seen):.0f}"]
            for arm, seen in enumerate(self.seen)
        ]
        self.draw_rows(canvas, ["", "came", "you said", "right"], rows)


class AdversaryTruth(Truth):
    def __init__(self, reveal: Reveal) -> None:
        super().__init__(reveal)
        assert reveal.guesswork is not None
        self.guesswork, self.best = reveal.guesswork, reveal.guesswork.best_arms

    def title(self) -> str:
        return "How often it guessed you"

    def moral(self) -> str:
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
        self.draw_rows(table, ["", "you got", "would pay"], rows)


def truth_of(reveal: Reveal) -> Truth:
    coins = reveal.deal.coins
    if coins.adversary:
        return AdversaryTruth(reveal)
    if coins.contextual:
        return TableTruth(reveal) if coins.table else KindsTruth(reveal)
    return Truth(reveal) if coins.bounded else NumberTruth(reveal)
