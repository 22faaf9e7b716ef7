"""Finding which of a class's students each row of a new class list is."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.class_list import ID_KINDS, Listing, compare_ids, name_key
from bandit_tui.classroom.room.list_headings import IdKind, plain_words
from bandit_tui.classroom.room.student import Student
from bandit_tui.ui.wording import counted

Known = Mapping[Student, Listing]  # as each was last listed, or else only with their name


@dataclass(frozen=True)
class ListChanges:
    """What a class list changed."""

    listed: int
    new: Sequence[str]
    back: Sequence[str]
    left: Sequence[str]
    renamed: Sequence[str]
    notes: Sequence[str] = ()  # from reading its file

    @property
    def any(self) -> bool:
        return bool(self.new or self.back or self.left or self.renamed or self.notes)

    def sentences(self, most_named: int | None = None) -> list[str]:
        """Return the counts, who each student is, and the notes."""
        groups = {"Left": self.left, "Back": self.back, "Renamed": self.renamed, "New": self.new}
        counts = f"{len(self.new):,} new, and {len(self.left):,} taken off it"
        return [
            f"The class list has {counted(self.listed, 'student')}: {counts}.",
            *(f"{title}: {some_of(who, most_named)}." for title, who in groups.items() if who),
            *self.notes,
        ]


def some_of(names: Sequence[str], most: int | None) -> str:
    """Join the first few names, and count the rest."""
    rest = len(names) - len(names[:most])
    return "; ".join(names[:most]) + f"; and {rest:,} more" * bool(rest)


def with_kinds(known: Known, listings: Sequence[Listing]) -> dict[Student, Listing]:
    """Give each id of unknown kind the kind that a new list shows it to be.

    That is the column in which the list has it beside the same name. For a student who isn't
    there, it is the column in which the list has most of the others'.
    """
    column = {(name_key(each.name), key): kind for each in listings for kind, key in _keys(each)}
    seen: dict[Student, IdKind | None] = {
        student: "email" if "@" in key else column.get((name_key(was.name), key))
        for student, was in known.items()
        if (key := was.keys.get("unknown"))
    }
    votes = Counter(kind for kind in seen.values() if kind and kind != "email")
    usual: IdKind = max(votes, key=votes.__getitem__, default="unknown")
    found = dict(known)
    for student, kind in seen.items():
        ids = dict(known[student].ids)
        id = ids.pop("unknown")
        ids.setdefault(kind or usual, id)
        found[student] = replace(known[student], ids=ids)
    return found


def _keys(listing: Listing) -> list[tuple[IdKind, str]]:
    """Return a listing's keys, with the surest last so that it prevails in a dictionary."""
    return [(kind, listing.keys[kind]) for kind in reversed(ID_KINDS) if kind in listing.ids]


def match(
    listings: Sequence[Listing], known: Known, preferred: Sequence[Collection[Student]]
) -> dict[int, Student]:
    """Return the student at each place in `listings` who is in the class already.

    They are found by an identifier of the same kind or, where none can be compared, by name. If
    one person has two records, the one in the earliest of the `preferred` groups is taken.
    """
    found = match_ids(listings, known, preferred)
    taken = set(found.values())
    others = {place: each for place, each in enumerate(listings) if place not in found}
    return found | _match_names(others, {s: was for s, was in known.items() if s not in taken})


def match_ids(
    listings: Sequence[Listing], known: Known, preferred: Sequence[Collection[Student]]
) -> dict[int, Student]:
    """Return the student at each place in `listings` who can be found by an identifier."""
    holders = defaultdict(list)
    for student, was in known.items():
        for key in set(was.keys.values()):
            holders[key].append(student)
    pairs = []
    for place, listing in enumerate(listings):
        for student in {each for key in listing.keys.values() for each in holders[key]}:
            agreement = _agreement(listing, known[student])
            same_name = name_key(listing.name) in _names(student, known)
            # An id under another heading counts only beside the same name.
            if any(agreement.values()) or (same_name and not agreement):
                clashes = [not agreement.get(kind, True) for kind in ID_KINDS]
                standing = [student not in group for group in preferred]
                pairs.append(((not same_name, clashes, standing, student.id), place, student))
    found: dict[int, Student] = {}
    free = set(known)
    for _, place, student in sorted(pairs, key=lambda pair: pair[:2]):
        if place not in found and student in free:
            found[place] = student
            free.remove(student)
    return found


def _agreement(new: Listing, old: Listing) -> dict[IdKind, bool]:
    """Return which kinds of id agree. Moodle's change with the assignment, so never clash."""
    return {kind: same for kind, same in compare_ids(new, old).items() if same or kind != "moodle"}


def _names(student: Student, known: Known) -> set[str]:
    """Return a student's name on the last list, and any that the teacher has given since."""
    return {name_key(known[student].name), name_key(student.name)}


def _match_names(listings: Mapping[int, Listing], known: Known) -> dict[int, Student]:
    namesakes = defaultdict(list)
    for student in known:
        for name in _names(student, known):
            namesakes[name].append(student)
    found: dict[int, Student] = {}
    taken: set[Student] = set()
    for place, listing in listings.items():
        named = namesakes[name_key(listing.name)]
        possible = [each for each in named if not _agreement(listing, known[each])]
        possible = [each for each in possible if not each.removed] or possible
        if len(possible) > 1 or taken.intersection(possible):
            raise BanditError(
                f"More than one student is called {listing.name}, and there is no telling whose "
                "work is whose. Keep the ids that the last list had. If it had none, serve "
                "without --roster, and rename them on the console to match the list."
            )
        if possible:
            found[place] = possible[0]
            taken.add(possible[0])
    return found


def check_matches(listings: Sequence[Listing], known: Known, found: Mapping[int, Student]) -> None:
    """Refuse a list in which an id seems to have passed from one person to another."""
    names_now = {name_key(each.name) for each in listings}
    for place, student in found.items():
        new, old = listings[place], known[student]
        if name_key(new.name) in _names(student, known) or new.nameless or old.nameless:
            continue
        agreement = _agreement(new, old)
        agreed = [kind for kind, same in agreement.items() if same]
        alike = _words(new.name) & _words(old.name) and name_key(old.name) not in names_now
        personal = agreed in (["email"], ["login"]) or alike
        if len(agreed) < 2 and not (personal and all(agreement.values())):
            raise BanditError(
                f"The id {new.ids[agreed[0]]} was {old.name}'s, and this list gives it to "
                f"{new.name}, who would get their work. Mend the list or, if they are one "
                "person, add --force."
            )


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w\w+", plain_words(name)))


def check_leavers(
    admitted: Collection[Student], leavers: Sequence[Student], workers: Collection[Student]
) -> None:
    """Refuse a list that leaves out most of the class, and most of those who have done work."""
    working = sum(each in workers for each in admitted)
    parted = [each.name for each in leavers if each in workers]
    if 2 * len(leavers) > len(admitted) and 2 * len(parted) > working:
        raise BanditError(
            f"This list would part {len(parted):,} of the {working:,} students with work from it "
            f"({some_of(parted, 3)}). For another course, give another --class. If they have "
            "really left, add --force."
        )
