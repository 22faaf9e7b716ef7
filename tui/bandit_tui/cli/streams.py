"""Standard streams that may be closed, broken, or unable to show Unicode."""

import codecs
import io
import os
import sys
from typing import TextIO
from unicodedata import normalize

SPELLED_OUT = str.maketrans({"±": "+-", "√": "sqrt", "→": "->", "∞": "inf", "½": "1/2", "²": "^2"})


def prepare_streams() -> None:
    """Make a closed stream discard what it is given, and let no character fail to print."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            # In this order each gets its own descriptor, which a database might otherwise take.
            null = open(os.devnull, mode, encoding="utf-8")  # noqa: PTH123, SIM115
            os.set_inheritable(null.fileno(), True)
            setattr(sys, name, null)
    codecs.register_error("stand-in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        encode_as(stream, "utf-8" if _is_unicode(stream) else "ascii")


def encode_as(stream: TextIO, encoding: str) -> None:
    """Set a stream's encoding, with a stand-in for each character that it lacks."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=encoding, errors="stand-in")


def note(text: str) -> None:
    """Print a line on standard error, if it is open: losing it is no reason to lose results."""
    try:
        print(text, file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)


def spelled(text: str) -> str:
    """Spell out the signs that need several ASCII characters, before anything is laid out."""
    return text if _is_unicode(sys.stdout) else text.translate(SPELLED_OUT)


def discard(stream: TextIO) -> None:
    """Give up on a broken stream, or the exit would try to flush it again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_unicode(stream: TextIO) -> bool:
    return (stream.encoding or "utf").lower().startswith("utf")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Replace each lacking character with just one, so that columns stay in line."""
    from bandit_tui.ui.palette import ASCII

    assert isinstance(error, UnicodeEncodeError)
    lacking = error.object[error.start : error.end].translate(ASCII)
    plain = "".join(normalize("NFKD", character)[0] for character in lacking)
    return plain.encode("ascii", "replace").decode(), error.end
