"""A canvas straight to a terminal. It costs a fraction of the way through Textual's compositor."""

from collections.abc import Callable
from functools import cache, lru_cache

from rich.color import ColorSystem
from textual.strip import Strip

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.canvas import Canvas, runs
from bandit_tui.ui.palette import ASCII, Palette


@cache
def _escape(ink: str, palette: Palette, colours: ColorSystem) -> str:
    return f"\x1b[0;{Strip.render_ansi(palette.style(ink), colours)}m"


@lru_cache(maxsize=2048)
def _encoded(
    cells: tuple[str, ...], inks: tuple[str, ...], palette: Palette, colours: ColorSystem
) -> str:
    """Most rows have been encoded before: in an earlier frame, or for a classmate."""
    parts, current = [], None
    for text, ink in runs((cells, inks)):
        unseen = current is not None and text.isspace() and "reverse" not in ink + current
        if ink != current and not unseen:
            parts.append(_escape(current := ink, palette, colours))
        parts.append(text)
    return "".join(parts)


class Painter:
    """Knows what the terminal shows, and sends only the rows that differ."""

    def __init__(self, colours: ColorSystem) -> None:
        self._colours = colours
        self._shown: Canvas | None = None
        self._manner: tuple[Palette, bool] | None = None

    def forget(self) -> None:
        """Call this when something else has drawn on the terminal."""
        self._shown = None

    def update(self, canvas: Canvas, palette: Palette, ascii: bool = False) -> str:
        """The text that turns what the terminal shows into this canvas."""
        old = self._shown if (palette, ascii) == self._manner else None
        if old and (old.width, old.height) != (canvas.width, canvas.height):
            old = None
        self._shown, self._manner = canvas, (palette, ascii)
        rows = [
            f"\x1b[{y + 1};1H{_encoded(tuple(row[0]), tuple(row[1]), palette, self._colours)}"
            for y, row in enumerate(canvas.rows)
            if old is None or row != old.rows[y]
        ]
        text = "".join(rows) + "\x1b[0m" if rows else ""
        return text.translate(ASCII) if ascii else text


class TerminalPainter:
    def __init__(self, write: Callable[[str], None], options: TerminalOptions) -> None:
        self.write, self.options = write, options
