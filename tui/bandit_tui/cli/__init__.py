"""The `bandit-tui` command."""

import gc
import os
import sys

from bandit_engine.errors import BanditError


def main(words: list[str] | None = None) -> None:
    """Run a command. A mistake gets one plain message and exit status 2."""
    words = sys.argv[1:] if words is None else words
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here uses it; its threads spin
    gc.set_threshold(50_000)  # imports make no garbage, and collecting it is a tenth of a launch
    try:
        if words:
            from bandit_tui.cli.commands import dispatch

            dispatch(words)
        else:  # with nothing to parse, the game needn't wait for the parser to load
            from bandit_tui.cli.launch import launch

            launch(lambda app: app.resume_or_deal())
        sys.stdout.flush()
    except BanditError as error:
        message = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(error))
        print(f"bandit-tui: {message}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the exit writes again
        if isinstance(error, BrokenPipeError):  # as under `| head`
            sys.exit(141)
        where = f": {error.filename}" if error.filename else ""
        sys.exit(f"bandit-tui: {error.strerror or error}{where}.")
