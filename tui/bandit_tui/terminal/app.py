"""An app that a terminal can work."""

from collections.abc import Callable

from textual import events
from textual.message import Message

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.app import PageApp


class TerminalApp(PageApp):
    suspend: Callable[[], None] | None = None  # only where the process is this app's alone

    def __init__(self, options: TerminalOptions) -> None:
        super().__init__()
        self.options = options

    def feed(self, event: Message) -> None:
        """Take one of Textual's events."""
        match event:
            case events.Key():
                self.press(event.key, event.character)
            case events.Paste():
                self.paste(event.text)
            case events.MouseDown(button=1):
                self.click(event.x, event.y)
            case events.MouseScrollDown():
                self.scroll(1)
            case events.MouseScrollUp():
                self.scroll(-1)
            case events.Resize():
                self.resize(*event.size)
