"""Choosing one of a few settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, draw_title


@dataclass(frozen=True)
class TreeOption:
    title: str
    about: str
    current: bool
    take: Callable[[], object]


class ChoicePage(ListPage):
    ABOUT = "A change holds from now on, and the search on show starts again with it."
    KEYS = keymap(key("enter", "open", "choose", "Choose this one", button=""))

    def __init__(self, heading: str, choices: Sequence[TreeOption]) -> None:
        self.heading, self.choices = heading, choices
        self.cursor = next((item for item, each in enumerate(choices) if each.current), 0)

    @property
    def count(self) -> int:
        return len(self.choices)

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(64, 2 * self.count + 7)
        draw_title(canvas, self.heading)
        self.draw_items(canvas.part(0, 2, None, canvas.height - 7))
        canvas.part(0, canvas.height - 5).box().paragraph(0, self.choices[self.cursor].about)

    def draw_item(self, canvas: Canvas, item: int) -> None:
        choice = self.choices[item]
        title = choice.title, "bold" if item == self.cursor else ""
        canvas.write(0, 0, title, ("  ✓ in use" if choice.current else "", "muted"))

    def action_open(self) -> None:
        if not self.choices[self.cursor].current:
            self.choices[self.cursor].take()
        self.app.back()
