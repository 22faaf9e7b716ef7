"""Everyone who has a name in the class."""

from functools import partial

from bandit_tui.classroom.codes import LONGEST_NAME, folded
from bandit_tui.classroom.console.base import ConfirmPage, ConsolePage
from bandit_tui.classroom.rounds import Student
from bandit_tui.screens.page import ListPage, draw_title, key, keymap
from bandit_tui.widgets.canvas import Canvas, fit
from bandit_tui.widgets.marks import counted


class RosterPage(ConsolePage, ListPage):
    ABOUT = (
        "Reset the code of a student who has lost it: the join code then opens that name once "
        "more, even through a locked door, and their games are kept. A removed name stays barred, "
        "and is left out of the results and the export."
    )
    BINDINGS = keymap(
        key("p", "reset", "reset code", "Reset their personal code"),
        key("x", "remove", "remove", "Remove them from the class"),
    )

    def __init__(self) -> None:
        super().__init__()
        self.students: list[Student] = []

    @property
    def count(self) -> int:
        return len(self.students)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "app.menu" and (bool(self.students) or action not in ("reset", "remove"))

    def _catch_up(self) -> None:
        """The cursor stays on its student while others arrive."""
        chosen = self.students[self.cursor] if self.students else None
        self.students = sorted(self.room.students, key=lambda student: folded(student.name))
        if chosen in self.students:
            self.cursor = self.students.index(chosen)
        self.action_move(0)

    def draw(self, canvas: Canvas) -> None:
        self._catch_up()
        canvas = canvas.middle(78, max(2 * self.count + 3, 23))
        here = f"{len(self.room.present)} here", "accent bold"
        draw_title(canvas, "Students", counted(self.count, "name"), here)
        self.draw_items(canvas.part(0, 2, None, canvas.height - 3))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        student, round = self.students[item], self.room.round
        canvas.write(0, 0, (fit(student.name, LONGEST_NAME), "bold" * (item == self.cursor)))
        if student in self.room.present:
            canvas.write(LONGEST_NAME + 3, 0, ("● here", "good"))
        else:
            away = "○ away" if student.code else "○ code reset"
            canvas.write(LONGEST_NAME + 3, 0, (away, "muted"))
        if round:
            progress = f"{round.tosses_of(student)} of {round.deal.horizon}"
            canvas.right(0, (f"round {round.number}: ", "muted"), progress.rjust(8))

    def action_open(self) -> None:
        """A click only chooses."""

    def action_reset(self) -> None:
        student = self.students[self.cursor]
        detail = "The next to give this name and the join code gets the name, and a new code."
        reset = partial(self.room.reset_code, student)
        self.app.push_screen(ConfirmPage(f"Reset the code of {student.name}?", detail, reset))

    def action_remove(self) -> None:
        student = self.students[self.cursor]
        detail = "The name is barred, and its games are left out of the results and the export."
        remove = partial(self.room.remove, student)
        self.app.push_screen(ConfirmPage(f"Remove {student.name}?", detail, remove))
