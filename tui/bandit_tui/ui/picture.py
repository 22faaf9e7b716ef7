"""The one Textual widget that shows a canvas."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.ui.canvas import Canvas, runs
from bandit_tui.ui.palette import ASCII, Palette


class Picture(Widget):
    DEFAULT_CSS = "Picture { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        action: str

    def __init__(
        self,
        draw: Callable[[Canvas], None],
        palette: Callable[[], Palette],
        ascii: Callable[[], bool],
    ) -> None:
        super().__init__()
        self._draw, self._palette, self._ascii = draw, palette, ascii
        self.canvas = Canvas(0, 0)
        self.painter: Callable[[Canvas], None] | None = None  # the quick way round the compositor

    def redraw(self) -> None:
        self._repaint()
        if self.painter:
            self.painter(self.canvas)
        else:
            self.refresh()

    def _repaint(self) -> None:
        self.canvas = Canvas(*self.size)
        self._draw(self.canvas)

    def current(self) -> Canvas:
        """The canvas, drawn anew if the size has changed."""
        if (self.canvas.width, self.canvas.height) != self.size:
            self._repaint()
        return self.canvas

    def render_lines(self, crop: Region) -> list[Strip]:
        """With no border, padding or tint to add, the rows can skip Textual's styling pass."""
        rows, palette = self.current().rows[crop.y : crop.bottom], self._palette()
        glyphs = ASCII if self._ascii() else {}
        strips = (
            Strip(Segment(text.translate(glyphs), palette.style(ink)) for text, ink in runs(row))
            for row in rows
        )
        return [strip.crop(crop.x, crop.right) for strip in strips]

    def on_click(self, event: events.Click) -> None:
        for link in reversed(self.canvas.links):
            if event.x in link.columns and event.y in link.rows:
                self.post_message(self.Clicked(link.action))
                return
