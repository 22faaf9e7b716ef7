"""A lesson's words and knobs."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bandit_tui.widgets.canvas import Canvas, Span, width_of

WORD = re.compile(r"(?:\*[^*\n]{1,44}\*|\S)+")  # what is *stressed* stays on one line


@lru_cache(maxsize=256)
def wrapped(text: str, width: int, spaced: bool = True) -> list[list[Span]]:
    """Lines of spans. A line break begins a paragraph, after an empty line if `spaced`."""
    lines: list[list[Span]] = []
    for paragraph in text.split("\n"):
        lines += [[], []] if lines and spaced else [[]]
        for word in WORD.findall(paragraph):
            pieces = re.split(r"\*([^*]+)\*", word)
            spans: list[Span] = [(piece, "bold" * (i % 2)) for i, piece in enumerate(pieces)]
            if not lines[-1]:
                lines[-1] = spans
            elif width_of(*lines[-1], " ", *spans) <= width:
                lines[-1] += [" ", *spans]
            else:
                lines.append(spans)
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
