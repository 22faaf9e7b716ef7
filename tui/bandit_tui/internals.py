"""Every use of Textual's private names. They are why Textual's version is pinned exactly."""

import asyncio
import os
import select
import signal
import sys
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from rich.console import COLOR_SYSTEMS, Console
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.css.model import RuleSet
from textual.css.stylesheet import Stylesheet
from textual.drivers.linux_driver import LinuxDriver
from textual.filter import NoColor
from textual.message import Message
from textual.screen import Screen
from textual.strip import Strip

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
            patience = 10 if data.endswith(b"\x1b") else patience - 1
            for event in keyboard.feed(data):
                self.process_message(event)
        return None

    def _hang_up(self) -> None:
        """The terminal has gone, so the farewell must go elsewhere or its writer would fail."""
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, 1)
        os.dup2(nowhere, 2)
        self._loop.call_soon_threadsafe(self._app.exit)


_parse_rules = Stylesheet._parse_rules
_parsed: dict[object, list[RuleSet]] = {}  # bounded by the themes × the kinds of widget


def _parse_rules_once(sheet: Stylesheet, *source: Any, **options: Any) -> list[RuleSet]:
    key = tuple(sheet._variables.values()), source, tuple(options.items())
    if key not in _parsed:
        _parsed[key] = _parse_rules(sheet, *source, **options)
    return _parsed[key]


def _render_for(strip: Strip, console: Console) -> str:
    """The stock method keeps its answer on styles and strips, which apps share."""
    codes, system = Strip.render_ansi, console._color_system
    return "".join(
        [
            f"\x1b[{ansi}m{text}\x1b[0m" if style and (ansi := codes(style, system)) else text
            for text, style, _ in strip._segments
        ]
    )


_compose_frame = Screen._compositor_refresh


def _paint_or_compose(screen: Screen[Any]) -> None:
    paint = vars(screen.app).get("_own_painting")
    if paint and screen is screen.app.screen and paint(screen):
        screen._dirty_widgets.clear()
        screen._compositor._dirty_regions.clear()
    else:
        _compose_frame(screen)


def take_over_painting(app: App[Any], paint: Callable[[Screen[Any]], bool]) -> None:
    """From now on, Textual draws only the screens for which `paint` returns False."""
    Screen._compositor_refresh = _paint_or_compose  # type: ignore[method-assign, assignment]
    vars(app).update(_own_painting=paint, _disable_tooltips=True, _disable_notifications=True)


def send(app: App[Any], text: str) -> None:
    if text and app._driver:
        app._driver.write(text)


def share_process() -> None:
    """Let many apps run here, each in its own depth of colour, with the CSS parsed once for all."""
    Strip.render = _render_for  # type: ignore[method-assign, assignment]
    Stylesheet._parse_rules = _parse_rules_once  # type: ignore[method-assign, assignment]


async def run_among_others(app: App[Any], size: tuple[int, int] | None = None) -> None:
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
            await app._process_messages(terminal_size=size)
        finally:
            await app._shutdown()
            # These caches are keyed on objects that lead back to the app.
            StylesCache.get_inner_outer.cache_clear()
            XTermParser._parse_extended_key.cache_clear()
    if crashes:
        raise crashes[0]
