"""The `bandit-tui` command."""

import gc
import os
import sys
from typing import NoReturn

from bandit_engine.core import BanditError, escaped
from bandit_tui.cli.streams import discard, note, prepare_streams


def main(words: list[str] | None = None) -> None:
    """Run a command. A mistake gets one plain message and exit status 2."""
    words = sys.argv[1:] if words is None else words
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle threads of NumPy's would use CPU
    gc.set_threshold(100_000)  # imports make no garbage, and looking for it is a tenth of a launch
    unread = sys.stdout is None
    prepare_streams()
    try:
        if unread and words[:1] != ["serve"]:  # a server has more to do than print
            raise BanditError(f"Standard output is closed. To discard it, send it to {os.devnull}.")
        if words:
            from bandit_tui.cli.commands import dispatch

            dispatch(words)
        else:  # with nothing to parse, the game needn't wait for the parser to load
            from bandit_tui.cli.launch import launch

            launch(lambda app: app.resume_or_deal())
        sys.stdout.flush()
    except BanditError as error:
        _stop(2, f"bandit-tui: {error}")
    except KeyboardInterrupt:
        _stop(130, "Stopped.")
    except OSError as error:
        discard(sys.stdout)
        if isinstance(error, BrokenPipeError):  # as under `| head`
            sys.exit(141)
        where = f": {error.filename}" if error.filename else ""
        _stop(1, f"bandit-tui: {error.strerror or error}{where}.")


def _stop(status: int, message: str) -> NoReturn:
    note(escaped(message))
    sys.exit(status)
