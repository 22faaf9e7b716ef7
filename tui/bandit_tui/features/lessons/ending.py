"""A lesson's last page: that it is done, how the predictions went, and where to read more."""

from collections.abc import Callable
from dataclasses import replace

from bandit_tui.features.common.app import GameApp
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.scrolling import ScrollingPage, draw_scrolled
from bandit_tui.features.lessons.text import wrapped
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import counted

MARKS: dict[bool | None, Span] = {
    True: ("✓ right", "good"),
    False: ("× wrong", "bad"),
    None: ("a guess", "muted"),
}


class EndingPage(ScrollingPage):
    app: GameApp
    ABOUT = (
        "The lesson is done. Only your first prediction at each step counts, and a guess that luck "
        "settles isn't marked. The works below are where its ideas come from."
    )
    KEYS = keymap(key("enter,space", "on", "next lesson", "Open the next lesson", main=True))

    def __init__(self, lesson: Lesson, following: str, go_on: Callable[[], None]) -> None:
        """End a lesson. `go_on` opens the one titled `following`, if that isn't empty."""
        self.lesson, self.following, self.go_on = lesson, following, go_on

    def live_keys(self) -> list[Key]:
        onward, *others = super().live_keys()
        if not self.following:
            onward = replace(onward, label="finish", button="finish", help="Go back to the list")
        return [onward, *others]

    @property
    def _score(self) -> str:
        right, marked = catalogue.score(self.app.history, self.lesson)
        return f"You got {right} of {counted(marked, 'prediction')} right." if marked else ""

    def announcement(self) -> str:
        return f"Lesson done. {self._score}"

    def draw_from(self, canvas: Canvas, scroll: int | None) -> int:
        canvas = canvas.middle(76)
        height = self._draw_whole(Canvas(canvas.width, 0))
        canvas = canvas.part(0, (canvas.height - height) // 3)
        return draw_scrolled(canvas, height, self._draw_whole, scroll or 0)

    def _draw_whole(self, canvas: Canvas) -> int:
        """Draw it all, and return the rows that it takes."""
        canvas.write(0, 0, ("✓ Lesson done", "good bold"))
        canvas.write(0, 1, (self.lesson.title, "bold"))
        y = canvas.paragraph(2, self._score)
        marks = catalogue.predictions(self.app.history, self.lesson)
        for step, mark in zip(self.lesson.steps, marks, strict=False):
            x = width_of(MARKS[mark]) + 2
            canvas.write(0, y, MARKS[mark], "  ", fit(step.title, canvas.width - x))
            y += 1
        onward = f"Next: {self.following}" if self.following else "You have done every lesson."
        y = canvas.paragraph(y + 1, onward, "bold")
        if not self.lesson.reading:
            return y
        canvas.write(0, y + 1, ("Read more", "accent bold"))
        works = wrapped("\n".join(self.lesson.reading), canvas.width)
        return canvas.lines(y + 2, works)

    def action_on(self) -> None:
        self.app.pop()
        if self.following:
            self.go_on()
