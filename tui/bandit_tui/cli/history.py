"""`bandit-tui history`."""

from contextlib import closing

from bandit_engine.core import BanditError
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import console, note, print_csv, print_json, print_long_table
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
    if format == "json":
        print_json(
            {
                "games": [
                    dict(zip(EXPORTED, exported(game), strict=True)) for game in reversed(games)
                ]
            }
        )
    elif format == "csv":
        rows = (exported(game) for game in reversed(games))
        print_csv(
            EXPORTED,
            ([" ".join(map(str, c)) if isinstance(c, list) else c for c in row] for row in rows),
        )
    elif games:
        print_long_table(COLUMNS, [summary_row(game) for game in reversed(games)])
        console().print("", likeness(games), sep="\n")
    else:
        print("No games yet. Run bandit-tui to play one.")
