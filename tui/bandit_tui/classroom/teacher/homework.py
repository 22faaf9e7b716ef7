"""Who has done the lessons."""

from collections.abc import Sequence
from datetime import datetime

from bandit_tui.classroom.console.page import HIDE_NAMES, ConsolePage, fit_name
from bandit_tui.classroom.room.codes import folded
from bandit_tui.classroom.room.homework import StepWork, steps_done
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.text import Span, fit

TIME, DATE, FIGURES = 12, 6, 14  # columns for a time, for its date alone, and for two tallies
MARKS: dict[bool | None, Span] = {True: ("✓", "good"), False: ("×", "bad"), None: ("·", "muted")}


def local_time(stored: str | None) -> str:
    try:
        return f"{datetime.fromisoformat(stored or '').astimezone():%d %b %H:%M}"
    except ValueError:
        return ""


def _name(roster: Roster, student: Student) -> str:
    return roster.shown_name(student) if roster.anonymous else roster.full_name(student)


class HomeworkPage(ConsolePage, ListPage):
    ABOUT = (
        "Under each lesson's number are the steps that a student has done, and ✓ once that is all "
        "of them. Right counts first predictions only. Times are the server's. Those who have left "
        "the class list come last. To keep it all, run bandit-tui export lessons."
    )
    KEYS = keymap(
        key("enter", "open", "predictions", "Show this student's first predictions"),
        key("s", "sort", "name/progress", "Order by name, or the least done first"),
        HIDE_NAMES,
    )

    def __init__(self) -> None:
        self.lessons, self.by_progress = catalogue.lessons(), False
        self.steps = sum(len(lesson.steps) for lesson in self.lessons)
        self.students: list[Student] = []

    @property
    def count(self) -> int:
        return len(self.students)

    def allows(self, action: str) -> bool:
        return bool(self.students) if action == "open" else super().allows(action)

    def _done(self, student: Student) -> list[int]:
        work = self.room.homework.of(student)
        return [min(steps_done(work.get(each.name, {})), len(each.steps)) for each in self.lessons]

    def catch_up(self) -> None:
        """Sort the students again, keeping the cursor on the same one."""
        chosen = self.students[self.cursor] if self.students else None
        self.students = sorted(self.roster.students, key=lambda each: folded(each.name))
        if self.by_progress:
            self.students.sort(key=lambda each: sum(self._done(each)))
        self.students.sort(key=self.roster.keeps_out)
        self.cursor = self.students.index(chosen) if chosen in self.students else 0

    def _columns(self, width: int) -> tuple[int, int, int]:
        """Return the widths of the name, of each lesson, and of the time or the date alone."""
        count = len(self.lessons)
        time = TIME if width - FIGURES - TIME - 3 * count >= 18 else DATE
        room = width - FIGURES - time
        each = min((room - 26) // count, 12) if room - 26 >= 7 * count else 3
        return max(room - each * count, 12), each, time

    def draw(self, canvas: Canvas) -> None:
        staying = [each for each in self.students if not self.roster.keeps_out(each)]
        begun = sum(bool(self.room.homework.of(student)) for student in staying)
        corner = f"{begun} of {len(staying)} have begun", "accent bold"
        draw_title(canvas, "Homework", "steps done in each lesson", corner)
        head = canvas.part(2, 2, canvas.width - 4, 1)
        left, each, time = self._columns(head.width)
        for place, lesson in enumerate(self.lessons):
            title = fit(f"{place + 1} {lesson.name}", each - 1) if each > 9 else str(place + 1)
            head.write(left + each * place, 0, (title, "muted"))
        head.right(0, (f"{'steps':>6}{'right':>6}  {'latest':>{time}}", "muted"))
        head.write(left - 8, 0, ("lesson", "muted"))
        self.draw_items(canvas.part(0, 3, None, canvas.height - 4))
        legend = "steps: done in all · right: first predictions · latest: when they last worked"
        canvas.centre(canvas.height - 1, (legend, "muted"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        student, homework = self.students[item], self.room.homework
        left, each, time = self._columns(canvas.width)
        gone, done = self.roster.keeps_out(student), self._done(student)
        name = fit_name(_name(self.roster, student), left - 1)
        ink = "bold" if item == self.cursor else "muted" if gone else ""
        canvas.write(0, 0, (name, ink))
        for place, lesson in enumerate(self.lessons):
            canvas.write(left + each * place, 0, *_progress(done[place], len(lesson.steps), each))
        work = (step for steps in homework.of(student).values() for step in steps.values())
        marks = [step.correct for step in work if step.correct is not None]
        right = f"{sum(marks)}/{len(marks)}" if marks else ""
        when = "left" if gone else local_time(homework.latest(student))[:time]
        steps = f"{sum(done)}/{self.steps}"
        canvas.right(0, f"{steps:>6}{right:>6}  ", (when.rjust(time), "bad" if gone else "muted"))

    def action_sort(self) -> None:
        self.by_progress, self.students = not self.by_progress, []

    def action_open(self) -> None:
        self.app.push(PredictionsPage(self.students[self.cursor], self.lessons))


def _progress(done: int, steps: int, width: int) -> list[Span]:
    if width > steps:
        return [
            ("●" * done, "good" if done == steps else "accent"),
            ("○" * (steps - done), "faint"),
        ]
    return [("✓", "good") if done == steps else (str(done), "accent") if done else ("·", "faint")]


class PredictionsPage(ConsolePage, ListPage):
    ABOUT = (
        "What this student first predicted at each step, in a lesson or in the hall, and when. "
        "✓ was right and × was not; a dot is a guess that luck settles, or one not settled yet."
    )

    def __init__(self, student: Student, lessons: Sequence[Lesson]) -> None:
        self.student, self.lessons = student, lessons
        self.rows: list[tuple[str, StepWork]] = []

    @property
    def count(self) -> int:
        return len(self.rows)

    def catch_up(self) -> None:
        work = self.room.homework.of(self.student)
        self.rows = [
            (f"{number}.{place + 1} {step.title}", work[lesson.name][place])
            for number, lesson in enumerate(self.lessons, 1)
            for place, step in enumerate(lesson.steps)
            if place in work.get(lesson.name, {})
        ]

    def draw(self, canvas: Canvas) -> None:
        draw_title(canvas, _name(self.roster, self.student), "first predictions")
        if not self.rows:
            canvas.centre(canvas.height // 2, ("They haven't begun a lesson.", "muted"))
            return
        head = canvas.part(2, 2, canvas.width - 4, 1)
        head.write(0, 0, ("step", "muted"))
        head.write(self._left(head) + 2, 0, ("prediction", "muted"))
        head.right(0, (f"{'predicted':>{TIME}}  {'done':>{TIME}}", "muted"))
        self.draw_items(canvas.part(0, 3, None, canvas.height - 4))
        canvas.centre(canvas.height - 1, ("✓ right   × wrong   · a guess, or not settled", "muted"))

    @staticmethod
    def _left(canvas: Canvas) -> int:
        return min((canvas.width - 2 * TIME - 4) * 2 // 5, 42)

    def draw_item(self, canvas: Canvas, item: int) -> None:
        (title, work), left = self.rows[item], self._left(canvas)
        done = local_time(work.done_at) or ("yes" if work.done else "not yet")
        end = canvas.right(0, (f"{local_time(work.predicted_at):>{TIME}}  {done:>{TIME}}", "muted"))
        canvas.write(0, 0, (fit(title, left - 1), "bold" if item == self.cursor else ""))
        canvas.write(left, 0, MARKS[work.correct], " ", fit(work.prediction or "", end - left - 3))

    def action_open(self) -> None:
        """Do nothing, since a click only moves the cursor."""
