"""Reading the small text files that people write by hand."""

import json
import os.path
import re
import tomllib
from pathlib import Path
from typing import Any

from bandit_engine.errors import BanditError

SLIPS = {
    r"= *\d+,\d": " Use a point, not a decimal comma.",
    r"[=,[] *\.\d": " Write 0.5, not .5.",
}


def user_path(typed: str | Path) -> Path:
    """With `~` expanded. Unlike pathlib's method, this doesn't raise on `~typo`."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111


def is_file(path: Path) -> bool:
    """Unlike pathlib's method, this doesn't raise on a name that is too long."""
    return os.path.isfile(path)  # noqa: PTH113


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, 16 or 32, with or without a byte-order mark. Any other byte becomes U+FFFD."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BanditError(f"{error.strerror}.") from None
    if len(data) > max_bytes:
        raise BanditError(f"This file may have at most {max_bytes:,} bytes.")
    return data.decode(json.detect_encoding(data), errors="replace")


def parse_toml(text: str) -> dict[str, Any]:
    if (lost := text.find("\ufffd")) >= 0:
        line = text.count("\n", 0, lost) + 1
        raise BanditError(f"line {line}: This is not UTF-8 text. Save the file as UTF-8.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hints = "".join(hint for slip, hint in SLIPS.items() if re.search(slip, text))
        raise BanditError(f"{error}.{hints}") from None
