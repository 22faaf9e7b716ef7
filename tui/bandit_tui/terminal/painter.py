"""Frames as escape sequences, for a server's students. A class can't afford a Textual app each."""

from collections.abc import Callable
from functools import cache, lru_cache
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

Cutter = Callable[[Cells], Any]


@cache
def _codes(ink: str, palette: Palette, colours: ColorSystem) -> tuple[str, str]:
    """Return the codes for an ink's attributes and background, and those for its foreground."""
    # Not by `Style.render`, which remembers its first terminal's colours for all the others.
    style = palette.style(ink)
    assert style.color and style.bgcolor
    attributes = [code for name, code in ATTRIBUTES.items() if getattr(style, name)]
    background = style.bgcolor.downgrade(colours).get_ansi_codes(foreground=False)
    foreground = style.color.downgrade(colours).get_ansi_codes()
    return ";".join(["0", *attributes, *background]), ";".join(foreground)


@lru_cache(maxsize=8192)
def _template(letters: str, palette: Palette, colours: ColorSystem) -> tuple[str, Cutter]:
    """Return a row's escapes with a gap after each, and what cuts its cells to fill the gaps."""
    pattern, template, before = ink_pattern(letters), "", ""
    for _, ink in pattern:
        rest, foreground = _codes(ink, palette, colours)
        # Mostly only the foreground changes, and saying no more saves a third of the bytes.
        template += f"\x1b[{foreground}m%s" if rest == before else f"\x1b[{rest};{foreground}m%s"
        before = rest
    # With an empty last gap, even a row in one ink is cut into a tuple.
    return f"{template}%s", itemgetter(*(columns for columns, _ in pattern), slice(0))


def _encoded(row: Row, palette: Palette, colours: ColorSystem) -> str:
    """Return a row with its escapes. Its text is often new, but its pattern of inks seldom is."""
    cells, (template, cut) = row[0], _template(row[1], palette, colours)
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
        rows, palette, colours = frame.canvas.rows, frame.palette, self._colours
        changed = changed_rows(old, frame)
        parts = [f"\x1b[{y + 1};1H{_encoded(rows[y], palette, colours)}" for y in changed]
        if parts:
            text = "".join(parts) + "\x1b[0m"
            self._write(text.translate(ASCII) if frame.ascii or self._ascii else text)


def changed_rows(old: Frame | None, new: Frame) -> list[int]:
    """Return the numbers of the rows that look different in the new frame."""
    kept = old.canvas.rows if old and _manner(old) == _manner(new) else None
    return [y for y, row in enumerate(new.canvas.rows) if kept is None or row != kept[y]]


def _manner(frame: Frame) -> tuple[object, ...]:
    return frame.canvas.width, frame.canvas.height, frame.palette, frame.ascii
