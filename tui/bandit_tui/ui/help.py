"""Help on the page beneath: what it shows, and its keys."""

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.text import Span, wrap_text

WIDEST = 96


class HelpPage(Page):
    KEYS = keymap(key("enter,space,down", "read_on", "read on"))

    def __init__(self, page: Page) -> None:
        self.about, self.own_glossary = page.ABOUT, page.GLOSSARY
        self.listed = [(each.shown, each.help) for each in page.live_keys() if each.help]
        self.listed.append(("ctrl+p", "Search every command"))
        self.top = 0  # the first row in view

    def allows(self, action: str) -> bool:
        return action != "app.help"

    def live_keys(self) -> list[Key]:
        more = self._rows_below() > 0 and not self.touch
        return super().live_keys()[0 if more else 1 :]

    def _rows_below(self) -> int:
        width, height = self.body_size
        return self._draw_text(Canvas(min(width, WIDEST) - 4, 0), 0) - self.top - (height - 2)

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width, WIDEST)
        rows = self._draw_text(Canvas(width - 4, 0), 0)
        if self.touch:
            draw_title(canvas, "Help")
            inside = canvas.part(0, 1, width)
            rows = self._draw_text(Canvas(width, 0), 0)
        else:
            inside = canvas.middle(width, rows + 2).box("Help", ink="accent")
        inside.scroll(rows, lambda whole: self._draw_text(whole, 0), self.top)

    def _draw_text(self, canvas: Canvas, y: int) -> int:
        """Draw the help's text, and return the row after it."""
        y = canvas.paragraph(y, self.about) + 1
        if not self.touch:
            y = self._draw_keys(canvas, y) + 1
        glossary = self.app.glossary if self.own_glossary is None else self.own_glossary
        if self.narrow:
            lines: list[list[Span]] = []
            for word, meaning in glossary.items():
                if lines and self.touch:
                    lines.append([])
                lines.append([(word, "bold")])
                lines += [[(line, "muted")] for line in wrap_text(meaning, canvas.width)]
            return canvas.lines(y, lines)
        for word, meaning in glossary.items():
            canvas.write(0, y, (word, "bold"))
            y = canvas.part(15, 0).paragraph(y, meaning, "muted")
        return y

    def _draw_keys(self, canvas: Canvas, top: int) -> int:
        columns = canvas.columns(1 if self.narrow else 2, gap=2)
        rows = -(-len(self.listed) // len(columns))
        end = top
        for side, column in enumerate(columns):
            listed = self.listed[side * rows : (side + 1) * rows]
            indent, y = max(len(keys) for keys, _ in listed) + 2, top
            for keys, meaning in listed:
                column.write(0, y, (keys, "accent bold"))
                y = column.part(indent, 0).paragraph(y, meaning)
            end = max(end, y)
        return end

    def action_read_on(self) -> None:
        if self._rows_below() > 0:
            self.top += self.body_size[1] - 3
        else:
            self.app.back()
