"""Frames as escape sequences, for a server's students. A class can't afford a Textual app each."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import Any

from rich.color import ColorSystem
from rich.console import COLOR_SYSTEMS

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.palette import ASCII, Palette
from bandit_tui.ui.rows import Cells, Row, ink_pattern

ATTRIBUTES = {
    "bold": "1",
    "dim": "2",
    "italic": "3",
    "underline": "4",
    "reverse": "7",
    "strike": "9",
}


def _escape(palette: Palette, colours: ColorSystem, ink: str) -> str:
    # Not by `Style.render`, which remembers its first terminal's colours for all the others.
    style = palette.style(ink)
    codes = [code for name, code in ATTRIBUTES.items() if getattr(style, name)]
    for colour, foreground in ((style.color, True), (style.bgcolor, False)):
        if colour:
            codes += colour.downgrade(colours).get_ansi_codes(foreground)
    return f"\x1b[0;{';'.join(codes)}m"


@cache
def _escapes(palette: Palette, colours: ColorSystem) -> Callable[[str], str]:
    """Return a function from an ink to its escape, which all such terminals share."""
    return cache(partial(_escape, palette, colours))


@lru_cache(maxsize=8192)
def _template(letters: str, escape: Callable[[str], str]) -> tuple[str, Callable[[Cells], Any]]:
    """Return a row's escapes with a gap after each, and what cuts its cells to fill the gaps."""
    pattern = ink_pattern(letters)
    template = "".join([f"{escape(ink)}%s" for _, ink in pattern])
    # With an empty last gap, even a row in one ink is cut into a tuple.
    return f"{template}%s", itemgetter(*(columns for columns, _ in pattern), slice(0))


def _encoded(row: Row, escape: Callable[[str], str]) -> str:
    """Return a row with its escapes. Its text is often new, but its pattern of inks seldom is."""
    cells, (template, cut) = row[0], _template(row[1], escape)
    return template % (cut(cells) if isinstance(cells, str) else tuple(map("".join, cut(cells))))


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
        escape, rows = _escapes(frame.palette, self._colours), frame.canvas.rows
        parts = [f"\x1b[{y + 1};1H{_encoded(rows[y], escape)}" for y in changed_rows(old, frame)]
        if parts:
            text = "".join(parts) + "\x1b[0m"
            self._write(text.translate(ASCII) if frame.ascii or self._ascii else text)


def changed_rows(old: Frame | None, new: Frame) -> list[int]:
    """Return the numbers of the rows that look different in the new frame."""
    kept = old.canvas.rows if old and _manner(old) == _manner(new) else None
    return [y for y, row in enumerate(new.canvas.rows) if kept is None or row != kept[y]]


def _manner(frame: Frame) -> tuple[object, ...]:
    return frame.canvas.width, frame.canvas.height, frame.palette, frame.ascii
