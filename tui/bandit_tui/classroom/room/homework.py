"""How far each student has come in the lessons, and what they predicted first."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass, replace

from bandit_tui.classroom.room.store import ClassStore, now
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.lessons.lesson import Lesson


@dataclass(frozen=True)
class StepWork:
    """A student's work on one step. One done with release 0.1.0 has no prediction or times."""

    choice: int | None = None  # the first prediction, from 0
    prediction: str | None = None  # its words, which outlast an edit of the lesson
    correct: bool | None = None  # None until the experiment has run, and for a guess
    predicted_at: str | None = None
    done: bool = False
    done_at: str | None = None


Steps = dict[int, StepWork]  # by the step's number, from 0


def steps_done(steps: Steps) -> int:
    return sum(work.done for work in list(steps.values()))


class Homework:
    def __init__(self, store: ClassStore, students: Iterable[Student]) -> None:
        self._store, self.changes = store, 0
        self._work: dict[Student, dict[str, Steps]] = {}
        by_id = {student.id: student for student in students}
        for id, lesson, step, *row in store.database.read("SELECT * FROM steps"):
            if student := by_id.get(id):
                with store.unless_damaged(f"A step of {student.name} in a lesson"):
                    self._steps(student, str(lesson))[int(step)] = _step_work(*row)

    def of(self, student: Student) -> dict[str, Steps]:
        """Return a student's steps, by the lesson's name."""
        return self._work.get(student, {})

    def latest(self, student: Student) -> str:
        """Return when a student last worked, or nothing if that isn't known."""
        work = (each for steps in self.of(student).values() for each in steps.values())
        return max((each.done_at or each.predicted_at or "" for each in work), default="")

    def note(
        self,
        student: Student,
        lesson: Lesson,
        step: int,
        choice: int,
        right: int | None,
        done: bool,
    ) -> None:
        """Record a prediction. Only the first one at a step, and the first finish, are kept."""
        asked, steps = lesson.steps[step], self._steps(student, lesson.name)
        work = steps.get(step) or StepWork(choice, asked.choices[choice].text, None, now())
        if work.correct is None and None not in (right, work.choice) and not asked.guess:
            work = replace(work, correct=work.choice == right)
        if done and not work.done:
            work = replace(work, done=True, done_at=now())
        if work is not steps.get(step):
            steps[step] = work
            place = student.id, lesson.name, step
            self._store.put("steps", place, *astuple(work))
            self.changes += 1

    def _steps(self, student: Student, lesson: str) -> Steps:
        return self._work.setdefault(student, {}).setdefault(lesson, {})


def _step_work(
    choice: int | None, words: str | None, correct: int | None, at: str, done: int, done_at: str
) -> StepWork:
    if not all(isinstance(each, str | None) for each in (words, at, done_at)):
        raise TypeError
    choice = None if choice is None else int(choice)
    return StepWork(
        choice, words, None if correct is None else bool(correct), at, bool(done), done_at
    )
