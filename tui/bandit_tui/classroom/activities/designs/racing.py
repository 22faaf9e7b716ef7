"""Racing formulas on one luck. It is done in a child process, so that no key waits for it."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass

from bandit_engine.algorithms import Player, formula_player
from bandit_engine.assignments import Score
from bandit_engine.core import BanditError
from bandit_engine.running import Deal, Experiment, Pace
from bandit_tui.features.common.children import CHILDREN


@dataclass(frozen=True)
class RaceResult:
    """A player's mean loss in a game, or why it has none."""

    loss: float | None = None
    se: float | None = None
    level: bool = False  # whether its gap to the best formula could be luck
    fault: str = ""


async def try_out(who: Player, deal: Deal, games: int) -> RaceResult:
    """Play one player's games in a child process, and return its result."""
    result: RaceResult = await CHILDREN.run(_result, who, deal, games)
    return result


async def race(
    players: Sequence[Player],
    deal: Deal,
    games: int,
    on_progress: Callable[[int], object] = lambda finished: None,
) -> dict[str, RaceResult]:
    """Play everyone's games, and return the results by player's text. Report how many are done."""
    results: dict[str, RaceResult] = await CHILDREN.run(
        _results, players, deal, games, on_news=on_progress
    )
    return results


async def warm_up(deal: Deal, games: int) -> None:
    """Have the kernel that all formulas share compiled, before the class asks for it."""
    await race([formula_player("mean")], deal, games)


def _is_formula(who: Player) -> bool:
    return "formula" in who.settings


def _play(who: Player, deal: Deal, games: int, workers: int | None = None) -> Score | str:
    """Return a player's losses, or its fault. It plays alone, since a NaN ends an experiment."""
    try:
        experiment = Experiment(deal.instance, who, deal.horizon, games, deal.seed)
        if _is_formula(who):  # however few these games are, the class has hundreds more to play
            experiment.pace = Pace.WAIT
        elif experiment.pace == Pace.STORED:  # a baseline's kernel is then ready for the race
            experiment.pace = Pace.RACE
        (played,) = experiment.run(workers)
    except BanditError as error:
        return str(error).replace(who.text, "It", 1)
    return Score(played.finals(played.loss_measure))


def _summed_up(score: Score | str, best: Score | None = None) -> RaceResult:
    if isinstance(score, str):
        return RaceResult(fault=score)
    return RaceResult(score.mean, score.se, best is not None and not score.against(best.runs))


def _result(who: Player, deal: Deal, games: int) -> RaceResult:
    return _summed_up(_play(who, deal, games, workers=1))  # a try is too short to share out


def _results(
    players: Sequence[Player], deal: Deal, games: int
) -> Generator[int, None, dict[str, RaceResult]]:
    scores = {}
    for who in players:
        scores[who.text] = _play(who, deal, games)
        yield len(scores)
    formulas = (scores[who.text] for who in players if _is_formula(who))
    sound = (score for score in formulas if isinstance(score, Score))
    best = min(sound, key=lambda score: score.mean, default=None)
    return {text: _summed_up(score, best) for text, score in scores.items()}
