"""A page made of sections, one under another, that share out the rows and scroll if they must."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.text import rows_for


@dataclass(frozen=True)
class PagePart:
    """One section of a page: how to draw it, and how many rows it wants."""

    draw: Callable[[Canvas], object]
    least: int  # the fewest rows that it needs
    most: int = 0  # the most that it can use, if that is more
    step: int = 1  # how many more rows are of any use to it

    @classmethod
    def of_text(cls, text: str, width: int, ink: str = "") -> "PagePart":
        return cls(lambda canvas: canvas.paragraph(0, text, ink), rows_for(text, width))


GAP = PagePart(lambda _: None, 0, 1)  # a blank row, if there is one to spare


def least_rows(sections: Sequence[PagePart]) -> int:
    return sum(section.least for section in sections)


def draw_sections(canvas: Canvas, sections: Sequence[PagePart], centred: bool = False) -> None:
    """Give each section the rows that it needs, and deal out the spare ones in turn."""
    heights = [section.least for section in sections]
    for _ in range(canvas.height - sum(heights)):
        for place, section in enumerate(sections):
            more = min(section.step, section.most - heights[place])
            if 0 < more <= canvas.height - sum(heights):
                heights[place] += more
    y = max(canvas.height - sum(heights), 0) // 2 if centred else 0
    for section, height in zip(sections, heights, strict=True):
        section.draw(canvas.part(0, y, None, height))
        y += height


class SectionsPage(Page):
    """A page that draws its `sections`, and turns to the rest when they don't all fit."""

    WIDEST = 120
    KEYS = keymap(
        key("right,space,pagedown", "turn(1)", "", "Show the rest of this page", "→"),
        key("left,pageup", "turn(-1)"),
    )
    top = 0  # the first row in view

    def sections(self, width: int, height: int) -> list[PagePart]:
        raise NotImplementedError

    def _rows_hidden(self) -> int:
        """Return how far the page can scroll, given that "→ more" takes a row."""
        width, height = self.body_size
        over = least_rows(self.sections(min(width, self.WIDEST), height)) - height
        return over + 1 if over > 0 else 0

    def allows(self, action: str) -> bool:
        return action != "turn" or self._rows_hidden() > 0

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(self.WIDEST)
        sections = self.sections(canvas.width, canvas.height)
        if canvas.in_browser and least_rows(sections) > canvas.height:  # it scrolls anyway
            sections = [replace(each, least=1) if each is GAP else each for each in sections]
        rows = least_rows(sections)
        if rows > canvas.height and not canvas.in_browser:
            line = canvas.part(0, canvas.height - 1)
            canvas = canvas.part(0, 0, None, canvas.height - 1)
            more = "→ more" if self.top + canvas.height < rows else "→ back to the top"
            line.centre(0, (more, "accent bold"))
            line.link("turn(1)", more[2:])
        canvas.scroll(rows, lambda whole: draw_sections(whole, sections, not self.narrow), self.top)

    def action_turn(self, by: int) -> None:
        last, step = self._rows_hidden(), self.body_size[1] - 3
        self.top = 0 if by > 0 and self.top >= last else min(max(self.top + by * step, 0), last)

    def on_scroll(self, by: int) -> None:
        self.top = min(max(self.top + by, 0), self._rows_hidden())
        self.redraw()
