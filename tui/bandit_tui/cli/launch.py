"""Running the app in this terminal."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from bandit_engine.core import BanditError
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions

if TYPE_CHECKING:
    from bandit_engine.algorithms import Player
    from bandit_tui.app.app import Opening


def has_terminal() -> bool:
    streams = sys.stdin, sys.stdout, sys.stderr
    return all(stream.isatty() for stream in streams) and os.environ.get("TERM") != "dumb"


def launch(
    opening: "Opening", options: TerminalOptions | None = None, players: "Sequence[Player]" = ()
) -> None:
    if not has_terminal():
        raise BanditError(
            "This needs a terminal. Over ssh, add -t. For data instead, try replay --format json."
        )
    from bandit_tui.app.app import BanditApp
    from bandit_tui.terminal.driver import TerminalDriver
    from bandit_tui.terminal.host import TerminalHost

    gc.freeze()
    with closing(History.of_user()) as history:
        app = BanditApp(history, options or TerminalOptions.local(), opening, players)
        host = TerminalHost(app, TerminalDriver)
        app.suspend = host.action_suspend_process
        host.run()
    if error := app.crash or app.failure:
        raise error
    if history.trouble:
        raise BanditError(f"Your latest games are not saved. {history.trouble}")
    if host.return_code:
        sys.exit(host.return_code)
