"""A question: its words, its rules, and what the hall answered."""

import json
import logging
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.classroom.room.store import now
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.runner import run_experiment
from bandit_tui.ui.text import width_of

log = logging.getLogger(__name__)

MOST_CHOICES = 5
LONGEST_QUESTION, LONGEST_CHOICE = 200, 60  # characters


def check_choices(choices: Sequence[str]) -> None:
    if twice := [words for words, count in Counter(choices).items() if count > 1]:
        raise BanditError(f"Two choices say {twice[0]!r}.")
    if wide := [words for words in choices if width_of(words) > LONGEST_CHOICE]:
        raise BanditError(f"{wide[0]!r:.24} is too long for a line of the projector. Shorten it.")


@dataclass(frozen=True)
class Wording:
    """A question as it is put. One from a lesson names its step, whose experiment settles it."""

    question: str
    choices: Sequence[str]
    right: int | None = None  # from 0; a secret until the question is marked
    title: str = ""
    background: str = ""
    lesson: str = ""
    step: int = 0
    guess: bool = False  # luck settles it, so no answer is marked

    @classmethod
    def of_step(cls, lesson: Lesson, number: int) -> "Wording":
        step = lesson.steps[number]
        choices = [choice.text for choice in step.choices]
        return cls(
            step.question, choices, None, step.title, step.text, lesson.name, number, step.guess
        )


class Vote(NamedTuple):
    choice: int  # from 0
    at: str


@dataclass(eq=False)
class Question(Activity):
    """A question is open, then closed to votes, and then ended.

    A vote on a lesson's question is also the student's prediction in that lesson.
    """

    NOUN, TABLE = "question", "questions"
    WORK_NOUN, WORK_TABLE = "answer", "votes"
    LIES_OVER = True

    wording: Wording
    state: str = "open"
    right: int | None = None  # the right choice, once it has been shown
    votes: dict[Student, Vote] = field(default_factory=dict)

    @property
    def tally(self) -> list[int]:
        counts = Counter(vote.choice for who, vote in self.votes.items() if not who.removed)
        return [counts[choice] for choice in range(len(self.wording.choices))]

    def is_right(self, choice: int) -> bool | None:
        """Return whether a choice is right, or None for a poll, a guess or a secret answer."""
        return None if self.right is None or self.wording.guess else choice == self.right

    def find_lesson(self) -> Lesson | None:
        """Return the lesson that it came from, unless that step has gone or has other choices."""
        wording = self.wording
        for lesson in catalogue.lessons() if wording.lesson else ():
            if lesson.name == wording.lesson and wording.step < len(lesson.steps):
                same = Wording.of_step(lesson, wording.step).choices == wording.choices
                return lesson if same else None
        return None

    def vote(self, student: Student, choice: int) -> None:
        if not self.open:
            raise BanditError("The question is closed.")
        if 0 <= choice < len(self.wording.choices):
            self.votes[student] = Vote(choice, now())
            self.save_work(student, *self.votes[student])

    def close(self) -> None:
        """Take no more votes."""
        if self.open:
            self._note_predictions()
            self.move_to("closed")

    def mark(self, right: int | None) -> None:
        """Tell everyone the right choice, if it is known by now."""
        if self.right is None and right is not None:
            self.right = right
            self._note_predictions()
            self.announce()

    def end(self) -> None:
        """Give the students their screens back. However early, their answers get marked."""
        if self.holds_hall:
            self._note_predictions()
            self.move_to("ended")
            self.mark(self.wording.right)
            if self.votes and self.right is None and (lesson := self.find_lesson()):
                self.shared("marking", lambda: self._mark_by_experiment(lesson))

    async def _mark_by_experiment(self, lesson: Lesson) -> None:
        attempt = Attempt(lesson.steps[self.wording.step])
        try:
            if (setting := attempt.wanted) is not None:
                findings = await run_experiment(attempt.experiment(setting), lambda preview: None)
                attempt.take(setting, findings)
        except BanditError as error:
            log.warning("Question %d can't be marked. %s", self.number, error)
        self.mark(attempt.right)

    def _note_predictions(self) -> None:
        if lesson := self.find_lesson():
            step = lesson, self.wording.step
            for student, vote in self.votes.items():
                self.room.homework.note(student, *step, vote.choice, self.right, done=False)

    @property
    def holds_hall(self) -> bool:
        return self.state != "ended"

    @property
    def stage(self) -> Hashable:
        return self.number, self.holds_hall  # one page serves while it is open and once closed

    def give_way(self, newcomer: Activity) -> None:
        self.end()

    def needs(self, student: Student) -> bool:
        return self.holds_hall

    def status(self, student: Student) -> str:
        return "Your teacher has asked a question."

    def to_row(self) -> Sequence[object]:
        return json.dumps(asdict(self.wording)), self.state, self.right

    @classmethod
    def from_row(cls, *row: Any) -> Self:
        wording, state, right = Wording(**json.loads(row[0])), row[1], row[2]
        words = wording.question, wording.title, wording.background, *wording.choices
        if state not in ("open", "closed", "ended") or not all(isinstance(w, str) for w in words):
            raise ValueError
        return cls(wording, state, None if right is None else range(len(wording.choices))[right])

    def restore_work(self, student: Student, *row: Any) -> None:
        self.votes[student] = Vote(range(len(self.wording.choices))[row[0]], str(row[1]))
