"""A chart in the terminal."""

from dataclasses import replace

import numpy as np

from bandit_engine.analysis import Chart, ChartLine
from bandit_engine.running import Curve
from bandit_tui.cli.lab.text import say
from bandit_tui.cli.output import console
from bandit_tui.cli.streams import spelled
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import as_text, hue

SHORTEST_CHART, TALLEST_CHART = 10, 24
OPENING = 40  # pulls: each has a column of its own in the narrowest chart


def print_chart(chart: Chart, height: int) -> None:
    out = console()
    height = min(max(height, SHORTEST_CHART, len(chart.lines) + 2), TALLEST_CHART)
    axis = {"Pulls": "pulls", "Horizon": "the horizon"}.get(chart.xlabel, chart.xlabel)
    joint = ", by" if " against " in chart.ylabel else " against"
    say(f"{chart.ylabel}{joint} {axis}{' (log scale)' if chart.log_x else ''}", "bold")
    series = [
        Line(spelled(bound.label), bound.times, bound.values, "muted", dashed=True)
        for bound in chart.bounds
        if chart.in_reach(bound)
    ]
    labels = fit_apart([spelled(line.label) for line in chart.lines], out.width // 3)
    for number, line in enumerate(chart.lines):
        if chart.stepwise and len(line.xs) > out.width:
            line = _averaged(line, out.width, chart.log_x)
        series.append(Line(labels[number], line.xs, line.curve.means, hue(number), line.level))
    from_zero = chart.along != "constant" and not chart.stepwise
    floor = 0 if from_zero else min(float(line.curve.means.min()) for line in chart.lines)
    canvas = Canvas(out.width, height)
    draw_chart(canvas, series, y_range=(floor, floor), log_x=chart.log_x, per_cent=chart.shares)
    out.print(as_text(canvas))


def print_opening(chart: Chart) -> None:
    """Print the first pulls one by one, where the whole chart had to average them."""
    xs = chart.lines[0].xs
    if chart.stepwise and not chart.log_x and len(xs) > console().width and xs[0] == 1:
        lines = [
            replace(line, xs=line.xs[:OPENING], curve=Curve(line.curve.means[:OPENING], None))
            for line in chart.lines
        ]
        print()
        opening = replace(chart, lines=lines, xlabel=f"the first {OPENING} pulls")
        print_chart(opening, console().height // 3)


def _averaged(line: ChartLine, columns: int, log_x: bool) -> ChartLine:
    """Average the points in each column, where one picked from them would be mostly noise."""
    xs = np.asarray(line.xs, float)
    edges = (np.geomspace if log_x else np.linspace)(xs[0], xs[-1], columns + 1)
    # The first point stands alone, so that the line starts where it should.
    starts = np.union1d([1], np.searchsorted(xs, edges[:-1]))
    sizes = np.diff(starts, append=len(xs))
    middles, means = (np.add.reduceat(each, starts) / sizes for each in (xs, line.curve.means))
    middles[-1] = xs[-1]
    return replace(line, xs=middles.tolist(), curve=Curve(means, None))
