"""The activities that a class can hold: their pages, their keys, and what they export."""

from functools import partial

from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.designs.export import design_rows
from bandit_tui.classroom.activities.questions.export import answer_rows
from bandit_tui.classroom.activities.questions.question import Question
from bandit_tui.classroom.activities.rounds.export import summary_rows, toss_rows
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.room.activity import Activity, ActivitySeries
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.store import ClassStore
from bandit_tui.ui.routes import Route


def _to(target: str, key: str, title: str, about: str) -> Route:
    return Route(f"bandit_tui.classroom.activities.{target}", key, title, about, "Class")


# Each target is given the latest activity of its kind, the student and their history.
STUDENT_ROUTES: dict[type[Activity], Route] = {
    Round: _to(
        "rounds.student.playing:page_for", "r", "Class round", "The same coins for everyone"
    ),
    Design: _to("designs.student:page_for", "f", "Design round", "Your formula against the others"),
    Question: _to(
        "questions.student:VotePage", "i", "Question", "The one that your teacher has asked"
    ),
}
# Each target is given the `ActivitySeries`.
TEACHER_ROUTES: dict[type[Activity], Route] = {
    Round: _to("rounds.teacher.progress:page_for", "n", "new round", "Start a round"),
    Design: _to("designs.teacher:page_for", "f", "formulas", "Everyone writes a formula, to race"),
    Question: _to("questions.teacher.choosing:page_for", "a", "ask", "Put a question to the hall"),
}


class Classroom(Room):
    """A room with a series of each activity. One that lies over the others comes after them."""

    def __init__(self, store: ClassStore, join_code: str | None = None) -> None:
        super().__init__(store, join_code)
        self.rounds, self.designs = ActivitySeries(self, Round), ActivitySeries(self, Design)
        self.questions = ActivitySeries(self, Question)
        self.tables |= {
            "summary": partial(summary_rows, self.rounds.all),
            "tosses": partial(toss_rows, self.rounds.all),
            "designs": partial(design_rows, self.designs.all),
            "answers": partial(answer_rows, self.questions.all),
        }
