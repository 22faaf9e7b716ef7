"""A student's seat in a round."""

from bandit_tui.classroom.room import Room
from bandit_tui.classroom.rounds import Round, Student
from bandit_tui.sitting import Sitting
from bandit_tui.store.history import History


class RoundSitting(Sitting):
    """The game belongs to the room, so every connection under one name plays the same one."""

    def __init__(self, history: History, room: Room, round: Round, student: Student) -> None:
        self.room, self.round, self.student = room, round, student
        self.entry = room.entry(round, student)
        super().__init__(history, self.entry.deal, "class")
        self.game = self.entry.game

    def toss(self, arm: int) -> None:
        self.room.toss(self.round, self.student, arm)

    def save(self) -> None:
        """The room saves it. The student's own history would show its coins."""
