"""Pictures of single coins: an algorithm's view of them, beliefs about them, and the truth."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bandit_engine.algorithms import Moment
from bandit_tui.features.lessons.figures.charts import NARROW, CurveChart, draw_axis
from bandit_tui.features.replay.closeup import TRUTH, draw_closeup
from bandit_tui.ui.bars import bar, draw_belief
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import counted, short


@dataclass(frozen=True)
class CloseupFigure:
    shows: str
    moment: Moment
    names: Sequence[str]
    truths: Sequence[float | None]
    pulls: Sequence[int]
    counted: str
    terms: Mapping[str, Sequence[float]]
    bounded: bool

    def draw(self, canvas: Canvas) -> None:
        draw_closeup(canvas, **vars(self))


@dataclass(frozen=True)
class CoinBelief:
    name: str
    heads: int
    tails: int
    alpha: int = 1  # the prior is Beta(alpha, beta)
    beta: int = 1

    @property
    def shape(self) -> tuple[int, int]:
        return self.heads + self.alpha, self.tails + self.beta

    @property
    def mean(self) -> float:
        return self.shape[0] / sum(self.shape)

    @property
    def variance(self) -> float:
        return self.mean * (1 - self.mean) / (sum(self.shape) + 1)


@dataclass(frozen=True)
class BeliefCurves:
    beliefs: Sequence[CoinBelief]
    wins: Sequence[float]  # each one's share of the highest draws, if any were made

    def _captions(self, arm: int) -> list[list[Span]]:
        belief = self.beliefs[arm]
        lines: list[list[Span]] = [
            [(belief.name, f"{hue(arm)} bold"), (f"  Beta{belief.shape}", "muted")],
            [f"{counted(belief.heads, 'head')}, {counted(belief.tails, 'tail')}"],
        ]
        if self.wins:
            return [*lines, [("highest draw ", "muted"), (f"{self.wins[arm]:.1%}", "bold")]]
        lines.append([("▲ mean ", "muted"), (f"{belief.mean:.2f}", "bold")])
        return [*lines, [("variance ", "muted"), (f"{belief.variance:.4f}", "bold")]]

    def draw(self, canvas: Canvas) -> None:
        left, each = 0 if canvas.width < NARROW else 24, (canvas.height - 2) // len(self.beliefs)
        each = min(each, 16)
        canvas = canvas.middle(canvas.width, each * len(self.beliefs) + 2)
        for arm, belief in enumerate(self.beliefs):
            row, ink, lines = canvas.part(0, arm * each, None, each), hue(arm), self._captions(arm)
            if left:
                for y, line in enumerate(lines, max((each - len(lines)) // 2, 0)):
                    row.write(0, y, *line)
                top = 0
            else:
                top = 2 if each > 4 else 1
                for y, line in enumerate(lines[:top]):
                    row.write(0, y, *line)
                for y, line in enumerate(lines[2 : 2 + top], 2 - len(lines[2:]) if top > 1 else 0):
                    row.right(y, *line)
            curve, (a, b) = row.part(left, top, None, each - 1 - top), belief.shape
            draw_belief(curve, a - 1, b - 1, ink)
            row.write(left, each - 1, ("·" * curve.width, "faint"))
            row.write(left + round(belief.mean * (curve.width - 1)), each - 1, ("▲", f"{ink} bold"))
        draw_axis(canvas.part(left, canvas.height - 2), 0, 1, "chance of heads")


@dataclass(frozen=True)
class Revealed:
    """A game's true coins and what the player saw of each, with a chart."""

    means: Sequence[float]
    heads: Sequence[int]
    pulls: Sequence[int]
    chart: CurveChart

    def draw(self, canvas: Canvas) -> None:
        count = len(self.means)
        if narrow := canvas.width < NARROW:
            pitch, listing, chart = 1, canvas, canvas.part(0, count + (canvas.height > count + 9))
        else:
            pitch, chart = max(min((canvas.height + 1) // count, 4), 1), canvas.part(22, 0)
            listing = canvas.middle(canvas.width, pitch * count - (pitch > 2)).part(0, 0, 20)
        for arm, mean in enumerate(self.means):
            y, ink = arm * pitch, hue(arm)
            end = listing.write(
                0, y, (f"Coin {arm + 1}", f"{ink} bold"), "  ", (short(mean), "bold")
            )
            if mean == max(self.means):
                listing.write(end + 1, y, TRUTH, (" best", "accent"))
            seen = f"you saw {self.heads[arm]} of {self.pulls[arm]}"
            seen = seen if self.pulls[arm] else "never tried"
            if narrow:
                listing.write(21, y, (seen, "muted"))
            elif pitch > 1:
                listing.write(0, y + 1, (seen, "muted"))
            if pitch > 3:
                listing.write(0, y + 2, (bar(mean, listing.width), ink))
        self.chart.draw(chart)
