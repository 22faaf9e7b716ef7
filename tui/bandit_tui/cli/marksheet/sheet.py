"""A class list as a sheet to write in. Every cell that isn't written to stays as it was."""

import csv
import re
from collections import Counter
from io import StringIO
from pathlib import Path

from bandit_engine.assignments import MAX_SUBMISSIONS
from bandit_engine.core import BanditError, at, escaped
from bandit_engine.environments import check_decoded, tidy
from bandit_tui.classroom.room.class_list import DELIMITERS, POINTS, Listing, read_class_list
from bandit_tui.classroom.room.codes import folded
from bandit_tui.classroom.room.list_headings import find_columns, plain_words
from bandit_tui.store.spreadsheet import inert

DECIMAL = re.compile(r"\s*\d+([.,])\d\d?\s*")


class GradeSheet:
    """A sheet to fill in. A student is given by their place in `students`, a column from 0."""

    def __init__(self, path: Path) -> None:
        listed = read_class_list(path, MAX_SUBMISSIONS)
        self.name, self.students, self.notes = path.name, listed.students, listed.notes
        self.rows = [list(row.cells) for row in listed.rows]
        with at(path.name):
            if listed.header is None or not any(each.ids for each in self.students):
                raise BanditError(
                    "It has no ids, and a name is not enough. Add a column headed id."
                )
            check_decoded("".join(map("".join, self.rows)))
        self._top, self.header = listed.header, self.rows[listed.header]
        self.columns = find_columns([*map(tidy, self.header)])
        self.from_canvas = self.columns.from_canvas
        self.from_moodle = any("moodle" in each.ids for each in self.students)
        importable = "," if self.from_moodle else ",;" if self.from_canvas else DELIMITERS
        self.delimiter = listed.delimiter if listed.delimiter in importable else ","
        self._points_row = self._find_points_row() if self.from_canvas else None
        self.decimal_mark = self._find_decimal_mark()

    def _find_points_row(self) -> list[str] | None:
        rows = (row for row in self.rows[self._top :] if row and row[0].strip())
        return next((row for row in rows if re.fullmatch(POINTS, plain_words(row[0]))), None)

    def _find_decimal_mark(self) -> str:
        """Return the mark of the sheet's own decimals. Semicolons go with a decimal comma."""
        if self.delimiter == "," and not self.from_canvas:
            return "."
        cells = self._points_row or (cell for row in self.rows for cell in row)
        marks = Counter(found[1] for found in map(DECIMAL.fullmatch, cells) if found)
        return max(marks, key=marks.__getitem__, default="," if self.delimiter == ";" else ".")

    def cell(self, student: int, column: int) -> str:
        row = self.rows[self.students[student].rows[0]]
        return "".join(row[column : column + 1]).strip()

    def write(self, student: int, column: int, text: str) -> None:
        """Write in each of a student's rows."""
        for place in self.students[student].rows:
            _put(self.rows[place], column, text)

    def number(self, value: float) -> str:
        """Return a number to two decimals, with the sheet's own decimal mark."""
        return f"{round(value, 2):.10g}".replace(".", self.decimal_mark)

    def column_like(self, pattern: str) -> int | None:
        """Return the first column whose heading has these plain words, and nothing in brackets."""
        for column, cell in enumerate(self.header):
            if "(" not in cell and re.fullmatch(pattern, plain_words(cell)):
                return column
        return None

    def column_titled(self, title: str, points: float) -> int:
        """Return the column of this title, which is added if it isn't there.

        Canvas puts an assignment's number after its title, and its points in a row of their own.
        """
        number = r"( \(\d+\))?" if self.from_canvas else ""
        pattern = re.compile(re.escape(folded(inert(title))) + number)
        found = [n for n, cell in enumerate(self.header) if pattern.fullmatch(folded(cell))]
        if len(found) > 1 or {*found} & {*self.columns.names, *(n for _, n in self.columns.ids)}:
            headings = " and ".join(escaped(self.header[n]) for n in found)
            raise BanditError(f"{self.name} has {headings}. Name the one to fill in with --column.")
        if found:
            return found[0]
        column = len(self.header)
        for row in self.rows[self._top :]:
            if row:
                _put(row, column, "".join(row[column : column + 1]))
        self.header[column] = inert(title)
        if self._points_row:
            self._points_row[column] = self.number(points)
        return column

    def points_possible(self, column: int) -> str:
        """Return what a column of Canvas's gradebook is out of, or else nothing."""
        return "".join((self._points_row or [])[column : column + 1]).strip()

    def text(self) -> str:
        """Return the sheet as CSV. A student's name is kept from being read as a formula."""
        for student in self.students:
            for row in (self.rows[place] for place in student.rows):
                for column in self.columns.names:
                    row[column : column + 1] = map(inert, row[column : column + 1])
        rows = self.rows
        if self.from_moodle or self.from_canvas:  # they take the first row for the header
            rows = rows[self._top :]
        csv.writer(text := StringIO(), delimiter=self.delimiter).writerows(rows)
        return text.getvalue()

    def encoded(self) -> bytes:
        """Return the file, with the byte-order mark that Excel needs, unless Canvas would trip."""
        text = self.text()
        plain = text.isascii() or (self.from_canvas and self.header[0] != "Student")
        return text.encode("utf-8" if plain else "utf-8-sig")


def _put(row: list[str], column: int, text: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = text


def who(student: Listing) -> str:
    """Return a name with an id, which tells namesakes apart."""
    return student.name if student.nameless or not student.id else f"{student.name} ({student.id})"
