"""What a new class list changed."""

from bandit_tui.classroom.console.page import ConsolePage
from bandit_tui.classroom.room.matching import ListChanges
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.text import rows_for

WIDEST, MOST_NAMED = 90, 8


class ListReportPage(ConsolePage):
    ABOUT = (
        "This is how the class list differs from the class as it was. Those who have left can't "
        "get in, and keep their work in case they are listed again. server.log, in the class's "
        "folder, has every name."
    )
    KEYS = keymap(key("enter", "back", "go on", "Go to the console"))

    def __init__(self, changes: ListChanges) -> None:
        self.summary, *self.details = changes.sentences(MOST_NAMED)

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width, WIDEST)
        rows = sum(rows_for(sentence, width - 4) for sentence in self.details)
        gap = rows + len(self.details) + 5 <= canvas.height
        height = rows + gap * len(self.details) + 5
        inside = canvas.middle(width, height).box("Class list", ink="accent")
        y = inside.paragraph(1, self.summary, "bold")
        for sentence in self.details:
            y = inside.paragraph(y + gap, sentence)
