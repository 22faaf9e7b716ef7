"""The list of lessons, with the learner's progress in each."""

from math import ceil

from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.ending import EndingPage
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.page import LessonPage
from bandit_tui.features.lessons.text import dots, wrapped
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import digit_keys, key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.text import Span, fit, width_of


class LearnPage(ListPage):
    app: GameApp
    ABOUT = (
        "The lessons go through the whole subject, a few minutes each, and assume nothing. Take "
        "them in order. Each dot is a step, and is full once you have done it. A lesson opens "
        "where you left it."
    )
    KEYS = keymap(
        key("enter", "open", "open", "Open the lesson", button="next lesson", main=True),
        *digit_keys("pick"),
    )

    def __init__(self, first: Lesson | None = None) -> None:
        """List the lessons. `first` is opened at once, and added if it isn't in the catalogue."""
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
        """Draw the list, and describe the chosen lesson under it or beside it."""
        beside = canvas.width >= 78 and canvas.height < self.count + 9
        rows = 2 * self.count if self.touch or canvas.height >= 2 * self.count + 14 else self.count
        canvas = canvas.middle(110 if beside else 76, rows + 11)
        lessons = sum(isinstance(entry, Lesson) for entry in self.entries)
        done = f"{lessons - len(self._unfinished())} of {lessons} done"
        draw_title(
            canvas, "Learn", "" if self.narrow else "predict, try it, and see why", (done, "muted")
        )
        body = canvas.part(0, 1 + (canvas.height > self.count + 9))
        entry = self.entries[self.cursor]
        if beside:
            items, about = body.part(0, 0, 46), body.part(47, 0)
        else:
            # A tap opens a lesson at once, so on a phone the room goes to the list.
            spare = 0 if self.touch else min(body.height - min(rows, 14), 10 if self.narrow else 9)
            spare = spare if spare >= 6 else 0
            items = body.part(0, 0, None, body.height - spare)
            about = body.part(0, items.height + (spare > 7))
        self.draw_items(items)
        if about.height:
            self._draw_about(about.box(entry.title), entry)

    def _draw_about(self, inside: Canvas, entry: Lesson | catalogue.Broken) -> None:
        if isinstance(entry, catalogue.Broken):
            inside.paragraph(0, entry.mistake, "bad")
            return
        top = inside.lines(0, wrapped(entry.about, inside.width, spaced=False))
        columns = 2 if inside.width >= 70 else 1
        rows = ceil(len(entry.steps) / columns)
        top += top + rows < inside.height
        done_steps = len(catalogue.predictions(self.app.history, entry))
        for number, step in enumerate(entry.steps):
            x, y = number // rows * inside.width // 2, top + number % rows
            title = fit(step.title, inside.width // columns - 3)
            inside.write(x, y, *dots(number < done_steps, 1), (title, "muted"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        entry, roomy = self.entries[item], canvas.width >= 60
        progress: list[Span] = [("has a mistake", "bad")]
        if isinstance(entry, Lesson):
            done = len(catalogue.predictions(self.app.history, entry))
            progress = dots(done, len(entry.steps), " " if canvas.width >= 40 else "")
            if done == len(entry.steps):
                progress = [("✓ done", "good bold")]
            right, marked = catalogue.score(self.app.history, entry)
            if marked and roomy:
                canvas.right(0, (f"{right} of {marked} predictions right", "muted"))
        least = 10 if canvas.width >= 40 else 6
        left = 35 if roomy else canvas.width - max(width_of(*progress), least)
        title = (fit(entry.title, left - 4), "bold" if item == self.cursor else "")
        canvas.write(0, 0, (str(item + 1), "accent bold"))
        canvas.write(3, 0, title, side="left")
        canvas.write(left, 0, *progress)

    def action_pick(self, item: int) -> None:
        if item < self.count:
            super().action_pick(item)

    def action_open(self) -> None:
        lesson = catalogue.opened(self.entries[self.cursor])
        self.app.push(LessonPage(lesson, lambda: self._finished(lesson)))

    def _finished(self, lesson: Lesson) -> None:
        left = self._unfinished()
        self.cursor = next((item for item in left if item > self.cursor), (left or [0])[0])
        following = self.entries[self.cursor].title if left else ""
        self.app.push(EndingPage(lesson, following, self.action_open))


def resume_lesson(app: GameApp, game: GameRecord) -> Page:
    """Return the page that opens a lesson at its unfinished game, or else the game by itself."""
    saved_game = SavedGame.reopen(app.history, game)  # which makes it the lesson's latest game
    for entry in catalogue.entries():
        if isinstance(entry, Lesson) and entry.name == game.detail("lesson"):
            return LearnPage(entry)
    return app.page_at("game", saved_game)
