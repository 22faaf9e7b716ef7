"""`bandit-tui history`."""

from collections.abc import Sequence
from contextlib import closing

from bandit_engine.core import BanditError
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import console, print_long_table, print_records
from bandit_tui.cli.streams import note
from bandit_tui.features.history.likeness import likeness
from bandit_tui.features.history.summary import (
    COLUMNS,
    EXPORTED,
    exported,
    graded_games,
    summary_row,
)
from bandit_tui.store.history import History


def history(*, format: FormatFlag = "table") -> None:
    """List or export your past games. To open one, use History in the app's menu.

    bandit-tui history --format csv > games.csv
    """
    with closing(History.of_user()) as saved:
        games = graded_games(saved)
        if saved.trouble and not games:
            raise BanditError(saved.trouble)
        for notice in saved.notices:
            note(notice)
    if format != "table":
        rows = (exported(game) for game in reversed(games))
        print_records(format, "games", EXPORTED, map(_flat, rows) if format == "csv" else rows)
    elif games:
        print_long_table(COLUMNS, [summary_row(game) for game in reversed(games)])
        console().print("", likeness(games), sep="\n")
    else:
        print("No games yet. Run bandit-tui to play one.")


def _flat(row: Sequence[object]) -> list[object]:
    """Return a row with each list in it written as one cell."""
    return [" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in row]
