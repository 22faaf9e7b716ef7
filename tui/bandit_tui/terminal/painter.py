"""Frames as a terminal's escape sequences."""

from collections.abc import Callable
from functools import cache, lru_cache

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS
from textual.strip import Strip

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.canvas import runs
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.palette import ASCII, Palette


@cache
def _escape(ink: str, palette: Palette, colours: ColorSystem) -> str:
    return f"\x1b[0;{Strip.render_ansi(palette.style(ink), colours)}m"


@lru_cache(maxsize=4096)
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


class TerminalPainter:
    """Knows what the terminal shows, and writes only the rows that differ."""

    touch = False

    def __init__(self, write: Callable[[str], None], options: TerminalOptions) -> None:
        self._write, self._ascii = write, options.ascii
        self._colours = COLOR_SYSTEMS[options.colours or "standard"]
        self._shown: Frame | None = None

    def forget(self) -> None:
        self._shown = None

    def paint(self, frame: Frame) -> None:
        old, self._shown = self._shown, frame
        kept = old.canvas.rows if old and _manner(old) == _manner(frame) else None
        rows = [
            f"\x1b[{y + 1};1H{_encoded(tuple(row[0]), tuple(row[1]), frame.palette, self._colours)}"
            for y, row in enumerate(frame.canvas.rows)
            if kept is None or row != kept[y]
        ]
        if rows:
            text = "".join(rows) + "\x1b[0m"
            self._write(text.translate(ASCII) if frame.ascii or self._ascii else text)


def _manner(frame: Frame) -> tuple[object, ...]:
    return frame.canvas.width, frame.canvas.height, frame.palette, frame.ascii
