"""Choosing the file to grade among all that a student handed in, and reading it with its folder."""

import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from unicodedata import normalize

from bandit_engine.assignments.archives import MAX_PATH, File, Unpacker, Unreadable
from bandit_engine.assignments.outcomes import Failure
from bandit_engine.assignments.submissions import Submission, is_entry, without_try
from bandit_engine.core.errors import BanditError
from bandit_engine.core.text import escaped

MAX_FILES, MAX_MEGABYTES, MAX_NAME = 2_000, 50, 255
SHOWN = 5  # students, in a refusal


@dataclass(frozen=True)
class HandedIn:
    """What is graded of a submission."""

    files: Mapping[str, bytes]  # the entry file under its proper name, and all beside and below it
    remark: str  # on any choice that was made, and any archive that stayed shut


def read_work(submission: Submission, entry: str) -> HandedIn:
    """Read a submission into memory, or raise a `Failure` that says why it can't be graded."""
    try:
        uploads = list(islice(submission.files(), MAX_FILES + 1))
        _check_count(uploads)
        unpacker = Unpacker()
        files = list(unpacker.with_members(uploads))
        faults = unpacker.faults[:3]
        found = [file for file in files if is_entry(file.path.name, entry)]
        if not found:
            raise Failure.plain("missing", " ".join([_absence(submission, entry, files), *faults]))
        _check_size(found)
        chosen = _choose(found, entry)
        data = chosen.read()
        if others := [file for file in found if file is not chosen and file.read() != data]:
            faults.insert(0, f"Graded {_some([chosen])}, and not {_some(others)}.")
        return HandedIn(_read_beside(chosen, files, entry), " ".join(faults))
    except Unreadable as fault:
        raise Failure.plain("missing", str(fault)) from None
    except OSError as error:
        file = escaped(Path(error.filename or submission.folder).name)
        raise Failure.plain("error", f"{file} can't be read: {error.strerror}.") from None


def check_handed_in(submissions: Sequence[Submission], entries: Collection[str]) -> None:
    """Refuse a task whose file nobody has. A lone student may have done only some tasks."""
    absent = {entry: why for entry in entries if (why := _absences(submissions, entry))}
    if absent and (len(submissions) > 1 or len(absent) == len(entries)):
        entry, reasons = next(iter(absent.items()))
        more = [f"And {len(reasons) - SHOWN:,} more."] * (len(reasons) > SHOWN)
        advice = f"No submission has a {entry} to grade. Check the assignment's entry."
        raise BanditError("\n  ".join([advice, *reasons[:SHOWN], *more]))


def _absences(submissions: Iterable[Submission], entry: str) -> list[str]:
    """Return why each student lacks the entry file, or nothing if one has it."""
    reasons = []
    for submission in submissions:
        try:
            read_work(submission, entry)
        except Failure as failure:
            if failure.outcome.status == "missing":
                reasons.append(f"{submission.name}: {failure.outcome.message}")
                continue
        return []
    return reasons


def _choose(found: Sequence[File], entry: str) -> File:
    """Choose among entry files: the latest upload, then the top folder, then the exact name."""
    latest = max(file.sent for file in found)
    rivals = [file for file in found if file.sent == latest]
    rivals.sort(key=lambda file: (len(file.place.parts), file.place))
    top = rivals[0].place.parent
    if all(file.place.is_relative_to(top) for file in rivals):
        rivals = [file for file in rivals if file.place.parent == top]
        rivals = [file for file in rivals if file.path.name == entry] or rivals
    if len({file.read() for file in rivals}) > 1:
        reason = f"There is no telling which {entry} to grade: {_some(rivals)}."
        raise Failure.plain("missing", reason)
    return rivals[0]


def _read_beside(chosen: File, files: Iterable[File], entry: str) -> dict[str, bytes]:
    """Read the entry file's folder. An upload renamed helper-1.py is also there as helper.py."""
    root, beside = chosen.path.parent, dict[PurePosixPath, File]()
    for file in sorted(files, key=lambda file: file.sent):
        if file.archive == chosen.archive and file.path.parent.is_relative_to(root):
            beside[path := file.path.relative_to(root)] = file
            if file.sent and file.place == path:
                first = path.with_name(without_try(path.name))
                if first.suffix == ".py" or first not in beside:
                    beside[first] = file
    _check_count(beside.values())
    if any(_is_too_long(path) for path in beside):
        raise Failure.plain("error", "The folders are nested too deeply, or a name is too long.")
    # On a disk, the entry file can't share its name with another, nor a file with a folder.
    beside = {path: file for path, file in beside.items() if _key(path.parts[0]) != _key(entry)}
    beside[PurePosixPath(entry)] = chosen
    keys = {_key(path) for path in beside}
    folders = {key[: slash.start()] for key in keys for slash in re.finditer("/", key)}
    beside = {path: file for path, file in beside.items() if _key(path) not in folders}
    _check_size(beside.values())
    return {str(path): beside[path].read() for path in sorted(beside)}


def _key(path: object) -> str:
    return normalize("NFC", str(path)).casefold()


def _is_too_long(path: PurePosixPath) -> bool:
    name = os.fsencode(path)
    return len(name) > MAX_PATH or bool(re.search(b"[^/]{%d}" % (MAX_NAME + 1), name))


def _check_count(files: Collection[File]) -> None:
    if len(files) > MAX_FILES:
        raise Failure.plain("error", f"The folder has more than {MAX_FILES:,} files.")


def _check_size(files: Iterable[File]) -> None:
    if sum(file.size for file in files) > MAX_MEGABYTES * 2**20:
        raise Failure.plain("error", f"The folder has more than {MAX_MEGABYTES} MB.")


def _absence(submission: Submission, entry: str, files: Sequence[File]) -> str:
    """Say that there is no entry file, and what there is."""
    if submission.folder.is_symlink() or (submission.folder / entry).is_symlink():
        return f"{entry} is behind a link, and links aren't followed."
    opened = {file.archive for file in files}
    others = [file for file in files if file.path.suffix == ".py"]
    others = others or [file for file in files if file.place not in opened]
    return f"There is no {entry}, only {_some(others)}." if others else f"There is no {entry}."


def _some(files: Sequence[File]) -> str:
    names = sorted(f"{escaped(str(file.place)):.200}" for file in files)
    return ", ".join(names[:3]) + f" and {len(names) - 3:,} more" * (len(names) > 3)
