"""Typing an index formula, with a caret under a mistake."""

from collections.abc import Callable

from bandit_engine.algorithms import (
    INDEX_FUNCTIONS,
    INDEX_NAMES,
    LONGEST_FORMULA,
    FormulaError,
    Player,
    formula_player,
)
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import Key, key, keymap, while_typing
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.text import rows_for, width_of

RULE = "Every arm is pulled once, and then always the one with the highest score."
WORDS = f"Names: {', '.join(INDEX_NAMES)}. Functions: {', '.join(INDEX_FUNCTIONS)}."
EXAMPLES = {
    "mean": "greedy",
    "mean + sqrt(2 * ln(t) / pulls)": "UCB",
    "beta(successes + 1, failures + 1)": "Thompson",
}


def is_formula(who: Player) -> bool:
    return not who.foreign and "formula" in who.settings


class FormulaPage(Page):
    """A formula to type. `accept` gets its player, and closes the page or raises BanditError."""

    ABOUT = f"A formula gives each arm a score. {RULE} {WORDS}"
    KEYS = keymap(key("enter", "accept", "use it", "Use this formula", main=True))

    def __init__(self, text: str, accept: Callable[[Player], object]) -> None:
        self.accept = accept
        self.fields = [Field("Formula", limit=LONGEST_FORMULA)]
        self.fields[0].set(text)
        self.player: Player | None = None  # while there is no mistake
        self.mistake: FormulaError | None = None
        self._read()

    def _read(self) -> None:
        try:
            self.player, self.mistake = formula_player(self.fields[0].value), None
        except FormulaError as error:
            self.player, self.mistake = None, error

    def on_edit(self) -> None:
        self.notice = ""
        self._read()

    def live_keys(self) -> list[Key]:
        return while_typing(super().live_keys())

    def announcement(self) -> str:
        return self.mistake.reason if self.mistake else ""

    def draw(self, canvas: Canvas) -> None:
        """Draw the page with its field near the top, clear of a phone's keyboard."""
        width, typing = min(canvas.width, 92), 4 + self.narrow
        height = typing + rows_for(RULE, width - 4) + rows_for(WORDS, width - 4) + len(EXAMPLES) + 7
        if self.touch:
            draw_title(canvas, "Your formula")
            inside = canvas.part(0, 1, width)
        else:
            inside = canvas.middle(width, height).box("Your formula", ink="accent")
        self.draw_typing(inside.part(0, 1, None, typing))
        guide = inside.part(0, typing + 1)
        guide.scroll(self._draw_guide(Canvas(guide.width, 0)), self._draw_guide, 0)

    def _draw_guide(self, canvas: Canvas) -> int:
        """Draw what a formula may hold, with examples, and return the row after them."""
        y = canvas.paragraph(0, RULE) + 1
        y = canvas.paragraph(y, WORDS, "muted") + 1
        y = canvas.paragraph(y, "For example:", "muted")
        for example, name in EXAMPLES.items():
            line = canvas.part(0, y, None, 1 + self.touch)
            line.write(0, 0, example)
            if self.touch or not self.narrow:
                line.write(*(0, 1) if self.touch else (36, 0), (f"is {name}", "muted"))
            line.link(f"take({example!r})", f"Start from {name}", "item")
            y += 1 + self.touch
        return y

    def draw_typing(self, canvas: Canvas) -> None:
        """Draw the field and, under it, any mistake."""
        field, room = self.fields[0], canvas.width - 2
        if not canvas.in_browser:
            canvas.write(0, 0, ("[", "accent"))
            canvas.right(0, ("]", "accent"))
        field.draw(canvas.part(1, 0, room, 1), 0, focused=True)
        if not self.mistake:
            return
        before, y = field.value[: self.mistake.column - 1], 1
        if width_of(field.value) >= room:  # the field scrolls, so the place is shown by itself
            start = max(len(before) - room // 2, 0)
            canvas.write(1, y, (("…" if start else "") + field.value[start:], "muted"))
            before, y = ("…" if start else "") + before[start:], 2
        canvas.write(1 + width_of(before), y, ("^", "bad bold"))
        canvas.part(1, 0).paragraph(y + 1, self.mistake.reason, "bad")

    def action_take(self, example: str) -> None:
        self.fields[0].set(example)
        self.on_edit()

    def action_accept(self) -> None:
        if self.player:
            self.accept(self.player)
