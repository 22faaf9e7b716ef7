"""A lesson's question, put to the whole hall."""

from collections import Counter
from dataclasses import dataclass, field

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.homework import Homework
from bandit_tui.classroom.room.rounds import Student
from bandit_tui.classroom.room.watched import Watched
from bandit_tui.features.lessons.lesson import Lesson, LessonStep


@dataclass(eq=False)
class Question:
    lesson: Lesson
    number: int  # of the step, from 0
    open: bool = True
    right: int | None = None  # once the hall has seen the experiment
    votes: dict[Student, int] = field(default_factory=dict)

    @property
    def step(self) -> LessonStep:
        return self.lesson.steps[self.number]

    @property
    def tally(self) -> list[int]:
        counts = Counter(choice for student, choice in self.votes.items() if not student.removed)
        return [counts[choice] for choice in range(len(self.step.choices))]


class Poll(Watched):
    """One question at a time. When it closes, each vote is that student's prediction."""

    def __init__(self, homework: Homework) -> None:
        super().__init__()
        self._homework = homework
        self.question: Question | None = None

    def ask(self, lesson: Lesson, step: int) -> Question:
        self.question = question = Question(lesson, step)
        self.announce()
        return question

    def vote(self, question: Question, student: Student, choice: int) -> None:
        if not question.open:
            raise BanditError("The question is closed.")
        if 0 <= choice < len(question.step.choices):
            question.votes[student] = choice
            self.changes += 1

    def close(self, question: Question, right: int | None = None) -> None:
        """Again with the `right` choice, once that is known."""
        question.open = False
        question.right = question.right if right is None else right
        for student, choice in question.votes.items():
            place = question.lesson, question.number
            self._homework.note(student, *place, choice, question.right, done=False)
        self.announce()

    def end(self) -> None:
        if question := self.question:
            self.question = None
            self.close(question)
