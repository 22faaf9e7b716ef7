"""The menu."""

from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import disc
from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage
from bandit_tui.ui.palette import hue


class MenuPage(ListPage):
    app: GameApp
    ABOUT = (
        "A bandit problem asks you to earn while you learn: each try pays something, and also "
        "tells you something. Start with Play, or with the lessons."
    )
    KEYS = keymap(
        key("enter", "open", "open", "Open what is chosen", button=""),
        key("d", "app.next_theme", "theme", "Change to the next theme"),
        key("o", "app.toggle_motion", "motion", "Turn motion on or off"),
        key("a", "app.toggle_ascii", "ASCII", "Draw in plain ASCII, or stop", button=""),
    )

    @property
    def count(self) -> int:
        return len(self.app.places)

    def allows(self, action: str) -> bool:
        return action not in ("back", "app.menu")

    def action_for(self, name: str) -> str | None:
        keys = [place.key for place in self.app.places.values()]
        return f"pick({keys.index(name)})" if name in keys else super().action_for(name)

    def key_names(self) -> frozenset[str]:
        return super().key_names() | {place.key for place in self.app.places.values()}

    def draw(self, canvas: Canvas) -> None:
        large = canvas.height >= 40 and not self.narrow
        tall = self.narrow and canvas.height >= 2 * self.count + 7
        pitch = 2 if large or tall or self.touch else 1
        spare = canvas.height - pitch * self.count
        rows = 11 if large else 6 if spare >= 14 and not self.narrow else 3 if spare >= 7 else 0
        body = canvas.middle(76 if large else 64, rows + pitch * self.count + 7)
        faces = ((True, "H"), (False, "T"), (False, "?"))
        for coin, column in enumerate(body.middle(6 * rows + 10).columns(3)):
            solid, letter = faces[coin]
            for y, line in enumerate(disc(rows, 1, solid, letter if rows > 3 else "")):
                column.centre(y, (line, hue(coin)))
        top = rows + 1 if rows else 0
        body.centre(top, ("bandit-tui", "bold"), ("  Explore, or exploit?", "muted"))
        self.draw_items(body.middle(62).part(0, top + 2, None, pitch * self.count))
        settings = f"theme {self.app.palette.name} · motion {'on' if self.app.motion else 'off'}"
        body.centre(top + 3 + pitch * self.count, (settings, "faint"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        place = list(self.app.places.values())[item]
        indent = 0 if self.touch else canvas.write(0, 0, (place.key, "accent bold"), "  ")
        canvas.write(indent, 0, (place.title, "bold" if item == self.cursor else ""))
        x, y = (indent, 1) if self.narrow else (19, 0)
        canvas.write(x, y, (fit(place.about, canvas.width - x), "muted"))

    def action_open(self) -> None:
        self.app.action_visit(list(self.app.places)[self.cursor])
