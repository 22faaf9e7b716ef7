"""Running an app on a terminal."""

from collections.abc import Callable
from typing import Any

from textual.app import App
from textual.driver import Driver

from bandit_tui.terminal.internals import run_among_others


async def run_in_terminal(app: App[None], driver: type[Driver]) -> None:
    app.driver_class = driver
    await run_among_others(app)


class RemoteScreen(Driver):
    """The session takes the terminal over and gives it back, so that a crash can't skip that."""

    def __init__(self, app: App[None], send: Callable[[str], None], **options: Any) -> None:
        super().__init__(app, **options)
        self._send = send

    def write(self, data: str) -> None:
        self._send(data)

    def _nothing(self, *args: Any, **options: Any) -> None:
        pass

    start_application_mode = stop_application_mode = disable_input = _nothing
    open_url = deliver_binary = _nothing
