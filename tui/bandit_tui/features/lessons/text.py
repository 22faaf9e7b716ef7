"""Wrapping a lesson's words, with *stress* in bold, in spaced and unspaced scripts alike."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from rich.cells import cell_len, split_graphemes

from bandit_tui.ui.text import Span

# A star opens bold only at the start of a word, so p*, Δ* and 2 * 3 keep theirs.
STRESSED = re.compile(r"(?<![0-9A-Za-zÀ-ԯ₀-₉)\]*\\])\*([^\s*].*?)(?<![\s\\])\*(?!\*)")
UNBROKEN = 28  # a stressed stretch this short is a term or a formula, and stays on one line
NEVER_FIRST = "、。，．・：；？！ー〜…）」』】〕〉》々ぁぃぅぇぉっゃゅょァィゥェォッャュョ.,:;?!)%"
NEVER_LAST = "（「『【〔〈《("

Lines = Sequence[list[Span]]
Letter = tuple[str, str]  # what must stay together, and its ink


def _stretches(text: str, ink: str) -> Iterator[tuple[str, str, bool]]:
    r"""Yield each stretch of text, its ink, and whether it is *stressed*. \* is a plain star."""
    for number, stretch in enumerate(STRESSED.split(text)):
        stressed = number % 2 == 1
        bold = stressed and "bold" not in ink
        if stretch:
            yield stretch.replace("\\*", "*"), f"{ink} bold".strip() if bold else ink, stressed


def plain(text: str) -> str:
    """Return the text without the stars that mark stress."""
    return "".join(stretch for stretch, _, _ in _stretches(text, ""))


def _letters(paragraph: str, width: int, ink: str) -> Iterator[Letter]:
    for stretch, own_ink, stressed in _stretches(paragraph, ink):
        if stressed and cell_len(stretch) <= min(UNBROKEN, width):
            yield stretch, own_ink
        else:
            yield from ((stretch[a:b], own_ink) for a, b, _ in split_graphemes(stretch)[0])


def _may_break(before: str, after: str) -> bool:
    """Allow a break at a space, or beside a wide character unless that strands punctuation."""
    if " " in (before, after):
        return True
    wide = cell_len(before[-1]) == 2 or cell_len(after[0]) == 2
    return wide and before[-1] not in NEVER_LAST and after[0] not in NEVER_FIRST


def _lines(letters: Sequence[Letter], width: int) -> Iterator[Sequence[Letter]]:
    """Break letters into lines. A word that is longer than a line is broken at its end."""
    start = last_break = used = 0
    for here, (text, _) in enumerate(letters):
        if here and _may_break(letters[here - 1][0], text):
            last_break = here
        used += cell_len(text)
        while used > width and text != " " and here > start:
            end = last_break if last_break > start else here
            yield letters[start:end]
            start = end
            used = sum(cell_len(each) for each, _ in letters[start : here + 1])
    yield letters[start:]


def _merged(letters: Sequence[Letter]) -> list[Span]:
    if letters and letters[-1][0] == " ":
        letters = letters[:-1]
    runs = groupby(letters, key=lambda letter: letter[1])
    return [("".join(text for text, _ in run), ink) for ink, run in runs]


@lru_cache(maxsize=2048)
def wrapped(text: str, width: int, spaced: bool = True, ink: str = "") -> list[list[Span]]:
    """Wrap text into lines of at most `width` cells. A line break begins a paragraph."""
    lines: list[list[Span]] = []
    for paragraph in text.split("\n"):
        if lines and spaced:
            lines.append([])
        lines += map(_merged, _lines(list(_letters(paragraph, width, ink)), width))
    return lines


def dots(done: int, total: int, gap: str = " ") -> list[Span]:
    return [(f"●{gap}" * done, "accent"), (f"○{gap}" * (total - done), "faint")]
