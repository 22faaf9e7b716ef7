"""What one cell of a sheet says. Every kind of CSV file reads its numbers and outcomes here."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from math import isfinite
from unicodedata import normalize

from bandit_engine.core.errors import BanditError

OUTCOMES = dict.fromkeys(["h", "head", "heads", "y", "yes", "true", "win", "won"], 1.0)
OUTCOMES |= dict.fromkeys(["t", "tail", "tails", "n", "no", "false", "loss", "lose", "lost"], 0.0)
# Excel saves True and False in its user's language.
OUTCOMES |= dict.fromkeys(["wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"], 1.0)
OUTCOMES |= dict.fromkeys(["falsch", "faux", "falso", "onwaar"], 0.0)
MISSING = re.compile(r"|nan|#?n/?a|null|[-?]", re.I)
MISTYPED = re.compile(r"\w?\W*[.,]\d.*|\W*\d+[.,]+\w+\W*|\w+ 0[.,]\d+|inf|#.*[!?]", re.I)
UNIT = re.compile(r"^(-?)[$€£¥₹] ?| ?[%$€£¥₹]$")
# The usual amounts, by their decimal mark. A long log is mostly these, so they take a short cut.
AMOUNTS = {mark: re.compile(rf"[$€£¥₹]?(-?\d{{1,15}}(\{mark}\d+)?)( ?[$€£¥₹])?") for mark in ".,"}
# Excel's formats for money write 0 as $- or - €, and a loss as ($12.50) or $ (12.50).
NO_MONEY = re.compile(r"[$€£¥₹] ?-|- ?[$€£¥₹]")
LOSS = re.compile(r"(?:\([$€£¥₹]|[$€£¥₹] ?\()([\d.,]+)\)")
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
FEW_VALUES = 10


def _numbers_with(point: str, group: str) -> re.Pattern[str]:
    # A number with an exponent groups no thousands, so 1.400e+03 is 1400.
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}(?!.*[eE]))"
    return re.compile(rf"[-+]?({whole}(\{point}\d*)?|\{point}\d+)([eE][-+]?\d{{1,3}})?")


NUMBERS = {".": _numbers_with(".", ","), ",": _numbers_with(",", ".")}  # by their decimal mark


def tidy(cell: str) -> str:
    """Return the cell without spare spaces, and with wide digits such as ０．５ made plain."""
    cell = " ".join(cell.split())
    if not cell.isascii() and is_number(narrow := normalize("NFKC", cell)):
        return narrow
    return cell


def caseless(cell: str) -> str:
    """Return a key that is the same for cells that differ only in case, width or encoding."""
    return normalize("NFKC", cell).casefold()


def is_number(cell: str) -> bool:
    return cell.isdecimal() or bool(_possible_marks(_digits(cell)))


def is_word(cell: str) -> bool:
    """Return whether a cell is text, rather than a number that is right, mistyped or missing."""
    return not (is_number(cell) or MISSING.fullmatch(cell) or MISTYPED.fullmatch(cell))


def holds_numbers(cells: Sequence[str]) -> bool:
    """Decide whether a column holds numbers or text, by what most of its cells are.

    A few values among which a word recurs, such as 2, 4 and `more`, are text.
    """
    counts = Counter(map(tidy, cells))
    words = [count for cell, count in counts.items() if is_word(cell)]
    if len(counts) <= FEW_VALUES and max(words, default=0) > 1:
        return False
    return sum(count for cell, count in counts.items() if is_number(cell)) > sum(words)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark that most of these cells use, or None if none of them settles it."""
    marked = (_digits(tidy(cell)) for cell in cells if "." in cell or "," in cell)
    votes = Counter(marks for marks in map(_possible_marks, marked) if len(marks) == 1)
    return max(votes, key=votes.__getitem__, default=None)


def own_mark(cell: str) -> str:
    """Return the decimal mark of a number that is too small to have thousands."""
    return "," if "," in cell else "."


def read_number(cell: str, mark: str | None = None) -> float:
    """Read a number, which may have grouped thousands, a currency sign or a per cent sign.

    `mark` is the decimal mark of the cells around it, and settles what 1,234 and 1.234 are.
    """
    if amount := AMOUNTS[mark or "."].fullmatch(cell):
        return float(amount[1].replace(",", "."))
    digits = _digits(cell)
    if not (marks := _possible_marks(digits)):
        raise BanditError(f"{cell!r:.40} is not a number." if cell else "A number is missing.")
    if len(marks) == 1:
        mark = marks
    elif mark is None and "," in digits:
        raise _ambiguous(cell, digits.replace(",", ""), digits.replace(",", "."))
    plain = digits.replace(".", "").replace(",", ".") if mark == "," else digits.replace(",", "")
    number = float(Decimal(plain) / 100) if cell.endswith("%") else float(plain)
    if not isfinite(number):
        raise BanditError(f"{cell!r:.40} is too large.")
    return number


def read_count(cell: str) -> int:
    """Read a whole number from 0 up. As it is whole, 1,234 and 1.234 both group thousands."""
    if re.fullmatch(r"[1-9]\d{0,2}\.000", cell):
        raise _ambiguous(cell, cell[:-4], cell.replace(".", ""))
    count = read_number(cell, "." if "," in cell else ",") if is_number(cell) or not cell else -1.0
    if count < 0 or not count.is_integer():
        raise BanditError(f"{cell!r:.40} should be a whole number.")
    return int(count)


def read_reward(cell: str, mark: str | None = None) -> float:
    """Read a number, or a word such as True, yes, won or H as 1 and its opposite as 0."""
    outcome = OUTCOMES.get(cell.lower())
    return read_number(cell, mark) if outcome is None else outcome


def _digits(cell: str) -> str:
    """Return the cell without its unit, and without spaces between its thousands."""
    if NO_MONEY.fullmatch(cell):
        return "0"
    if loss := LOSS.fullmatch(cell):
        return f"-{loss[1]}"
    return SPACED_THOUSANDS.sub("", UNIT.sub(r"\1", cell.replace("−", "-")))


def _possible_marks(digits: str) -> str:
    """Return the decimal marks with which the text is a number: none, either or both."""
    return "".join([mark for mark, number in NUMBERS.items() if number.fullmatch(digits)])


def _ambiguous(cell: str, one: str, other: str) -> BanditError:
    return BanditError(f"{cell} could be {one} or {other}. Write one of those.")
