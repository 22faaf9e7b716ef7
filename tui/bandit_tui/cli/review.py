"""`bandit-tui review`."""

from collections.abc import Sequence
from typing import Annotated

from cyclopts import Parameter

from bandit_engine.analysis import grading
from bandit_engine.core import BanditError, check_whole
from bandit_engine.environments import MAX_ARMS
from bandit_tui.cli.options import HORIZON_NAMES, FormatFlag
from bandit_tui.cli.output import Row, console, print_csv, print_json, print_table
from bandit_tui.features.common.grades import headline
from bandit_tui.features.common.reading import read_choices, read_outcomes
from bandit_tui.features.common.saved_game import TOSSES

OF_A_MOVE = ("reward", "values", "loss", "luck", "mark", "why")
OF_THE_GAME = ("total_loss", "expected", "luck", "heads", "to_come")


def review(
    *,
    choices: Annotated[str | None, Parameter(help="The coins tossed, like 1,1,2.")] = None,
    outcomes: Annotated[
        str | None, Parameter(help="How they fell, like H,T,H or HTH or 1,0,1.")
    ] = None,
    file: Annotated[
        str | None,
        Parameter(help="Many people's games: a CSV file with student, round, coin, outcome."),
    ] = None,
    arms: Annotated[
        int | None, Parameter(name=["--coins", "--arms"], help="How many coins (3, or the file's).")
    ] = None,
    tosses: Annotated[
        int | None,
        Parameter(name=HORIZON_NAMES, help="The game's whole length (20, or the file's)."),
    ] = None,
    format: FormatFlag = "table",
) -> None:
    """Grade a game, or a file of people's games, against optimal play.

    They may have been played with real coins: the grades assume no knowledge of them.

    bandit-tui review --choices 1,1,2 --outcomes H,T,H

    bandit-tui review --file games.csv
    """
    if file is not None and choices is None and outcomes is None:
        from bandit_tui.cli.review_file import review_file

        review_file(file, arms, tosses, format)
    elif file is None and choices is not None and outcomes is not None:
        size = 3 if arms is None else arms, TOSSES if tosses is None else tosses
        _review_game(choices, outcomes, *size, format)
    else:
        raise BanditError("Give either --choices and --outcomes, or --file. See --help.")


def _review_game(choices: str, outcomes: str, arms: int, tosses: int, format: str) -> None:
    check_whole("The number of coins", arms, 2, MAX_ARMS)
    graded = grading.review(read_choices(choices, arms), read_outcomes(outcomes), arms, tosses)
    moves, numbers = list(enumerate(graded.moves, 1)), range(1, arms + 1)
    if format == "json":
        records = [{"choice": m.choice + 1} | _fields(m, OF_A_MOVE) for m in graded.moves]
        print_json({"moves": records} | _fields(graded, OF_THE_GAME))
    elif format == "csv":
        values = [f"value_{number}" for number in numbers]
        rows = (
            [t, m.choice + 1, m.reward, *m.values, m.loss, m.luck, m.mark, m.why] for t, m in moves
        )
        print_csv(["toss", "choice", "reward", *values, "loss", "luck", "mark", "why"], rows)
    else:
        values = [f"value {number}" for number in numbers]
        cells = (
            [t, m.choice + 1, "TH"[m.reward], *(f"{x:.3f}" for x in (*m.values, m.loss)), m.mark]
            for t, m in moves
        )
        print_table(["toss", "coin", "result", *values, "cost", "mark"], cells, left=[arms + 4])
        lines = [f"Toss {t}: {move.why}" for t, move in moves if move.loss]
        lines += [headline(graded), "The grades assume no knowledge of the coins."]
        console().print("", *lines, sep="\n")


def _fields(source: object, names: Sequence[str]) -> Row:
    return {name: getattr(source, name) for name in names}
