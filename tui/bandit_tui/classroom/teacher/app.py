"""The teacher's console."""

from concurrent.futures import Future

from textual.driver import Driver

from bandit_tui.app.app import BanditApp
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.teacher.base import ConfirmPage, ConsolePage
from bandit_tui.classroom.teacher.overview import OverviewPage
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.page import Page
from bandit_tui.ui.wording import counted

REFRESH_SECONDS = 0.25
STOP = "Stop the server?"


class ConsoleApp(BanditApp):
    places = ()

    def __init__(
        self,
        room: Room,
        address: Address,
        history: History,
        options: TerminalOptions,
        driver_class: type[Driver] | None = None,
        owns_server: bool = False,
    ) -> None:
        """If it `owns_server`, quitting it ends the class."""
        super().__init__(history, options, lambda app: app.home(), (), driver_class)
        self.room, self.address, self.owns_server = room, address, owns_server
        self._changes_shown = room.changes
        self._trouble_told: str | None = None

    def home(self) -> Page:
        return OverviewPage()

    def on_mount(self) -> None:
        self.set_interval(REFRESH_SECONDS, self._keep_up)

    def hold_frame(self, commit: Future[None]) -> None:
        """Every frame here shows the class, so it waits for the class's commits too."""
        super().hold_frame(commit)
        super().hold_frame(self.room.records.synced())

    def _keep_up(self) -> None:
        """A hundred tosses a second cost four redraws."""
        page, trouble = self.screen_stack[-1] if self.screen_stack else None, self.room.trouble
        if isinstance(page, Page) and trouble != self._trouble_told:
            self._trouble_told = trouble
            page.say(f"Saving has failed. {trouble}" if trouble else "Saving works again.")
        if isinstance(page, ConsolePage) and self._changes_shown != self.room.changes:
            self._changes_shown = self.room.changes
            page.redraw()

    async def action_quit(self) -> None:
        asked = isinstance(self.screen, ConfirmPage) and self.screen.question == STOP
        if self.owns_server and self.room.roster.present and not asked:
            here = counted(len(self.room.roster.present), "student")
            detail = f"{here} will be disconnected. Serving again carries on where you left off."
            self.push_screen(ConfirmPage(STOP, detail, self.exit))
        else:
            self.exit()
