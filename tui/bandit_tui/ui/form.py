"""A page of text fields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from bandit_engine.core import BanditError
from bandit_tui.ui.canvas import Canvas, fit, rows_for
from bandit_tui.ui.page import Page, key, keymap

FIELD_WIDTH = 20


@dataclass(frozen=True)
class Field:
    label: str
    value: str = ""
    hint: str = ""


class Entry(Input):
    """Keeps out control characters, which a paste could bring."""

    def __init__(self, value: str) -> None:
        super().__init__(value, compact=True, max_length=500, restrict=r"[^\x00-\x1f\x7f-\x9f]*")
        self.cursor_blink = False


class FormPage(Page):
    """`submit` gets the fields' text. If it raises BanditError, the form stays and says why."""

    ABOUT = "Type over a value to change it. Nothing changes until you press Enter."
    AUTO_FOCUS = "Entry"
    DEFAULT_CSS = f"""
    FormPage {{
        layers: picture fields;
        Picture {{ layer: picture; }}
        Entry {{ layer: fields; position: absolute; width: {FIELD_WIDTH}; }}
    }}
    """
    BINDINGS = keymap(
        key("enter", "submit", "go", "Accept these values"),
        key("down", "app.focus_next", "next field", "Move between fields", "↑↓"),
        key("up", "app.focus_previous"),
    )

    def __init__(
        self, title: str, fields: Sequence[Field], submit: Callable[..., object], about: str = ""
    ) -> None:
        super().__init__()
        self.heading, self.fields, self.submit, self.about = title, fields, submit, about
        self.entries = [Entry(field.value) for field in fields]
        self.mistake = ""

    def compose(self) -> ComposeResult:
        yield self.picture
        yield from self.entries

    def live_keys(self) -> list[Binding]:
        """Letters go into the fields here."""
        usable = [
            each
            for each in super().live_keys()
            if not each.action.startswith(("app.menu", "app.quit", "app.help"))
        ]
        return [*usable, key("f1", "app.help", "help", "Show the help")]

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width, 92)
        about = rows_for(self.about, width - 4)
        pitch = 2 if 2 * len(self.fields) + about + 6 <= canvas.height else 1
        inside = canvas.middle(width, pitch * len(self.fields) + about + 6).box(
            self.heading, ink="accent"
        )
        top = inside.paragraph(1, self.about, "muted") + bool(about)
        indent = max(len(field.label) for field in self.fields) + 5
        for row, (field, entry) in enumerate(zip(self.fields, self.entries, strict=True)):
            line = inside.part(0, top + row * pitch, None, 1)
            active = entry is self.focused
            line.write(0, 0, ("▶ " if active else "  ", "accent"), (field.label, "bold" * active))
            line.write(indent - 1, 0, (f"[{' ' * FIELD_WIDTH}]", "accent" if active else "faint"))
            hint = line.part(indent + FIELD_WIDTH + 3, 0)
            hint.write(0, 0, (fit(field.hint, hint.width), "muted"))
            entry.styles.offset = line.part(indent, 0).origin
        inside.paragraph(top + pitch * len(self.fields), self.mistake, "bad bold")

    def on_descendant_focus(self) -> None:
        self.redraw()

    @on(Input.Submitted)
    def action_submit(self) -> None:
        try:
            if self.is_active:
                self.submit(*(entry.value.strip() for entry in self.entries))
        except BanditError as error:
            self.mistake = str(error)
            self.redraw()
