"""Help on the page beneath: what it shows, and its keys."""

from bandit_tui.ui.canvas import Canvas, fit, rows_for
from bandit_tui.ui.page import Page, key, keymap

WORDS = {
    "regret": "what the best coin gives on average, less what you got",
    "pseudo-regret": "the same with the luck taken out: the cost of your choices",
}


class HelpPage(Page):
    BINDINGS = keymap(key("enter,space,down", "back"))

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.about = page.ABOUT
        self.listed = [
            (each.key_display or "", each.tooltip) for each in page.live_keys() if each.tooltip
        ]
        self.listed.append(("ctrl+p", "Search every command"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "app.help"

    def draw(self, canvas: Canvas) -> None:
        width = min(canvas.width, 96)
        rows = (len(self.listed) + 1) // 2
        height = rows_for(self.about, width - 4) + rows + len(WORDS) + 4
        inside = canvas.middle(width, height).box("Help", ink="accent")
        top = inside.paragraph(0, self.about) + 1
        for side, column in enumerate(inside.part(0, top).columns(2, gap=2)):
            listed = self.listed[side * rows : (side + 1) * rows]
            indent = max(len(keys) for keys, _ in listed) + 2
            for y, (keys, meaning) in enumerate(listed):
                column.write(
                    0, y, (keys.ljust(indent), "accent bold"), fit(meaning, column.width - indent)
                )
        for y, (word, meaning) in enumerate(WORDS.items(), top + rows + 1):
            inside.write(0, y, (word.ljust(15), "bold"), (meaning, "muted"))
