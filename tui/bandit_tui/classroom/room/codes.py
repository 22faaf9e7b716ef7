"""Names and codes, as students type them."""

import secrets
from unicodedata import normalize

from rich.cells import cell_len

from bandit_engine.core import BanditError, is_showable

TEACHER = "teacher"
NOTED = "code noted"  # a student's setting: the personal code that they have written down
JOIN = "join"  # in place of a name, it has the app ask for one
LONGEST_NAME = 80
CODE_LENGTH = 6
LASTING_CODE_LENGTH = 8  # for a class list, whose server is open to guesses for weeks
CODE_LETTERS = "CDFHJKLMNPRTVWXY234679"  # they spell no word, and none looks like another
# Joiners and variation selectors: invisible, but part of Persian, Indic scripts and emoji.
INVISIBLE = dict.fromkeys([0x200C, 0x200D, *range(0xFE00, 0xFE10)])
# Phones and word processors put these in place of the apostrophe and hyphen that were typed.
PLAIN_MARKS = INVISIBLE | str.maketrans("’‘ʼ`´′‐‑–—", "''''''----")


def folded(text: str) -> str:
    """Return the same text for names that differ only in case, spacing or kind of apostrophe."""
    return " ".join(normalize("NFKC", text.translate(PLAIN_MARKS)).casefold().split())


def code_key(code: str) -> str:
    """Return a code without its case, or the spaces that a screen shows between its letters."""
    return folded(code).replace(" ", "")


def looks_like_code(text: str) -> bool:
    """Decide whether text has the length and the letters of a code."""
    letters = code_key(text).upper()
    return len(letters) in (CODE_LENGTH, LASTING_CODE_LENGTH) and set(letters) <= set(CODE_LETTERS)


def new_code(length: int = CODE_LENGTH) -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(length))


def lasting_code() -> str:
    return new_code(LASTING_CODE_LENGTH)


def is_reserved(name: str) -> bool:
    return folded(name) == TEACHER or is_placeholder(name)


def same_code(typed: str, code: str) -> bool:
    return bool(code) and secrets.compare_digest(code_key(typed).encode(), code_key(code).encode())


def is_placeholder(name: str) -> bool:
    """Return whether a name is a stand-in, as when `ssh NAME@HOST` is typed to the letter."""
    return folded(name) in (JOIN, "name")


def check_name(name: str, join_code: str) -> None:
    """Refuse a name that can't go on the projector."""
    visible = name.translate(INVISIBLE)
    if not (is_showable(name) and cell_len(visible.strip()) and len(name) <= LONGEST_NAME):
        raise BanditError(f"A name is 1 to {LONGEST_NAME} printable characters. Give another.")
    words = (word for word in name.split() if not (word.isalpha() and word.istitle()))
    if same_code(name, join_code) or any(map(looks_like_code, [name, *words])):
        raise BanditError("That looks like a code, and everyone sees a name. Give your full name.")
    if is_reserved(name):
        raise BanditError("That name is kept for the server's own use. Give another.")


def secret_seed() -> int:
    """Return a seed that is far too long to be found by trying seeds against the tosses seen."""
    return secrets.randbits(62)
