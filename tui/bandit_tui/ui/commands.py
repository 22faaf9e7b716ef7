"""The command palette: the keys of the page beneath, every place, and the settings.

Textual's own palette can crash when keys arrive in a bunch, as they do over a slow link.
"""

from dataclasses import dataclass

from textual import events
from textual.binding import Binding

from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.page import BACK, ListPage, Page, key, keymap
from bandit_tui.ui.palette import PALETTES

LONGEST_SEARCH = 40
RUN = key("enter", "open", "run", "Run this command")


@dataclass(frozen=True)
class Command:
    title: str
    about: str
    action: str


def commands_on(page: Page) -> list[Command]:
    app = page.app
    keys = [each for each in page.live_keys() if each.tooltip and each.action]
    themes = PALETTES if app.options.has_themes else []
    return [
        *(Command(p.title, p.about, f"app.visit({i})") for i, p in enumerate(app.places)),
        *(Command(each.tooltip, f"key: {each.key_display}", each.action) for each in keys),
        *(Command(f"Theme: {name}", "", f"app.use_theme('{name}')") for name in themes),
        Command(f"Turn motion {'off' if app.motion else 'on'}", "", "app.toggle_motion"),
        Command(f"Turn ASCII {'off' if app.ascii else 'on'}", "", "app.toggle_ascii"),
    ]


class CommandsPage(ListPage):
    ABOUT = "Type a few letters of what you want, and press Enter."
    BINDINGS = keymap(RUN)

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page, self.commands = page, commands_on(page)
        self.search = ""

    @property
    def found(self) -> list[Command]:
        """Those with every word typed; first those that have them in the title."""
        words = self.search.casefold().split()

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        matches = [each for each in self.commands if has_all(f"{each.title} {each.about}")]
        return sorted(matches, key=lambda each: not has_all(each.title))

    @property
    def count(self) -> int:
        return len(self.found)

    def live_keys(self) -> list[Binding]:
        """Letters go into the search here."""
        return [RUN, BACK]

    def draw(self, canvas: Canvas) -> None:
        inside = canvas.middle(76, len(self.commands) + 4).box("Commands", ink="accent")
        inside.write(2, 0, ("Search: ", "muted"), (self.search, "bold"), (" ", "reverse"))
        self.draw_items(inside.part(0, 2, None, self.count))
        if not self.count:
            inside.write(2, 2, ("No command has those words.", "muted"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        command = self.found[item]
        end = canvas.write(0, 0, (command.title, "bold" * (item == self.cursor)))
        canvas.right(0, (fit(command.about, canvas.width - end - 2), "muted"))

    def on_key(self, event: events.Key) -> None:
        if event.is_printable or event.key == "backspace":
            event.stop()
            self._retype(
                f"{self.search}{event.character}" if event.is_printable else self.search[:-1]
            )

    def on_paste(self, event: events.Paste) -> None:
        self._retype(self.search + event.text)

    def _retype(self, search: str) -> None:
        self.search, self.cursor = search[:LONGEST_SEARCH], 0
        self.redraw()

    def action_open(self) -> None:
        if self.count:
            self.app.pop_screen()
            self.app.call_next(self.app.run_action, self.found[self.cursor].action, self.page)
