"""Finding whose each file is, in a folder of submissions or a download from Moodle or Canvas."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import Literal
from unicodedata import category, normalize

from bandit_engine.assignments.archives import (
    ARCHIVE,
    File,
    Unreadable,
    files_in_zip,
    files_on_disk,
    listed,
)
from bandit_engine.core.errors import BanditError
from bandit_engine.core.text import escaped

MAX_SUBMISSIONS = 5_000
DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9]")  # Windows allows no file of these names
# A folder, Ada King_8800_assignsubmission_file, or that and a file's name.
MOODLE = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
# A file, kingada_LATE_5011_9000_task1.py. Anonymous grading has a code for the name and the id.
CANVAS = re.compile(
    r"((?P<name>[^\s.]*?)_)??(?P<late>LATE_|late_)?(?P<id>anon_[A-Za-z0-9]{5}|(?<=_)\d+)_"
    r"((?P<number>\d{1,20})_(?=.)|(?=(text|link)\.html$))(?P<file>.+)"
)
# What a second file of one name gets: " (1)" from Moodle or a browser, "-1" or a UUID from Canvas.
TRY = r" ?\(\d{1,4}\)|-\d{1,4}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"


@dataclass(frozen=True)
class Account:
    """Whose an upload is, as a platform names them."""

    platform: Literal["moodle", "canvas"]
    id: str
    name: str = field(compare=False)


@dataclass(frozen=True)
class Submission:
    folder: Path  # the student's own folder, or else the download that their files are in
    name: str  # fit to show
    stem: str  # fit to name a file on any system, and unlike any other submission's
    account: Account | None = None
    late: bool = False
    files: Callable[[], Iterable[File]] = field(default=tuple, compare=False, repr=False)


@dataclass(frozen=True)
class Download:
    submissions: Sequence[Submission]
    strays: Sequence[str] = ()  # the names of code and archives that are in nobody's folder


@dataclass(frozen=True)
class Item:
    """A file or a folder at the top of a download."""

    name: str
    is_folder: bool
    path: Path  # on the disk: its own, or that of the zip
    files: Callable[[], Iterable[File]]  # their paths start with `name`
    items: Callable[[], Sequence["Item"]]


def is_entry(name: str, entry: str) -> bool:
    """Decide whether a file is the entry file, in any case, and perhaps renamed as a later try."""
    stem, suffix = os.path.splitext(normalize("NFC", entry))  # noqa: PTH122 - it is only a name
    pattern = f"{re.escape(stem)}(?:{TRY}){{0,3}}{re.escape(suffix)}"
    return bool(re.fullmatch(pattern, normalize("NFC", name), re.I))


def without_try(name: str) -> str:
    """Return `helper.py` for `helper-1.py` or `helper (2).py`."""
    return re.sub(rf"(?<=.)(?:{TRY}){{1,3}}(?=\.\w+$)", "", name)


def read_download(path: Path, entries: Collection[str], private: Collection[Path]) -> Download:
    """Find the submissions in a folder or a zip. If an entry file is at its top, it is one."""
    path, items = path.resolve(), _top_items(path, private)
    if (entry := _entry_among(items, entries)) and len({*map(_account, items)} - {None}) < 2:
        other = next((each for each in items if _entry_among(each.items(), entries)), None)
        if not other:
            name = path.name if path.is_dir() else path.stem
            files = partial(_files_of, items, whole=True)
            return Download([Submission(path, escaped(name), _stem(name, set()), files=files)])
        if entry in entries:
            raise BanditError(
                f"{path.name} has {entry}, and so has its subfolder {other.name}. To grade a "
                "class, move the first away. To grade one submission, move the subfolder."
            )
    owners = _owners(items)
    if not owners:
        found = ", ".join(escaped(item.name) for item in items[:3])
        raise BanditError(
            f"{path.name} has neither {' nor '.join(entries)} nor a subfolder for each student"
            + (f", only {found}{' and more' * (len(items) > 3)}." if items else ".")
        )
    if len(owners) > MAX_SUBMISSIONS:
        raise BanditError(f"At most {MAX_SUBMISSIONS:,} submissions can be graded at once.")
    owned = {item.name for own in owners.values() for item in own}
    strays = [
        escaped(item.name)
        for item in items
        if item.name not in owned and ARCHIVE.sub("", item.name) not in owned
        if ARCHIVE.search(item.name) or item.name.endswith(".py")
    ]
    taken: set[str] = set()
    return Download([_submission(who, own, path, taken) for who, own in owners.items()], strays)


def _top_items(path: Path, private: Collection[Path]) -> Sequence[Item]:
    """Return what is in a download, or in the one folder that zipping or unzipping put round it."""
    if not path.exists():
        raise BanditError(f"There is no folder or zip {path}.")
    if path.is_dir():
        items = _items_on_disk(path.resolve(), private)
    else:
        try:
            items = _items_in_zip(files_in_zip(path, path.name), path.resolve())
        except Unreadable:
            raise BanditError(
                f"{path.name} is not a zip, or is damaged. Download it again, or unpack it and "
                "give the folder."
            ) from None
    if len(items) == 1 and items[0].is_folder and not _account(items[0]):
        inside = items[0].items()
        if path.is_file() or 2 * sum(bool(_account(each)) for each in inside) > len(inside):
            return inside
    return items


def _items_on_disk(folder: Path, private: Collection[Path]) -> list[Item]:
    try:
        paths = listed(folder, private) if folder.is_dir() and not folder.is_symlink() else []
    except PermissionError:  # reading a student's files says so, to them
        return []
    return [
        Item(
            path.name,
            os.path.isdir(path),  # noqa: PTH112 - pathlib's may raise
            path,
            partial(files_on_disk, path, private),
            partial(_items_on_disk, path, private),
        )
        for path in paths
    ]


def _items_in_zip(files: Iterable[File], path: Path) -> list[Item]:
    groups = defaultdict(list)
    for file in files:
        groups[file.path.parts[0], len(file.path.parts) > 1].append(file)

    def inside(own: Iterable[File]) -> list[Item]:
        return _items_in_zip((_from_inside(each) for each in own if each.path.parent.name), path)

    return [
        Item(name, is_folder, path, own.copy, partial(inside, own))
        for (name, is_folder), own in sorted(groups.items())
    ]


def _from_inside(file: File) -> File:
    return replace(file, path=PurePosixPath(*file.path.parts[1:]))


def _entry_among(items: Iterable[Item], entries: Collection[str]) -> str | None:
    """Return the name of an entry file among the items, an exact one if there is one."""
    names = (item.name for item in items if not item.is_folder)
    found = [name for name in names if any(is_entry(name, entry) for entry in entries)]
    return max(found, key=lambda name: name in entries, default=None)


def _parsed(item: Item) -> re.Match[str] | None:
    """Parse a platform's name for an item. The first id counts, as the student wrote the rest."""
    patterns = [MOODLE] if item.is_folder else [MOODLE, CANVAS]
    matches = filter(None, (pattern.fullmatch(item.name) for pattern in patterns))
    return min(matches, key=lambda named: named.start("id"), default=None)


