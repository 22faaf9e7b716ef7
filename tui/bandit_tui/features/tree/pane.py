"""A position's bandit, a row to each move, and the tree that has grown under it."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import inf

from bandit_engine.algorithms import chance_text
from bandit_engine.tree import Arm, Node, Search
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import short

MovePath = tuple[int, ...]


def link_to(canvas: Canvas, path: MovePath) -> None:
    moves = ", ".join(str(move + 1) for move in path)
    canvas.link(f"open({', '.join(map(str, path))})", f"open {moves}")


def draw_arms(
    canvas: Canvas, node: Node, path: MovePath, shows: str, aimed: int | None, live: bool
) -> None:
    """Draw a heading, then a row for each move, legal or not, so that none changes place."""
    ink, most = hue(node.position.side), max(1, *(arm.playouts for arm in node.arms))
    last = "" if shows == "mean" else shows  # a greedy rule has nothing but the mean
    digits = max(len(f"{node.playouts:,}"), 5)
    spare = canvas.width - digits - (20 if last else 12)
    gauge = spare // 2 if spare >= 24 and shows in ("index", "draw") else 0
    canvas.write(0, 0, ("move playouts", "muted"))
    canvas.right(0, ("mean" + last.rjust(8 if last else 0), "muted"))
    pitch = 2 if canvas.height > 2 * node.position.game.width else 1
    arms = {arm.move: arm for arm in node.arms}
    for move in range(node.position.game.width):
        row = canvas.part(0, (move + 1) * pitch, None, pitch)
        if not (arm := arms.get(move)):
            row.write(1, 0, (str(move + 1), "faint"))
            continue
        best, next_up = arm.playouts and move == node.best, live and move == node.moment.choice
        row.write(
            0,
            0,
            (f"▶{move + 1}", "accent bold reverse") if move == aimed else (f" {move + 1}", ink),
            (" ★ " if best else "   ", "accent"),
            (f"{arm.playouts:{digits},} ", "bold" if best else ""),
            (bar(arm.playouts / most, spare - gauge), ink),
            *_gauge(arm, shows, gauge, ink),
        )
        numbers: list[Span] = [f"{arm.mean:.2f}" if arm.playouts else "−"]
        if last:
            text = chance_text(arm.index) if shows == "chance" else _index_text(arm.index)
            text = f"→{text}" if next_up else text
            numbers.append((text.rjust(8), "bold" if next_up else "muted"))
        row.right(0, *numbers)
        link_to(row, (*path, move))


def _index_text(index: float) -> str:
    """Write an index with extra decimals, as a search evens them out."""
    return short(index, 3 if abs(index) < 10 else 2)


def _gauge(arm: Arm, shows: str, width: int, ink: str) -> list[Span]:
    """Return a gauge from 0 to 1 of the mean, and then its bonus or a draw."""
    if not width:
        return []
    cells = ["·"] * (width - 1)
    mean, end = (round(min(n, 1) * (len(cells) - 1)) for n in (arm.mean, arm.index))
    if shows == "index":
        cells[: end + 1] = (
            "━" * mean + "●" + "─" * (end - mean) if arm.index < inf else "─" * (end + 1)
        )
    else:
        cells[end] = "◆"
    return [" ", *((cell, "faint" if cell == "·" else ink) for cell in cells)]


def draw_branches(canvas: Canvas, search: Search, path: MovePath, lit: Sequence[int]) -> None:
    """Draw the moves after `path`, as wide as their playouts, each over its replies."""
    playouts = search.tree.playouts_at(path)
    if not (canvas.height and any(playouts)):
        return
    total, side = sum(playouts), (search.position.side + len(path)) % 2
    edges = [round(canvas.width * sofar / total) for sofar in accumulate(playouts, initial=0)]
    for move, (left, right) in enumerate(pairwise(edges)):
        if left == right:
            continue
        branch, onward = canvas.part(left, 0, right - left), (*path, move)
        ink = "accent" if onward == tuple(lit[: len(onward)]) else hue(side)
        if branch.width == 1:
            branch.write(0, 0, ("▌", ink))
            continue
        branch.write(0, 0, (str(move + 1).center(branch.width - 1), f"{ink} reverse"))
        link_to(branch.part(0, 0, None, 1), onward)
        draw_branches(branch.part(0, 1), search, onward, lit)
