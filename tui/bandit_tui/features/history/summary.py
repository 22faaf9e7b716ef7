"""What a person's saved games add up to, and how they are exported."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from bandit_engine.algorithms import unsolvable
from bandit_engine.analysis import review
from bandit_tui.features.common.coin import plural
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.saved_game import CHOSEN_COINS, GIVEN_UP, SET_PROBLEM
from bandit_tui.store.games import BOARD, GOALS, GameRecord
from bandit_tui.store.history import History
from bandit_tui.ui.wording import counted

GRADED_LATE = 30  # of the latest games, at the most
COLUMNS = ["game", "when", "what you played", "you got", "choices cost", "note"]
UNITS = {"day": timedelta(days=1), "hour": timedelta(hours=1), "minute": timedelta(minutes=1)}
BOARD_RESULTS = {1: "won", 0.5: "drawn", 0: "lost"}
EXPORTED = [
    *("game", "started", "mode", "instance", "coins", "horizon", "finished"),
    *("seed", "means", "choices", "outcomes", "reward", "loss", "counts", "marks"),
    *("named", "sure"),
]


def ungraded(games: Sequence[GameRecord]) -> list[GameRecord]:
    """Return the recent games that count, but were left before they could be graded."""
    return [
        game
        for game in games[:GRADED_LATE]
        if game.counts
        and game.loss is None
        and game.plain
        and not unsolvable(game.outline, game.horizon)
    ]


def losses_of(games: Sequence[GameRecord]) -> dict[int, float]:
    """Grade the games, and return their losses by key. It may take seconds."""
    return {
        game.key: review(game.tossed, game.results, game.arms, game.horizon).total_loss
        for game in games
    }


def graded_games(history: History) -> list[GameRecord]:
    """Grade the recent games that lack a grade, and return every game, the newest first."""
    for key, loss in losses_of(ungraded(history.games())).items():
        history.grade(key, loss)
    return history.games()


def comparable(games: Sequence[GameRecord]) -> list[GameRecord]:
    """Return the graded games that count and have the size of the latest, oldest first."""
    graded = [game for game in games if game.loss is not None and not game.marks]
    size = (graded[0].arms, graded[0].horizon) if graded else None
    return [game for game in reversed(graded) if (game.arms, game.horizon) == size]


def summary_row(
    game: GameRecord, now: datetime | None = None, clock: str = "{:%Y-%m-%d %H:%M}"
) -> list[str]:
    """Return a game's cells under COLUMNS. Given `now`, it says how long ago the game began."""
    started = datetime.fromisoformat(game.started).astimezone()
    return [
        str(game.id),
        _ago(now - started) if now else clock.format(started),
        _played(game),
        _result(game),
        "" if game.loss is None else f"{game.loss:.2f} {game.outline.words.score}",
        _left_out_for(game) or ("" if game.mode in ("game", BOARD, *GOALS) else game.mode),
    ]


def size_of(game: GameRecord) -> str:
    """Return "3 coins, 20 tosses"."""
    return f"{game.arms} {plural(game.outline.words.arm)}, {_length(game)}"


def _length(game: GameRecord) -> str:
    words = game.outline.words
    return counted(game.horizon, words.pull, words.pulls)


def _played(game: GameRecord) -> str:
    name = game.source.partition(" --label=")[0].rpartition("/")[2]
    if game.is_board:
        return name
    return goal_look(game.goal).played(f"{name}, {_length(game)}" if name else size_of(game))


def _result(game: GameRecord) -> str:
    coming = len(game.choices) + 1
    if game.is_board:
        return BOARD_RESULTS.get(game.score, "") if game.finished else f"at move {coming}"
    if len(game.choices) == game.horizon:
        return goal_look(game.goal).outcome(game)
    return f"at {game.outline.words.pull} {coming}"


def _ago(time: timedelta) -> str:
    ages = (f"{counted(time // unit, name)} ago" for name, unit in UNITS.items() if time >= unit)
    return next(ages, "just now")


def _left_out_for(game: GameRecord) -> str:
    if not game.finished:
        return GIVEN_UP if GIVEN_UP in game.marks else "unfinished"
    # Games stored by 0.2.0 or earlier mark a set problem as chosen coins.
    return game.marks.replace(CHOSEN_COINS, SET_PROBLEM) if game.source else game.marks


def exported(game: GameRecord) -> list[object]:
    """Return a game's cells under `EXPORTED`. An unfinished game keeps its secrets."""
    seed, means = game.seed if game.finished else None, None
    if game.finished and (true := game.outline.drawn(game.seed, game.run).kind.true_means):
        means = list(true)
    choices, answer = [choice + 1 for choice in game.tossed], game.answer
    return [
        *(game.id, game.started, game.mode, game.source, game.arms, game.horizon, game.finished),
        *(seed, means, choices, game.results, game.score, game.loss, game.counts, game.marks),
        *((answer.arm + 1, answer.sure) if answer else (None, None)),
    ]