def _account(item: Item) -> Account | None:
    if not (named := _parsed(item)):
        return None
    name = normalize("NFC", named["name"] or "")
    return Account("moodle" if named.re is MOODLE else "canvas", named["id"], name)


def _owners(items: Sequence[Item]) -> dict[Account | str, list[Item]]:
    """Return each student's items, under their account or else their folder's name."""
    accounts = [_account(item) for item in items]
    known = set(filter(None, accounts))
    owners: dict[Account | str, list[Item]] = defaultdict(list)
    for item, account in zip(items, accounts, strict=True):
        if account:
            owners[account].append(item)
        elif item.is_folder and _account(replace(item, is_folder=False)) not in known:
            owners[item.name].append(item)  # the others are Canvas's zips, unpacked beside them
    on_canvas = [each for each in known if each.platform == "canvas"]
    if 2 * len(on_canvas) <= len(owners):  # stray files, such as marks_2026_10_final.csv
        for account in on_canvas:
            del owners[account]
    archives = (item for item in items if ARCHIVE.search(item.name))
    if not owners:
        for item in archives:
            owners[ARCHIVE.sub("", item.name)].append(item)
    return owners


def _submission(who: Account | str, own: Sequence[Item], path: Path, taken: set[str]) -> Submission:
    if isinstance(who, str):
        files = partial(_files_of, own, whole=not own[0].is_folder)
        return Submission(own[0].path, escaped(who), _stem(who, taken), files=files)
    name = f"{who.name} ({who.id})" if who.name else who.id
    uploads = [(item, named) for item in own if (named := _parsed(item))]
    late = any(named.groupdict().get("late") for _, named in uploads)
    stem = _stem(f"{who.name}_{who.id}".lstrip("_"), taken)
    return Submission(path, escaped(name), stem, who, late, partial(_uploaded, uploads))


def _files_of(items: Iterable[Item], whole: bool) -> Iterator[File]:
    """Yield the items' files, by their whole paths, or by their paths inside each item."""
    for item in items:
        yield from item.files() if whole else map(_from_inside, item.files())


def _uploaded(uploads: Iterable[tuple[Item, re.Match[str]]]) -> Iterator[File]:
    """Yield a student's files by the names that they gave them, with the order of sending."""
    for item, named in uploads:
        own_name = (named["file"] or "").lstrip(".")
        for file in item.files():
            path = PurePosixPath(own_name, *file.path.parts[1:])
            if path.name:
                copy = re.search(r" \((\d{1,4})\)\.", path.parts[0])
                sent = named.groupdict().get("number") or (copy[1] if copy else 0)
                yield replace(file, path=path, sent=int(sent))


def _stem(name: str, taken: set[str]) -> str:
    """Return a name as a file's stem. One that is unsafe or taken gets a hash after it."""
    kept = (c if category(c)[0] in "LMN" or c in " _-.'" else "_" for c in name)
    stem = "".join(kept).encode()[:200].decode(errors="ignore").lstrip(" -.'").rstrip(" .")
    folded = normalize("NFC", stem).casefold()
    if stem != name or folded in taken or DEVICES.fullmatch(folded.partition(".")[0]):
        stem = f"{stem.replace('.', '_')}~{sha256(os.fsencode(name)).hexdigest()[:8]}"
    taken.add(folded)
    return stem
