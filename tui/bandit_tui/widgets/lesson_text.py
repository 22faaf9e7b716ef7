"""A lesson's words and knobs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bandit_tui.widgets.canvas import Canvas, Span, width_of

STRESSED = re.compile(r"\*([^*\n]+)\*")
UNBROKEN = 28  # a stressed stretch this short is a term or a formula, and stays on one line


def _words(paragraph: str) -> list[list[Span]]:
    words: list[list[Span]] = [[]]
    for number, stretch in enumerate(STRESSED.split(paragraph)):
        ink = "bold" * (number % 2)
        first, *others = [stretch] if ink and len(stretch) <= UNBROKEN else stretch.split(" ")
        words[-1].append((first, ink))
        words += [[(other, ink)] for other in others]
    return words


@lru_cache(maxsize=256)
def wrapped(text: str, width: int, spaced: bool = True) -> list[list[Span]]:
    """Lines of spans, with *this* in bold. A line break begins a paragraph."""
    lines: list[list[Span]] = []
    for paragraph in text.split("\n"):
        first, *others = _words(paragraph)
        lines += [[], first] if lines and spaced else [first]
        for word in others:
            if width_of(*lines[-1], " ", *word) <= width:
                lines[-1] += [" ", *word]
            else:
                lines.append(word)
    return lines


def draw_lines(canvas: Canvas, y: int, lines: Sequence[Sequence[Span]]) -> int:
    """Returns the row after them."""
    for row, line in enumerate(lines, y):
        canvas.write(0, row, *line)
    return y + len(lines)


def draw_knob(
    canvas: Canvas, number: int, label: str, values: Sequence[str], at: int, focused: bool
) -> None:
    """One row. A click on value i runs the action `set(number, i)`."""
    x = canvas.write(0, 0, ("▶ " if focused else "  ", "accent bold"), (label, "bold"), " ")
    for place, value in enumerate(values):
        ink = "accent bold reverse" if focused else "bold reverse"
        span = (f"[{value}]", ink) if place == at else (f" {value} ", "muted")
        end = canvas.write(x, 0, span)
        canvas.part(x, 0, end - x, 1).link(f"set({number}, {place})")
        x = end + 1


def dots(done: int, total: int) -> list[Span]:
    return [("● " * done, "accent"), ("○ " * (total - done), "faint")]
