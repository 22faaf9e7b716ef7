"""The board: the game's pieces large, and those that the search only imagines small."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bandit_engine.tree import BoardGame, Position
from bandit_tui.features.common.coin import disc
from bandit_tui.ui.bars import bar, draw_columns, half_blocks
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.figures import BoardFigure, BoardSquare, Piece
from bandit_tui.ui.palette import hue

PIECE_ROWS = (1, 2, 3, 5, 7, 9)
TALLEST_BAR = 3
TILES = ["▄▄▄", "███"], ["▄▄▄", "█▄█"]  # discs of two rows would run into one another


@dataclass(frozen=True)
class Scene:
    position: Position  # with every piece, real or imagined
    real: int  # how many of its moves have been made in the game
    chosen: int  # how many more were chosen in the tree; the rest were made at random
    offered: Position  # the one whose legal moves can be tapped
    playouts: Sequence[int]  # by move; empty if the search on show is of another position
    aimed: int | None
    ascii: bool


def marks_of(game: BoardGame, ascii: bool) -> str:
    """Return the sides' characters. ASCII has no two discs that are easy to tell apart."""
    return "●○" if game.falls and not ascii else "XO"


def cell_size(game: BoardGame, piece: int) -> tuple[int, int]:
    if game.falls:
        return (5, piece) if piece < 3 else (2 * piece + 2, piece + (piece > 3))
    return max(2 * piece + 6, 10), piece + 1


def board_size(game: BoardGame, piece: int) -> tuple[int, int]:
    """Return a board's columns and rows. One whose pieces fall has bars and numbers above it."""
    width, height = cell_size(game, piece)
    if game.falls:
        bars = min(height, TALLEST_BAR)
        return game.columns * width + 2 + (piece > 2), game.rows * height + bars + 2
    return game.columns * width + 1, game.rows * height + 1


def largest_piece(game: BoardGame, width: int, height: int) -> int:
    sizes = (n for n in PIECE_ROWS if game.falls or n != 2)
    fits = (
        n for n in sizes if board_size(game, n)[0] <= width and board_size(game, n)[1] <= height
    )
    return max(fits, default=1)


@cache
def piece_lines(mark: str, side: int, falls: bool, rows: int) -> Sequence[str]:
    if rows == 2:
        return ["", f"({mark})"] if mark.isascii() else TILES[side]
    lines = disc(rows, 1, side == 0, "") if falls or side else _cross(rows)
    return [re.sub(r"\S", mark, line) for line in lines] if falls and mark.isascii() else lines


def _cross(rows: int) -> list[str]:
    return half_blocks(
        lambda x, y: abs(abs(x - rows) - abs(y + 0.5 - rows)) < 1, 2 * rows + 1, rows
    )


def _as_figure(scene: Scene) -> BoardFigure:
    position, game, offered = scene.position, scene.position.game, scene.offered
    shapes, winning = ("disc" if game.falls else "cross", "ring"), position.winning_cells
    pieces = []
    for made, (row, column) in enumerate(position.pieces):
        label = _label(scene, made, (row, column) in winning)
        manner = "small" if made >= scene.real else "latest" if made == scene.real - 1 else ""
        pieces.append(Piece(column, row, shapes[made % 2], hue(made % 2), label, manner))
    moves, most = [], max([1, *scene.playouts])
    covered = () if game.falls else position.moves
    for move in range(game.columns) if game.falls else offered.legal:
        row, column = divmod(move, game.columns)
        ink = "accent" if move in offered.legal else "faint"
        number = "" if move in covered else str(move + 1)
        caption = number, ink + " bold underline" * (move == scene.aimed)
        share = round(scene.playouts[move] / most, 2) if scene.playouts else 0
        place, bar_ink = (column, None if game.falls else row), hue(offered.side)
        moves.append(BoardSquare(*place, *_offer_of(move, scene), caption, bar_ink, share))
    return BoardFigure(game.columns, game.rows, tuple(pieces), tuple(moves))


def _label(scene: Scene, made: int, winning: bool) -> str:
    """Return a piece's place among those that the tree chose, and a star if it is in the line."""
    order = made - scene.real + 1
    return (str(order) if 0 < order <= scene.chosen else "") + "★" * winning


