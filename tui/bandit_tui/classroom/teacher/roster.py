"""Everyone who has a name in the class."""

from functools import partial

from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.console.page import ConfirmPage, ConsolePage, fit_name
from bandit_tui.classroom.room.activity import ActivitySeries
from bandit_tui.classroom.room.codes import LONGEST_NAME, folded
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.room.student import Student
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import counted

STATUS, PROGRESS = 19, 27  # columns


class RosterPage(ConsolePage, ListPage):
    ABOUT = (
        "Reset the code of a student who has lost it: you get a code for them that works once, "
        "even through a locked door, and their games are kept. A removed name is barred, and left "
        "out of the results and the export, until you undo that. A student whom you rename keeps "
        "their code and their work."
    )
    KEYS = keymap(
        key("p", "reset", "reset code", "Reset their personal code"),
        key("r", "rename", "rename", "Give them another name"),
        key("x", "remove", "remove", "Remove them from the class"),
        key("u", "restore", "undo removal", "Take them back, games and all"),
    )

    def __init__(self, rounds: ActivitySeries[Round]) -> None:
        self.rounds = rounds
        self.students: list[Student] = []

    @property
    def count(self) -> int:
        return len(self.students)

    def allows(self, action: str) -> bool:
        if action in ("reset", "rename", "remove", "restore"):
            return bool(self.students) and self.chosen.removed == (action == "restore")
        return super().allows(action)

    @property
    def chosen(self) -> Student:
        return self.students[self.cursor]

    def catch_up(self) -> None:
        """Sort the students again, the removed last, keeping the cursor on the same one."""
        chosen = self.chosen if self.students else None
        everyone = self.roster.everyone
        self.students = sorted(everyone, key=lambda each: (each.removed, folded(each.name)))
        self.cursor = self.students.index(chosen) if chosen else 0

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(96, max(2 * self.count + 3, 23))
        here = f"{len(self.roster.present)} here", "accent bold"
        draw_title(canvas, "Students", counted(len(self.roster.students), "name"), here)
        self.draw_items(canvas.part(0, 2, None, canvas.height - 3))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        student, round = self.students[item], self.rounds.latest
        ink = "muted" if student.removed else "bold" if item == self.cursor else ""
        width = canvas.width - STATUS - PROGRESS * bool(round)
        canvas.write(0, 0, (fit_name(self.roster.full_name(student), width - 2), ink))
        canvas.write(width, 0, self._status(student))
        if round:
            tosses = round.words.pulls
            progress = f"{round.tosses_of(student):>2} of {round.deal.horizon} {tosses}"
            canvas.right(0, (f"round {round.number}: ", "muted"), progress)

    def _status(self, student: Student) -> Span:
        if student.removed:
            return "× removed", "bad"
        if self.roster.keeps_out(student):
            return "× not on the list", "bad"
        if student in self.roster.present:
            return "● here", "good"
        return "○ code reset" if student.reset else "○ away", "muted"

    def action_open(self) -> None:
        """Do nothing, since a click only moves the cursor."""

    def action_reset(self) -> None:
        student = self.chosen

        def reset() -> None:
            self.roster.reset_code(student)
            self.app.push(OneTimeCodePage(student))

        detail = "Their code stops working, and you get one for them that works once."
        self.app.push(ConfirmPage(f"Reset the code of {student.name}?", detail, reset))

    def action_rename(self) -> None:
        self.app.push(RenameForm(self.roster, self.chosen))

    def action_remove(self) -> None:
        detail = "The name is barred, and left out of the results and the export. u undoes it."
        remove = partial(self.roster.remove, self.chosen)
        self.app.push(ConfirmPage(f"Remove {self.chosen.name}?", detail, remove))

    def action_restore(self) -> None:
        self.roster.restore(self.chosen)


class RenameForm(FormPage):
    FIELD_WIDTH = LONGEST_NAME
    KEYS = keymap(key("enter", "submit", "rename", "Give them this name"))

    def __init__(self, roster: Roster, student: Student) -> None:
        def rename(name: str) -> None:
            roster.rename(student, name)
            self.app.pop()

        title, fields = f"Rename {roster.full_name(student)}", [Field("New name", student.name)]
        super().__init__(title, fields, rename, "They keep their personal code and their work.")

    def allows(self, action: str) -> bool:
        return action != "move"


class OneTimeCodePage(ConsolePage):
    ABOUT = (
        "The student gives this code as their password, and then gets a new personal code that "
        "only they see. If this one is lost or overseen, reset again."
    )
    KEYS = keymap(key("v", "show", "show or hide", "Show or hide the code"))

    def __init__(self, student: Student) -> None:
        self.student, self.shown = student, False

    def allows(self, action: str) -> bool:
        return self.student.reset if action == "show" else super().allows(action)

    def draw(self, canvas: Canvas) -> None:
        student = self.student
        inside = canvas.middle(62, 9).box(f"A one-time code for {student.name}", ink="accent")
        if not student.reset:
            inside.centre(3, (f"{student.name} is back in, with a new personal code.", "good"))
            return
        inside.paragraph(
            1,
            "Whoever gives it first as their password gets the name. Blank the projector, then "
            "press v to see it.",
        )
        code = student.code if self.shown else "•" * len(student.code)
        inside.centre(5, (" ".join(code), "accent bold"))

    def action_show(self) -> None:
        self.shown = not self.shown
