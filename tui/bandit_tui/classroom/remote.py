"""An app that shares its process with a class, and so must wait its turn."""

from collections.abc import Callable, Mapping
from time import perf_counter

from textual.actions import ActionParseResult
from textual.dom import DOMNode
from textual.driver import Driver

from bandit_tui.app.app import BanditApp, Opening
from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions


class RemoteApp(BanditApp):
    def __init__(
        self,
        history: History,
        options: TerminalOptions,
        opening: Opening,
        driver_class: type[Driver] | None,
    ) -> None:
        super().__init__(history, options, opening, (), driver_class)
        self.frames = FrameBudget()  # a server replaces these two
        self.charge: Callable[[float], object] = lambda seconds: None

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
