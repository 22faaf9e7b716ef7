"""Putting the marks of a grading on a sheet, and telling the teacher of every exception."""

import html
import re
from collections.abc import Sequence
from statistics import mode
from string import digits

from bandit_engine.assignments import Assignment, Submission, Total
from bandit_engine.core import BanditError, check_text, escaped
from bandit_tui.classroom.room.list_headings import plain_words
from bandit_tui.cli.marksheet.owners import find_owners
from bandit_tui.cli.marksheet.sheet import GradeSheet, who
from bandit_tui.cli.output import note_all
from bandit_tui.cli.streams import note

# The headings of Moodle's worksheet, in English, German, French and Spanish.
GRADE = r"grade|bewertung|note|calificacion"
MAXIMUM = r"maximum grade|bestwertung|note maximale|calificacion maxima"
CHANGEABLE = (
    r"grade can be changed|bewertung kann geandert werden|la note peut etre modifiee"
    r"|la calificacion puede ser cambiada"
)
COMMENTS = (
    r"feedback comments|feedback als kommentar|feedback par commentaires"
    r"|comentarios de retroalimentacion"
)
NO, EXCUSED = ("no", "nein", "non"), "ex"
# Between these is the part of a comment that the next grading replaces.
OPENING, CLOSING = "Automatic marking:", "(End of automatic marking.)"
OWN_COMMENT = re.compile(rf"{re.escape(OPENING)}.*{re.escape(CLOSING)}", re.S)


class MarkSheet:
    """A sheet with a column for the marks. It is checked before anything is graded."""

    def __init__(
        self,
        sheet: GradeSheet,
        assignments: Sequence[Assignment],
        submissions: Sequence[Submission],
        title: str | None,
    ) -> None:
        self._points = sum(each.points for each in assignments)
        if not self._points:
            raise BanditError(
                "--roster needs marks. Give the assignment's problems points and full."
            )
        self.sheet = sheet
        grade = sheet.column_like(GRADE) if sheet.from_moodle else None
        self._comments = self._changeable = None
        if sheet.from_moodle and grade is None and not title:
            raise BanditError(
                f"{sheet.name} has no column Grade. Download it again with Moodle in English, "
                "German, French or Spanish, or name a column to add with --column."
            )
        width = len(sheet.header)
        if grade is None or (title and not re.fullmatch(GRADE, plain_words(title))):
            title = title or " + ".join(each.title for each in assignments)
            check_text("The column's title", title, 2_000)
            self._column = sheet.column_titled(title, self._points)
            self._out_of = self._maximum(sheet.points_possible(self._column) or None)
        else:
            self._column, self._comments = grade, sheet.column_like(COMMENTS)
            self._changeable, maximum = sheet.column_like(CHANGEABLE), sheet.column_like(MAXIMUM)
            places = range(len(sheet.students))
            cells = [""] if maximum is None else [sheet.cell(place, maximum) for place in places]
            self._out_of = self._maximum(mode(cells))
        self._is_new = self._column >= width
        self._owners = find_owners(submissions, sheet)
        self._locked: list[str] = []
        self._replaced: list[str] = []

    def _maximum(self, cell: str | None) -> float:
        """Return what the sheet's column is out of. With no cell to say, it is the points."""
        if cell is None:
            return self._points
        if not re.fullmatch(r"[0-9]+([.,][0-9]*)?", cell):
            raise BanditError(
                f"{self.sheet.name} gives no number that {self._heading} is out of. Have the "
                "platform grade it in points, or name another column with --column."
            )
        if mark := cell.strip(digits):  # the platform reads numbers as it writes them
            self.sheet.decimal_mark = mark
        return float(cell.replace(",", ".")) or self._points

    @property
    def _heading(self) -> str:
        return escaped(self.sheet.header[self._column].strip())

    def fill(self, totals: Sequence[Total]) -> None:
        """Write each student's mark and comment."""
        sheet = self.sheet
        for total in totals:
            if (place := self._owners.students.get(total.submission)) is None:
                continue
            student, was = who(sheet.students[place]), sheet.cell(place, self._column)
            if self._is_locked(place):
                self._locked.append(student)
                continue
            mark = sheet.number(total.mark.earned * self._out_of / self._points)
            if was not in ("", "-", "N/A") and not _same_number(was, mark):
                self._replaced.append(f"{student}: {was:.20} is now {mark}")
            sheet.write(place, self._column, mark)
            self._comment(place, total)

    def report(self, missing: Sequence[tuple[Submission, str]]) -> None:
        """Say who has no mark, who lacked a file, and whose mark on the sheet was replaced."""
        sheet, owners = self.sheet, self._owners
        seen = {*owners.students.values(), *owners.in_doubt}
        absent = [who(each) for place, each in enumerate(sheet.students) if place not in seen]
        unmatched = [f"{each.name}: {why}" for each, why in owners.unmatched.items()]
        lacking = sorted(
            f"{who(sheet.students[owners.students[each]])}: {why}"
            for each, why in missing
            if each in owners.students
        )
        filled = len(owners.students) - len(self._locked)
        scaled = f", scaled from {self._points:g} points to {self._out_of:g}"
        note(
            f"The {'new ' * self._is_new}column {self._heading} has marks for {filled:,} of the "
            f"{len(sheet.students):,} students{scaled * (self._out_of != self._points)}."
        )
        note_all(f"On reading {sheet.name}", sheet.notes)
        lack = "Matched with no submission" if unmatched else "Handed in nothing"
        note_all(f"{lack}, and left as they were", absent)
        note_all("Unmatched, so on no row", unmatched)
        note_all("No points for a file that wasn't found or opened", lacking)
        note_all("Locked or excused, and left as they were", self._locked)
        note_all("Had another mark on the sheet", self._replaced)

    def _is_locked(self, student: int) -> bool:
        if self._changeable is not None:
            return plain_words(self.sheet.cell(student, self._changeable)) in NO
        return self.sheet.cell(student, self._column).casefold() == EXCUSED

    def _comment(self, student: int, total: Total) -> None:
        """Write Moodle's comment, which is HTML, after any that the teacher has written."""
        if self._comments is not None:
            theirs = OWN_COMMENT.sub("", self.sheet.cell(student, self._comments)).strip()
            scaled = f" points, scaled to {self._out_of:g}" * (self._out_of != self._points)
            said = html.escape(escaped(f"{total.mark}{scaled}. {total.comment}"), quote=False)
            ours = f"{OPENING} {said} {CLOSING}"
            self.sheet.write(student, self._comments, f"{theirs} {ours}".strip())


def _same_number(one: str, other: str) -> bool:
    try:
        return float(one.replace(",", ".")) == float(other.replace(",", "."))
    except ValueError:
        return False
