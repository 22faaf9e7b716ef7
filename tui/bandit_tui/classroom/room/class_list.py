"""Reading a class list, as a spreadsheet, a registry, Moodle or Canvas saves it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from io import StringIO
from itertools import islice
from pathlib import Path
from typing import get_args
from unicodedata import normalize

from bandit_engine.core import BanditError, at, check_text
from bandit_engine.environments import Row, check_decoded, check_unfenced, read_text, tidy
from bandit_tui.classroom.room.codes import LONGEST_NAME, folded
from bandit_tui.classroom.room.list_headings import Columns, IdKind, find_columns, plain_words

ID_KINDS: tuple[IdKind, ...] = get_args(IdKind)  # those that best tell students apart first
MAX_BYTES = 2_000_000
MOST_ROWS, MOST_COLUMNS, MOST_TITLES, LONGEST_ID = 20_000, 2_000, 20, 254
DELIMITERS = ",;\t|"
ONE_COLUMN = "\x1f"  # a delimiter that no file has, so that `King, Ada` needs no quotes
NO_ID = re.compile(r"[\W0]*|#?n/?a|none|null|nan|tb[acd]|pending", re.I)
PARTICIPANT = re.compile(r"(?:participante?|teilnehmer)\D{0,6}(\d+)", re.I)  # Moodle's identifier
# The rows of Canvas's gradebook that are nobody.
POINTS = r"points possibles?|mogliche punkte|puntos posibles|"
TEST_STUDENT = r"student test|test student|testteilnehmer|(etudiant|eleve) test|.* de prueba"
REMARK = re.compile(r".*[\d:].*|[*#(].*|totals?|sum|average|(\S+ ){6}.*", re.I)
HEADINGS = "Head its columns name, or first name and last name, and perhaps id."


@dataclass(frozen=True)
class Listing:
    """A student as the class list gives them."""

    name: str
    ids: Mapping[IdKind, str] = field(default_factory=dict)  # only those that are filled in
    rows: tuple[int, ...] = field(default=(), compare=False)  # their places in `ClassList.rows`

    @property
    def id(self) -> str:
        """The identifier to show, which is the surest that they have."""
        return next((self.ids[kind] for kind in ID_KINDS if kind in self.ids), "")

    @property
    def keys(self) -> dict[IdKind, str]:
        """The identifiers, in the form in which to compare them."""
        return {kind: id_key(id) for kind, id in self.ids.items()}

    @property
    def nameless(self) -> bool:
        """Whether an identifier stands in for the name."""
        return self.name in self.ids.values()


@dataclass(frozen=True)
class ClassList:
    """The students in a file, and enough of the file to write it out again."""

    students: Sequence[Listing]
    notes: Sequence[str]  # a sentence on each thing that was skipped or assumed
    rows: Sequence[Row]  # every row and cell as it is in the file, with titles and blank lines
    header: int | None  # the header's place in `rows`, if there is one
    delimiter: str


def id_key(id: str) -> str:
    """Return an id without its case, or the leading zeros that a spreadsheet drops."""
    return folded(id).lstrip("0")


def name_key(name: str) -> str:
    """Return the same text for `King, Ada` as for `ada king`."""
    last, _, first = name.partition(",")
    return folded(f"{first} {last}")


def read_class_list(path: Path, most: int) -> ClassList:
    """Read a list of at most `most` students. One who is on several rows counts once."""
    with at(path.name):
        text = read_text(path, MAX_BYTES)
        if text.startswith("PK\x03\x04"):
            raise BanditError("This is a workbook or an archive. Save the sheet as CSV.")
        delimiter, header = _layout(text)
        rows = list(_rows(text, delimiter))
        notes: list[str] = []
        students = _distinct(list(_listings(rows, header, notes)), rows)
        if not 1 <= len(students) <= most:
            raise BanditError(f"A class list has 1 to {most:,} students, not {len(students):,}.")
    if unnamed := sum(each.nameless or "@" in each.name for each in students):
        notes.append(f"An id or email stands in for the name of {unnamed:,} of the students.")
    return ClassList(students, notes, rows, header, delimiter)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from StringIO(text, newline="")
        ended = True  # the reader gets this far within a row only if a quote is left open

    # Spaces before a cell are kept for writing it out again, unless they hide an opening quote.
    padded = bool(re.search(rf'(^|{re.escape(delimiter)}) +"', text, re.M))
    reader, line = csv.reader(lines(), delimiter=delimiter, skipinitialspace=padded), 1
    try:
        for cells in reader:
            if ended:
                raise csv.Error
            if line > MOST_ROWS or len(cells) > MOST_COLUMNS:
                raise BanditError(
                    f"A class list has at most {MOST_ROWS:,} lines and {MOST_COLUMNS:,} columns."
                )
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise BanditError(f"line {line}: A quote is left open, or a cell is too long.") from None


def _layout(text: str) -> tuple[str, int | None]:
    """Return the delimiter and the row that give the most known headings."""
    top = [*islice(StringIO(text, newline=""), 2 * MOST_TITLES)]
    for line in top:
        check_unfenced(line)
    tables = {each: _opening(top, each) for each in (ONE_COLUMN, *DELIMITERS)}
    best, layout = (0, 0), None
    for delimiter, table in tables.items():
        for place, cells in enumerate(table[:MOST_TITLES]):
            score = find_columns(cells[:MOST_COLUMNS]).count, len(cells)
            if score[0] and score > best:
                best, layout = score, (delimiter, place)
    if layout:
        return layout
    for delimiter in DELIMITERS:  # there is no header, so it must be names alone
        filled = [cells for cells in tables[delimiter] if "".join(cells).strip()]
        if 2 * sum(len(cells) > 1 for cells in filled) > len(filled):
            if any("".join(cells[1:]).strip() for cells in filled):
                check_decoded("".join(top))
                raise BanditError(f"It has no column of names. {HEADINGS}")
            return delimiter, None
    return ONE_COLUMN, None


def _opening(lines: Sequence[str], delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # `_rows` says where
        return []


def _listings(rows: Sequence[Row], header: int | None, notes: list[str]) -> Iterator[Listing]:
    """Yield a listing for each row that is a student, and note the rows that aren't."""
    headings = ["name"] if header is None else [*map(tidy, rows[header].cells)]
    columns, start = find_columns(headings), 0 if header is None else header + 1
    check_decoded("".join(headings))
    if header is None:
        notes.append("It has no headings, so every line is read as a name.")
    elif not (columns.names or columns.count == sum(map(bool, headings)) or _is_blind(rows)):
        raise BanditError(f"It has no column of names. {HEADINGS}")
    filled = {
        place: [*map(tidy, row.cells)]
        for place, row in enumerate(rows)
        if place != header and "".join(row.cells).strip()
    }
    known = {"", *headings}
    end = max((place for place, cells in filled.items() if any(cells[1:])), default=start)
    for place, cells in filled.items():
        if place >= start and header is not None and known.issuperset(cells):
            continue  # the header again, as when two files are joined
        with at(f"line {rows[place].line}"):
            if place < start or (place > end and _is_footnote(cells, columns, end + 1 in filled)):
                listing = None
            else:
                listing = _listing(cells, columns, len(headings))
        if listing and not (columns.from_canvas and _is_made_up(listing)):
            yield replace(listing, rows=(place,))
        elif not (columns.from_canvas and place - start in (0, 1)) or (listing and listing.ids):
            words = next(filter(None, cells))  # Canvas's two rows of settings need no note
            notes.append(f"Line {rows[place].line} is not read as a student: {words!r:.50}.")


