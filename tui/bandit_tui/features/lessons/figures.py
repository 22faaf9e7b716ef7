"""The pictures that a lesson's experiment can give. Each is plain data that draws itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bandit_engine.algorithms import Moment
from bandit_tui.features.replay.closeup import TRUTH, draw_closeup
from bandit_tui.ui.bars import bar, draw_belief, draw_columns
from bandit_tui.ui.canvas import Canvas, Span, width_of
from bandit_tui.ui.chart import Line, draw_chart, tick, ticks
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import counted, short


class Figure(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


def draw_axis(canvas: Canvas, low: float, high: float, name: str) -> None:
    """Two rows: round numbers, and what they measure."""
    for value in ticks(low, high, canvas.width // 7):
        text = tick(value)
        x = round((value - low) / (high - low) * (canvas.width - 1)) - len(text) // 2
        canvas.write(min(max(x, 0), canvas.width - len(text)), 0, (text, "muted"))
    canvas.centre(1, (name, "muted"))


@dataclass(frozen=True)
class Curves:
    series: Sequence[Line]
    across: str
    log: bool = False

    def draw(self, canvas: Canvas) -> None:
        across = self.across + ", log scale" * self.log
        labels = max(width_of(each.label) for each in self.series)
        labels = min(max(labels, len(across) + 2), canvas.width // 2)
        last = max(float(np.asarray(each.xs).max()) for each in self.series)
        draw_chart(canvas, self.series, (0, last), log_x=self.log, label_width=labels)
        canvas.write(canvas.width - labels + 2, canvas.height - 1, (across, "muted"))


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    error: float
    ink: str


@dataclass(frozen=True)
class Bars:
    bars: Sequence[Bar]

    def draw(self, canvas: Canvas) -> None:
        pitch = max(min((canvas.height + 1) // len(self.bars), 4), 1)
        thick = max(pitch - 2, 1)
        canvas = canvas.middle(canvas.width, pitch * (len(self.bars) - 1) + thick)
        most = max(*(each.value for each in self.bars), 1e-9)
        digits = 2 if most < 10 else 1 if most < 1000 else 0
        left = max(width_of(each.label) for each in self.bars) + 2
        for row, each in enumerate(self.bars):
            y = row * pitch
            drawn = bar(each.value / most, canvas.width - left - 15).rstrip()
            canvas.write(0, y, (each.label, f"{each.ink} bold"))
            for line in range(thick):
                canvas.write(left, y + line, (drawn, each.ink))
            error = (f" ± {short(each.error, digits)}", "muted")
            canvas.write(left + len(drawn) + 1, y, (short(each.value, digits), "bold"), error)


@dataclass(frozen=True)
class Spread:
    """How often each value came up. The values lie on a grid of the given step."""

    values: NDArray[Any]
    counts: NDArray[Any]
    step: float
    span: tuple[float, float]
    usual: tuple[float, float]
    unusual: str  # what to call the values beyond `usual`
    across: str

    def _outside(self, values: NDArray[Any]) -> NDArray[np.bool_]:
        return (values < self.usual[0] - 1e-9) | (values > self.usual[1] + 1e-9)

    @property
    def unusual_share(self) -> float:
        return float(self.counts[self._outside(self.values)].sum() / self.counts.sum())

    def draw(self, canvas: Canvas) -> None:
        bars = canvas.part(0, 0, None, canvas.height - 2)
        # Each column shows the grid point nearest to it.
        points = (np.linspace(*self.span, canvas.width) / self.step).round()
        shares = self.counts / self.counts.max()
        share_at = dict(zip((self.values / self.step).round(), shares.tolist(), strict=True))
        heights = [share_at.get(point, 0.0) for point in points]
        if canvas.width >= 3 * (points[-1] - points[0]):
            for x in np.flatnonzero(np.diff(points)):
                heights[x] = 0
        outside = self._outside(points * self.step)
        draw_columns(bars, heights, ["bad" if out else "good" for out in outside])
        for edge in np.flatnonzero(np.diff(outside)).tolist():
            column = edge + bool(heights[edge] and not outside[edge])
            for y in range(bars.height - ceil(heights[column] * bars.height)):
                bars.write(column, y, ("│", "muted"))
        draw_axis(canvas.part(0, bars.height), *self.span, "")
        share = self.unusual_share
        canvas.write(0, canvas.height - 1, (f"{self.unusual}: ", "bad"), (f"{share:.1%}", "bold"))
        canvas.right(canvas.height - 1, (self.across, "muted"))


@dataclass(frozen=True)
class Closeup:
    shows: str
    moment: Moment
    truths: Sequence[float | None]
    pulls: Sequence[int]

    def draw(self, canvas: Canvas) -> None:
        names = [f"Coin {arm + 1}" for arm in range(len(self.pulls))]
        draw_closeup(canvas, self.shows, self.moment, names, self.truths, self.pulls)


@dataclass(frozen=True)
class Belief:
    heads: int
    tails: int
    mean: float
    variance: float
    wins: float | None


@dataclass(frozen=True)
class BeliefCurves:
    beliefs: Sequence[Belief]

    def draw(self, canvas: Canvas) -> None:
        left, each = 24, min((canvas.height - 2) // len(self.beliefs), 16)
        canvas = canvas.middle(canvas.width, each * len(self.beliefs) + 2)
        for arm, belief in enumerate(self.beliefs):
            row, ink = canvas.part(0, arm * each, None, each), hue(arm)
            name = f"Beta({belief.heads + 1}, {belief.tails + 1})"
            lines: list[list[Span]] = [
                [(f"Coin {arm + 1}", f"{ink} bold"), (f"  {name}", "muted")],
                [f"{counted(belief.heads, 'head')}, {counted(belief.tails, 'tail')}"],
            ]
            if belief.wins is None:
                lines.append([("▲ mean ", "muted"), (f"{belief.mean:.2f}", "bold")])
                lines.append([("variance ", "muted"), (f"{belief.variance:.4f}", "bold")])
            else:
                lines.append([("highest draw ", "muted"), (f"{belief.wins:.1%}", "bold")])
            for y, line in enumerate(lines, max((each - len(lines)) // 2, 0)):
                row.write(0, y, *line)
            curve = row.part(left, 0, None, each - 1)
            draw_belief(curve, belief.heads, belief.tails, ink)
            row.write(left, each - 1, ("·" * curve.width, "faint"))
            row.write(left + round(belief.mean * (curve.width - 1)), each - 1, ("▲", f"{ink} bold"))
        draw_axis(canvas.part(left, canvas.height - 2), 0, 1, "chance of heads")


@dataclass(frozen=True)
class Revealed:
    """A game's true coins and what the player saw of each, beside a chart."""

    means: Sequence[float]
    heads: Sequence[int]
    pulls: Sequence[int]
    chart: Curves

    def draw(self, canvas: Canvas) -> None:
        left, count = 22, len(self.means)
        pitch = max(min((canvas.height + 1) // count, 4), 1)
        coins = canvas.middle(canvas.width, pitch * count - (pitch > 2)).part(0, 0, left - 2)
        for arm, mean in enumerate(self.means):
            y, ink = arm * pitch, hue(arm)
            end = coins.write(0, y, (f"Coin {arm + 1}", f"{ink} bold"), "  ", (short(mean), "bold"))
            if mean == max(self.means):
                coins.write(end + 1, y, TRUTH, (" best", "accent"))
            seen = f"you saw {self.heads[arm]} of {self.pulls[arm]}"
            if pitch > 1:
                coins.write(0, y + 1, (seen if self.pulls[arm] else "never tried", "muted"))
            if pitch > 3:
                coins.write(0, y + 2, (bar(mean, coins.width), ink))
        self.chart.draw(canvas.part(left, 0))
