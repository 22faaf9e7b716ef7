"""The list of lessons, with the learner's progress in each."""

from bandit_tui.features.common.app import GameApp
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.page import LessonPage
from bandit_tui.features.lessons.text import dots, draw_lines, wrapped
from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.keys import digit_keys, key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.wording import counted


class LearnPage(ListPage):
    app: GameApp
    ABOUT = (
        "The lessons go through the whole subject, a few minutes each, and assume nothing. Take "
        "them in order. A full dot is a step that you have done; a lesson opens where you left it."
    )
    KEYS = keymap(
        key("enter", "open", "open", "Open the lesson", button=""),
        *digit_keys("pick"),
    )

    def __init__(self, first: Lesson | None = None) -> None:
        """`first` is opened at once, and listed if it isn't in the catalogue."""
        self.entries, self.first = catalogue.entries(), first
        if first and first not in self.entries:
            self.entries.append(first)

    @property
    def count(self) -> int:
        return len(self.entries)

    def on_open(self) -> None:
        if self.first:
            self.action_pick(self.entries.index(self.first))
        else:
            self.cursor = next(iter(self._unfinished()), 0)

    def _unfinished(self) -> list[int]:
        return [
            item
            for item, entry in enumerate(self.entries)
            if isinstance(entry, Lesson)
            and len(catalogue.predictions(self.app.history, entry)) < len(entry.steps)
        ]

    def draw(self, canvas: Canvas) -> None:
        rows = 2 * self.count if canvas.height >= 2 * self.count + 14 else self.count + 1
        canvas = canvas.middle(76, rows + 11)
        lessons = sum(isinstance(entry, Lesson) for entry in self.entries)
        done = f"{lessons - len(self._unfinished())} of {lessons} done"
        draw_title(canvas, "Learn", "predict, try it, and see why", (done, "muted"))
        self.draw_items(canvas.part(0, 2, None, canvas.height - 11))
        entry = self.entries[self.cursor]
        inside = canvas.part(0, canvas.height - 9, None, 8).box(entry.title)
        if isinstance(entry, catalogue.Broken):
            inside.paragraph(0, entry.problem, "bad")
            return
        top = draw_lines(inside, 0, wrapped(entry.about, inside.width, spaced=False)) + 1
        done_steps = len(catalogue.predictions(self.app.history, entry))
        rows = max(inside.height - top, 1)
        for number, step in enumerate(entry.steps):
            mark = dots(number < done_steps, 1)
            x, y = number // rows * inside.width // 2, top + number % rows
            inside.write(x, y, *mark, (fit(step.title, inside.width // 2 - 3), "muted"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        entry = self.entries[item]
        title = (fit(entry.title, 30), "bold" * (item == self.cursor))
        canvas.write(0, 0, (f"{item + 1:<3}", "accent bold"), title)
        if isinstance(entry, catalogue.Broken):
            canvas.write(35, 0, ("has a mistake", "bad"))
            return
        marks = catalogue.predictions(self.app.history, entry)
        canvas.write(35, 0, *dots(len(marks), len(entry.steps)))
        right, marked = catalogue.score(self.app.history, entry)
        if marked:
            canvas.right(0, (f"predicted {right} of {marked}", "muted"))

    def action_pick(self, item: int) -> None:
        if item < self.count:
            super().action_pick(item)

    def action_open(self) -> None:
        lesson = catalogue.opened(self.entries[self.cursor])
        self.app.push(LessonPage(lesson, lambda: self._finished(lesson)))

    def _finished(self, lesson: Lesson) -> None:
        left = self._unfinished()
        self.cursor = next((item for item in left if item > self.cursor), (left or [0])[0])
        onward = "That was the last. Press m for the menu, and try the game again."
        if left:
            onward = f"Press enter for the next: {self.entries[self.cursor].title}."
        right, marked = catalogue.score(self.app.history, lesson)
        score = f", with {right} of {counted(marked, 'prediction')} right" if marked else ""
        self.say(f"Lesson done{score}. {onward}")
