"""A line of text to type in."""

import re

from bandit_engine.core import UNSAFE
from bandit_tui.ui.canvas import Canvas, FieldArea
from bandit_tui.ui.text import width_of


class Field:
    """A text field. Its value is selected when it gets the focus, so that typing replaces it."""

    EDITING_KEYS = (
        *("left", "right", "home", "end", "backspace", "delete"),
        *("ctrl+a", "ctrl+e", "ctrl+k", "ctrl+u", "ctrl+w"),
    )

    def __init__(
        self, label: str, value: str = "", hint: str = "", secret: bool = False, limit: int = 500
    ) -> None:
        self.label, self.hint, self.secret, self.limit = label, hint, secret, limit
        self.set(value)
        self.select()

    def set(self, text: str) -> None:
        self._become(UNSAFE.sub("", text), "")

    def select(self) -> None:
        self.caret, self.selected = len(self.value), bool(self.value)

    def insert(self, text: str) -> None:
        before, after = self._kept()
        self._become(before + UNSAFE.sub("", text), after)

    def press(self, key: str, character: str) -> None:
        """Take a key that types `character`, or else one of `EDITING_KEYS`."""
        before, after = self._kept()
        match key:
            case "left":
                self._move_to(0 if self.selected else self.caret - 1)
            case "right":
                self._move_to(self.caret + 1)
            case "home" | "ctrl+a":
                self._move_to(0)
            case "end" | "ctrl+e":
                self._move_to(len(self.value))
            case "backspace":
                self._become(before[:-1], after)
            case "delete":
                self._become(before, after[1:])
            case "ctrl+w":
                self._become(re.sub(r"\w*\W*$", "", before), after)
            case "ctrl+u":
                self._become("", after)
            case "ctrl+k":
                self._become(before, "")
            case _:
                self.insert(character)

    def _move_to(self, caret: int) -> None:
        self.caret, self.selected = min(max(caret, 0), len(self.value)), False

    def _kept(self) -> tuple[str, str]:
        """Return what typing would leave before the caret, and after it."""
        return ("", "") if self.selected else (self.value[: self.caret], self.value[self.caret :])

    def _become(self, before: str, after: str) -> None:
        too_long = len(before) + len(after) > self.limit
        self.mistake = f"There is room for {self.limit} characters." if too_long else ""
        before = before[: self.limit - len(after)]
        self.value, self.caret, self.selected = before + after, len(before), False

    def draw(self, canvas: Canvas, id: int, focused: bool) -> None:
        """Draw the field, scrolled to show the caret. `id` is its place among the page's fields."""
        if not canvas.in_browser:  # which lays an input of its own here
            self._write(canvas, focused)
        value = "" if self.secret else self.value
        canvas.fields.append(
            FieldArea(
                *canvas.area, id, self.label, value, focused, self.secret, self.limit, self.hint
            )
        )

    def _write(self, canvas: Canvas, focused: bool) -> None:
        text = "•" * len(self.value) if self.secret else self.value
        if not focused:
            canvas.write(0, 0, text)
            return
        before, under, after = text[: self.caret], text[self.caret :][:1], text[self.caret + 1 :]
        spans = (before, "reverse" if self.selected else "bold"), (under or " ", "reverse")
        canvas.write(min(canvas.width - width_of(*spans), 0), 0, *spans, (after, "bold"))
