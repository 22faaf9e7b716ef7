"""Coins side by side: what each promises for the next toss, and for the rest of the game."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_tui.features.lessons.figures.charts import NARROW, draw_axis
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import counted


@dataclass(frozen=True)
class Worth:
    heads: int
    tails: int
    mean: float
    worth: float


@dataclass(frozen=True)
class Worths:
    rows: Sequence[Worth]
    shows: str  # "value" or "index"

    def draw(self, canvas: Canvas) -> None:
        (self._draw_values if self.shows == "value" else self._draw_indices)(canvas)

    def _label(self, arm: int) -> tuple[str, str]:
        best = self.rows[arm].worth == max(coin.worth for coin in self.rows)
        return f"{'▶' if best else ' '} Coin {arm + 1}", f"{hue(arm)} bold"

    def _draw_values(self, canvas: Canvas) -> None:
        """Draw a sum for each coin, with the largest of each column in bold."""
        sums = [(coin.mean, coin.worth - coin.mean, coin.worth) for coin in self.rows]
        largest = [max(column) for column in zip(*sums, strict=True)]
        roomy = canvas.width >= NARROW
        rows: list[list[Span]] = []
        for arm, (coin, terms) in enumerate(zip(self.rows, sums, strict=True)):
            cells = [
                (f"{term:z.2f}", "accent bold" if term == most > 1e-9 else "")
                for term, most in zip(terms, largest, strict=True)
            ]
            seen = f"{coin.heads} of {coin.heads + coin.tails}"
            if canvas.height > 2 * len(sums):
                rows.append([""] * 5)
            rows.append([self._label(arm), seen, *cells])
        header = ["this toss", "+ all later", "= in all"] if roomy else ["now", "+later", "=all"]
        table = canvas.middle(54 if roomy else 38, len(rows) + 1)
        draw_table(table, ["", "heads", *header], rows)

    def _draw_indices(self, canvas: Canvas) -> None:
        pitch = min(max((canvas.height - 2) // len(self.rows), 1), 4)
        canvas = canvas.middle(canvas.width, pitch * len(self.rows) + 2)
        left = 24 if pitch == 1 else 0
        width = canvas.width - left
        for arm, coin in enumerate(self.rows):
            y, ink = arm * pitch, hue(arm)
            seen = f"{counted(coin.heads, 'head')}, {counted(coin.tails, 'tail')}"
            canvas.write(0, y, self._label(arm), (f"  {seen}", "muted"))
            y += pitch > 1
            start, end = (round(number * (width - 1)) for number in (coin.mean, coin.worth))
            canvas.write(left, y, ("·" * width, "faint"))
            canvas.write(left + start, y, ("─" * (end - start) + "┤", f"{ink} bold"))
            canvas.write(left + start - 5, y, (f"{coin.mean:.2f} ", "muted"), side="right")
            canvas.write(left + start, y, ("●", ink))
            x = min(left + end + 1, canvas.width - 5)
            canvas.write(x, y, (f" {coin.worth:.2f}", "bold"), side="left")
        draw_axis(canvas.part(left, canvas.height - 2), 0, 1, "● next toss   ┤ index")
