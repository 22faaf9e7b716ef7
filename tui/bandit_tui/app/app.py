"""The app: its first page, its settings, and its notices when games can't be saved."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bandit_engine.core import BanditError
from bandit_tui.app.routes import ROUTES
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.commands import Command
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import DARK, NO_COLOUR, PALETTES, TERMINAL

if TYPE_CHECKING:
    from bandit_engine.algorithms import Player

Opening = Callable[["BanditApp"], Page]

SWITCH = {"on": True, "off": False}
GLOSSARY = {
    "regret": "what the best coin gives on average, less what you got",
    "pseudo-regret": "each toss's gap to the best coin, added up: no luck in it",
    "cost": "what your choices lost to perfect play without hindsight",
}
FIRST_FRAME_SECONDS = 0.3


class BanditApp(GameApp):
    routes = ROUTES
    glossary = GLOSSARY

    def __init__(
        self,
        history: History,
        options: TerminalOptions,
        opening: Opening = lambda app: app.resume_or_deal(),
        players: "Sequence[Player]" = (),
    ) -> None:
        super().__init__(options)
        self.history, self.players, self._opening = history, players, opening
        self.motion = options.motion and self._switch("motion") is not False
        self.ascii = bool(self._switch("ASCII")) or options.ascii
        chosen = PALETTES.get(options.theme or "") or history.recall_as(
            "theme", PALETTES.__getitem__
        )
        plain = TERMINAL if options.colours else NO_COLOUR
        self.palette = (chosen or DARK) if options.has_themes else plain
        self._trouble_told: str | None = None

    def _switch(self, name: str) -> bool | None:
        return self.history.recall_as(name, SWITCH.__getitem__)

    @property
    def theme(self) -> str:
        return self.palette.name

    def first_page(self) -> Page:
        if self.suspend:  # only a local terminal has this; a server has loaded everything
            self.work.start(self._load_ahead)
        return self._opening(self)

    async def _load_ahead(self) -> None:
        """Load what the end of a game needs, while the player thinks."""
        await asyncio.sleep(FIRST_FRAME_SECONDS)
        await in_thread(lambda _: self.routes["reveal"].load())

    def resume_or_deal(self) -> Page:
        return self.page_at("resume")

    def home(self) -> Page:
        return self.page_at("menu")

    def before_frame(self) -> None:
        self.hold_frame(self.history.database.synced())
        self._tell_trouble()  # after the hold, or a commit could fail unnoticed between the two

    def after_commit(self) -> None:
        if self.running and self._tell_trouble():
            self.held_frames.close()  # they were drawn without the news
            self.redraw()

    def draw(self) -> Frame:
        frame = super().draw()
        if self._trouble_told:  # a notice lasts only until the next key, so this badge stays
            frame.canvas.right(frame.canvas.height - 1, (" not saving ", "bad bold reverse"))
            frame.canvas.extras.areas.clear()
        return frame

    def _tell_trouble(self) -> bool:
        """Show any news about the history's file, and return whether there was some."""
        news, self.history.notices = self.history.notices, []
        trouble = self.history.trouble
        if trouble and trouble != self._trouble_told:
            news.append(f"{trouble} You can play on, but games aren't being saved.")
        elif self._trouble_told and not trouble:
            news.append("Saving works again, and no game was lost.")
        self._trouble_told = trouble
        if news:
            self.page.notice = " ".join(news)
        return bool(news)

    def commands(self) -> Sequence[Command]:
        themes = PALETTES if self.options.has_themes else []
        titles = {TERMINAL.name: "this device's"} if self.in_browser else {}
        ascii = Command(f"Turn ASCII {'off' if self.ascii else 'on'}", "", "app.toggle_ascii")
        return [
            *(
                Command(f"Theme: {titles.get(name, name)}", "", f"app.use_theme('{name}')")
                for name in themes
            ),
            Command(f"Turn motion {'off' if self.motion else 'on'}", "", "app.toggle_motion"),
            *([] if self.in_browser else [ascii]),
        ]

    def action_next_theme(self) -> None:
        if not self.options.has_themes:
            raise BanditError("With 16 colours or none, the terminal's own colours are used.")
        names = list(PALETTES)
        self.action_use_theme(names[(names.index(self.theme) + 1) % len(names)])

    def action_use_theme(self, name: str) -> None:
        self.palette = PALETTES[name]
        self.history.remember("theme", name)

    def action_suspend(self) -> None:
        if not self.suspend:
            raise BanditError("Ctrl+Z is off in a class.")
        self.history.database.flush()  # a commit left halfway would lock other copies out
        self.suspend()

    def action_toggle_ascii(self) -> None:
        if self.options.ascii:
            raise BanditError("ASCII stays on, because of this terminal or of --ascii.")
        self.ascii = not self.ascii
        self.history.remember("ASCII", "on" if self.ascii else "off")

    def action_toggle_motion(self) -> None:
        self.motion = not self.motion
        self.history.remember("motion", "on" if self.motion else "off")
