"""Finding submissions, and reading one into memory. No link in a submission is followed."""

import os
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from itertools import islice
from pathlib import Path
from unicodedata import category, normalize

from bandit_engine.assignments.outcomes import Failure
from bandit_engine.assignments.records import holds_records
from bandit_engine.core.errors import BanditError
from bandit_engine.core.text import escaped

MAX_SUBMISSIONS, MAX_FILES, MAX_MEGABYTES, MAX_PATH = 5_000, 2_000, 50, 800
CLUTTER = ("__pycache__", "__MACOSX")
DEVICES = {
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{port}{n}" for port in ("com", "lpt") for n in range(10)),
}


@dataclass(frozen=True)
class Submission:
    folder: Path
    name: str  # fit to show
    stem: str  # fit to name a file on any system, and unlike any other submission's


def find_submissions(folder: Path, entry: str, private: Collection[Path]) -> list[Submission]:
    """Each subfolder; or the folder itself, if it is one student's."""
    if not folder.is_dir():
        raise BanditError(f"There is no folder {folder}.")
    folder = folder.resolve()
    folders = [path for path in _listed(folder, private) if os.path.isdir(path)]  # noqa: PTH112
    if (folder / entry).is_file():
        if other := next((path for path in folders if os.path.lexists(path / entry)), None):
            raise BanditError(
                f"{folder.name} has {entry}, and so has its subfolder {other.name}. To grade a "
                "class, move the first away. To grade one submission, move the subfolder."
            )
        folders = [folder]
    if not folders:
        raise BanditError(
            f"{folder.name} has neither {entry} nor a subfolder for each student. Unpack any "
            "archives, each into a folder of its own."
        )
    if len(folders) > MAX_SUBMISSIONS:
        raise BanditError(f"At most {MAX_SUBMISSIONS:,} submissions can be graded at once.")
    taken: set[str] = set()
    return [Submission(path, escaped(path.name), _stem(path.name, taken)) for path in folders]


def _stem(name: str, taken: set[str]) -> str:
    """The name if it is plain. If not, its plain parts and a code that is made from it."""
    kept = (c if category(c)[0] in "LMN" or c in " _-.'" else "_" for c in name)
    stem = "".join(kept).encode()[:200].decode(errors="ignore").lstrip(" -.'").rstrip(" .")
    folded = normalize("NFC", stem).casefold()
    if stem != name or folded in taken or folded.partition(".")[0] in DEVICES:
        stem = f"{stem.replace('.', '_')}~{sha256(os.fsencode(name)).hexdigest()[:8]}"
    taken.add(folded)
    return stem


def _listed(folder: Path, private: Collection[Path]) -> list[Path]:
    shown = (p for p in folder.iterdir() if not p.name.startswith(".") and p.name not in CLUTTER)
    return sorted(p for p in shown if p not in private and not holds_records(p))


def _plain_files(folder: Path, private: Collection[Path]) -> Iterator[Path]:
    waiting = [folder]
    while waiting:
        path = waiting.pop()
        if path.is_symlink():
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            waiting += _listed(path, private)


def read_files(folder: Path, entry: str, private: Collection[Path]) -> Mapping[str, bytes]:
    """The entry file, and all that is beside and below it. An archive may have nested them."""
    try:
        paths = list(islice(_plain_files(folder, private), MAX_FILES + 1))
        if len(paths) > MAX_FILES:
            raise Failure.plain("error", f"The folder has more than {MAX_FILES:,} files.")
        if any(len(os.fsencode(path.relative_to(folder))) > MAX_PATH for path in paths):
            raise Failure.plain("error", "The folders are nested too deeply.")
        root = _entry_folder(folder, entry, paths)
        paths = sorted(path for path in paths if path.is_relative_to(root))
        if sum(path.stat().st_size for path in paths) > MAX_MEGABYTES * 2**20:
            raise Failure.plain("error", f"The folder has more than {MAX_MEGABYTES} MB.")
        return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    except OSError as error:
        file = escaped(Path(error.filename or folder).name)
        raise Failure.plain("error", f"{file} can't be read: {error.strerror}.") from None


def _entry_folder(folder: Path, entry: str, paths: Collection[Path]) -> Path:
    roots = [path.parent for path in paths if path.name == entry]
    if folder in roots:
        return folder
    if len(roots) == 1:
        return roots[0]
    if roots:
        reason = f"There is no {entry} at the top, and {len(roots)} in subfolders."
    elif folder.is_symlink() or (folder / entry).is_symlink():
        reason = f"{entry} is behind a link, and links aren't followed."
    else:
        others = sorted(escaped(path.name) for path in paths if path.suffix == ".py")
        reason = f"There is no {entry}" + (f", only {', '.join(others[:3])}." if others else ".")
    raise Failure.plain("missing", reason)
