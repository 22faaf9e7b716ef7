"""Columns of a long sheet, which take their cells a block of rows at a time and stay compact."""

from array import array
from collections.abc import Callable
from contextlib import suppress
from math import isfinite, nan
from typing import TypeVar

from bandit_engine.core.errors import BanditError
from bandit_engine.environments.files.cells import MISSING, caseless, read_number, tidy
from bandit_engine.environments.files.sheets import RowBlock
from bandit_engine.environments.files.text_files import check_decoded

NO_CODE = -1  # stands for an empty cell in a column of text

Value = TypeVar("Value")


class Column:
    def __init__(self, name: str, place: int) -> None:
        self.name, self.place = name, place

    def mistake(self, block: RowBlock, row: int, message: str) -> BanditError:
        """Return the error for this column's cell in a row of the block."""
        place = f"{block.unit} {block.lines[row]}, column {self.name!r:.40}"
        return BanditError(f"{place}: {message}")

    def read_all(self, block: RowBlock, read: Callable[[str], Value]) -> list[Value]:
        """Read each different cell once, and name the line of the first that is wrong."""
        cells, values = block.columns[self.place], {}
        for cell in dict.fromkeys(cells):
            try:
                values[cell] = read(tidy(cell))
            except BanditError as error:
                raise self.mistake(block, cells.index(cell), str(error)) from None
        return [*map(values.__getitem__, cells)]


class NumberColumn(Column):
    """A column of numbers, with NaN where one is missing. `read` may be `read_reward`."""

    width = 1

    def __init__(
        self,
        name: str,
        place: int,
        mark: str | None,
        read: Callable[[str, str | None], float] = read_number,
    ) -> None:
        super().__init__(name, place)
        self.mark, self.read, self.numbers = mark, read, array("d")

    def take(self, block: RowBlock) -> None:
        cells = block.columns[self.place]
        if self.mark == ",":
            cells = "|".join(cells).replace(".", "?").replace(",", ".").split("|")
        with suppress(ValueError):  # nearly every block is of plain numbers
            numbers = [*map(float, cells)]
            if len(numbers) == len(block.lines) and isfinite(sum(numbers)):
                self.numbers.fromlist(numbers)
                return
        self.numbers.fromlist(self.read_all(block, self._number))

    def _number(self, cell: str) -> float:
        check_decoded(cell)
        return nan if MISSING.fullmatch(cell) else self.read(cell, self.mark)


class TextColumn(Column):
    """A column of text, as codes. Values that differ only in case share the first spelling."""

    def __init__(self, name: str, place: int) -> None:
        super().__init__(name, place)
        self.values: list[str] = []  # by their codes
        self.codes = array("i")
        self._known = {"": NO_CODE}

    @property
    def width(self) -> int:
        return len(self.values)

    def take(self, block: RowBlock) -> None:
        self.codes.fromlist(self.read_all(block, self._code))

    def _code(self, cell: str) -> int:
        if (key := caseless(cell)) not in self._known:
            check_decoded(cell)
            self._known[key] = len(self.values)
            self.values.append(cell)
        return self._known[key]
