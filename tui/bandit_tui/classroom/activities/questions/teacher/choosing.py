"""Choosing what to ask: a question typed now, one from the teacher's files, or a lesson's."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from bandit_engine.core import BanditError
from bandit_tui.classroom.activities.questions.files import (
    question_files,
    questions_folder,
    read_questions,
)
from bandit_tui.classroom.activities.questions.question import (
    LONGEST_CHOICE,
    LONGEST_QUESTION,
    MOST_CHOICES,
    Question,
    Wording,
    check_choices,
)
from bandit_tui.classroom.activities.questions.teacher.votes import VotesPage
from bandit_tui.classroom.console.page import ConsolePage
from bandit_tui.classroom.room.activity import ActivitySeries
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.text import plain
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.text import fit

PREVIEW_ROWS = 7


def page_for(questions: ActivitySeries[Question]) -> Page:
    question = questions.latest
    return VotesPage(question) if question and question.holds_hall else QuestionsPage(questions)


class QuestionLine(NamedTuple):
    """A line of the list: a question, or else the way to type one, or a file's mistake."""

    number: str
    title: str
    source: str
    wording: Wording | None = None
    about: str = ""


def _lines() -> Iterator[QuestionLine]:
    about = (
        "Ask anything, with or without a right answer. To prepare questions beforehand, put a file "
        f"of them in {questions_folder()}"
    )
    yield QuestionLine("+", "Type a question", "", about=about)
    for path in question_files():
        try:
            for number, wording in enumerate(read_questions(path), 1):
                yield QuestionLine(str(number), plain(wording.question), path.name, wording)
        except BanditError as error:
            yield QuestionLine("×", "This file can't be read", path.name, about=str(error))
    for number, lesson in enumerate(catalogue.lessons(), 1):
        for place, step in enumerate(lesson.steps):
            wording = Wording.of_step(lesson, place)
            yield QuestionLine(f"{number}.{place + 1}", step.title, lesson.title, wording)


class QuestionsPage(ConsolePage, ListPage):
    ABOUT = (
        "Enter puts the question on every student's screen. Your own come first, and then one for "
        "each step of each lesson, which an experiment settles. ✓ marks those that you have asked. "
        "No right answer is shown here."
    )
    KEYS = keymap(
        key("enter", "open", "ask the hall", "Put this question to the hall"),
        key("1", "find('1')", "go to a number", "Type a number, such as 14.4", "0-9", ""),
        *(key(digit, f"find('{digit}')") for digit in "234567890"),
        key("full_stop", "find('.')"),
    )

    def __init__(self, questions: ActivitySeries[Question]) -> None:
        self.questions = questions
        with suppress(OSError):
            questions_folder().mkdir(exist_ok=True)
        self.lines = list(_lines())
        self.typed = ""  # what has been typed of a question's number

    @property
    def count(self) -> int:
        return len(self.lines)

    def live_keys(self) -> list[Key]:
        ask, *others = super().live_keys()
        return [ask if self.cursor else replace(ask, label="type it"), *others]

    def draw(self, canvas: Canvas) -> None:
        canvas, line = canvas.middle(110), self.lines[self.cursor]
        draw_title(canvas, "Ask the hall", "choose a question")
        self.draw_items(canvas.part(0, 2, None, canvas.height - PREVIEW_ROWS - 3))
        inside = canvas.part(0, canvas.height - PREVIEW_ROWS).box(line.source)
        if line.wording:
            y = inside.paragraph(0, plain(line.wording.question), "bold")
            choices = enumerate(map(plain, line.wording.choices), 1)
            inside.paragraph(y, "    ".join(f"({n}) {choice}" for n, choice in choices), "muted")
        else:
            inside.paragraph(0, line.about, "bad" if line.source else "")

    def draw_item(self, canvas: Canvas, item: int) -> None:
        line = self.lines[item]
        asked = any(each.wording == line.wording for each in self.questions.all)
        end = canvas.right(0, ("✓ asked  " * asked, "good"), (fit(line.source, 30), "muted"))
        title = fit(line.title, end - 7), "bold" if item == self.cursor else ""
        canvas.write(0, 0, (line.number.ljust(5), "accent"), title)

    def action_find(self, character: str) -> None:
        """Go to the first number that begins as typed. If none does, start a new number."""
        for typed in (self.typed + character, character):
            for item, line in enumerate(self.lines):
                if line.number.startswith(typed):
                    self.cursor, self.typed = item, typed
                    return

    def action_move(self, by: int) -> None:
        self.typed = ""
        super().action_move(by)

    def action_pick(self, item: int) -> None:
        """Choose with one click and ask with a second, so that a stray click asks nobody."""
        if item == self.cursor:
            self.action_open()
        self.cursor = item

    def action_open(self) -> None:
        self.typed = ""
        if wording := self.lines[self.cursor].wording:
            self.app.push(VotesPage(self.questions.start(Question(wording))))
        elif self.cursor == 0:
            self.app.push(QuestionForm(self.questions))


class QuestionForm(FormPage):
    ABOUT = (
        "Give at least two choices. Enter goes to the next field, and asks from the last one. The "
        "right choice is hidden as you type it, and until you show it. Leave it empty for a poll."
    )
    FIELD_WIDTH = LONGEST_QUESTION

    def __init__(self, questions: ActivitySeries[Question]) -> None:
        self.questions = questions
        fields = [
            Field("Question", limit=LONGEST_QUESTION),
            *(Field(f"Choice {n + 1}", limit=LONGEST_CHOICE) for n in range(MOST_CHOICES)),
            Field("Right", hint="its number; or empty for a poll", secret=True, limit=2),
        ]
        super().__init__("Ask the hall", fields, self._ask, "Type a question, and its choices.")

    @property
    def _at_end(self) -> bool:
        return self.focus == len(self.fields) - 1

    def live_keys(self) -> list[Key]:
        go, *others = super().live_keys()
        return [replace(go, label="ask the hall" if self._at_end else "go on"), *others]

    def on_edit(self) -> None:
        self.mistake = self.fields[self.focus].mistake

    def action_submit(self) -> None:
        """Go to the next field, or past the choices that aren't needed. From the last, ask."""
        if self._at_end:
            super().action_submit()
        elif self.fields[self.focus].value.strip():
            self.action_move(1)
        elif self.focus > 2:
            self.action_move(MOST_CHOICES + 1 - self.focus)

    def _ask(self, question: str, *values: str) -> None:
        *choices, right = values
        while choices and not choices[-1]:
            choices.pop()
        if not question or len(choices) < 2 or not all(choices):
            raise BanditError("Give a question and at least two choices, with no gap among them.")
        check_choices(choices)
        if right and right not in [str(number + 1) for number in range(len(choices))]:
            raise BanditError(f"For Right, give a number from 1 to {len(choices)}, or nothing.")
        wording = Wording(question, choices, int(right) - 1 if right else None)
        self.app.switch(VotesPage(self.questions.start(Question(wording))))
