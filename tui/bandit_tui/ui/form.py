"""A page of text fields."""

from collections.abc import Callable, Sequence
from math import ceil

from bandit_engine.core import BanditError
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import Key, key, keymap, while_typing
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.tables import window
from bandit_tui.ui.text import fit, rows_for, width_of


class FormPage(Page):
    """A form that hands its fields' text to `submit`, and shows any BanditError from that."""

    ABOUT = "Type over a value to change it. Nothing changes until you press Enter."
    FIELD_WIDTH = 20  # columns, at the most
    KEYS = keymap(
        key("enter", "submit", "go", "Accept these values", main=True),
        key("down,tab", "move(1)", "next field", "Move between fields", "↑↓", button=""),
        key("up,shift+tab", "move(-1)"),
    )

    def __init__(
        self, title: str, fields: Sequence[Field], submit: Callable[..., object], about: str = ""
    ) -> None:
        self.heading, self.fields, self.submit, self.about = title, fields, submit, about
        self.mistake = ""

    def live_keys(self) -> list[Key]:
        return while_typing(super().live_keys())

    def announcement(self) -> str:
        return self.mistake

    def draw(self, canvas: Canvas) -> None:
        """Draw the form. Short of room, the introduction goes, and then the fields scroll."""
        if self.touch:
            self._draw_for_touch(canvas)
            return
        width, count = min(canvas.width, 92), len(self.fields)
        foot = max(3, rows_for(self.mistake, width - 4))
        about = rows_for(self.about, width - 4)
        roomy = 2 * count + about + foot + 3 <= canvas.height
        pitch = 2 if roomy else 1
        height = pitch * count + about + foot + 3
        inside = canvas.middle(width, height).box(self.heading, ink="accent")
        top = 0
        if height - 1 <= canvas.height:
            top = inside.paragraph(1, self.about, "muted") + bool(about)
        shown = window(self.focus, count, max((inside.height - top - foot + 1) // pitch, 1))
        for row, id in enumerate(shown):
            self._draw_field(inside.part(0, top + row * pitch, None, pitch), id)
        end = top + pitch * len(shown)
        if self.mistake:
            inside.paragraph(end, self.mistake, "bad bold")
        elif self.narrow:
            inside.paragraph(end, self._hint(), "muted")

    def _hint(self) -> str:
        """Return the focused field's hint, for a place under all the fields."""
        field = self.fields[self.focus]
        return f"{field.label}: {field.hint}" if field.hint and self.fields[1:] else field.hint

    def _draw_for_touch(self, canvas: Canvas) -> None:
        """Draw the fields in one column or two, so that all of them stay above a keyboard."""
        canvas, count = canvas.middle(80), len(self.fields)
        draw_title(canvas, self.heading)
        note = (self.mistake, "bad bold") if self.mistake else (self._hint(), "muted")
        foot = max(rows_for(note[0], canvas.width), 2)
        across = 2 if self.sideways or 1 + 2 * count + foot > canvas.height else 1
        down, top = ceil(count / across), 1
        spare = canvas.height - top - 2 * down - foot
        if spare > (about := rows_for(self.about, canvas.width)):
            top, spare = canvas.paragraph(top, self.about, "muted") + 1, spare - about - 1
        pitch = 3 if spare >= down else 2
        indent = max(width_of(each.label) for each in self.fields) + 2
        places = canvas.part(0, top).grid(across, down, pitch, 1)
        for id, (field, place) in enumerate(zip(self.fields, places, strict=False)):
            field.draw(place.part(indent, 0, place.width - indent - 1, 2), id, id == self.focus)
            place.write(0, 0, (field.label, "bold" if id == self.focus else ""))
        canvas.paragraph(top + pitch * down, *note)

    def _draw_field(self, line: Canvas, id: int) -> None:
        field, focused = self.fields[id], id == self.focus
        indent = max(width_of(each.label) for each in self.fields) + (4 if self.narrow else 5)
        width = min(self.FIELD_WIDTH, max(field.limit + 1, 20), line.width - indent - 1)
        pointer = "▶ " if focused else "  ", "accent"
        line.write(0, 0, pointer, (field.label, "bold" if focused else ""))
        for x, bracket in ((indent - 1, "["), (indent + width, "]")):
            line.write(x, 0, ("" if line.in_browser else bracket, "accent" if focused else "faint"))
        field.draw(line.part(indent, 0, width, 1), id, focused)
        if not self.narrow:
            hint = line.part(indent + width + 3, 0)
            hint.write(0, 0, (fit(field.hint, hint.width), "muted"))

    def action_move(self, by: int) -> None:
        self.focus = (self.focus + by) % len(self.fields)
        self.fields[self.focus].select()

    def action_submit(self) -> None:
        try:
            self.submit(*(field.value.strip() for field in self.fields))
        except BanditError as error:
            self.failed(error)

    def failed(self, error: BanditError) -> None:
        self.mistake = str(error)
