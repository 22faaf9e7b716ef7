"""The games and their positions, checked once where they enter."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from numbers import Integral

from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.tree.board import Board

Cell = tuple[int, int]  # row from the top, column from the left


@dataclass(frozen=True)
class BoardGame:
    name: str
    title: str
    rows: int
    columns: int
    line: int  # the length that wins
    falls: bool  # a move is a column, down which the piece falls; or else a square, row by row

    @property
    def width(self) -> int:
        """How many moves there are on the empty board."""
        return self.columns if self.falls else self.rows * self.columns

    @property
    def noun(self) -> str:
        return "column" if self.falls else "square"

    @cached_property
    def cells(self) -> dict[int, Cell]:
        """The cell that each of a `Board`'s bits stands for, row by row."""
        places = product(range(self.rows), range(self.columns))
        return {1 << (c + 1) * (self.rows + 1) - r - 2: (r, c) for r, c in places}

    def board(self) -> Board:
        reaches = [0] * self.width
        for square, bit in enumerate(self.cells):
            reaches[square % self.width] |= bit
        return Board(reaches, self.rows, self.line)


GAMES = {
    game.name: game
    for game in (
        BoardGame("four-in-a-row", "Four in a row", rows=6, columns=7, line=4, falls=True),
        BoardGame("tic-tac-toe", "Tic-tac-toe", rows=3, columns=3, line=3, falls=False),
    )
}


class Position:
    """A game after some moves. It never changes. The first player is side 0."""

    def __init__(self, game: str = "four-in-a-row", moves: Iterable[int] = ()) -> None:
        if game not in GAMES:
            raise unknown("game", game, GAMES, {"connect-four": "four-in-a-row"})
        self.game = GAMES[game]
        self.board = self.game.board()
        self.pieces: list[Cell] = []  # in the order of their moves
        for move in moves:
            self._check(move)
            self.pieces.append(self.landing(move))
            self.board.make(move)
        self.moves = tuple(self.board.moves[: self.board.length])

    def _check(self, move: int) -> None:
        game, number = self.game, len(self.pieces) + 1
        if not isinstance(move, Integral):
            raise BanditError(f"A move is a whole number, not {move!r:.40}.")
        if self.over:
            raise BanditError(f"There is no move {number}: the game ended with move {number - 1}.")
        if not 0 <= move < game.width:
            raise BanditError(
                f"There is no {game.noun} {move + 1}. {game.title} has 1 to {game.width}."
            )
        if not self.board.landing(move):
            state = "full" if game.falls else "taken"
            raise BanditError(f"Move {number} can't be made: {game.noun} {move + 1} is {state}.")

    def after(self, *moves: int) -> "Position":
        return Position(self.game.name, (*self.moves, *moves))

    def landing(self, move: int) -> Cell:
        """Return where a legal move would put its piece."""
        return self.game.cells[self.board.landing(move)]

    @property
    def side(self) -> int:
        """Whose turn it is."""
        return len(self.moves) % 2

    @property
    def over(self) -> bool:
        return self.board.is_over()

    @property
    def winner(self) -> int | None:
        return 1 - self.side if self.board.won else None

    @property
    def legal(self) -> list[int]:
        moves = range(0 if self.over else self.game.width)
        return [move for move in moves if self.board.landing(move)]

    @property
    def winning_cells(self) -> set[Cell]:
        game, bits = self.game, 0
        for stride, along in product((1, *range(game.rows, game.rows + 3)), range(game.line)):
            bits |= self.board.lines(stride) << along * stride
        return {cell for bit, cell in game.cells.items() if bit & bits}
