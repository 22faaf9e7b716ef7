"""The tree for a projector: one line of play, with every move that was weighed at each step."""

from collections.abc import Iterator, Sequence
from itertools import islice

from bandit_engine.tree import Node, Search
from bandit_tui.features.tree.pane import MovePath, link_to
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import counted

SMALL_ROWS, LARGE_ROWS = 5, 8  # for one level
MARGIN = 11  # columns for the names of a level's rows


def _levels(search: Search, wanted: Sequence[int]) -> Iterator[tuple[MovePath, Node, int | None]]:
    """Yield each bandit and its next move, along the `wanted` moves and then the most played."""
    path: MovePath = ()
    while True:
        node = search.open(path)
        chosen = wanted[len(path)] if len(path) < len(wanted) else None
        move = node.best if chosen is None and node.playouts else chosen
        yield path, node, move
        if move is None or node.position.after(move).over:
            return
        path = (*path, move)
        if len(path) >= len(wanted) and not any(search.tree.playouts_at(path)):
            return


def _brief(playouts: int) -> str:
    """Write a count in at most four characters."""
    if playouts < 10_000:
        return str(playouts)
    return f"{playouts / 1e3:.0f}k" if playouts < 999_500 else f"{playouts / 1e6:.0f}M"


def draw_ladder(
    canvas: Canvas, search: Search, wanted: Sequence[int], sides: Sequence[str]
) -> None:
    """Draw a level for each move of the line, as many as fit. Each side is named after its mark."""
    moves = len(search.position.legal)
    margin = MARGIN if canvas.width >= MARGIN + 6 * moves else 0
    large = canvas.width >= MARGIN + 8 * moves and canvas.height >= 3 * LARGE_ROWS
    rows = LARGE_ROWS if large else SMALL_ROWS
    if not margin:
        canvas.centre(canvas.height - 1, ("Under a move: playouts, then mean", "muted"))
    room = max((canvas.height - 1) // rows, 1)
    skipped = max(len(wanted) - room, 0)  # the end of the line matters more than its start
    below = f", below {'→'.join(str(move + 1) for move in wanted[:skipped])}" * (skipped > 0)
    canvas.centre(0, (f"The tree, after {counted(search.playouts, 'playout')}{below}", "bold"))
    pitch = (canvas.width - margin) // moves
    stem = None
    for depth, (path, node, move) in enumerate(
        islice(_levels(search, wanted), skipped, skipped + room)
    ):
        level = canvas.part(0, 1 + depth * rows, None, rows)
        if stem is not None:
            canvas.write(stem, depth * rows, ("│", "muted"))
        side = sides[node.position.side]
        if margin:
            level.write(0, 1 + large, (side, f"{hue(node.position.side)} bold"))
            level.write(0, rows - 3, ("playouts", "muted"))
            level.write(0, rows - 2, ("mean", "muted"))
        left = (canvas.width + margin - pitch * len(node.arms)) // 2
        twigs = [left + pitch * place + (pitch - 1) // 2 for place in range(len(node.arms))]
        _draw_fork(level, twigs, stem)
        for place, arm in enumerate(node.arms):
            cell = level.part(left + pitch * place, 1, pitch)
            _draw_move(cell, node, place, large, arm.move == move, side[0])
            link_to(cell, (*path, arm.move))
            if arm.move == move:
                stem = twigs[place]


def _draw_fork(canvas: Canvas, twigs: Sequence[int], stem: int | None) -> None:
    """Join the move above, which is in column `stem`, to each of its replies."""
    ends = [*twigs, *([] if stem is None else [stem])]
    first, last = min(ends), max(ends)
    for x in range(first, last + 1):
        joints = "│╭╮┬" if x in twigs else "────"
        if x == stem:
            joints = "│├┤┼" if x in twigs else "│╰╯┴"
        canvas.write(
            x, 0, (joints[(x < last) + 2 * (x > first)], "faint" if stem is None else "muted")
        )


def _draw_move(cell: Canvas, node: Node, place: int, large: bool, on_line: bool, mark: str) -> None:
    arm, ink = node.arms[place], hue(node.position.side)
    ink, number = ink if arm.playouts else "faint", str(arm.move + 1)
    if large:
        draw_large(cell, 0, number, 1, "bold" if on_line else ink)
        most = max(1, *(each.playouts for each in node.arms))
        cell.write(1, 3, (bar(arm.playouts / most, cell.width - 2), ink))
    else:
        cell.centre(0, (f"{mark}{number}", f"{ink} bold reverse" if on_line else f"{ink} bold"))
    if arm.playouts:
        y, star = 4 if large else 1, "★" * (large and arm.move == node.best)
        count = f"{arm.playouts:,}" if large and arm.playouts < 1e5 else _brief(arm.playouts)
        cell.centre(y, (count, "bold" if on_line else ""), (star, "accent"))
        cell.centre(y + 1, (f"{arm.mean:.2f}", "bold" if on_line else "muted"))