def _is_blind(rows: Sequence[Row]) -> bool:
    """Decide whether a sheet with no names is Moodle's, for marking blind."""
    return any(PARTICIPANT.fullmatch(row.cells[0].strip()) for row in rows if row.cells)


def _is_footnote(cells: Sequence[str], columns: Columns, joined: bool) -> bool:
    """Decide whether a lone cell under the table is a remark. `joined` means with no gap."""
    if 0 in columns.names:
        return bool(REMARK.fullmatch(cells[0])) and not (joined and " " not in cells[0])
    return bool(columns.names) and (" " in cells[0] or not re.search(r"[\d@]", cells[0]))


def _is_made_up(listing: Listing) -> bool:
    """Decide whether a row of Canvas's gradebook is its points or its test student."""
    pattern = TEST_STUDENT if listing.ids else POINTS
    return "number" not in listing.ids and bool(re.fullmatch(pattern, plain_words(listing.name)))


def _listing(cells: Sequence[str], columns: Columns, width: int) -> Listing | None:
    """Return the student on a row, or None if it has neither a name nor an id."""
    if any(cells[width:]):
        raise BanditError(
            f"It has {len(cells)} cells, but the header has {width}. Put quotes round a cell that "
            "has a comma in it."
        )
    cell = dict(enumerate(cells)).get
    ids: dict[IdKind, str] = {}
    for kind, column in columns.ids:
        if id := _identifier(cell(column, "")):
            moodle = PARTICIPANT.fullmatch(id)
            ids.setdefault("moodle" if moodle else kind, moodle[1] if moodle else id)
    name = normalize("NFC", " ".join(filter(None, map(cell, columns.names))))
    if not (name or ids):
        return None
    if columns.names and not name:
        raise BanditError("It has no name. Fill it in, or delete the line.")
    listing = Listing(name or Listing("", ids).id, ids)
    check_decoded(listing.name)
    check_text("A name", listing.name, LONGEST_NAME)
    return listing


