"""A lesson's last page."""

from collections.abc import Callable

from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.scrolling import ScrollingPage, scrolled_lines
from bandit_tui.features.lessons.text import wrapped
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import draw_title


class ReadingPage(ScrollingPage):
    ABOUT = "The works that this lesson's ideas come from, and what each is good for."
    KEYS = keymap(key("enter,space", "finish", "finish", "Finish the lesson"))

    def __init__(self, lesson: Lesson, done: Callable[[], None]) -> None:
        self.lesson, self.done = lesson, done

    def draw_from(self, canvas: Canvas, scroll: int | None) -> int:
        canvas = canvas.middle(76)
        lines = wrapped("\n".join(self.lesson.reading), canvas.width)
        canvas = canvas.part(0, (canvas.height - len(lines) - 2) // 3)
        draw_title(canvas, "Read more", self.lesson.title)
        return scrolled_lines(canvas.part(0, 2), lines, scroll or 0, self.touch)

    def action_finish(self) -> None:
        self.app.pop()
        self.done()
