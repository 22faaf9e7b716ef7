"""The menu."""

from textual import events

from bandit_tui.features.common.coin import disc
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.page import ListPage, key, keymap
from bandit_tui.ui.palette import hue


class MenuPage(ListPage):
    ABOUT = (
        "A bandit problem asks you to earn while you learn: each try pays something, and also "
        "tells you something. Start with Play, or with the lessons."
    )
    BINDINGS = keymap(
        key("enter", "open", "open", "Open what is chosen"),
        key("d", "app.next_theme", "theme", "Change to the next theme"),
        key("o", "app.toggle_motion", "motion", "Turn motion on or off"),
        key("a", "app.toggle_ascii", "ASCII", "Draw in plain ASCII, or stop"),
    )

    @property
    def count(self) -> int:
        return len(self.app.places)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("back", "app.menu")

    def draw(self, canvas: Canvas) -> None:
        large = canvas.height >= 40
        rows, pitch = (11, 2) if large else (3 if canvas.height < self.count + 14 else 6, 1)
        body = canvas.middle(76 if large else 64, rows + pitch * self.count + 7)
        faces = ((True, "H"), (False, "T"), (False, "?"))
        for coin, column in enumerate(body.middle(6 * rows + 10).columns(3)):
            solid, letter = faces[coin]
            for y, line in enumerate(disc(rows, 1, solid, letter if rows > 3 else "")):
                column.centre(y, (line, hue(coin)))
        body.centre(rows + 1, ("bandit-tui", "bold"), ("  Explore, or exploit?", "muted"))
        self.draw_items(body.middle(62).part(0, rows + 3, None, pitch * self.count))
        motion = "on" if self.app.motion else "off"
        body.centre(body.height - 3, (f"theme {self.app.theme} · motion {motion}", "faint"))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        place = self.app.places[item]
        canvas.write(
            0, 0, (place.key, "accent bold"), "  ", (place.title, "bold" * (item == self.cursor))
        )
        canvas.write(19, 0, (place.about, "muted"))

    def action_open(self) -> None:
        self.app.action_visit(self.cursor)

    async def on_key(self, event: events.Key) -> None:
        for item, place in enumerate(self.app.places):
            if event.key == place.key and self.is_active:
                event.stop()
                await self.app.run_action(f"pick({item})", self)
