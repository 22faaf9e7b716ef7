"""A window on more rows than the screen has, with links that move it."""

from collections.abc import Callable

from bandit_tui.features.lessons.text import Lines
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page


def scrolled_lines(canvas: Canvas, lines: Lines, first: int) -> int:
    return draw_scrolled(canvas, len(lines), lambda whole: whole.lines(0, lines), first)


def draw_scrolled(canvas: Canvas, height: int, draw: Callable[[Canvas], object], first: int) -> int:
    """Draw something `height` rows tall from about its row `first`, and return the row used.

    A terminal gets links that run the action `scroll(rows)`.
    """
    room = canvas.height - (height > canvas.height and not canvas.in_browser)
    first = max(min(first, height - room), 0)
    canvas.part(0, 0, None, room).scroll(height, draw, first)
    leap = max(room - 1, 1)
    ways = (first > 0, "↑ above", "p", -leap), (first + room < height, "↓ more", "n", leap)
    for half, (hidden, words, letter, by) in zip(
        canvas.part(0, room).columns(2), ways, strict=True
    ):
        if hidden and not canvas.in_browser:
            half.centre(0, (words, "accent bold"), (f" ({letter})", "muted"))
            half.link(f"scroll({by})", words[2:])
    return first


class ScrollingPage(Page):
    """A page whose words may scroll. A subclass draws it in `draw_from`."""

    KEYS = keymap(
        key("n,pagedown", "scroll(6)", "", "Scroll, if the words don't all fit", "n p"),
        key("p,pageup", "scroll(-6)"),
    )
    scroll: int | None = None  # None until the reader moves it

    def draw_from(self, canvas: Canvas, scroll: int | None) -> int:
        """Draw the page from a row, and return the first row that is shown."""
        raise NotImplementedError

    def draw(self, canvas: Canvas) -> None:
        self.draw_from(canvas, self.scroll)

    def action_scroll(self, by: int) -> None:
        self.scroll = max(self.draw_from(Canvas(*self.body_size), self.scroll) + by, 0)

    def on_scroll(self, by: int) -> None:
        self.app.run_action(f"scroll({2 * by})")
