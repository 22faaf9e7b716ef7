"""An app that shares its process with a class, and so must be cheap and wait its turn."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

from rich.console import COLOR_SYSTEMS
from textual.actions import ActionParseResult
from textual.dom import DOMNode
from textual.driver import Driver
from textual.screen import Screen

from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.classroom.painter import Painter
from bandit_tui.internals import send, take_over_painting
from bandit_tui.look import Look
from bandit_tui.screens.app import BanditApp, Opening
from bandit_tui.screens.page import Page
from bandit_tui.store.history import History
from bandit_tui.widgets.canvas import Canvas


class RemoteApp(BanditApp):
    ENABLE_COMMAND_PALETTE = False  # it can crash when a slow link delivers keys in a bunch

    def __init__(
        self, history: History, look: Look, opening: Opening, driver_class: type[Driver] | None
    ) -> None:
        super().__init__(history, look, opening, (), driver_class)
        self.frames = FrameBudget()  # a server replaces these two
        self.charge: Callable[[float], object] = lambda seconds: None
        self._painter = Painter(COLOR_SYSTEMS[look.colours or "standard"])
        take_over_painting(self, self._paint)

    def _paint(self, screen: Screen[Any]) -> bool:
        """False leaves it to Textual: a form has widgets of its own."""
        if screen is self.screen_stack[0]:  # the blank one under all the pages
            return True
        if not isinstance(screen, Page) or type(screen).compose is not Page.compose:
            self._painter.forget()
            return False
        screen.picture.painter = self._show
        self._show(screen.picture.current())
        return True

    def _show(self, canvas: Canvas) -> None:
        if canvas.width:
            send(self, self._painter.update(canvas, self.palette))

    def on_resize(self) -> None:
        """Even one that ends at the same size may have wiped the terminal."""
        self._painter.forget()
        for screen in self.screen_stack[-1:]:
            screen.refresh()

    async def frame_turn(self) -> None:
        await self.frames.turn()

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        began = perf_counter()
        handled = await super().run_action(action, default_namespace, namespaces)
        self.charge(perf_counter() - began)
        return handled
