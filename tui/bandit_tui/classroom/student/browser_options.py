"""The options of a student's app in a browser, which include a way to sign out."""

from collections.abc import Callable
from dataclasses import dataclass

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.palette import TERMINAL


@dataclass(frozen=True)
class BrowserOptions(TerminalOptions):
    theme: str | None = TERMINAL.name  # a browser's own colours are its device's, light or dark
    in_browser: bool = True
    sign_out: Callable[[], object] = lambda: None
