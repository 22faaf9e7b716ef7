"""The share on the best coin at each toss, in solid lines that a projector can show."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from bandit_engine.running import Floats
from bandit_tui.classroom.activities.rounds.results import RoundResults
from bandit_tui.classroom.activities.rounds.rivals import Rival
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import spread, ticks
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import width_of
from bandit_tui.ui.wording import sentence

AXIS = 6  # columns for "100% ┤"
# A point of a line averages several tosses if the game is long, or if the class is too small.
LEAST_POINTS, MOST_POINTS, LEAST_CHOICES = 8, 50, 12
INKS = hue(0), hue(2), hue(3)  # the algorithms'; none is like the class's


def draw_best_share(canvas: Canvas, results: RoundResults, rivals: Sequence[Rival]) -> None:
    horizon, words = results.round.deal.horizon, results.round.words
    steady = ceil(LEAST_CHOICES / max(len(results.standings), 1))
    stretch = max(ceil(horizon / MOST_POINTS), min(steady, horizon // LEAST_POINTS))
    averaged = f"averaged over {stretch} {words.pulls}" if stretch > 1 else ""
    inside = canvas.box(
        f"The share who {words.chose} the best {words.arm}, {words.pull} by {words.pull}",
        (averaged, "muted"),
    )
    if not results.standings:
        inside.centre(inside.height // 2, ("Nobody played this round.", "muted"))
        return
    lined = [rival for rival in rivals if rival.best_share]
    lines = [
        ("By chance", results.round.truth.by_chance, "faint"),
        *((rival.title, np.array(rival.best_share), INKS[n]) for n, rival in enumerate(lined)),
        ("The class", results.best_share, "accent bold"),
    ]
    points = [_in_stretches(shares, stretch) for _, shares, _ in lines]
    labels = [f"{ys[-1]:>4.0%} {line[0]}" for line, (_, ys) in zip(lines, points, strict=True)]
    rows = (inside.height - 2) // 4 * 4 + 1  # so that each quarter has a row
    inside = inside.middle(inside.width, rows + 1)
    plot = inside.part(AXIS, 0, inside.width - AXIS - max(map(width_of, labels)) - 1, rows)
    times = np.linspace(1, horizon, plot.width)
    for (_, _, ink), (xs, ys) in zip(lines, points, strict=True):
        reached = times[times <= xs[-1] + stretch / 2]
        depths = (1 - np.interp(reached, xs, ys)) * (rows - 1)
        (_draw_thick if "bold" in ink else _draw_thin)(plot, depths, ink)

    order = sorted(range(len(lines)), key=lambda line: -points[line][1][-1])
    wanted = [round((1 - points[line][1][-1]) * (rows - 1)) for line in order]
    for line, y in zip(order, spread(wanted, rows), strict=True):
        inside.write(AXIS + plot.width + 1, y, (labels[line], lines[line][2] if line else "muted"))
    for y in range(rows):
        marked = 4 * y % (rows - 1) == 0
        label = f"{1 - y / (rows - 1):.0%}" if marked else ""
        inside.write(0, y, (label.rjust(4), "muted"), (" ┤" if marked else " │", "faint"))
    for toss in {1, *ticks(1, horizon, plot.width // 9, 1)}:
        x, label = round((toss - 1) / max(horizon - 1, 1) * (plot.width - 1)), f"{toss:.0f}"
        inside.write(AXIS + x - len(label) // 2, rows, (label, "muted"))
    inside.write(AXIS + plot.width + 3, rows, (sentence(words.pull), "muted"))


def _in_stretches(shares: Floats, stretch: int) -> tuple[Floats, Floats]:
    """Return the middle toss of each stretch, and the stretch's mean."""
    starts = np.arange(0, len(shares), stretch)
    lengths = np.diff(starts, append=len(shares))
    return starts + (lengths + 1) / 2, np.add.reduceat(shares, starts) / lengths


def _draw_thin(plot: Canvas, depths: Floats, ink: str) -> None:
    """Draw a line through a depth for each column, in rows from the top."""
    rows = depths.round().astype(int).tolist()
    for x, (start, end) in enumerate(pairwise([rows[0], *rows])):
        for y in range(min(start, end), max(start, end)):
            plot.write(x, y, ("│", ink))
        leaving, arriving = "──" if start == end else "╮╰" if start < end else "╯╭"
        plot.write(x, start, (leaving, ink))
        plot.write(x, end, (arriving, ink))


def _draw_thick(plot: Canvas, depths: Floats, ink: str) -> None:
    """Draw a line that is two half blocks thick."""
    halves = (2 * depths).round().astype(int).tolist()
    for x, (start, end) in enumerate(pairwise([halves[0], *halves])):
        start += (end > start) - (end < start)
        lit = range(min(start, end), max(start, end) + 2)
        for y in range(lit[0] // 2, lit[-1] // 2 + 1):
            plot.write(x, y, (" ▄▀█"[2 * (2 * y in lit) + (2 * y + 1 in lit)], ink))
