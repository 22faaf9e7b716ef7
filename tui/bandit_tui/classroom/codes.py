"""Names and codes, as students type them."""

import secrets
from unicodedata import normalize

from rich.cells import cell_len

from bandit_engine.errors import BanditError

TEACHER = "teacher"
LONGEST_NAME = 24
CODE_LENGTH = 6
CODE_LETTERS = "CDFHJKLMNPRTVWXY234679"  # they spell no word, and none looks like another


def folded(text: str) -> str:
    """The same for two names or codes that differ only in letter case or spacing."""
    return " ".join(normalize("NFKC", text).casefold().split())


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def same_code(typed: str, code: str) -> bool:
    return secrets.compare_digest(folded(typed).encode(), folded(code).encode())


def check_name(name: str) -> None:
    if not (name.isprintable() and cell_len(name.strip()) and len(name) <= LONGEST_NAME):
        raise BanditError(
            f"A name is 1 to {LONGEST_NAME} printable characters. Connect again with another."
        )
    if folded(name) == TEACHER:
        raise BanditError("That name is kept for the teacher. Connect again with another.")
