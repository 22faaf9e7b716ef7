"""Pictures of many games: curves, bars and a histogram."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bandit_tui.ui.bars import bar, draw_columns
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart, tick, ticks
from bandit_tui.ui.text import Span, width_of
from bandit_tui.ui.wording import short

NARROW = 56  # in fewer columns, names go over or under what they name


class LessonFigure(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


def draw_axis(canvas: Canvas, low: float, high: float, name: str) -> None:
    """Draw two rows: round numbers, and what they measure."""
    for value in ticks(low, high, canvas.width // 7):
        text = tick(value)
        x = round((value - low) / (high - low) * (canvas.width - 1)) - len(text) // 2
        canvas.write(min(max(x, 0), canvas.width - len(text)), 0, (text, "muted"))
    canvas.centre(1, (name, "muted"))


@dataclass(frozen=True)
class CurveChart:
    series: Sequence[Line]
    across: str
    log: bool = False

    def draw(self, canvas: Canvas) -> None:
        across = self.across + ", log scale" * self.log
        last = max(float(np.asarray(each.xs).max()) for each in self.series)
        if canvas.width < NARROW:
            chart = self._draw_legend(canvas, across)
            unnamed = [replace(each, label="") for each in self.series]
            draw_chart(chart, unnamed, (0, last), log_x=self.log, label_width=0)
            return
        labels = max(width_of(each.label) for each in self.series)
        labels = min(max(labels, len(across) + 2), canvas.width // 2)
        draw_chart(canvas, self.series, (0, last), log_x=self.log, label_width=labels)
        canvas.write(canvas.width - labels + 2, canvas.height - 1, (across, "muted"))

    def _draw_legend(self, canvas: Canvas, across: str) -> Canvas:
        """Draw the legend at the foot, ordered by the lines' ends. Return the room left."""
        rows: list[list[Span]] = [[]]
        for each in sorted(self.series, key=lambda each: -np.asarray(each.ys)[-1]):
            name = (f"{'-' if each.dashed else '─'} {each.label}", each.ink)
            if rows[-1] and width_of(*rows[-1], name) > canvas.width:
                rows.append([])
            rows[-1] += [name, "  "]
        if width_of(*rows[-1], across) > canvas.width:
            rows.insert(0, [])
        top = canvas.height - len(rows)
        for y, row in enumerate(rows, top):
            canvas.write(0, y, *row)
        canvas.right(canvas.height - 1 if rows[0] else top, (across, "muted"))
        return canvas.part(0, 0, None, top)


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
        stacked = canvas.width < NARROW and pitch > 1
        thick = 1 if stacked else max(pitch - 2, 1)
        canvas = canvas.middle(canvas.width, pitch * (len(self.bars) - 1) + thick + stacked)
        most = max(*(each.value for each in self.bars), 1e-9)
        digits = 2 if most < 10 else 1 if most < 1000 else 0
        left = max(width_of(each.label) for each in self.bars) + 2
        for row, each in enumerate(self.bars):
            y = row * pitch
            error = f" ± {short(each.error, digits)}", "muted"
            value = (short(each.value, digits), "bold"), error
            canvas.write(0, y, (each.label, f"{each.ink} bold"), side="left")
            if stacked:
                canvas.right(y, *value)
                canvas.write(0, y + 1, (bar(each.value / most, canvas.width), each.ink))
                continue
            drawn = bar(each.value / most, canvas.width - left - 15).rstrip()
            for line in range(thick):
                canvas.write(left, y + line, (drawn, each.ink))
            canvas.write(left + len(drawn) + 1, y, *value)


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
        narrow = canvas.width < NARROW
        bars = canvas.part(0, 0, None, canvas.height - 2 - narrow)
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
        canvas.right(bars.height + 1, (self.across, "muted"))
