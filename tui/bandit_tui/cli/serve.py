"""`bandit-tui serve`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from bandit_engine.core import BanditError
from bandit_tui.cli.launch import has_terminal
from bandit_tui.cli.options import Display

ClassFlag = Annotated[
    str, Parameter(name="--class", help="Each class keeps its own students, codes and rounds.")
]


def serve(
    *,
    host: Annotated[
        str, Parameter(help="Where to listen. 0.0.0.0 lets other computers connect.")
    ] = "127.0.0.1",
    port: Annotated[int, Parameter(help="The port. 0 picks a free one.")] = 2222,
    join_code: Annotated[
        str | None, Parameter(help="The class's password. Random at first, and then kept.")
    ] = None,
    name: ClassFlag = "default",
    address: Annotated[
        str | None, Parameter(help="The host to show in the join command, if the guess is wrong.")
    ] = None,
    headless: Annotated[
        bool, Parameter(help="Only log, with no console in this terminal.", show_default=False)
    ] = False,
    teacher_keys: Annotated[
        Path | None, Parameter(help="A file of public keys that open the console as teacher@HOST.")
    ] = None,
    display: Display = Display(),
) -> None:
    """Host a class. Students need only ssh.

    bandit-tui serve --host 0.0.0.0
    """
    if sys.platform == "win32":
        raise BanditError(
            "A class can't be served from Windows itself. Serve it from WSL, Linux or macOS; "
            "students can still join from Windows."
        )
    if not headless and not has_terminal():
        raise BanditError("The teacher's console needs a terminal. Without one, add --headless.")
    from bandit_tui.classroom import hosting

    plan = hosting.ServeOptions(name, host, port, address, join_code, teacher_keys)
    hosting.host(plan, None if headless else display.terminal)
