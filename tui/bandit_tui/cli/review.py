"""`bandit-tui review`."""

from typing import Annotated

from cyclopts import Parameter

from bandit_engine.analysis import grading
from bandit_engine.core import BanditError, check_whole
from bandit_engine.environments import MAX_ARMS
from bandit_tui.cli.options import HORIZON_NAMES, FormatFlag
from bandit_tui.cli.output import console, print_csv, print_json, print_table
from bandit_tui.features.common.grades import headline
from bandit_tui.features.common.reading import read_choices, read_outcomes
from bandit_tui.features.common.saved_game import TOSSES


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
    coins: Annotated[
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

        review_file(file, coins, tosses, format)
    elif file is None and choices is not None and outcomes is not None:
        size = 3 if coins is None else coins, TOSSES if tosses is None else tosses
        _review_game(choices, outcomes, *size, format)
    else:
        raise BanditError("Give either --choices and --outcomes, or --file. See --help.")


def _review_game(choices: str, outcomes: str, coins: int, tosses: int, format: str) -> None:
    check_whole("The number of coins", coins, 2, MAX_ARMS)
    graded = grading.review(read_choices(choices, coins), read_outcomes(outcomes), coins, tosses)
    moves = list(enumerate(graded.moves, 1))
    if format == "json":
        print_json(
            {
                "moves": [
                    {"choice": move.choice + 1}
                    | {
                        key: getattr(move, key)
                        for key in ("reward", "values", "loss", "luck", "mark", "why")
                    }
                    for move in graded.moves
                ],
                "total_loss": graded.total_loss,
                **{key: getattr(graded, key) for key in ("expected", "luck", "heads", "to_come")},
            }
        )
    elif format == "csv":
        values = [f"value_{coin + 1}" for coin in range(coins)]
        print_csv(
            ["toss", "choice", "reward", *values, "loss", "luck", "mark", "why"],
            (
                [t, m.choice + 1, m.reward, *m.values, m.loss, m.luck, m.mark, m.why]
                for t, m in moves
            ),
        )
    else:
        print_table(
            [
                "toss",
                "coin",
                "result",
                *(f"value {coin + 1}" for coin in range(coins)),
                "cost",
                "mark",
            ],
            (
                [
                    t,
                    m.choice + 1,
                    "TH"[m.reward],
                    *(f"{v:.3f}" for v in (*m.values, m.loss)),
                    m.mark,
                ]
                for t, m in moves
            ),
            left=[coins + 4],
        )
        lines = [f"Toss {t}: {move.why}" for t, move in moves if move.loss]
        lines += [headline(graded), "The grades assume no knowledge of the coins."]
        console().print("", *lines, sep="\n")
