"""The console's home: how to join, who is here, and how far they have got. It holds no secret."""

from collections.abc import Callable, Sequence
from math import ceil

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.export import write_tables
from bandit_tui.classroom.room.rounds import Round, Student
from bandit_tui.classroom.teacher.base import ConfirmPage, ConsolePage
from bandit_tui.classroom.teacher.design import design_page
from bandit_tui.classroom.teacher.homework import HomeworkPage
from bandit_tui.classroom.teacher.joining import draw_joining, draw_way_in
from bandit_tui.classroom.teacher.poll import QuestionsPage, VotesPage
from bandit_tui.classroom.teacher.results import ResultsPage
from bandit_tui.classroom.teacher.roster import RosterPage
from bandit_tui.classroom.teacher.start import RoundForm
from bandit_tui.features.common.background import in_thread
from bandit_tui.ui.canvas import Canvas, Span, fit
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.wording import counted

CELL_WIDTHS = (50, 38, 25, 19, 15)  # for a name and its bar: the widest in which everyone fits


class OverviewPage(ConsolePage):
    ABOUT = (
        "This screen is safe to project: until you reveal a round, it shows no probability, seed "
        "or result. Everyone gets the same coins, each in another order. Without a class list, "
        "lock the door before a round, or a student could play it again under a new name."
    )
    KEYS = keymap(
        key("n", "new_round", "new round", "Start a round"),
        key("c", "close", "close", "Close the round to tosses"),
        key("r", "reveal", "reveal", "Reveal the round to everyone"),
        key("enter", "results", "results", "Show the results"),
        key("j", "joining", "join code", "Show or hide how to join"),
        key("a", "ask", "ask", "Put a lesson's question to the hall"),
        key("f", "design", "formulas", "A design round: everyone writes a formula"),
        key("w", "homework", "homework", "Who has done the lessons"),
        key("s", "roster", "students", "Reset a code; remove; undo"),
        key("l", "lock", "lock", "Lock or unlock the door"),
        key("e", "export", "export", "Save the class as CSV"),
        key("h", "hide", "names", "Hide or show names"),
        key("d", "app.next_theme", "theme", "Change to the next theme"),
    )
    joining = False  # how to join stays in view though a round is under way

    def on_open(self) -> None:
        if damage := self.room.records.damage:
            others = f" The log names {len(damage) - 1} more." if len(damage) > 1 else ""
            self.say(damage[0] + others)

    @property
    def live(self) -> Round | None:
        round = self.room.round
        return round if round and round.state != "revealed" else None

    def allows(self, action: str) -> bool:
        live = self.live
        needs = {
            "new_round": not live,
            "close": live and live.state == "open",
            "reveal": live,
            "joining": live,
            "results": self.room.round and not live,
            "ask": not live,
            "design": not live,
            "lock": not self.roster.listed,
            "export": self.roster.everyone,
            "back": False,
            "app.menu": False,
        }
        return bool(needs.get(action, True))

    def draw(self, canvas: Canvas) -> None:
        if self.live and not self.joining:
            self._draw_progress(canvas, self.live)
        else:
            how = "with your own code" if self.roster.listed else "it will ask for your name"
            draw_title(canvas, "Join the class", how, *self._corner())
            draw_joining(canvas, self.app.address, self.roster, self.app.ascii)

    def _corner(self) -> list[Span]:
        door: Span = ("door locked", "bad bold") if self.roster.locked else ("door open", "muted")
        if self.roster.listed:
            door = f"{len(self.roster.listed)} on the list", "muted"
        unsaved: list[Span] = [("not saving", "bad bold"), " · "] if self.room.trouble else []
        here = f"{len(self.roster.present)} here", "accent bold"
        return [*unsaved, here, (" · ", "muted"), door]

    def _draw_progress(self, canvas: Canvas, round: Round) -> None:
        room, instance, horizon = self.room, round.deal.instance, round.deal.horizon
        words = instance.words
        size = f"{counted(instance.arms, words.arm)}, {counted(horizon, words.pull, words.pulls)}"
        title = f"Round {round.number}" + " is closed" * (round.state == "closed")
        draw_title(canvas, title, words.title or size, *self._corner())

        students = room.playing(round)
        done = sum(map(round.finished, students))
        scale = 1 + (canvas.height >= 40)
        draw_large(canvas, 2, f"{done} OF {len(students)} DONE", scale, "accent")
        share = sum(map(round.tosses_of, students)) / max(len(students) * horizon, 1)
        top = 2 + 3 * scale
        _draw_track(canvas.middle(canvas.width - 4).part(0, top), share, "accent")
        board = canvas.part(0, top + 1, None, canvas.height - top - 2)
        legend = "(in brackets): away" * any(self._is_away(round, each) for each in students)
        inside = board.box(f"{done} of {len(students)} finished", (legend, "muted"))
        self._draw_board(inside, round, students)
        draw_way_in(canvas, self.app.address, self.roster)

    def _is_away(self, round: Round, student: Student) -> bool:
        return student not in self.roster.present and not round.finished(student)

    def _draw_board(self, canvas: Canvas, round: Round, students: Sequence[Student]) -> None:
        """When not everyone fits, those still playing come first."""
        rows = max(canvas.height, 1)
        across = [max((canvas.width + 3) // width, 2) for width in CELL_WIDTHS]
        count = next((n for n in across if n * rows >= len(students)), across[-1])
        columns = canvas.columns(count, gap=3)
        if len(students) > count * rows:
            shown = sorted(students, key=round.finished)[: count * rows - 1]
            columns[-1].write(0, rows - 1, (f"and {len(students) - len(shown)} more", "muted"))
            students = shown
        pitch = 2 if 2 * ceil(len(students) / count) <= rows else 1
        top = pitch == 2 and 2 * ceil(len(students) / count) < rows
        for place, student in enumerate(students):
            cell = columns[place % count].part(0, top + place // count * pitch, None, 1)
            self._draw_student(cell, round, student)

    def _draw_student(self, cell: Canvas, round: Round, student: Student) -> None:
        tosses, done = round.tosses_of(student), round.finished(student)
        away = self._is_away(round, student)
        digits = len(str(round.deal.horizon))
        track = (cell.width - digits) // 2 - 1 if cell.width >= 16 else 0
        room = cell.width - digits - 1 - (track + 1) * bool(track)
        name = self.roster.shown_name(student)
        name = f"#{student.id}" if self.roster.anonymous and len(name) > room else name
        cell.write(0, 0, (fit(f"({name})" if away else name, room), "muted" if away else ""))
        ink = "good" if done else "accent"
        _draw_track(cell.part(room + 1, 0, track), tosses / round.deal.horizon, ink)
        cell.right(0, ("✓", "good bold") if done else (str(tosses), "muted"))

    def action_new_round(self) -> None:
        self.joining = False
        self.app.push(RoundForm(self.room, self.app.back))

    def action_close(self) -> None:
        self._end_play("Close", "closed", self.room.close)

    def action_reveal(self) -> None:
        def reveal() -> None:
            self.room.reveal()
            self.action_results()

        self._end_play("Reveal", "revealed", reveal)

    def _end_play(self, verb: str, state: str, then: Callable[[], object]) -> None:
        """Asks first, if that would cut anyone off."""
        round = self.live
        playing = self.room.playing(round) if round and round.state == "open" else []
        if round and (left := [each for each in playing if not round.finished(each)]):
            detail = f"{counted(len(left), 'student')} can't finish once the round is {state}."
            if away := sum(each not in self.roster.present for each in left):
                detail += f" That includes {away} who began it and may be trying to reconnect."
            self.app.push(ConfirmPage(f"{verb} the round now?", detail, then))
        else:
            then()

    def action_results(self) -> None:
        if self.room.round:
            self.app.push(ResultsPage(self.room.round))

    def action_joining(self) -> None:
        self.joining = not self.joining

    def action_ask(self) -> None:
        self.app.push(QuestionsPage())
        if question := self.room.poll.question:  # another console asked it, or this one before
            self.app.push(VotesPage(question))

    def action_design(self) -> None:
        self.app.push(design_page(self.app, self.room))

    def action_homework(self) -> None:
        if not self.roster.students:
            raise BanditError("Nobody has joined yet.")
        self.app.push(HomeworkPage())

    def action_roster(self) -> None:
        if not self.roster.everyone:
            raise BanditError("Nobody has joined yet.")
        self.app.push(RosterPage())

    def action_lock(self) -> None:
        self.roster.lock(not self.roster.locked)

    def action_hide(self) -> None:
        self.roster.hide_names(not self.roster.anonymous)

    def action_export(self) -> None:
        room, folder = self.room, self.room.records.folder
        self.later(
            lambda: in_thread(lambda _: write_tables(room, folder)),
            lambda _: self.say(
                f"Saved summary.csv, tosses.csv, lessons.csv and designs.csv in {folder}"
            ),
        )


def _draw_track(canvas: Canvas, share: float, ink: str) -> None:
    done = int(canvas.width * share)
    canvas.write(0, 0, ("━" * done, ink), ("─" * (canvas.width - done), "faint"))
