"""Listing the files in a folder, a zip or a tarball. No archive is ever unpacked to a disk."""

import bz2
import gzip
import lzma
import os
import re
import stat
import tarfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bandit_engine.assignments.records import holds_records
from bandit_engine.core.text import escaped

# For all of one student's archives together.
MAX_UNPACKED_MEGABYTES, MAX_MEMBERS, MAX_DEPTH = 200, 20_000, 3
ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.(gz|bz2|xz)|gz|rar|7z)$", re.I)
MAX_PATH = 800
NO_ARCHIVE = PurePosixPath()
CLUTTER = ("__pycache__", "__MACOSX")
ENCRYPTED, NAMED_IN_UTF8 = 0x1, 0x800  # a zip member's flags
DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)
DAMAGED_HEADERS = (ValueError, LookupError, RuntimeError, OverflowError, MemoryError)


class Unreadable(Exception):
    """A file can't be read. The message names it, and says why."""

    def __init__(self, name: object, reason: str) -> None:
        super().__init__(f"{escaped(str(name)):.200} {reason}.")


@dataclass(frozen=True)
class File:
    """A file on a disk or in an archive, which hasn't been read yet."""

    path: PurePosixPath  # relative, and with no `..`
    size: int
    read: Callable[[], bytes]
    archive: PurePosixPath = NO_ARCHIVE  # the path of the student's archive that holds it, if any
    sent: int = 0  # higher for a later upload, where the platform tells

    @property
    def place(self) -> PurePosixPath:
        """The path, with each archive as a folder."""
        return self.archive / self.path


def is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def listed(folder: Path, private: Collection[Path]) -> list[Path]:
    """Return what is in a folder, without clutter, grades or the teacher's own files."""
    shown = (path for path in folder.iterdir() if not is_clutter(path.name))
    return sorted(path for path in shown if path not in private and not holds_records(path))


def files_on_disk(top: Path, private: Collection[Path]) -> Iterator[File]:
    """Yield a file, or all in a folder, with paths that start at its name. No link is followed."""
    waiting = [top]
    while waiting:
        path = waiting.pop()
        if path.is_symlink():
            continue
        if path.is_file():
            place = PurePosixPath(path.relative_to(top.parent).as_posix())
            yield File(place, path.stat().st_size, path.read_bytes)
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            waiting += listed(path, private)


def files_in_zip(source: Path | BytesIO, name: object) -> list[File]:
    """Return the files in a zip. It stays open for as long as they are kept."""
    with _reading(name):
        archive = ZipFile(source)
    return _without_clutter(
        File(_safe_path(_name_of(member)), member.file_size, partial(_unzip, archive, member))
        for member in archive.infolist()
        if not member.filename.endswith(("/", "\\"))
        and not stat.S_ISLNK(member.external_attr >> 16)
    )


def _name_of(member: ZipInfo) -> str:
    """Return a member's name. A Mac writes it in UTF-8 without saying so."""
    if not member.flag_bits & NAMED_IN_UTF8:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _unzip(archive: ZipFile, member: ZipInfo) -> bytes:
    name = _safe_path(_name_of(member)).name
    if member.flag_bits & ENCRYPTED:
        raise Unreadable(name, "is in a zip with a password")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # others unpack without a bound
        raise Unreadable(name, "is in a zip with an unusual compression")
    with _reading(name), archive.open(member) as file:
        return file.read(member.file_size + 1)


def _safe_path(name: str) -> PurePosixPath:
    """Return a member's name as a path that stays inside its folder, on any system."""
    name = os.fsdecode(re.sub(r'[\x00-\x1f<>:"|?*\ud800-\udfff]', "_", name).encode())
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name) if part.strip(". ")))


def _without_clutter(files: Iterable[File]) -> list[File]:
    """Leave out hidden files, a Mac's extras and virtual environments."""
    kept = [file for file in files if file.path.name and not any(map(is_clutter, file.path.parts))]
    venvs = tuple(f"{file.path.parent}/" for file in kept if file.path.name == "pyvenv.cfg")
    return [file for file in kept if not str(file.path).startswith(venvs)]


@contextmanager
def _reading(name: object) -> Iterator[None]:
    try:
        yield
    except (*DAMAGE, *DAMAGED_HEADERS):
        raise Unreadable(name, "is damaged") from None


class Unpacker:
    """An opener of one student's archives, which share one allowance of bytes and files."""

    def __init__(self) -> None:
        self.faults: list[str] = []  # a sentence on each archive that stayed shut
        self._bytes, self._members = MAX_UNPACKED_MEGABYTES * 2**20, MAX_MEMBERS

    def with_members(self, files: Sequence[File], depth: int = 0) -> Iterator[File]:
        """Yield the files, and those in each archive among them."""
        yield from files
        for file in sorted(files, key=lambda file: -file.sent):
            if ARCHIVE.search(file.path.name):
                try:
                    members = self._open(file, depth)
                    if any(len(str(each.path)) > MAX_PATH for each in members):
                        raise Unreadable(file.place, "has folders nested too deeply")
                except Unreadable as fault:
                    self.faults.append(str(fault))
                    continue
                inside = [replace(each, archive=file.place, sent=file.sent) for each in members]
                yield from self.with_members(inside, depth + 1)

    def _open(self, file: File, depth: int) -> list[File]:
        """Return an archive's files. Its kind is told by its bytes, since students rename them."""
        name = file.place
        if depth == MAX_DEPTH:
            raise Unreadable(name, f"is inside {MAX_DEPTH} other archives")
        self._spend(name, size=file.size)
        data = file.read()
        if data.startswith(b"PK"):
            self._spend(name, members=data.count(b"PK\x01\x02"))  # counted before parsing them
            return files_in_zip(BytesIO(data), name)
        if data.startswith((b"Rar!", b"7z\xbc\xaf")):
            raise Unreadable(name, "is neither a zip nor a tarball")
        with _reading(name):
            return self._untar(data, name)

    def _untar(self, data: bytes, name: object) -> list[File]:
        kinds = {b"\x1f\x8b": gzip, b"BZ": bz2, b"\xfd7": lzma}
        if kind := kinds.get(data[:2]):
            plain = BytesIO()
            with kind.open(BytesIO(data)) as packed:
                while chunk := packed.read(2**20):
                    self._spend(name, size=plain.write(chunk))
        else:
            plain = BytesIO(data)
        plain.seek(0)
        archive = tarfile.TarFile(fileobj=plain, encoding="utf-8")
        members = list(islice(archive, self._members + 1))
        self._spend(name, members=len(members))
        return _without_clutter(
            File(_safe_path(member.name), member.size, partial(_extract, archive, member))
            for member in members
            if member.isfile() and member.size >= 0
        )

    def _spend(self, name: object, size: int = 0, members: int = 0) -> None:
        if size > self._bytes:
            raise Unreadable(name, f"unpacks to more than {MAX_UNPACKED_MEGABYTES} MB")
        if members > self._members:
            raise Unreadable(name, f"has more than {MAX_MEMBERS:,} files")
        self._bytes -= size
        self._members -= members


def _extract(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    with _reading(_safe_path(member.name).name):
        file = archive.extractfile(member)
        return file.read() if file else b""
