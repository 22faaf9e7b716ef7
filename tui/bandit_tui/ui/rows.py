"""A row of cells, kept as two strings: one of characters, and one with a letter for each ink.

A class keeps thousands of screenfuls. As strings they are quick to join and to compare, and the
garbage collector has nothing to look through.
"""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import compress, count, pairwise
from operator import ne
from typing import cast

from rich.cells import cell_len, split_graphemes

from bandit_engine.core import UNSAFE

# A tuple only where a cell isn't one character: the second half of a wide one is empty.
Cells = str | tuple[str, ...]
Row = tuple[Cells, str]

_inks: list[str] = []


@cache
def letter_of(ink: str) -> str:
    """Return the letter that stands for an ink in this process."""
    _inks.append(ink)
    return chr(_inks.index(ink))


def inks_of(row: Row) -> list[str]:
    """Return the ink of each cell."""
    return [_inks[ord(letter)] for letter in row[1]]


def ink_pattern(letters: str) -> list[tuple[slice, str]]:
    """Return each run of a row's columns that share an ink, with that ink."""
    edges = [*compress(count(), map(ne, letters, [None, *letters])), len(letters)]
    return [(slice(start, end), _inks[ord(letters[start])]) for start, end in pairwise(edges)]


def runs(row: Row) -> list[tuple[Cells, str]]:
    """Return each run of cells that share an ink, with that ink."""
    return [(row[0][columns], ink) for columns, ink in ink_pattern(row[1])]


def text_runs(row: Row) -> list[tuple[str, str]]:
    """Return the row's `runs` as text."""
    if isinstance(row[0], str):
        return cast("list[tuple[str, str]]", runs(row))
    return [("".join(cells), ink) for cells, ink in runs(row)]


@lru_cache(maxsize=4096)
def _cells(text: str) -> Cells:
    text = UNSAFE.sub(" ", text)
    if text.isascii() or all(cell_len(character) == 1 for character in set(text)):
        return text
    graphemes, _ = split_graphemes(text)
    return tuple(cell for a, b, size in graphemes for cell in [text[a:b], ""][:size])


def row_of(spans: Iterable[tuple[str, str]]) -> Row:
    """Lay out pieces of text, each in its ink. Control characters become spaces."""
    cells: Cells = ""
    letters = ""
    for text, ink in spans:
        more = _cells(text)
        plain = isinstance(cells, str) and isinstance(more, str)
        cells = f"{cells}{more}" if plain else (*cells, *more)
        letters += letter_of(ink) * len(more)
    return cells, letters


def cut(row: Row, start: int, end: int) -> Row:
    """Return these columns of a row. Half of a wide character becomes a space."""
    whole, cells = row[0], row[0][start:end]
    if cells and not cells[0]:
        cells = (" ", *cells[1:])
    if cells and end < len(whole) and not whole[end]:
        cells = (*cells[:-1], " ")
    return cells, row[1][start:end]


def overlay(rows: list[Row], x: int, y: int, pieces: Iterable[Row]) -> None:
    """Lay pieces, which must fit, over the rows from row `y` down and from column `x`."""
    for new, new_letters in pieces:
        cells, letters = row = rows[y]
        end = x + len(new)
        letters = f"{letters[:x]}{new_letters}{letters[end:]}"
        if isinstance(cells, str) and isinstance(new, str):
            rows[y] = f"{cells[:x]}{new}{cells[end:]}", letters
        else:
            rows[y] = (*cut(row, 0, x)[0], *new, *cut(row, end, len(cells))[0]), letters
        y += 1


def reinked(row: Row, start: int, end: int, change: Callable[[str], str]) -> Row:
    """Return the row with `change(ink)` in place of each ink in these columns."""
    cells, letters = row
    old = letters[start:end]
    changes = {code: letter_of(change(_inks[code])) for code in map(ord, set(old))}
    return cells, f"{letters[:start]}{old.translate(changes)}{letters[end:]}"