def _identifier(cell: str) -> str:
    """Return an id without what a spreadsheet puts round it, or nothing for a placeholder."""
    check_decoded(cell)
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", cell, re.I):
        raise BanditError(f"A spreadsheet has rounded the id {cell}. Save its column as text.")
    if wrapped := re.fullmatch(r"""="(.*)"|'(\d+)|(\d+)[.,]00?""", cell):
        cell = "".join(wrapped.groups(""))
    if NO_ID.fullmatch(cell):
        return ""
    check_text("An id", cell, LONGEST_ID)
    return cell


def _distinct(listings: Sequence[Listing], rows: Sequence[Row]) -> list[Listing]:
    """Join the rows of one student, and refuse two students who can't be told apart."""
    students: list[Listing] = []
    holders: dict[tuple[str, str], int] = {}  # each key's place in `students`
    for listing in _without_shared_addresses(listings):
        keys: list[tuple[str, str]] = [*listing.keys.items()]
        keys = keys or [("name", name_key(listing.name))]
        place = next((holders[key] for key in keys if key in holders), len(students))
        if place == len(students):
            students.append(listing)
        else:
            first = students[place]
            with at(f"line {rows[listing.rows[0]].line}"):
                _check_same(first, listing, rows[first.rows[0]].line)
            ids = {**listing.ids, **first.ids}
            students[place] = Listing(first.name, ids, first.rows + listing.rows)
        holders.update(dict.fromkeys(keys, place))
    return students


def _without_shared_addresses(listings: Sequence[Listing]) -> Iterator[Listing]:
    """Leave out an email that students with different ids share, as it tells nobody apart."""
    pairs = {(each.keys.get("email"), id_key(each.id)) for each in listings}
    users = Counter(email for email, id in pairs if email != id)
    for each in listings:
        if len(each.ids) > 1 and users[each.keys.get("email")] > 1:
            each = replace(each, ids={k: id for k, id in each.ids.items() if k != "email"})
        yield each


def _check_same(first: Listing, second: Listing, line: int) -> None:
    if not second.ids:
        raise BanditError(
            f"{second.name} is on line {line} too. Delete one, or add a column headed id to tell "
            "two students apart."
        )
    agreement = compare_ids(first, second)
    if name_key(first.name) != name_key(second.name) or not all(agreement.values()):
        shared = next((second.ids[kind] for kind, same in agreement.items() if same), second.id)
        raise BanditError(f"The id {shared} is {first.name}'s, line {line}.")


def compare_ids(one: Listing, other: Listing) -> dict[IdKind, bool]:
    """Return whether two listings agree, for each kind of identifier that both have."""
    theirs = other.keys
    return {kind: key == theirs[kind] for kind, key in one.keys.items() if kind in theirs}
