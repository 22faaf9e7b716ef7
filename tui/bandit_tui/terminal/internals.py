"""Every use of Textual's private names. They are why Textual's version is pinned exactly."""

import asyncio
import os
import select
import signal
import sys
from codecs import getincrementaldecoder, lookup
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.message import Message
from textual.screen import Screen

from bandit_tui.terminal.typed_input import Pasted, Splitter
from bandit_tui.terminal.writer import TerminalWriter

if sys.platform == "win32":  # pages can be imported there, so that `launch` gets to say why not
    from textual.driver import Driver as LinuxDriver
else:
    from textual.drivers.linux_driver import LinuxDriver

ESCAPE_SECONDS = 0.03  # how often to ask whether a lone Esc has waited long enough
LONGEST_SEQUENCE = 32  # Textual's parser spells out a longer one as keys


class Keyboard:
    """Turns a terminal's bytes into Textual's events. Bytes that make no sense are ignored."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._decode = getincrementaldecoder(encoding)(errors="ignore").decode
        self._splitter, self._parser = Splitter(), XTermParser()

    def feed(self, data: bytes) -> Iterator[Message]:
        """Feed it no bytes now and then: only a pause tells Esc from the start of a sequence."""
        for piece in self._splitter.split(self._decode(data), monotonic()):
            if isinstance(piece, Pasted):
                yield events.Paste(piece.text)
            elif piece == "\x1b":
                yield events.Key("escape", piece)
            elif len(piece) <= LONGEST_SEQUENCE:
                yield from self._parse(piece)

    def _parse(self, piece: str) -> list[Message]:
        parser = self._parser
        try:
            heard = list(parser.feed(piece))
            if parser._timeout_time is not None:  # it is unknown, and would be spelt out as keys
                parser._timeout_time = 0
                list(parser.tick())
        except (ValueError, OverflowError, ZeroDivisionError):  # an impossible key code or size
            self._parser = XTermParser()
            return []
        return heard


class TerminalDriver(LinuxDriver):
    """The stock driver, made to survive bad bytes, SIGTERM and a terminal that stalls or goes."""

    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._writer: TerminalWriter | None = None
        self._repaint = app.action_repaint
        self._encoding = lookup(getattr(self._file, "encoding", "utf-8")).name
        if self._encoding != "utf-8":
            app.options = replace(app.options, ascii=True)

    def start_application_mode(self) -> None:
        if self._writer_thread and self._writer_thread.is_alive():  # SIGCONT after a bare SIGSTOP
            self._ask_for_repaint()
            return
        self._writer = self._writer or TerminalWriter(2, self._ask_for_repaint)
        super().start_application_mode()  # type: ignore[no-untyped-call]
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._app.exit)

    def _ask_for_repaint(self) -> None:
        self._loop.call_soon_threadsafe(self._app.call_later, self._repaint)

    def write(self, data: str) -> None:
        if self._writer:
            self._writer.write(data.encode(self._encoding, "replace"))

    def stop_application_mode(self) -> None:
        if self._writer:
            self._writer.discard()
        super().stop_application_mode()

    def close(self) -> None:
        super().close()
        if self._writer:
            self._writer.close()
            self._writer = None

    def run_input_thread(self) -> None:
        keyboard, data = Keyboard(sys.stdin.encoding), b""
        patience = 0
        while not self.exit_event.is_set():
            wait, data = ESCAPE_SECONDS if patience > 0 else 0.2, b""
            if select.select([self.fileno], [], [], wait)[0]:
                with suppress(OSError):
                    data = os.read(self.fileno, 4096)
                if not data:
                    return self._hang_up()
            patience = 10 if data.endswith((b"\x1b", b"[", b"O")) else patience - 1
            for event in keyboard.feed(data):
                self.process_message(event)
        return None

    def _hang_up(self) -> None:
        """The terminal has gone, so the farewell must go elsewhere or its writer would fail."""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        self._loop.call_soon_threadsafe(self._app.exit)


class UnpaintedApp(App[None]):
    """Textual draws nothing on its terminal, and leaves that to `write`."""

    ENABLE_COMMAND_PALETTE = False

    def _display(self, screen: Screen[Any], renderable: object) -> None:
        pass

    def write(self, text: str) -> None:
        if self._driver:
            self._driver.write(text)


async def run_among_others(app: App[Any]) -> None:
    """Like `run_async`, but it leaves the loop and `sys.stdout` alone, and raises on a crash."""
    crashes: list[Exception] = []

    def crash(error: Exception) -> None:
        crashes.append(error)
        app._close_messages_no_wait()

    vars(app).update(
        _handle_exception=crash,
        _capture_stdout=sys.stdout,
        _capture_stderr=sys.stderr,
        _loop=asyncio.get_running_loop(),
    )
    with app._context():
        try:
            await app._process_messages()
        finally:
            await app._shutdown()
    if crashes:
        raise crashes[0]
