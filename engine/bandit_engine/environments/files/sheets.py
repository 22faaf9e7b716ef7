"""A CSV file, as people and spreadsheets save one, read into a header and rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import chain, dropwhile, islice, zip_longest
from typing import NamedTuple

from bandit_engine.core.errors import BanditError, bare, unknown
from bandit_engine.core.text import escaped
from bandit_engine.environments.files.cells import holds_numbers, is_number, is_word, tidy

DELIMITERS = "\t;,|"  # a tie goes to the earlier, as a comma may be a decimal one
SAMPLE_LINES = 200
BLOCK_ROWS = 250
UNGROUPED = re.compile(r"[^,. ]*+[,.]?[^,. ]*+ ?%?")  # one mark at most: 1,10,100 is three cells
SUMMARY = re.compile(r"(grand )?totals?:?|sum|average|mean|overall", re.I)


@dataclass(slots=True)
class Row:
    line: int  # in the file, from 1
    cells: Sequence[str]


class RowBlock(NamedTuple):
    """Consecutive rows, turned into columns."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]] | Mapping[int, Sequence[str]]
    unit: str = "line"  # what `lines` count


@dataclass(frozen=True)
class Headed:
    """A sheet's header, and the ways to find a column in it."""

    header: Sequence[str]

    def columns(self, pattern: str) -> list[int]:
        """Find the columns whose names match, ignoring case, punctuation and brackets."""
        words = (re.findall(r"[^\W_]+", re.sub(r"[(\[].*", "", name)) for name in self.header)
        return [i for i, name in enumerate(words) if re.fullmatch(pattern, " ".join(name), re.I)]

    def place_of(self, column: str) -> int:
        """Find the column that a person asked for, by its name or else by its number from 1."""
        named = {place: name for place, name in enumerate(self.header) if name}
        places = [i for i in named if named[i] == column]
        places = places or [i for i in named if bare(named[i]) == bare(column) != ""]
        if len(places) > 1:
            raise BanditError(
                f"{len(places)} columns are called {column!r:.40}. Rename all but one."
            )
        if places:
            return places[0]
        if column.isdecimal():
            if not 1 <= float(column) <= len(self.header):
                raise BanditError(f"The columns count from 1 to {len(self.header):,}.")
            return int(column) - 1
        if any(map(is_number, self.header)):
            mend = f" If it has no header, give the column's number, from 1 to {len(self.header)}."
        else:
            mend = ""
        names = [name[:40] for name in map(escaped, named.values())]
        listing = names if len(names) <= 20 else [*names[:10], "…", *names[-5:]]
        message = str(unknown("column", column, names))
        raise BanditError(message.replace(", ".join(names), ", ".join(listing)) + mend)


@dataclass(frozen=True)
class Sheet(Headed):
    """A whole sheet, in rows of one width. Its header is empty if the first row has a number."""

    rows: Sequence[Row]


@dataclass(frozen=True)
class SheetStream(Headed):
    """A sheet whose rows come once, each as wide as the header. Its cells are not yet `tidy`."""

    rows: Iterator[Row]

    def blocks(self) -> Iterator[RowBlock]:
        while rows := list(islice(self.rows, BLOCK_ROWS)):
            columns = zip(*[row.cells for row in rows], strict=True)
            yield RowBlock([row.line for row in rows], list(columns))


def read_sheet(text: str) -> Sheet:
    """Read a whole sheet, without its titles, footnotes, and blank rows and columns."""
    lines = StringIO(_opening(text), newline=None).readlines()
    rows = list(_split(lines, _delimiter(lines)))
    if not rows:
        return Sheet([], [])
    rows = _without_footnotes(_without_titles(rows))
    header = rows.pop(0).cells if _is_header(rows[0]) else []
    rows = [row for row in rows if row.cells != header]  # as when two files are joined
    for row in rows:
        if header and _extent(row) > len(header):
            raise _too_wide(row, header)
    used = sorted({i for row in (Row(0, header), *rows) for i, c in enumerate(row.cells) if c})

    def trimmed(cells: Sequence[str]) -> list[str]:
        return [cells[i] if i < len(cells) else "" for i in used]

    if len(used) * len(rows) > 10 * len(text):
        raise BanditError("The rows differ too much in length to be a table.")
    return Sheet(header and trimmed(header), [Row(row.line, trimmed(row.cells)) for row in rows])


def stream_sheet(lines: Iterator[str], needs_header: bool = True) -> SheetStream:
    """Read a sheet that may be too large to hold.

    Unless it `needs_header`, the first row may be data. The columns are then "column 1" and so on.
    """
    head = [_opening(next(lines, "")), *islice(lines, SAMPLE_LINES)]
    delimiter = _delimiter(head)
    if not (rows := list(_split(head, delimiter))):
        return SheetStream([], iter([]))
    header, *sample = _without_titles(rows)
    if not needs_header and _is_data(header, sample):
        names = [f"column {place + 1}" for place in range(max(map(_extent, [header, *sample])))]
        header = Row(header.line - 1, names)
    body = dropwhile(lambda row: row.line <= header.line, _parsed(chain(head, lines), delimiter))
    return SheetStream(header.cells, _fitted(body, header))


