"""The reveal's box of secrets: each arm's true mean, beside what the player saw."""

from collections.abc import Sequence

from bandit_engine.core import Trait
from bandit_engine.running import Reveal, seen_of
from bandit_tui.features.common.coin import arm_name, chance_of, record, scored
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import amount, counted, digits_for, short

Spans = Sequence[Span]


def percent(chance: float) -> str:
    """Return a chance in whole percent, or to two figures if it is small."""
    return f"{chance:.0%}" if chance >= 0.1 else f"{100 * chance:.2g}%"


class Truth:
    """What a reveal says of arms that pay from 0 to 1. Subclasses tell of other problems."""

    def __init__(self, reveal: Reveal) -> None:
        self.reveal, self.coins = reveal, reveal.deal.coins
        self.words, arms = self.coins.words, range(self.coins.arms)
        self.names = [arm_name(self.words, self.coins.names, arm) for arm in arms]
        self.seen = [seen_of(arm, reveal.choices, reveal.outcomes) for arm in arms]
        end = reveal.deal.horizon
        self.means, self.best = self.coins.means_at(end), self.coins.best_at(end)

    def title(self) -> str:
        what = f"True mean {self.words.score}"
        if self.coins.binary:
            what = f"True {chance_of(self.words, self.coins.valued)}"
        return what if Trait.FIXED_MEANS in self.coins.traits else f"{what}, at the end"

    def best_choice(self) -> str:
        return f"the best {self.words.arm}"

    def verdict(self) -> str:
        """Return a sentence on how well the player chose, for a game that has no review."""
        if not self.reveal.pseudo_regret:
            return f"You always chose {self.best_choice()}."
        lost = scored(round(self.reveal.pseudo_regret, 1), self.words)
        return f"Luck aside, you lost {lost} by passing over {self.best_choice()}."

    def regrets(self) -> list[str]:
        """Return paragraphs that explain regret and pseudo-regret by this game's own figures."""
        got, regret = round(self.reveal.reward, 1), round(self.reveal.regret, 1)
        pseudo_regret = round(self.reveal.pseudo_regret or 0, 1)
        return [
            f"Always choosing {self.best_choice()} gives {scored(got + regret, self.words)} on "
            f"average, and you got {amount(got)}. The gap, {amount(regret)}, is your regret. Good "
            "luck can make it negative.",
            f"Pseudo-regret leaves luck out: it adds up how far each choice's mean fell short of "
            f"the best. Yours is {scored(pseudo_regret, self.words)}.",
        ]

    def moral(self) -> str:
        """Return what the game has to teach, if that doesn't wait for a review."""
        return ""

    def heights(self) -> tuple[int, int]:
        """Return the fewest rows that show it all, and the most that it can use."""
        return self.coins.arms, 4 * self.coins.arms - 1

    def draw(self, canvas: Canvas) -> None:
        (self._draw_briefly if canvas.height < self.coins.arms else self._draw_fully)(canvas)

    def _draw_fully(self, canvas: Canvas) -> None:
        arms = self.coins.arms
        pitch = min((canvas.height + 1) // arms, 5)
        pitch -= pitch <= 3 and pitch * arms > canvas.height
        canvas = canvas.middle(canvas.width, pitch * arms - max(pitch - 3, 0))
        for arm in range(arms):
            self._draw_arm(canvas.part(0, arm * pitch, None, pitch), arm)

    def name(self, arm: int, best: Sequence[int], width: int = 24) -> Span:
        return fit(self.names[arm], width - 2) + (" ★" if arm in best else ""), f"{hue(arm)} bold"

    def figure(self, arm: int) -> str:
        mean = self.means[arm]
        if mean is None:
            return "gone"
        return percent(mean) if self.coins.binary else short(mean, digits_for(self.means))

    def _draw_briefly(self, canvas: Canvas) -> None:
        for arm, place in enumerate(canvas.grid(2, canvas.height, 1, 2)[: self.coins.arms]):
            end = place.right(0, (self.figure(arm), "bold"))
            place.write(0, 0, self.name(arm, self.best, end - 1))

    def _draw_arm(self, canvas: Canvas, arm: int) -> None:
        """Draw its name and its truth, then as room allows a bar, and what the player saw."""
        end = canvas.right(0, (self.figure(arm), "bold"))
        line = "█" * round((self.means[arm] or 0) * canvas.width)
        canvas.write(0, 1, (line, hue(arm)), ("░" * (canvas.width - len(line)), "faint"))
        if canvas.height < 3:
            pays = f"pays {self.coins.values[arm]:g}, " if self.coins.valued else ""
            end = canvas.right(0, (pays + self._seen(arm, briefly=True), "muted"), margin=6)
            canvas.write(0, 0, self.name(arm, self.best, end - 1))
            return
        pays = f", pays {scored(self.coins.values[arm], self.words)}" if self.coins.valued else ""
        name = fit(self.names[arm], end - 8 - len(pays)), f"{hue(arm)} bold"
        canvas.write(0, 0, name, (pays, "muted"), (" ★ best" if arm in self.best else "", "accent"))
        canvas.write(0, 2, (fit(self._seen(arm), canvas.width), "muted"))

    def _seen(self, arm: int, briefly: bool = False) -> str:
        seen, words = self.seen[arm], self.words
        if not seen:
            return "untried" if briefly else "you never tried it"
        if not self.coins.binary:
            mean = short(sum(seen) / len(seen))
            return (
                f"saw {mean}"
                if briefly
                else f"mean seen: {mean}, in {counted(len(seen), words.pull, words.pulls)}"
            )
        if briefly:
            return f"saw {sum(seen):.0f} of {len(seen)}"
        return f"you saw {record(sum(seen), len(seen), words, self.coins.valued)}"

    def draw_rows(
        self,
        canvas: Canvas,
        header: Sequence[str],
        rows: Sequence[Spans],
        left: Sequence[int] = (0,),
    ) -> None:
        """Draw a table in the middle: spaced out if there is room, and with no header if tight."""
        if canvas.height >= 2 * len(rows) + 1:
            rows = [line for row in rows for line in ([""] * len(row), row)]
        header = header if canvas.height > len(rows) else ()
        draw_table(canvas.middle(canvas.width, len(rows) + bool(header)), header, rows, left)


class NumberTruth(Truth):
    """What a reveal says of means that can be any number, with bars to either side of 0."""

    def heights(self) -> tuple[int, int]:
        return self.coins.arms + 1, 2 * self.coins.arms + 1

    def _draw_fully(self, canvas: Canvas) -> None:
        figures = [
            [
                self.name(arm, self.best, canvas.width - 20),
                (self.figure(arm), "bold"),
                short(sum(seen) / len(seen)) if seen else ("−", "muted"),
                (str(len(seen)), "muted"),
            ]
            for arm, seen in enumerate(self.seen)
        ]
        used = sum(max(map(width_of, column)) + 2 for column in zip(*figures, strict=True))
        bars = self._bars(canvas.width - max(used, 21) - len(self.words.pulls) + 2)
        rows = [[name, line, *rest] for (name, *rest), line in zip(figures, bars, strict=True)]
        self.draw_rows(canvas, ["", "", "true", "seen", self.words.pulls], rows, left=(0, 1))

    def _bars(self, width: int) -> list[Span]:
        means = [mean or 0 for mean in self.means]
        low, high = min(*means, 0), max(*means, 0)

        def column(number: float) -> int:
            return round((number - low) / (high - low or 1) * (width - 1))

        zero = column(0)
        bars: list[Span] = []
        for arm, end in enumerate(map(column, means)):
            line = "━" * (zero - end) + "│" + "━" * (end - zero)
            bars.append(((" " * min(zero, end) + line).ljust(width)[: max(width, 0)], hue(arm)))
        return bars
