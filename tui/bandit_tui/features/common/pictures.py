"""Small pictures of the things that a player chooses among, other than coins."""

import re
from functools import cache

from bandit_tui.ui.bars import half_blocks
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import SIDE, Curves, Stroke

WIDTH, HEIGHT = 10, 8  # in dots, of which a cell holds two, one above the other
ROWS = HEIGHT // 2
_NAMES = "story", "page", "treatment", "advertiser", "route", "arm", "bulb", "chart", "label"
_SHEET = """
########## ########## ..######.. .##...###. ########## #######.## ...####... ........## ...####...
#........# #.#.###### ...####... #..#..#..# ##......## #.#.#.#.## ..######.. ........## ..##..##..
#.######.# ########## .########. ####..#..# #.#....#.# #.#.#.#..# .########. ....##..## .########.
#........# #........# .###..###. #..#..#..# #..#..#..# #######..# .########. ....##..## .#......#.
#.##.###.# #.###.##.# .##....##. #..#..###. #...##...# ########## ..######.. ##..##..## .########.
#.##.###.# #.###....# .##....##. .......... #........# #######... ...####... ##..##..## .#....###.
#........# #........# .###..###. ########## #........# #.....#... .......... ##..##..## .########.
########## ########## .########. .#......#. ########## #######... ...####... ##..##..## .########.
"""
# Each picture's rows of dots, by the word for the thing.
PICTURES = {name: _SHEET.split()[place :: len(_NAMES)] for place, name in enumerate(_NAMES)}


def picture_rows(canvas: Canvas) -> int:
    """Return the height of the largest picture that fits, or 0 if none does."""
    rows = min(canvas.height, canvas.width * ROWS // WIDTH, 2 * ROWS)
    if canvas.in_browser:
        return rows if rows >= 2 else 0
    return rows - rows % ROWS


def draw_picture(canvas: Canvas, name: str, ink: str) -> None:
    """Draw the largest picture that fits, in the middle."""
    rows = picture_rows(canvas)
    canvas = canvas.middle(rows * WIDTH // ROWS, rows)
    if canvas.in_browser:
        canvas.figure(Curves((Stroke(_path(name), ink, "solid"),)))
        return
    for y, line in enumerate(_blocks(name, rows // ROWS)):
        canvas.write(0, y, (line, ink))


@cache
def _blocks(name: str, scale: int) -> list[str]:
    dots = PICTURES[name]
    return half_blocks(
        lambda x, y: dots[y // scale][x // scale] == "#", scale * WIDTH, scale * ROWS
    )


@cache
def _path(name: str) -> str:
    """Return an SVG path with a rectangle for each run of dots, inside a margin of one dot."""
    across, down = SIDE // (WIDTH + 2), SIDE // (HEIGHT + 2)
    return "".join(
        f"M{run.start() * across} {y * down}H{run.end() * across}v{down}H{run.start() * across}z"
        for y, row in enumerate(PICTURES[name], 1)
        for run in re.finditer("#+", f".{row}")
    )