def _is_data(first: Row, rows: Sequence[Row]) -> bool:
    """Return whether the first row looks like those under it, rather than like their header."""
    if [*filter(None, first.cells)] in (
        [str(i) for i in range(start, start + _filled(first))] for start in (0, 1)
    ):
        return False  # pandas numbers the columns that have no names
    columns = zip_longest(*(row.cells for row in rows), fillvalue="")
    pairs = list(zip(first.cells, columns, strict=False))
    measured = [not is_word(cell) for cell, column in pairs if holds_numbers(column)]
    recurring = [cell in column for cell, column in pairs if not holds_numbers(column)]
    if not measured:
        return sum(recurring) >= len(recurring) / 2
    return all(measured) or sum(measured + recurring) > len(pairs) / 2


def _fitted(rows: Iterable[Row], header: Row) -> Iterator[Row]:
    """Yield the rows, without blank ones, a repeated header, or a closing total and footnotes."""
    names, width, last_line = header.cells, len(header.cells), header.line
    held: list[Row] = []  # until it is known whether the table goes on after them
    for row in rows:
        cells = row.cells
        if cells and cells[0].strip() == names[0] and [*map(tidy, cells)] == names:
            continue
        if len(cells) != width or "" in cells:
            if not (filled := sum(1 for cell in cells if cell.strip())):
                continue
            if _extent(row) > width:
                raise _too_wide(row, names)
            row = Row(row.line, [*cells, *[""] * width][:width])
            footnote = filled == 1 and row.line > last_line + 1 and _is_header(row)
            if footnote or (filled < width and SUMMARY.fullmatch(cells[0])):
                held.append(row)
                continue
        if held:
            yield from held
            held = []
        yield row
        last_line = row.line


def _opening(text: str) -> str:
    """Refuse the start of a file that isn't text, and return it without Excel's `sep=` line."""
    if text.startswith("PK\x03\x04"):
        raise BanditError("This is a workbook or an archive. Save the sheet as CSV.")
    if text.startswith("\x1f\ufffd\x08"):
        raise BanditError("This file is compressed. Unpack it with gunzip first.")
    if text.startswith("PAR1\x15"):
        raise BanditError("This is a Parquet file. Save its table as CSV.")
    return re.sub(r"\Asep=.(?=[\r\n])", "", text)


def _too_wide(row: Row, header: Sequence[str]) -> BanditError:
    return BanditError(
        f"line {row.line}: It has {_extent(row)} cells, but the header has {len(header)}. "
        "Put quotes round a cell that has a comma in it."
    )


def _parsed(lines: Iterable[str], delimiter: str | None) -> Iterator[Row]:
    if delimiter == " ":
        lines = (" ".join(line.split()).replace(" %", "%") for line in lines)
    reader = csv.reader(lines, delimiter=delimiter or "\x1f", skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise BanditError(f"line {line}: A cell is too long. Is a quote left open?") from None


def _split(lines: Sequence[str], delimiter: str | None) -> Iterator[Row]:
    """Yield the rows that aren't blank, tidied."""
    for row in _parsed(lines, delimiter):
        if any(cells := [*map(tidy, row.cells)]):
            yield Row(row.line, cells)


def _delimiter(lines: Sequence[str]) -> str | None:
    """Return the delimiter that gives the most rows of one width, or None for one column."""
    sample = list(islice(filter(str.strip, lines), SAMPLE_LINES))

    def regularity(delimiter: str) -> int:
        rows = _split(sample, delimiter)
        if delimiter == " ":  # spaces part only numbers, not the words of a name
            rows = (row for row in rows if is_number(row.cells[-1]))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values(), default=0)

    filled = [line.strip() for line in sample if line.strip(f'{DELIMITERS} "\n')]
    numbers = sum(is_number(line) for line in filled if UNGROUPED.fullmatch(line))
    unsplit = max(numbers, len(filled) / 5)
    candidates = max(DELIMITERS, key=regularity), " "
    return next((each for each in candidates if regularity(each) > unsplit), None)


def _extent(row: Row) -> int:
    """Return the row's width, up to its last cell that isn't empty."""
    return max(i for i, cell in enumerate(row.cells, 1) if cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_header(row: Row) -> bool:
    return all(is_word(cell) for cell in row.cells if cell)


def _without_titles(rows: list[Row]) -> list[Row]:
    """Drop the rows on top that are narrower than the table, or that precede its header."""
    sample = rows[:SAMPLE_LINES]
    body = [row for row in sample if not _is_header(row)] or sample
    width = Counter(map(_extent, reversed(body))).most_common(1)[0][0]
    top = next(i for i, row in enumerate(rows) if _extent(row) >= width or is_number(row.cells[0]))
    numbers = rows.index(body[0])
    for i in range(top + 1, numbers):
        if _filled(rows[i - 1]) == 1 or _filled(rows[i - 1]) < width == _filled(rows[i]):
            top = i
    above, first = rows[top - 1], rows[top]
    if top and not _is_header(first) and len(above.cells) > 1 and above.line + 1 == first.line:
        if _filled(above) > 1:  # a header that is too short for its rows
            return rows[top - 1 :]
        if not is_number(first.cells[0]):
            raise BanditError(
                f"line {above.line}: This could be a title, or a row that lacks its number. "
                "Fill it in, or put a header under it."
            )
    return rows[top:]


def _without_footnotes(rows: list[Row]) -> list[Row]:
    """Drop the lone cells of text that follow a gap, under a table of several columns."""
    end = len(rows)
    while end and _filled(rows[end - 1]) == 1 and _is_header(rows[end - 1]):
        end -= 1
    gaps = (i for i in range(max(end, 1), len(rows)) if rows[i].line > rows[i - 1].line + 1)
    return rows[: next(gaps, None)] if end else rows
