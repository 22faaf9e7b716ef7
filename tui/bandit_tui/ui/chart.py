"""A line chart, with each line named at its end rather than by colour alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import ceil, floor, isfinite, log10

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import SIDE, Curves, Stroke
from bandit_tui.ui.text import fit, width_of

OVERHANG = 3 / 8  # of a row: from its middle to its outermost dot
# The braille bits of a cell's top 0 to 4 dots: in its left column, and then in its right.
TOP_DOTS = np.array([0, 1, 3, 7, 71, 0, 8, 24, 56, 184], np.uint8)
BRAILLE = np.array([" ", *(chr(0x2800 + dots) for dots in range(1, 256))], dtype=object)


@dataclass(frozen=True)
class Line:
    label: str
    xs: ArrayLike  # rising
    ys: ArrayLike
    ink: str
    dashed: bool = False


def tick(number: float) -> str:
    number = round(number, 9)
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= size and number * 10 % size == 0:
            return f"{number / size:g}{suffix}"
    return f"{number:z,.0f}" if abs(number) >= 1000 else f"{number:z.4g}"


def ticks(low: float, high: float, most: int, least_step: float = 0) -> list[float]:
    """Return at most about `most` round numbers from `low` to `high`."""
    rough = max((high - low) / max(most, 1), least_step)
    unit = 10.0 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    return [step * i for i in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def log_ticks(low: float, high: float) -> list[float]:
    """Return the powers of ten in a range, with 2 and 5 times them if it is under two decades."""
    factors = (1, 2, 5) if high < 100 * low else (1,)
    powers = range(floor(log10(low)), floor(log10(high)) + 1)
    return [x for p in powers for factor in factors if low <= (x := factor * 10.0**p) <= high]


def on_rows(low: float, high: float, rows: int) -> tuple[float, float, list[float]]:
    """Return the tightest range around `low` and `high` with ticks on evenly spaced rows."""
    power = 10.0 ** floor(log10((high - low) / rows))
    spacings = range(1, 2) if rows < 4 else range(2, min(max(rows // 2, 3), 6))
    factors = (1, 2, 5) if rows > 12 else (1, 2, 3, 4, 5)  # a small chart has no rows to waste
    steps = [power * decade * factor for decade in (1, 10, 100) for factor in factors]
    per_row, apart = min(
        (size, apart)
        for step, apart in product(steps, spacings)
        if floor(low / (size := step / apart) + OVERHANG) + rows - 1 + OVERHANG >= high / size
    )
    bottom = floor(low / per_row + OVERHANG)
    top = bottom + rows - 1
    marked = [row * per_row for row in range(bottom, top + 1) if row % apart == 0]
    return (bottom - OVERHANG) * per_row, (top + OVERHANG) * per_row, marked


def draw_chart(
    canvas: Canvas,
    series: Sequence[Line],
    x_range: tuple[float, float] | None = None,
    y_range: tuple[float, float] = (0, 0),
    log_x: bool = False,
    label_width: int | None = None,
    cursor: float | None = None,
    per_cent: bool = False,
) -> None:
    """Draw lines, of which the later lie on top and are named first.

    The y axis covers at least `y_range`. With `per_cent`, it marks shares from 0% to 100%.
    """
    lines = [(each, np.asarray(each.xs, float), np.asarray(each.ys, float)) for each in series]
    lines = [line for line in lines if len(line[1])]
    if not lines:
        return
    scaled = np.concatenate([y_range, *(ys for _, _, ys in lines)])
    low, high = float(np.nanmin(scaled)), float(np.nanmax(scaled))
    high = high if high > low + 1e-9 else low + 1
    first, last = x_range or (min(xs[0] for _, xs, _ in lines), max(xs[-1] for _, xs, _ in lines))
    first = 1 if log_x and first <= 0 else first
    last = last if last > first else first + 1

    height = canvas.height - 1
    if height < 2:
        return
    low, high, y_ticks = on_rows(low, high, height)
    y_ticks = [y for y in y_ticks if not (per_cent and round(y, 9) > 1)]
    y_labels = [f"{tick(100 * y)}%" if per_cent else tick(y) for y in y_ticks]
    left = max([3, *map(len, y_labels)]) + 1
    if label_width is None:
        label_width = min(max(width_of(each.label) for each in series), canvas.width // 3)
    plot = canvas.part(left + 1, 0, canvas.width - left - 2 - label_width, height)
    if plot.width < 4:
        return

    def along(x: ArrayLike) -> NDArray[np.float64]:
        """Return how far along x is, from 0 at the left edge to 1 at the right."""
        if log_x:
            return np.asarray(np.log(np.maximum(x, 1e-9) / first) / np.log(last / first))
        return np.asarray((np.asarray(x) - first) / (last - first))

    def down(y: ArrayLike) -> NDArray[np.float64]:
        """Return how far down y is, in dots from the top."""
        return np.asarray((high - np.asarray(y)) / (high - low) * (4 * height - 1))

    marked = [round(float(down(value))) // 4 for value in y_ticks]
    for y, text in zip(marked, y_labels, strict=True):
        canvas.write(0, y, (text.rjust(left - 1), "muted"))
    if log_x:
        x_ticks = log_ticks(first, last)
    else:
        x_ticks = ticks(first, last, plot.width // 9, least_step=last >= 2)
    free = 0
    for value in x_ticks:
        text = tick(value)
        x = left + 1 + round(float(along(value)) * (plot.width - 1)) - len(text) // 2
        x = min(x, left + 1 + plot.width - len(text))
        if x >= free:
            free = canvas.write(x, height, (text, "muted")) + 1

    traced = [(each, along(xs), down(ys)) for each, xs, ys in lines]
    at = None if cursor is None else float(along(cursor))
    if canvas.in_browser:
        plot.figure(_curves(plot, traced, marked, at))
    else:
        for y in range(height):
            canvas.write(left, y, ("┤" if y in marked else "│", "faint"))
        _draw_lines(plot, traced, at)
    # The names travel with the lines' ends, above the axis.
    reach = ceil(min(max(xs[-1] for _, xs, _ in traced), 1) * plot.width)
    _draw_labels(canvas.part(left + 2 + reach, 0, label_width, height), traced)


Traced = tuple[Line, NDArray[np.float64], NDArray[np.float64]]


def _curves(
    plot: Canvas, lines: Sequence[Traced], marked: Sequence[int], cursor: float | None
) -> Curves:
    """Return the lines for a browser, over a rule along each of the `marked` rows."""
    rules = "".join(f"M0 {SIDE * (row + 0.5) / plot.height:.0f}H{SIDE}" for row in marked)
    strokes = [Stroke(rules, "muted", "rule")]
    margin = SIDE / plot.width / 2  # the x axis runs between the middles of its end cells
    if cursor is not None:
        x = margin + cursor * (SIDE - 2 * margin)
        strokes.append(Stroke(f"M{x:.0f} 0V{SIDE}", "faint", "dashed"))
    for each, xs, ys in lines:
        if len(xs) > 2 * plot.width:
            evenly = np.linspace(max(xs[0], 0), min(xs[-1], 1), 2 * plot.width)
            xs, ys = evenly, np.interp(evenly, xs, ys)
        across, down = SIDE - 2 * margin, SIDE / plot.height / 4
        points = [
            f"{margin + x * across:.0f} {(y + 0.5) * down:.0f}"
            for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
            if 0 <= round(x, 9) <= 1 and isfinite(y)
        ]
        if points:
            manner = "dashed" if each.dashed else "line"
            strokes.append(Stroke(f"M{' '.join(points)}h0", each.ink, manner))
    return Curves(tuple(strokes))


def _dots_of(plot: Canvas, lines: Sequence[Traced]) -> NDArray[np.uint8]:
    """Return, for each line, the dots that it lights in each cell."""
    across = 2 * plot.width
    columns, edges = np.arange(across), (np.arange(across + 1) - 0.5) / (across - 1)
    # Each column of dots covers the stretch of the line between its two edges.
    at = np.array([np.interp(edges, xs, ys) for _, xs, ys in lines]).round()
    start, end = at[:, :-1], at[:, 1:]
    start = start + np.sign(end - start)
    first, last, dashed = np.array([(xs[0], xs[-1], s.dashed) for s, xs, _ in lines]).T[..., None]
    dashed = dashed * (last > first)  # an upright line could fall between two dashes
    lit = (edges[1:] >= first) & (edges[:-1] <= last) & (dashed * (columns % 4) < 2)
    lit &= ~np.isnan(start)
    bounds = np.where(lit, [np.minimum(start, end), np.maximum(start, end) + 1], 0)
    bounds = bounds.clip(0, 4 * plot.height).astype(np.int16)[:, :, None]
    above = (bounds - np.arange(0, 4 * plot.height, 4, dtype=np.int16)[:, None]).clip(0, 4)
    under_top, under_bottom = TOP_DOTS.take(above + (5 * (columns % 2)).astype(np.int16))
    halves: NDArray[np.uint8] = under_top ^ under_bottom
    return halves[..., ::2] | halves[..., 1::2]


def _draw_lines(plot: Canvas, lines: Sequence[Traced], cursor: float | None) -> None:
    across = 2 * plot.width
    dots = np.zeros((plot.height, plot.width), np.uint8)
    inks = np.full(dots.shape, "", dtype=object)
    if cursor is not None:
        column = round(cursor * (across - 1))
        dots[:, column // 2], inks[:, column // 2] = (5, 40)[column % 2], "muted"
    for (each, _, _), cells in zip(lines, _dots_of(plot, lines), strict=True):
        drawn = cells > 0
        if each.ink != "faint":  # a cell has one ink, so a faint line gives way to a bright one
            dots[drawn & (inks == "faint")] = 0
        dots |= cells
        inks[drawn] = each.ink
    for y, (cells, row_inks) in enumerate(zip(BRAILLE[dots].tolist(), inks.tolist(), strict=True)):
        plot.paint(0, y, cells, row_inks)


def _draw_labels(margin: Canvas, lines: Sequence[Traced]) -> None:
    """Name each line as near its end as can be, in the lines' order from top to bottom.

    Where not all fit, a name is left out rather than pushed along to the end of another line.
    """
    ends = [
        (float(ys[-1]) if np.isfinite(ys[-1]) else 0.0, each)
        for each, _, ys in lines[::-1]
        if each.label
    ]
    named: list[tuple[float, Line]] = []
    for entry in ends:
        trial = sorted([*named, entry], key=lambda pair: pair[0])
        wanted = [round(end) // 4 for end, _ in trial]
        if len(ends) <= margin.height or (
            len(trial) <= margin.height
            and all(
                abs(y - row) <= 1
                for y, row in zip(spread(wanted, margin.height), wanted, strict=True)
            )
        ):
            named = trial
    rows = spread([round(end) // 4 for end, _ in named], margin.height)
    for y, (_, each) in zip(rows, named, strict=True):
        ink = "muted" if each.ink == "faint" else each.ink
        margin.write(0, y, (fit(each.label, margin.width), ink))


def spread(wanted: Sequence[int], height: int) -> list[int]:
    """Give each label a row of its own, in order, at or under the one that it wants."""
    rows = [-1]
    for place, row in enumerate(wanted):
        rows.append(min(max(row, rows[-1] + 1), height - len(wanted) + place))
    return rows[1:]
