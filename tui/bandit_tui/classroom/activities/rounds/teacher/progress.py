"""A round while it is played: how far each student has got. It shows no secret."""

from collections.abc import Callable, Sequence
from math import ceil

from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.teacher.results import ResultsPage
from bandit_tui.classroom.activities.rounds.teacher.start import RoundForm
from bandit_tui.classroom.console.joining import draw_way_in
from bandit_tui.classroom.console.page import TALL, ConfirmPage, HallPage
from bandit_tui.classroom.room.activity import ActivitySeries
from bandit_tui.classroom.room.student import Student
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.text import fit
from bandit_tui.ui.wording import counted

CELL_WIDTHS = (50, 38, 25, 19, 15)  # for a name and its bar: the widest in which everyone fits


def page_for(rounds: ActivitySeries[Round]) -> Page:
    round = rounds.latest
    return ProgressPage(round) if round and not round.revealed else RoundForm(rounds)


class ProgressPage(HallPage):
    ABOUT = (
        "This screen is safe to project: until you reveal the round, it shows no probability, seed "
        "or result. Everyone gets the same coins, each in another order."
    )
    KEYS = keymap(
        key("r", "reveal", "reveal", "Reveal the round to everyone"),
        key("c", "close", "close", "Close the round to tosses"),
        key("j,escape", "back", "join code", "Show how to join"),
    )

    def __init__(self, round: Round) -> None:
        self.round = round

    def catch_up(self) -> None:
        if self.round.revealed:
            self.app.switch(ResultsPage(self.round))

    def allows(self, action: str) -> bool:
        return self.round.open if action == "close" else super().allows(action)

    def draw(self, canvas: Canvas) -> None:
        round, words = self.round, self.round.words
        arms, horizon = round.deal.instance.arms, round.deal.horizon
        size = f"{counted(arms, words.arm)}, {counted(horizon, words.pull, words.pulls)}"
        title = f"Round {round.number}" + " is closed" * (round.state == "closed")
        draw_title(canvas, title, words.title or size, *self.attendance())

        students = round.hall
        done = sum(map(round.finished, students))
        scale = 1 + (canvas.height >= TALL)
        draw_large(canvas, 2, f"{done} OF {len(students)} DONE", scale, "accent")
        share = sum(map(round.tosses_of, students)) / max(len(students) * horizon, 1)
        top = 2 + 3 * scale
        _draw_track(canvas.middle(canvas.width - 4).part(0, top), share, "accent")
        board = canvas.part(0, top + 1, None, canvas.height - top - 2)
        away = " · (in brackets): away" * any(map(self._is_away, students))
        inside = board.box(
            f"{done} of {len(students)} finished", (f"{words.pulls} so far{away}", "muted")
        )
        self._draw_board(inside, students)
        draw_way_in(canvas, self.app.address, self.roster)

    def _is_away(self, student: Student) -> bool:
        return student not in self.roster.present and not self.round.finished(student)

    def _draw_board(self, canvas: Canvas, students: Sequence[Student]) -> None:
        """Draw each student's progress. If not all fit, those still playing come first."""
        rows = max(canvas.height, 1)
        across = [max((canvas.width + 3) // width, 2) for width in CELL_WIDTHS]
        count = next((n for n in across if n * rows >= len(students)), across[-1])
        columns = canvas.columns(count, gap=3)
        if len(students) > count * rows:
            shown = sorted(students, key=self.round.finished)[: count * rows - 1]
            columns[-1].write(0, rows - 1, (f"and {len(students) - len(shown)} more", "muted"))
            students = shown
        pitch = 2 if 2 * ceil(len(students) / count) <= rows else 1
        top = pitch == 2 and 2 * ceil(len(students) / count) < rows
        for place, student in enumerate(students):
            cell = columns[place % count].part(0, top + place // count * pitch, None, 1)
            self._draw_student(cell, student)

    def _draw_student(self, cell: Canvas, student: Student) -> None:
        round, away = self.round, self._is_away(student)
        tosses, done = round.tosses_of(student), round.finished(student)
        digits = len(str(round.deal.horizon))
        track = (cell.width - digits) // 2 - 1 if cell.width >= 16 else 0
        room = cell.width - digits - 1 - (track + 1) * bool(track)
        name = self.roster.shown_name(student)
        name = f"#{student.id}" if self.roster.anonymous and len(name) > room else name
        cell.write(0, 0, (fit(f"({name})" if away else name, room), "muted" if away else ""))
        ink = "good" if done else "accent"
        _draw_track(cell.part(room + 1, 0, track), tosses / round.deal.horizon, ink)
        cell.right(0, ("✓", "good bold") if done else (str(tosses), "muted"))

    def action_close(self) -> None:
        self._end_play("Close", "closed", self.round.close)

    def action_reveal(self) -> None:
        self._end_play("Reveal", "revealed", self.round.reveal)

    def _end_play(self, verb: str, state: str, then: Callable[[], object]) -> None:
        """Close or reveal the round, but ask first if that would cut anyone off."""
        if left := list(filter(self.round.needs, self.round.hall)):
            detail = f"{counted(len(left), 'student')} can't finish once the round is {state}."
            if away := sum(each not in self.roster.present for each in left):
                detail += f" That includes {away} who began it and may be trying to reconnect."
            self.app.push(ConfirmPage(f"{verb} the round now?", detail, then))
        else:
            then()


def _draw_track(canvas: Canvas, share: float, ink: str) -> None:
    done = int(canvas.width * share)
    canvas.write(0, 0, ("━" * done, ink), ("─" * (canvas.width - done), "faint"))
