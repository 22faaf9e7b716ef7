"""Small figures made of block characters."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from math import exp, log, log1p

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import SIDE, Curves, Stroke

BLOCKS = " ▁▂▃▄▅▆▇█"


@lru_cache(maxsize=1024)
def bar(share: float, width: int) -> str:
    """Return a bar in half cells, padded to the width. Anything above zero shows."""
    halves = max(round(2 * width * min(share, 1)), 1) if share > 0 else 0
    return ("█" * (halves // 2) + "▌" * (halves % 2)).ljust(width)[: max(width, 0)]


def half_blocks(lit: Callable[[int, int], bool], columns: int, rows: int) -> list[str]:
    """Return rows of cells that show the dots for which `lit(x, y)`. A cell is two dots high."""
    return [
        "".join(" ▄▀█"[2 * lit(x, y) + lit(x, y + 1)] for x in range(columns))
        for y in range(0, 2 * rows, 2)
    ]


def draw_columns(canvas: Canvas, shares: Sequence[float], inks: Sequence[str]) -> None:
    """Draw a column for each share from 0 to 1, standing on the bottom edge."""
    eighths = [max(round(8 * canvas.height * share), 1) if share > 0 else 0 for share in shares]
    inks = inks[: len(eighths)]
    if canvas.in_browser:
        canvas.figure(_as_figure(canvas, eighths, inks))
        return
    for y in range(canvas.height):
        floor = 8 * (canvas.height - 1 - y)
        canvas.paint(0, y, [BLOCKS[min(max(top - floor, 0), 8)] for top in eighths], list(inks))


def _as_figure(canvas: Canvas, eighths: Sequence[int], inks: Sequence[str]) -> Curves:
    paths: dict[str, str] = {}
    x, across, down = 0, SIDE / max(canvas.width, 1), SIDE / max(8 * canvas.height, 1)
    for (top, ink), same in groupby(zip(eighths[: canvas.width], inks, strict=False)):
        left, x = x * across, x + len(list(same))
        if top:
            column = f"M{left:.0f} {SIDE}v{-min(top * down, SIDE):.0f}H{x * across:.0f}V{SIDE}z"
            paths[ink] = paths.get(ink, "") + column
    return Curves(tuple(Stroke(path, ink, "solid") for ink, path in paths.items()))


def draw_density(canvas: Canvas, density: Callable[[float], float], ink: str) -> None:
    """Fill under a curve, given its logarithm on 0 to 1. A flat one stands low."""
    count = 2 * canvas.width if canvas.in_browser else canvas.width
    logs = [density((x + 0.5) / count) for x in range(count)]
    peak = max(logs, default=0)
    heights = [exp(each - peak) for each in logs]
    scale = min(1, 0.34 * count / (sum(heights) or 1))
    if not canvas.in_browser:
        draw_columns(canvas, [scale * h if h > 0.01 else 0 for h in heights], [ink] * count)
        return
    points = (
        f"{SIDE * x // (count - 1)} {SIDE * (1 - scale * h):.0f}" for x, h in enumerate(heights)
    )
    canvas.figure(Curves((Stroke(f"M0 {SIDE} {' '.join(points)}V{SIDE}", ink, "area"),)))


def draw_belief(canvas: Canvas, successes: float, failures: float, ink: str) -> None:
    """Draw the Beta(successes + 1, failures + 1) density from 0 to 1."""
    draw_density(canvas, lambda x: successes * log(x) + failures * log1p(-x), ink)
