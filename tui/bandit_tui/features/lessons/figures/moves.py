"""A board, and how a search has shared its playouts among the moves."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.tree import Arm, Position
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span

NUMBERS = 19  # the width of a move's row, without its bar


@dataclass(frozen=True)
class Moves:
    game: str
    moves: Sequence[int]
    arms: Sequence[Arm]
    best: int

    def draw(self, canvas: Canvas) -> None:
        position = Position(self.game, self.moves)
        game, roomy = position.game, canvas.width >= 60
        across = 4 if roomy or not game.falls else 2
        board = across * (game.columns - 1) + 1
        left = board + (5 if roomy else 2)
        pitch = 2 if canvas.height > 2 * len(self.arms) else 1
        down = 2 if canvas.height >= 2 * game.rows + game.falls and across == 4 else 1
        high = down * (game.rows - 1 + game.falls) + 1
        self._draw_board(canvas.middle(canvas.width, high).part(roomy, 0), position, across, down)
        table = canvas.middle(canvas.width, pitch * len(self.arms) + 1).part(left, 0)
        table.write(0, 0, ("move  mean", "muted"))
        table.part(0, 0, NUMBERS).right(0, ("playouts", "muted"))
        most = max(arm.playouts for arm in self.arms)
        for row, arm in enumerate(self.arms, 1):
            chosen, mean = arm.move == self.best, f"{arm.mean:.2f}" if arm.playouts else "−"
            ink = "accent bold" if chosen else ""
            numbers = f"{'▶' if chosen else ' '} {arm.move + 1} {mean:>6} {arm.playouts:>8,} "
            drawn = bar(arm.playouts / most, table.width - NUMBERS - 1)
            table.write(0, row * pitch, (numbers, ink), (drawn, "accent" if chosen else "muted"))

    def _draw_board(self, canvas: Canvas, position: Position, across: int, down: int) -> None:
        game = position.game
        marks: dict[tuple[int, int], Span] = dict.fromkeys(game.cells.values(), ("·", "faint"))
        for move in position.legal:
            place = (game.rows, move) if game.falls else position.landing(move)
            marks[place] = str(move + 1), "accent bold" if move == self.best else "muted"
        for turn, place in enumerate(position.pieces):
            marks[place] = "XO"[turn % 2], f"{hue(turn % 2)} bold"
        if not game.falls:
            for y in range(canvas.height):
                canvas.write(0, y, ("──┼───┼──" if y % down else "  │   │", "faint"))
        for (row, column), mark in marks.items():
            canvas.write(column * across, row * down, mark)
