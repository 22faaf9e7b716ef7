"""A list to search: every place, the keys of the page beneath, and the settings."""

from dataclasses import dataclass

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import BACK, Key, key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.text import fit
from bandit_tui.ui.wording import sentence

RUN = key("enter", "open", "run", "Run this command", button="")


@dataclass(frozen=True)
class Command:
    title: str
    about: str
    action: str


def commands_on(page: Page) -> list[Command]:
    """List a page's commands. On a touch screen, the buttons that didn't fit come first."""
    app, keys = page.app, [each for each in page.live_keys() if each.action]
    places = [
        Command(route.title, route.about, f"app.visit({name!r})")
        for name, route in app.places.items()
    ]
    if page.touch:
        shown = {link.action for link in app.frame.canvas.links}
        keys = [each for each in keys if each.button and each.action not in shown]
        own = [Command(sentence(each.button), each.help, each.action) for each in keys]
        return [*own, *places, *app.commands()]
    own = [Command(each.help, f"key: {each.shown}", each.action) for each in keys if each.help]
    return [*places, *own, *app.commands()]


class CommandsPage(ListPage):
    ABOUT = "Type a few letters of what you want, and press Enter."
    KEYS = keymap(RUN)

    def __init__(self, page: Page) -> None:
        self.commands = self.found = commands_on(page)
        self.fields = [] if page.touch else [Field("Search", limit=40)]

    @property
    def count(self) -> int:
        return len(self.found)

    def on_edit(self) -> None:
        """Find those with every word typed; first those that have them in the title."""
        words = self.fields[0].value.casefold().split()

        def has_all(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        matches = [each for each in self.commands if has_all(f"{each.title} {each.about}")]
        self.found, self.cursor = sorted(matches, key=lambda each: not has_all(each.title)), 0

    def live_keys(self) -> list[Key]:
        """Offer no letter as a key, since letters go into the search."""
        return [RUN, BACK]

    def draw(self, canvas: Canvas) -> None:
        if self.touch:
            draw_title(canvas, "More")
            self.draw_items(canvas.part(0, 1))
            return
        inside = canvas.middle(76, len(self.commands) + 4).box("Commands", ink="accent")
        end = inside.write(2, 0, ("Search: ", "muted"))
        self.fields[0].draw(inside.part(end, 0, None, 1), 0, focused=True)
        self.draw_items(inside.part(0, 2, None, self.count))
        if not self.count:
            inside.write(2, 2, ("No command has those words.", "muted"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        command, ink = self.found[item], "bold" if item == self.cursor or self.touch else ""
        end = canvas.write(0, 0, (fit(command.title, canvas.width), ink))
        if canvas.height > 1:
            canvas.write(0, 1, (fit(command.about, canvas.width), "muted"))
        elif canvas.width - end - 2 >= (len(command.about) if self.narrow else 6):
            canvas.right(0, (fit(command.about, canvas.width - end - 2), "muted"))

    def action_open(self) -> None:
        if self.count:
            self.app.pop()
            self.app.run_action(self.found[self.cursor].action)
