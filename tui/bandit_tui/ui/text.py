"""Measuring, cutting and wrapping text, in a terminal's cells."""

from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from bandit_engine.core import UNSAFE
from bandit_tui.ui.figures import Paragraph
from bandit_tui.ui.rows import Row, row_of

Span = str | tuple[str, str]  # text, or text and its ink; see palette.py for the inks

_console = Console()  # Rich wants one for wrapping, and prints nothing with it


def fit(text: str, width: int) -> str:
    """Return the text, cut short with an ellipsis if it is wider than `width` cells."""
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


def width_of(*spans: Span) -> int:
    return len(laid_out(spans)[0])


def rows_for(text: str, width: int) -> int:
    """Return how many rows `Canvas.paragraph` takes."""
    return len(wrap_text(text, max(width, 1)))


@lru_cache(maxsize=16_384)
def laid_out(spans: tuple[Span, ...], side: str = "") -> Row:
    """Return the spans' cells. A `side` goes into their inks, for a browser to align them by."""
    inked = [(span, "") if isinstance(span, str) else span for span in spans]
    return row_of([(text, f"{ink} at-{side}") for text, ink in inked] if side else inked)


@lru_cache(maxsize=2048)
def wrap_text(text: str, width: int) -> list[str]:
    text = UNSAFE.sub(" ", text)
    if cell_len(text) <= width:
        return [words] if (words := text.rstrip()) else []
    lines = Text(text).wrap(_console, width)
    return [words for line in lines if (words := line.plain.rstrip())]


@lru_cache(maxsize=1024)
def unwrapped(lines: tuple[tuple[Span, ...], ...], width: int) -> Paragraph:
    """Join each line to the next, unless it ends where there was room for the next one's word."""
    spans: list[tuple[str, str]] = []
    before = ""
    for number, line in enumerate(lines):
        inked = [(span, "") if isinstance(span, str) else span for span in line]
        text = "".join(words for words, _ in inked)
        if number:
            first = inked[0][0] if text and "bold" in inked[0][1] else text.partition(" ")[0]
            wrapped = before and text and cell_len(f"{before} {first}") > width
            spans.append(("\n" if not wrapped else " " * (cell_len(before[-1]) == 1), ""))
        spans += [(UNSAFE.sub(" ", words), ink) for words, ink in inked]
        before = text
    return Paragraph(tuple(spans))
