"""Reading a user's text file, and naming the slips that people make in TOML."""

import json
import os.path
import re
import tomllib
import unicodedata
from collections.abc import Generator
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from bandit_engine.core.errors import BanditError, at

MAX_LINE = 1_000_000  # characters
FENCES = ("```", "~~~")
SLIPS = {
    r"= *\d+,\d": " Use a point, not a decimal comma.",
    r"[=,[] *\.\d": " Write 0.5, not .5.",
    r"= *[\d.]+ *%|\d%[ ,\]]": " Write 0.5, not 50%.",
    r"\r(?!\n)": " Its lines end in a bare carriage return: save it with LF or CRLF.",
}
# What to type for a character, by a part of its name. The first that fits applies.
PLAIN = {
    "zero width": None,
    "space": "a plain space",
    "quotation": 'a straight quote (")',
    "minus": "a hyphen",
    "dash": "a hyphen",
}


def user_path(typed: str | Path) -> Path:
    """Expand `~` in a path. A name such as `~notes.txt`, which is nobody's home, is left alone."""
    first, *rest = Path(typed).parts or [""]
    home = os.path.expanduser(first)  # noqa: PTH111 - pathlib's may raise
    return Path(home, *rest) if first == "~" or os.path.isdir(home) else Path(typed)  # noqa: PTH112


def is_file(path: Path) -> bool:
    """Return whether there is such a file. Unlike pathlib, don't raise on too long a name."""
    return os.path.isfile(path)  # noqa: PTH113


def _unreadable(path: Path, error: OSError) -> BanditError:
    is_folder = os.path.isdir(path)  # noqa: PTH112 - Windows would say "Permission denied"
    return BanditError("Is a directory." if is_folder else f"{error.strerror}.")


def read_text(path: Path, max_bytes: int) -> str:
    """Read a file of UTF-8, 16 or 32. Any other byte becomes U+FFFD."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise _unreadable(path, error) from None
    if len(data) > max_bytes:
        raise BanditError(f"This file may have at most {max_bytes:,} bytes.")
    return data.decode(json.detect_encoding(data), errors="replace")


def read_lines(path: Path, max_characters: int) -> Generator[str, None, None]:
    """Yield the lines of a file that is too large to hold, decoded as by `read_text`."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.peek(4)[:4])
            with TextIOWrapper(file, encoding, errors="replace") as text:
                size = 0
                while line := text.readline(MAX_LINE):
                    if len(line) == MAX_LINE:
                        raise BanditError(f"A line may have at most {MAX_LINE:,} characters.")
                    if (size := size + len(line)) > max_characters:
                        raise BanditError(
                            f"This file may have at most {max_characters:,} characters."
                        )
                    yield line
    except OSError as error:
        raise _unreadable(path, error) from None


def check_decoded(text: str) -> None:
    """Refuse text in which `read_text` met a byte that it could not decode."""
    if "\ufffd" in text:
        raise BanditError("This is not UTF-8 text. Save the file as UTF-8.")


def check_unfenced(line: str) -> None:
    """Refuse the fence of a code block, which often comes with text copied from a web page."""
    if line.lstrip().startswith(FENCES):
        raise BanditError(
            f"{line.strip()!r:.20} is a Markdown code fence. Keep only what is between the fences."
        )


def parse_toml(text: str) -> dict[str, Any]:
    lines = text.split("\n")
    if "\ufffd" in text:
        for number, line in enumerate(lines, 1):
            with at(f"line {number}"):
                check_decoded(line)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        if place := re.search(r"at line (\d+), column (\d+)", str(error)):
            number, column = map(int, place.groups())
            with at(f"line {number}"):
                check_unfenced(lines[number - 1])
                _check_typed(lines[number - 1], column)
        hints = "".join(hint for slip, hint in SLIPS.items() if re.search(slip, text))
        raise BanditError(f"{error}.{hints}") from None


def _check_typed(line: str, column: int) -> None:
    """Name the character that a word processor put where the parser stopped."""
    if column >= len(line.rstrip("\r")) and (curly := re.search("[”’][^”’]*$", line)):
        column = curly.start() + 1  # a string was left open
    character = line[column - 1 : column]
    if not character.isascii() and not character.isalnum():
        name = unicodedata.name(character, "character").lower()
        plain = next((PLAIN[part] for part in PLAIN if part in name), None)
        raise BanditError(
            f"TOML can't take the {name} (U+{ord(character):04X}) in column {column}. "
            + (f"Type {plain} instead." if plain else "Delete it.")
        )
