"""The columns of a labelled table, which take their cells a few hundred rows at a time."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isfinite
from unicodedata import normalize

from bandit_engine.core.errors import BanditError, at
from bandit_engine.environments.files.sheets import FAULTY_NUMBER, tidy
from bandit_engine.environments.files.text_files import check_decoded

FEW_VALUES = 10
UNIT = re.compile(r"^(-?)[$€£¥₹] ?| ?[%$€£¥₹]$")
SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}\b)")
EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 and 1.234 have two readings


def _numbers_with(point: str, group: str) -> re.Pattern[str]:
    whole = rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}})"
    return re.compile(rf"[-+]?({whole}(\{point}\d*)?|\{point}\d+)([eE][-+]?\d+)?")


NUMBERS = {".": _numbers_with(".", ","), ",": _numbers_with(",", ".")}  # by their decimal mark


def _bare(cell: str) -> str:
    """Without its unit, and without spaces between its thousands."""
    cell = UNIT.sub(r"\1", tidy(cell).replace("−", "-"))
    return SPACED_THOUSANDS.sub("", cell)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The one that most of these cells use; None if none of them settles it."""
    marked = (_bare(cell) for cell in cells if "." in cell or "," in cell)
    readings = ([mark for mark in NUMBERS if NUMBERS[mark].fullmatch(cell)] for cell in marked)
    votes = Counter(marks[0] for marks in readings if len(marks) == 1)
    return max(votes, key=votes.__getitem__, default=None)


def holds_numbers(cells: Sequence[str]) -> bool:
    """By most of its cells, so that a slip is refused. But doors of 2, 4 and `more` are text."""
    counts = Counter(map(_bare, cells))
    numbers = {cell for cell in counts if any(each.fullmatch(cell) for each in NUMBERS.values())}
    words = [
        count
        for cell, count in counts.items()
        if cell and cell not in numbers and not FAULTY_NUMBER.fullmatch(cell)
    ]
    if len(counts) <= FEW_VALUES and max(words, default=0) > 1:
        return False
    return sum(counts[cell] for cell in numbers) > sum(words)


class Column:
    def __init__(self, name: str, place: int) -> None:
        self.name, self.place = name, place

    def where(self, line: int) -> str:
        return f"line {line}, column {self.name!r:.40}"

    @staticmethod
    def filled(cell: str) -> str:
        if not (cell := tidy(cell)):
            raise BanditError("The cell is empty. Fill it in, or delete its row.")
        check_decoded(cell)
        return cell


class NumberColumn(Column):
    width = 1

    def __init__(self, name: str, place: int, mark: str | None) -> None:
        super().__init__(name, place)
        self.mark, self.numbers = mark, array("d")

    def take(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        with suppress(ValueError):  # nearly every stretch is of plain numbers
            numbers = array("d", [*map(float, self._with_points(cells))])
            if len(numbers) == len(cells) and isfinite(sum(numbers)):
                self.numbers.extend(numbers)
                return
        for cell, line in zip(cells, lines, strict=True):
            try:
                self.numbers.append(self.read(cell))
            except BanditError as error:
                raise BanditError(f"{self.where(line)}: {error}") from None

    def _with_points(self, cells: Sequence[str]) -> Sequence[str]:
        if self.mark != ",":
            return cells
        return "|".join(cells).replace(".", "?").replace(",", ".").split("|")

    def read(self, cell: str) -> float:
        text, mark = _bare(cell := self.filled(cell)), self.mark or "."
        if self.mark is None and "," in text and EITHER_WAY.fullmatch(text):
            raise BanditError(
                f"{cell} could be {text.replace(',', '')} or {text.replace(',', '.')}. Write one "
                "of those."
            )
        if self.mark is None and not NUMBERS[mark].fullmatch(text):
            mark = ","
        if not NUMBERS[mark].fullmatch(text):
            kind = "comma" if self.mark == "," else "point"
            hint = f" with a decimal {kind}" if re.fullmatch(r"[-+\d.,]*\d", text) else ""
            raise BanditError(f"{cell!r:.40} is not a number{hint}, as the column's others are.")
        number = float(text.replace("," if mark == "." else ".", "").replace(",", "."))
        if not isfinite(number):
            raise BanditError(f"{cell!r:.40} is too large.")
        return number / 100 if cell.endswith("%") else number


class TextColumn(Column):
    def __init__(self, name: str, place: int) -> None:
        super().__init__(name, place)
        self.values: dict[str, int] = {}  # each with its code
        self.codes = array("i")

    @property
    def width(self) -> int:
        return len(self.values)

    def take(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        codes = dict.fromkeys(cells, 0)
        for cell in codes:
            if (value := normalize("NFC", tidy(cell))) not in self.values:
                with at(self.where(lines[cells.index(cell)])):
                    self.values[self.filled(value)] = len(self.values)
            codes[cell] = self.values[value]
        self.codes.extend(map(codes.__getitem__, cells))
