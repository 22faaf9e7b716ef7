"""A game against UCT, and what is being looked at in its search. It has no screen."""

from dataclasses import dataclass, replace

from bandit_engine.algorithms import Player
from bandit_engine.core import BanditError
from bandit_engine.tree import Playout, Position, Search

NOT_YOUR_TURN = "It is UCT's turn. Pause, to look inside its search."


@dataclass(frozen=True)
class Opponent:
    player: Player  # the rule at the nodes
    playouts: int  # for each move
    seed: int


class Duel:
    """A game against UCT. Its search is kept after each move, so that a person can look inside."""

    def __init__(self, position: Position, opponent: Opponent, you: int | None = None) -> None:
        """Begin a duel. `you` is the person's side: unless given, the one that is to move."""
        self.position, self.opponent = position, opponent
        self.you = position.side if you is None else you
        self.search: Search | None = None
        self.paused = False
        self.opened: tuple[int, ...] = ()  # the moves from the search's root to the bandit on show
        self.playout: Playout | None = None  # the one that has just been stepped
        self._go_to(position)

    @property
    def your_turn(self) -> bool:
        return self.position.side == self.you and not self.position.over

    @property
    def its_turn(self) -> bool:
        return self.position.side != self.you and not self.position.over

    @property
    def searching(self) -> bool:
        search = self.search
        return bool(search and not self.paused and search.playouts < self.opponent.playouts)

    @property
    def live(self) -> bool:
        """Whether the search may yet make another playout."""
        return self.paused or self.searching

    @property
    def shown(self) -> Position:
        """The position in which a move can be made or, while paused, opened."""
        if self.paused and self.search:
            return self.search.position.after(*self.opened)
        return self.position

    def choose(self, move: int) -> None:
        """Make the move or, while paused, open it."""
        shown, game = self.shown, self.position.game
        if not self.paused and not self.your_turn:
            raise BanditError(
                "The game is over. Start a new one, or undo your move."
                if shown.over
                else NOT_YOUR_TURN
            )
        if move not in shown.legal:
            state = "full" if game.falls else "taken"
            raise BanditError(f"{game.noun.capitalize()} {move + 1} is {state}.")
        if self.paused:
            self.open(*self.opened, move)
        else:
            self._go_to(shown.after(move))

    def answer(self) -> None:
        """Make UCT's move, if it has thought enough."""
        if self.search and self.its_turn and not self.live:
            self.position = self.position.after(self.search.open().best)

    def undo(self) -> None:
        """Go back to the person's turn before."""
        made = len(self.position.moves)
        kept = made - (2 if self.position.side == self.you else 1)
        if kept < 0:
            raise BanditError("You have made no move to undo.")
        self.search = None
        self._go_to(Position(self.position.game.name, self.position.moves[:kept]))

    def swap_sides(self) -> None:
        self.you, self.search = 1 - self.you, None
        self._go_to(self.position)

    def change_opponent(self, **changes: Player | int) -> None:
        self.opponent = replace(self.opponent, **changes)  # type: ignore[arg-type]
        if self.search:
            self._search(self.search.position)

    def pause(self) -> Search:
        """Pause and return the search. Before UCT's first, that is of the person's own position."""
        search = self.search or self._search(self.position)
        self.paused = True
        return search

    def resume(self) -> None:
        self.paused, self.opened, self.playout = False, (), None

    def open(self, *path: int) -> None:
        search = self.pause()
        search.open(path)
        self.opened, self.playout = path, None

    def step(self) -> None:
        """Make one playout, and close the bandits on show that it didn't go through."""
        self.playout = playout = self.pause().step()
        while self.opened != tuple(playout.path[: len(self.opened)]):
            self.opened = self.opened[:-1]

    def rewind(self) -> None:
        self._search(self.pause().position)

    def _go_to(self, position: Position) -> None:
        self.position = position
        self.resume()
        if self.its_turn:
            self._search(position)
        elif self.search and self.search.position.side == self.you:
            self.search = None

    def _search(self, position: Position) -> Search:
        self.search = Search(position, self.opponent.player, self.opponent.seed)
        self.opened, self.playout = (), None
        return self.search
