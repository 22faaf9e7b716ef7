"""The Textual app that gives an app this process's own terminal."""

from textual import events
from textual.driver import Driver

from bandit_tui.terminal.app import TerminalApp
from bandit_tui.terminal.internals import UnpaintedApp, run_among_others
from bandit_tui.terminal.painter import TerminalPainter


class TerminalHost(UnpaintedApp):
    """Textual takes the terminal over and reads it. Its guest does all the drawing.

    A crash of the guest's ends both, and is left in `guest.crash`.
    """

    TITLE = "bandit-tui"

    def __init__(self, guest: TerminalApp, driver: type[Driver] | None = None) -> None:
        super().__init__(driver)
        self.guest, self.options = guest, guest.options

    def on_mount(self) -> None:
        self.guest.start(TerminalPainter(self.write, self.options), self.size)
        self.run_worker(self._leave_with_guest())

    async def _leave_with_guest(self) -> None:
        await self.guest.ended.wait()
        self.exit()

    def on_unmount(self) -> None:
        self.guest.stop()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste | events.Resize):
            self.guest.feed(event)
        if not isinstance(event, events.InputEvent | events.Paste):
            await super().on_event(event)

    def action_repaint(self) -> None:
        self.guest.repaint()


async def run_in_terminal(app: TerminalApp, driver: type[Driver]) -> None:
    """On an event loop that has other work too. A crash is raised."""
    await run_among_others(TerminalHost(app, driver))
    if app.crash:
        raise app.crash
