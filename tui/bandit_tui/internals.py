"""Every use of Textual's private names. They are why Textual's version is pinned exactly."""

import asyncio
import os
import select
import signal
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rich.console import COLOR_SYSTEMS
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.filter import NoColor
from textual.message import Message

from bandit_tui.look import Look
from bandit_tui.widgets.palette import ASCII

ESCAPE_SECONDS = 0.03  # how often to ask whether a lone Esc has waited long enough


def set_colours(app: App[Any], look: Look) -> None:
    """Textual takes these from its own process's environment, which is not always the user's."""
    app.console._color_system = COLOR_SYSTEMS[look.colours or "standard"]
    app.no_color = look.colours is None
    app._filters[1:] = [NoColor()] if app.no_color else []


class Keyboard:
    """Turns a terminal's bytes into Textual's events. Bytes that make no sense are ignored."""

    def __init__(self) -> None:
        self._decode = getincrementaldecoder("utf-8")(errors="ignore").decode
        self._parser = XTermParser()

    def feed(self, data: bytes) -> Iterator[Message]:
        """Feed it no bytes now and then: only a pause tells Esc from the start of a sequence."""
        for character in self._decode(data):
            try:
                yield from self._parser.feed(character)
            except (ValueError, OverflowError, ZeroDivisionError):  # an impossible key code or size
                self._parser = XTermParser()
        yield from self._parser.tick()


class TerminalDriver(LinuxDriver):
    """The stock driver, made to survive bad bytes, SIGTERM and a terminal that goes away."""

    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._ascii = app.look.ascii

    def start_application_mode(self) -> None:
        super().start_application_mode()  # type: ignore[no-untyped-call]
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._app.exit)

    def write(self, data: str) -> None:
        super().write(data.translate(ASCII) if self._ascii else data)

    def run_input_thread(self) -> None:
        keyboard, data = Keyboard(), b""
        patience = 0
        while not self.exit_event.is_set():
            wait, data = ESCAPE_SECONDS if patience > 0 else 0.2, b""
            if select.select([self.fileno], [], [], wait)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    return self._hang_up()
            patience = 10 if data else patience - 1
            for event in keyboard.feed(data):
                self.process_message(event)
        return None

    def _hang_up(self) -> None:
        """The terminal has gone, so the farewell must go elsewhere or its writer would fail."""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        self._loop.call_soon_threadsafe(self._app.exit)
