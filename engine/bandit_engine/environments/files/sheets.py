"""A CSV file, as people and spreadsheets save one, read into a header and rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import StringIO
from itertools import chain, islice
from unicodedata import normalize

from bandit_engine.core.errors import BanditError

DELIMITERS = "\t;,|"  # a tie goes to the earlier, as a comma may be a decimal one
SAMPLE_LINES = 200
NUMBER = re.compile(r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,3})?\s?%?")
SUMMARY = re.compile(r"(grand )?totals?:?|sum|average|mean|overall", re.I)
# A number with a slip in it, or the mark of a missing one, is still no column's name.
FAULTY_NUMBER = re.compile(
    r"\w?\W*[.,]\d.*|\W*\d+[.,]+\w+\W*|\w+ 0[.,]\d+|nan|inf|n/?a|null|[-?]|#.*[!?]|#n/a", re.I
)


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # in the file, from 1
    cells: Sequence[str]


@dataclass(frozen=True)
class Sheet:
    """Every row has as many cells as the others, and as the header if there is one."""

    header: Sequence[str]  # empty if the first row has a number in it
    rows: Sequence[Row]

    def columns(self, pattern: str) -> list[int]:
        """Those whose names match, ignoring case, punctuation and whatever is in brackets."""
        words = (re.findall(r"[^\W_]+", re.sub(r"[(\[].*", "", name)) for name in self.header)
        return [i for i, name in enumerate(words) if re.fullmatch(pattern, " ".join(name), re.I)]


def is_number(cell: str) -> bool:
    """With a decimal point or comma, and perhaps a per cent sign."""
    return bool(NUMBER.fullmatch(cell))


def read_sheet(text: str) -> Sheet:
    """Finds the delimiter, and leaves out titles, footnotes, and blank rows and columns."""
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


def stream_sheet(lines: Iterator[str]) -> tuple[Sequence[str], Iterator[Row]]:
    """The header and rows of a sheet that has a header, and may be too large to hold.

    Each row is as wide as the header. Its cells are left for the caller to `tidy`.
    """
    head = [_opening(next(lines, "")), *islice(lines, SAMPLE_LINES)]
    delimiter = _delimiter(head)
    if not (rows := list(_split(head, delimiter))):
        return [], iter([])
    header = _without_titles(rows)[0]
    body = (row for row in _parsed(chain(head, lines), delimiter) if row.line > header.line)
    return header.cells, _fitted(body, header)


def _fitted(rows: Iterable[Row], header: Row) -> Iterator[Row]:
    """Without blank rows, a repeated header, or a total and footnotes at the end."""
    names, last_line = header.cells, header.line
    held: list[Row] = []  # until it is known whether the table goes on after them
    for row in rows:
        cells = row.cells
        filled = len(cells) - cells.count("")
        if not filled or (tidy(cells[0]) == names[0] and [*map(tidy, cells)] == names):
            continue
        if len(cells) != len(names):
            if _extent(row) > len(names):
                raise _too_wide(row, names)
            row = Row(row.line, [*cells, *[""] * len(names)][: len(names)])
        footnote = filled == 1 and row.line > last_line + 1 and _is_header(row)
        if footnote or (filled < len(names) and SUMMARY.fullmatch(cells[0])):
            held.append(row)
        else:
            yield from held
            yield row
            held, last_line = [], row.line


def _opening(text: str) -> str:
    if text.startswith("PK\x03\x04"):
        raise BanditError("This is a workbook or an archive. Save the sheet as CSV.")
    return re.sub(r"\Asep=.(?=[\r\n])", "", text)  # a hint for Excel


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
    """The rows that aren't blank, tidied."""
    for row in _parsed(lines, delimiter):
        if any(cells := [*map(tidy, row.cells)]):
            yield Row(row.line, cells)


def tidy(cell: str) -> str:
    cell = " ".join(cell.split())
    if not cell.isascii() and is_number(narrow := normalize("NFKC", cell)):  # as in ０．５
        return narrow
    return cell


def _delimiter(lines: Sequence[str]) -> str | None:
    """The one that gives the most rows of one width, or None for a single column."""
    sample = list(islice(filter(str.strip, lines), SAMPLE_LINES))

    def regularity(delimiter: str) -> int:
        rows = _split(sample, delimiter)
        if delimiter == " ":  # spaces part only numbers, not the words of a name
            rows = (row for row in rows if is_number(row.cells[-1]))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(widths.values(), default=0)

    filled = [line.strip() for line in sample if line.strip(f'{DELIMITERS} "\n')]
    unsplit = max(sum(map(is_number, filled)), len(filled) / 5)
    candidates = max(DELIMITERS, key=regularity), " "
    return next((each for each in candidates if regularity(each) > unsplit), None)


def _extent(row: Row) -> int:
    return max(i for i, cell in enumerate(row.cells, 1) if cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_header(row: Row) -> bool:
    return not any(is_number(cell) or FAULTY_NUMBER.fullmatch(cell) for cell in row.cells)


def _without_titles(rows: list[Row]) -> list[Row]:
    """Titles are the rows on top that are narrower than the table, or that precede its header."""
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
    """Footnotes are lone cells of text, after a gap, under a table of several columns."""
    end = len(rows)
    while end and _filled(rows[end - 1]) == 1 and _is_header(rows[end - 1]):
        end -= 1
    gaps = (i for i in range(max(end, 1), len(rows)) if rows[i].line > rows[i - 1].line + 1)
    return rows[: next(gaps, None)] if end else rows