def draw_board(canvas: Canvas, scene: Scene) -> None:
    if canvas.in_browser:
        canvas.figure(_as_figure(scene))
        return
    position, game = scene.position, scene.position.game
    piece = largest_piece(game, canvas.width, canvas.height)
    canvas = canvas.middle(*board_size(game, piece))
    width, height = cell_size(game, piece)
    draw_frame = _draw_rack if game.falls else _draw_grid
    cells = draw_frame(canvas, scene, width, height)

    winning = position.winning_cells
    for made, (row, column) in enumerate(position.pieces):
        cell = cells.part(column * width, row * height, width - 1, piece)
        cell.paste(Canvas(cell.width, cell.height))
        _draw_piece(cell, scene, made, "★" if (row, column) in winning else "")


def _draw_piece(cell: Canvas, scene: Scene, made: int, star: str) -> None:
    """Draw a piece. An imagined one is smaller, and one chosen in the tree is numbered."""
    game, side, order = scene.position.game, made % 2, made - scene.real + 1
    mark, ink, middle = marks_of(game, scene.ascii)[side], hue(side), cell.height // 2
    label = _label(scene, made, bool(star))
    rows = cell.height if order <= 0 else 3 if cell.height >= 5 else 1
    if rows == 1:
        look = "bold" if order <= 0 else "bold reverse" if order <= scene.chosen else ""
        text = f"{mark}{label}" if order > 0 else f"{star or '('}{mark}{star or ')'}"
        cell.centre(middle, (text, f"{ink} {look}"))
        return
    for y, line in enumerate(piece_lines(mark, side, game.falls, rows), middle - rows // 2):
        cell.centre(y, (line, ink))
    if rows == 2 and star and scene.ascii:
        label = f"{star}{mark}{star}"
    hollow = side == 1 and rows > 2
    cell.centre(middle, (label, f"{ink} bold" if hollow else f"{ink} bold reverse"))


def _draw_rack(canvas: Canvas, scene: Scene, width: int, height: int) -> Canvas:
    """Draw a board whose pieces fall, and return the window that holds its cells."""
    game, most = scene.position.game, max([1, *scene.playouts])
    top = min(height, TALLEST_BAR) + 1
    for y in range(top, canvas.height - 1):
        canvas.write(0, y, ("│".ljust(canvas.width - 1) + "│", "faint"))
    canvas.write(0, canvas.height - 1, (f"╰{'─' * (canvas.width - 2)}╯", "faint"))
    for move in range(game.columns):
        column = canvas.part(2 + move * width, 0, width - 1)
        if scene.playouts:
            shares = [scene.playouts[move] / most] * max(column.width - 2, 3)
            inks = [hue(scene.offered.side)] * len(shares)
            draw_columns(column.middle(len(shares)).part(0, 0, None, top - 1), shares, inks)
        _draw_number(column, top - 1, move, scene)
        for row in range(game.rows):
            column.centre(top + row * height + (height - (height > 3)) // 2, ("·", "faint"))
        if scene.position.moves[scene.real - 1 : scene.real] == (move,):
            column.centre(canvas.height - 1, ("▲", "muted"))
        canvas.part(1 + move * width, 0, width).link(*_offer_of(move, scene))
    return canvas.part(2, top)


def _draw_grid(canvas: Canvas, scene: Scene, width: int, height: int) -> Canvas:
    """Draw a board of squares, and return the window that holds its cells."""
    game, most = scene.position.game, max([1, *scene.playouts])
    for y in range(canvas.height):
        edges = "╭┬╮" if y == 0 else "╰┴╯" if y == canvas.height - 1 else "├┼┤"
        left, between, right, fill = tuple("│││ " if y % height else f"{edges}─")
        line = left + between.join([fill * (width - 1)] * game.columns) + right
        canvas.write(0, y, (line, "faint"))
    for move in scene.offered.legal:
        row, column = divmod(move, game.columns)
        cell = canvas.part(1 + column * width, 1 + row * height, width - 1, height - 1)
        _draw_number(cell, cell.height // 2, move, scene)
        if scene.playouts and cell.height > 1:
            length = bar(scene.playouts[move] / most, cell.width - 2)
            cell.write(1, cell.height - 1, (length, hue(scene.offered.side)))
        cell.link(*_offer_of(move, scene))
    return canvas.part(1, 1)


def _draw_number(canvas: Canvas, y: int, move: int, scene: Scene) -> None:
    if move == scene.aimed:
        canvas.write((canvas.width - 1) // 2 - 1, y, (f"▶{move + 1} ", "accent bold reverse"))
    else:
        canvas.centre(y, (str(move + 1), "accent" if move in scene.offered.legal else "faint"))


def _offer_of(move: int, scene: Scene) -> tuple[str, str]:
    """Return the action that makes a move, and its label."""
    return f"choose({move})", f"{scene.position.game.noun} {move + 1}"
