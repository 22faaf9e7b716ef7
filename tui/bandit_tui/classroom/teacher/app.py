"""The teacher's console."""

import asyncio

from bandit_tui.app.routes import only
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.console.page import ConfirmPage, Console, ConsolePage
from bandit_tui.classroom.teacher.homework import HomeworkPage
from bandit_tui.classroom.teacher.list_report import ListReportPage
from bandit_tui.classroom.teacher.overview import OverviewPage
from bandit_tui.classroom.teacher.replay import ReplayForm
from bandit_tui.classroom.teacher.roster import RosterPage
from bandit_tui.features.tree.page import open_tree
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.page import Page
from bandit_tui.ui.routes import Route
from bandit_tui.ui.wording import counted

REFRESH_SECONDS = 0.25
STOP = "Stop the server?"


class ConsoleApp(Console):
    routes = only("replay", "picker", "resume board") | {
        "replay form": Route(ReplayForm),
        "tree": Route(lambda app: open_tree(app, large=True)),
        "homework": Route(HomeworkPage),
        "roster": Route(lambda app: RosterPage(app.room.rounds)),
    }
    room: Classroom

    def __init__(
        self,
        room: Classroom,
        address: Address,
        history: History,
        options: TerminalOptions,
        owns_server: bool = False,
    ) -> None:
        """Open a console on the class. If it `owns_server`, quitting it ends the class."""
        super().__init__(history, options)
        self.room, self.address, self.owns_server = room, address, owns_server
        self._changes_shown = room.changes
        self._trouble_told: str | None = None
        self._damage_told = False

    def home(self) -> Page:
        return OverviewPage(self.room)

    def first_page(self) -> Page:
        asyncio.get_running_loop().call_later(REFRESH_SECONDS, self._keep_up)
        changes = self.room.roster.list_changes
        if self.owns_server and changes and changes.any:  # a server with no console prints them
            self.push(self.home())
            return ListReportPage(changes)
        return self.home()

    def why_paused(self) -> list[str]:
        leave = "To stop the server instead, press Ctrl+C twice." * self.owns_server
        return [
            f"Saving has failed. {self.room.store.database.trouble}",
            "Mend that, and the class carries on by itself. All that anyone has seen is saved.",
            leave,
        ]

    def _keep_up(self) -> None:
        """Redraw if the class has changed, a few times a second however busy it is."""
        if not self.running:
            return
        asyncio.get_running_loop().call_later(REFRESH_SECONDS, self._keep_up)
        page, trouble = self.page, self.room.trouble
        if trouble != self._trouble_told:
            self._trouble_told = trouble
            page.say(f"Saving has failed. {trouble}" if trouble else "Saving works again.")
        if isinstance(page, ConsolePage) and self._changes_shown != self.room.changes:
            self._changes_shown = self.room.changes
            page.redraw()

    def before_frame(self) -> None:
        page = None
        while page is not self.page and isinstance(page := self.page, ConsolePage):
            page.catch_up()  # which may open another
        if (damage := self.room.store.damage) and not self._damage_told:
            others = f" The log names {len(damage) - 1} more." if len(damage) > 1 else ""
            self.page.notice, self._damage_told = damage[0] + others, True
        super().before_frame()

    def action_quit(self) -> None:
        asked = isinstance(self.page, ConfirmPage) and self.page.question == STOP
        if self.owns_server and self.room.roster.present and not asked:
            here = counted(len(self.room.roster.present), "student")
            detail = f"{here} will be disconnected. Serving again carries on where you left off."
            self.push(ConfirmPage(STOP, detail, self.exit))
        else:
            self.exit()
