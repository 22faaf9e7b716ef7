"""`bandit-tui` with no command."""

from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from bandit_engine.core import MOST_REWARD, BanditError, goal_named
from bandit_tui.cli.options import (
    AlgorithmFlag,
    Display,
    GoalFlag,
    HorizonFlag,
    ProblemFlags,
    players_in,
)

if TYPE_CHECKING:
    from bandit_tui.app.app import BanditApp
    from bandit_tui.ui.page import Page


def play(
    *,
    seed: Annotated[int | None, Parameter(help="Fixes the coins and the luck.")] = None,
    horizon: HorizonFlag = None,
    practice: Annotated[bool, Parameter(help="Allow hints.", show_default=False)] = False,
    algorithm: AlgorithmFlag = (),
    problem_flags: ProblemFlags = ProblemFlags(),
    goal: GoalFlag = "reward",
    delta: Annotated[float | None, Parameter(show=False)] = None,
    display: Display = Display(),
) -> None:
    # Every command loads this module, and most have no use for the history.
    from bandit_tui.cli.launch import launch
    from bandit_tui.features.common.goals.looks import goal_look
    from bandit_tui.features.common.saved_game import SavedGame, source_of
    from bandit_tui.store.history import History

    instance, players = problem_flags.build(horizon), players_in(algorithm)
    mode, aim = "practice" if practice else "game", goal_named(goal)
    if delta is not None:
        raise BanditError("A person's game has a fixed length. --delta is for replay and simulate.")
    if practice and goal_look(aim).unreviewed:
        raise BanditError("Hints are for getting heads. Leave out --practice, or --goal.")

    def new_game(history: History) -> SavedGame:
        source = source_of(problem_flags.instance or "", problem_flags.label)
        return SavedGame.new(history, instance, horizon, seed, mode, source, aim)

    def opening(app: "BanditApp") -> "Page":
        from bandit_tui.features.common.resuming import game_page, resumed_or_begun

        asked = seed, horizon, practice, problem_flags, aim
        if asked == (None, None, False, ProblemFlags(), MOST_REWARD):
            return app.resume_or_deal()
        game = new_game(app.history)
        return resumed_or_begun(app, game) if seed is None else game_page(app, game)

    new_game(History(None))  # a mistake is reported before the screen is taken over
    launch(opening, display.terminal, players)
