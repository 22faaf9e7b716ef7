"""A class list, as a spreadsheet or a registry saves it, and which students it means."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from unicodedata import normalize

from bandit_engine.core import BanditError, at, check_text
from bandit_engine.environments import (
    Row,
    Sheet,
    check_decoded,
    check_unfenced,
    read_sheet,
    read_text,
    tidy,
)
from bandit_tui.classroom.room.codes import folded
from bandit_tui.classroom.room.rounds import Student

MAX_BYTES = 2_000_000
MOST_TITLES = 10  # lines above the header of a single column
LONGEST = 80  # of a name or an id
FIRST = r"(student )?(first|given|fore) ?(names?)?"
LAST = r"(student )?(last ?(name)?|family ?name|surname)"
WHOLE = r"(student s?|full|display)? ?names?|students?"
# The first of these that the most rows fill in tells students apart.
IDS = (
    r"(student|sis user|matriculation|candidate|roll) ?(id|number|no|nr)|id number",
    r"id",
    r"user ?(name|id)|(sis )?login( id)?|net ?id",
    r"(student )?e ?mail( address)?",
)
HEADINGS = "Head its columns name, or first name and last name, and perhaps id."


@dataclass(frozen=True)
class Listing:
    """A student as the class list gives them."""

    name: str
    id: str = ""

    @property
    def key(self) -> tuple[str, str]:
        """A spreadsheet drops an id's leading zeros, so they don't count."""
        return ("id", folded(self.id).lstrip("0")) if self.id else ("name", folded(self.name))


NO_STUDENT = Listing("Points Possible")  # a row of Canvas's gradebook


def read_class_list(path: Path, most: int) -> list[Listing]:
    with at(path.name):
        text = read_text(path, MAX_BYTES)
        found: dict[tuple[str, str], tuple[int, Listing]] = {}
        for line, listing in _listings(_sheet(text)):
            with at(f"line {line}"):
                _check(listing)
                first_line, first = found.setdefault(listing.key, (line, listing))
                if first_line != line and not listing.id:
                    raise BanditError(
                        f"{listing.name} is on line {first_line} too. Delete one, or add a column "
                        "headed id to tell two students apart."
                    )
                if folded(first.name) != folded(listing.name):
                    raise BanditError(f"The id {listing.id} is {first.name}'s, line {first_line}.")
        if not 1 <= len(found) <= most:
            raise BanditError(f"A class list has 1 to {most:,} students, not {len(found):,}.")
        return [listing for _, listing in found.values()]


def _sheet(text: str) -> Sheet:
    """A list of names alone needs no header, and under one it needs no quotes round a comma."""
    lines = [Row(number, [tidy(line)]) for number, line in enumerate(text.splitlines(), 1)]
    lines = [line for line in lines if line.cells[0]]
    for line in lines:
        check_unfenced(line.cells[0])
    sheet = read_sheet(text)
    if len(sheet.header) == 1:
        lines = [Row(lines[0].line, sheet.header), *sheet.rows]
    elif _name_columns(sheet) or _id_columns(sheet) or '"' in text:
        return sheet
    for place, line in enumerate(lines[:MOST_TITLES]):
        below = Sheet(line.cells, lines[place + 1 :])
        if _name_columns(below) or _id_columns(below):
            return below
    return Sheet(["name"], lines) if len(sheet.header) == 1 else sheet


def _id_columns(sheet: Sheet) -> list[int]:
    return [column for pattern in IDS for column in sheet.columns(pattern)]


def _listings(sheet: Sheet) -> list[tuple[int, Listing]]:
    """Each with its line."""
    names, ids = _name_columns(sheet), _id_columns(sheet)
    if not (names or ids):
        raise BanditError(f"It has no column of names. {HEADINGS}")
    filled = {each: sum(bool(row.cells[each]) for row in sheet.rows) for each in ids}
    id = max(ids, key=filled.__getitem__, default=None)
    listings = []
    for row in sheet.rows:
        name = " ".join(filter(None, (row.cells[each] for each in names or [id or 0])))
        listing = Listing(normalize("NFC", name), "" if id is None else row.cells[id])
        if listing != NO_STUDENT:
            listings.append((row.line, listing))
    return listings


def _name_columns(sheet: Sheet) -> list[int]:
    first, last, whole = (sheet.columns(pattern)[:1] for pattern in (FIRST, LAST, WHOLE))
    if first and last:
        return first + last
    return first + whole + last  # beside one part, a column headed "name" is the other


def _check(listing: Listing) -> None:
    check_decoded(listing.name + listing.id)
    if not listing.name:
        raise BanditError("It has no name. Fill it in, or delete the line.")
    check_text("A name", listing.name, LONGEST)
    if listing.id:
        check_text("An id", listing.id, LONGEST)


def matched(
    listings: Sequence[Listing], known: Mapping[Student, Listing]
) -> dict[Listing, Student]:
    """Those who are in the class already: by id, or by name where either side has none."""
    by_id = {was.key: student for student, was in known.items() if was.id}
    found = {each: by_id[each.key] for each in listings if each.key in by_id}
    taken = set(found.values())
    namesakes: dict[str, list[Student]] = {}
    for student, was in known.items():
        if student not in taken:
            namesakes.setdefault(folded(was.name), []).append(student)
    others = [each for each in listings if each not in found]
    counts = Counter(folded(each.name) for each in others)
    for each in others:
        name = folded(each.name)
        possible = [one for one in namesakes.get(name, []) if not (each.id and known[one].id)]
        if possible and len(possible) + counts[name] > 2:
            raise BanditError(
                f"More than one student is called {each.name}, and there is no telling whose work "
                "is whose. Serve once with an id beside each of those who were here before, and "
                "then add the others."
            )
        if possible:
            found[each] = possible[0]
    return found
