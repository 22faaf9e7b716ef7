"""A game against UCT, saved move by move."""

from bandit_engine.core import at, check_whole
from bandit_engine.tree import MAX_PLAYOUTS, Position, node_player
from bandit_tui.features.common.saved_game import take_over
from bandit_tui.features.tree.duel import Duel, Opponent
from bandit_tui.store.games import GameRecord
from bandit_tui.store.history import History
from bandit_tui.store.instances import reading


class SavedDuel(Duel):
    """A duel that is saved from its first move. Searches aren't saved: the seed repeats them."""

    def __init__(self, position: Position, opponent: Opponent, you: int | None = None) -> None:
        super().__init__(position, opponent, you)
        self.key: int | None = None
        self._saved = self._state

    @classmethod
    def reopen(cls, history: History, record: GameRecord) -> "SavedDuel":
        """Take over a saved board, to be played on."""
        record = take_over(history, record)
        with at(f"Game {record.id} is damaged"), reading("It can't be read."):
            playouts, you = record.detail("playouts"), record.detail("side")
            check_whole("The number of playouts", playouts, 1, MAX_PLAYOUTS)
            check_whole("The side", you, 0, 1)
            opponent = Opponent(node_player(record.detail("rule")), playouts, record.seed)
            duel = cls(Position(record.source, record.tossed), opponent, you)
        duel.key = record.key
        return duel

    @property
    def _state(self) -> tuple[tuple[int, ...], int, Opponent]:
        return self.position.moves, self.you, self.opponent

    def save(self, history: History) -> None:
        """Write the board to the history, if it has changed."""
        position, opponent, game = self.position, self.opponent, self.position.game
        if self._state == self._saved or (self.key is None and not position.moves):
            return
        self._saved = self._state
        if self.key is None:
            self.key = history.begin_board(game.name, game.width, len(game.cells), opponent.seed)
        score = {self.you: 1, None: 0.5}.get(position.winner, 0) if position.over else 0
        history.update(self.key, position.moves, (), score, "")
        history.note(
            self.key,
            rule=opponent.player.text,
            playouts=opponent.playouts,
            side=self.you,
            over=bool(position.over),
        )
