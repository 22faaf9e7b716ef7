"""The one Textual widget that shows a canvas. It repaints only the rows that have changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.widgets.canvas import Canvas, runs
from bandit_tui.widgets.palette import Palette


@lru_cache(maxsize=512)
def _strip(cells: tuple[str, ...], cell_inks: tuple[str, ...], palette: Palette) -> Strip:
    """Spaces join the run before them where that looks the same: every run costs Textual time."""
    texts: list[str] = []
    inks: list[str] = []
    for text, ink in runs((cells, cell_inks)):
        if inks and (ink == inks[-1] or (text.isspace() and "reverse" not in ink + inks[-1])):
            texts[-1] += text
        else:
            texts.append(text)
            inks.append(ink)
    return Strip(list(map(Segment, texts, map(palette.style, inks))), len(cells))


class Picture(Widget):
    DEFAULT_CSS = "Picture { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        action: str

    def __init__(self, draw: Callable[[Canvas], None], palette: Callable[[], Palette]) -> None:
        super().__init__()
        self._draw, self._palette = draw, palette
        self._painted_in: Palette | None = None
        self.canvas = Canvas(0, 0)
        self.painter: Callable[[Canvas], None] | None = None  # a way round Textual, for a server

    def redraw(self) -> None:
        old, old_palette = self.canvas, self._painted_in
        self._repaint()
        if self.painter:
            self.painter(self.canvas)
        elif old_palette is not self._painted_in or old.height != self.canvas.height:
            self.refresh()
        elif changed := [y for y, row in enumerate(self.canvas.rows) if row != old.rows[y]]:
            self.refresh(*(Region(0, y, self.canvas.width, 1) for y in changed))

    def _repaint(self) -> None:
        self.canvas, self._painted_in = Canvas(*self.size), self._palette()
        self._draw(self.canvas)

    def current(self) -> Canvas:
        """The canvas, drawn anew if the size has changed."""
        if (self.canvas.width, self.canvas.height) != self.size:
            self._repaint()
        return self.canvas

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no border, padding or tint to add, the rows can skip Textual's styling pass."""
        rows, palette = self.current().rows[crop.y : crop.bottom], self._palette()
        strips = (_strip(tuple(cells), tuple(inks), palette) for cells, inks in rows)
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def on_click(self, event: events.Click) -> None:
        for link in reversed(self.canvas.links):
            if event.x in link.columns and event.y in link.rows:
                self.post_message(self.Clicked(link.action))
                return
