"""A student's game in a round, in the form that the play page expects."""

from typing import Any, cast

from bandit_engine.running import Game
from bandit_tui.classroom.activities.rounds.round import Entry, Round
from bandit_tui.classroom.room.codes import NOTED
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History


class ShuffledGame:
    """A stand-in for an entry's `Game`, which has the coins in the student's own order."""

    def __init__(self, entry: Entry) -> None:
        self._game, self._order = game, order = entry.game, entry.order
        self.choices = entry.positions
        # A frame reads these a hundred times, and `__getattr__` is slow.
        self.arms, self.horizon, self.words = game.arms, game.horizon, game.words
        self.names = [game.names[coin] for coin in order] if game.names else []
        self.values = [game.values[coin] for coin in order]
        self.told = {
            key: [fact[coin] for coin in order] if isinstance(fact, list) else fact
            for key, fact in game.told.items()
        }

    def is_open(self, position: int) -> bool:
        return self._game.is_open(self._order[position])

    def __getattr__(self, name: str) -> Any:
        """Pass on to the game whatever doesn't depend on the coins' order."""
        return getattr(self._game, name)


class RoundGame(SavedGame):
    """A student's game in a round. Every connection under their name plays the same one."""

    def __init__(self, history: History, round: Round, student: Student) -> None:
        self.round, self.student = round, student
        self.entry = round.entry(student)
        super().__init__(history, self.entry.deal, "class")
        self.revealed = round.revealed
        self.game = self.entry.game if self.revealed else cast(Game, ShuffledGame(self.entry))

    @property
    def code_to_note(self) -> str:
        """The personal code, for a student who came straight here and hasn't written it down."""
        code = self.round.room.roster.shown_code(self.student)
        return "" if code == self.history.recall(NOTED) else code

    def toss(self, arm: int) -> None:
        self.round.toss(self.student, arm)

    def save(self) -> None:
        """Leave the saving to the round, since the student's own history would show its coins."""
