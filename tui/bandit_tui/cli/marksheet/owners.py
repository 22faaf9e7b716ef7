"""Finding the row of a sheet that each submission belongs to. A name alone is never enough."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.assignments import Account, Submission
from bandit_engine.core import BanditError
from bandit_tui.classroom.room.class_list import id_key
from bandit_tui.classroom.room.codes import folded
from bandit_tui.classroom.room.list_headings import plain_words
from bandit_tui.cli.marksheet.sheet import GradeSheet, who

SHEETS = {
    "moodle": "Give this assignment's own grading worksheet from Moodle.",
    "canvas": "Give the export of this course's gradebook from Canvas.",
    None: "Put each student's id in the name of their folder.",
}
SHORTEST_ID = 3  # within a folder's name, where a shorter number may count tries or tasks


@dataclass(frozen=True)
class Owners:
    students: dict[Submission, int]  # by their place in the sheet's `students`
    unmatched: dict[Submission, str]  # with the reason for each
    in_doubt: set[int]  # the students whom those may belong to


def find_owners(submissions: Sequence[Submission], sheet: GradeSheet) -> Owners:
    """Match each submission to one student, and no two to the same. Refuse if none matches."""
    holders: dict[str, set[int]] = defaultdict(set)
    for place, student in enumerate(sheet.students):
        for key in student.keys.values():
            holders[key].add(place)
    groups = _other_cells(sheet) if sheet.from_moodle else set()
    possible, unmatched = {}, {}
    for each in submissions:
        if each.account and folded(each.account.name) in groups:
            unmatched[each] = "it is a group's, and its number is nobody's id"
            continue
        if each.account:
            possible[each] = _by_account(each.account, sheet, holders)
        else:
            possible[each] = holders.get(id_key(each.name)) or _by_words(each.name, holders)
    claims = Counter(min(places) for places in possible.values() if len(places) == 1)
    students, in_doubt = {}, set()
    for each, places in possible.items():
        names = " and ".join(who(sheet.students[place]) for place in sorted(places))
        if len(places) == 1 and claims[min(places)] == 1:
            students[each] = min(places)
            continue
        in_doubt |= places
        if not places:
            unmatched[each] = "no id on the sheet matches it"
        elif len(places) > 1:
            unmatched[each] = f"it has the ids of {names}"
        else:
            unmatched[each] = f"{names} has another submission too"
    if not students:
        first = submissions[0]
        raise BanditError(
            f"No submission matches a student in {sheet.name}. The first is {first.name}: "
            f"{unmatched[first]}. {SHEETS[first.account.platform if first.account else None]}"
        )
    return Owners(students, unmatched, in_doubt)


def _other_cells(sheet: GradeSheet) -> set[str]:
    """Return the cells that are no name or id. On Moodle's worksheet, groups' names are there."""
    known = {*sheet.columns.names, *(column for _, column in sheet.columns.ids)}
    cells = {cell for row in sheet.rows for column, cell in enumerate(row) if column not in known}
    names = {folded(student.name) for student in sheet.students}
    return {folded(cell.replace("_", " ")) for cell in cells if cell.strip()} - names


def _by_account(account: Account, sheet: GradeSheet, holders: dict[str, set[int]]) -> set[int]:
    """Return who has a platform's id. Under a bare heading "ID", the name must agree too.

    Some sites put a student's number in their name, which serves on a list without the platform's.
    """
    key, letters = id_key(account.id), plain_words(account.name).replace(" ", "")

    def has_it(place: int) -> bool:
        student = sheet.students[place]
        if account.platform in student.ids:
            return student.keys[account.platform] == key
        words = plain_words(student.name).split()
        return student.keys.get("id") == key and all(word in letters for word in words)

    numbered = _by_words(account.name, holders)
    others = {place for place in numbered if account.platform not in sheet.students[place].ids}
    return set(filter(has_it, holders.get(key, ()))) or others


def _by_words(label: str, holders: dict[str, set[int]]) -> set[int]:
    """Return who has an id that is a word of a folder's name, and has a digit or an @."""
    words = {*re.split(r"[\s_,()\[\]]+", label), *re.split(r"[\W_]+", label)}
    ids = (word for word in words if len(word) >= SHORTEST_ID and re.search(r"[\d@]", word))
    return {place for id in ids for place in holders.get(id_key(id), ())}
