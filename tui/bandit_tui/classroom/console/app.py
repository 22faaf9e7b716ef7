"""The teacher's console."""

from textual.driver import Driver

from bandit_tui.classroom.address import Address
from bandit_tui.classroom.console.base import ConfirmPage, ConsolePage
from bandit_tui.classroom.console.desk import DeskPage
from bandit_tui.classroom.room import Room
from bandit_tui.look import Look
from bandit_tui.screens.app import BanditApp
from bandit_tui.screens.page import Page
from bandit_tui.store.history import History
from bandit_tui.widgets.marks import counted

REFRESH_SECONDS = 0.25
STOP = "Stop the server?"


class ConsoleApp(BanditApp):
    places = ()

    def __init__(
        self,
        room: Room,
        address: Address,
        history: History,
        look: Look,
        driver_class: type[Driver] | None = None,
        owns_server: bool = False,
    ) -> None:
        """If it `owns_server`, quitting it ends the class."""
        super().__init__(history, look, lambda app: app.home(), (), driver_class)
        self.room, self.address, self.owns_server = room, address, owns_server
        self._changes_shown = room.changes

    def home(self) -> Page:
        return DeskPage()

    def on_mount(self) -> None:
        self.set_interval(REFRESH_SECONDS, self._keep_up)

    def _keep_up(self) -> None:
        """A hundred tosses a second cost four redraws."""
        if self._changes_shown != self.room.changes:
            self._changes_shown = self.room.changes
            for page in self.screen_stack[-1:]:
                if isinstance(page, ConsolePage):
                    page.redraw()

    async def action_quit(self) -> None:
        asked = isinstance(self.screen, ConfirmPage) and self.screen.question == STOP
        if self.owns_server and self.room.present and not asked:
            here = counted(len(self.room.present), "student")
            detail = f"{here} will be disconnected. Serving again carries on where you left off."
            self.push_screen(ConfirmPage(STOP, detail, self.exit))
        else:
            self.exit()
