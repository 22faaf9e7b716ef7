"""Which rule best predicts a person's choices, allowing for slips."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from bandit_engine.players import Player, player
from bandit_engine.solver import TIE
from bandit_engine.state import Arm, Turn
from bandit_engine.traces import Floats

CANDIDATES = ("greedy", "ucb", "thompson", "wsls", "random")
FEWEST_GAMES = 3
SURE = 0.9
# A slip is a uniformly random toss. These rates are taken to be equally likely beforehand.
SLIPS = np.array([0.01, 0.05, 0.1, 0.2, 0.35, 0.5])
GRID = (np.arange(200) + 0.5) / 200


@dataclass(frozen=True)
class Played:
    arms: int
    choices: Sequence[int]
    outcomes: Sequence[float]


@dataclass(frozen=True)
class Resemblance:
    player: Player
    probability: float  # among the candidates
    runner_up: Player
    fits: bool  # whether it predicts the tosses well, and not merely least badly

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


def resemblance(games: Sequence[Played]) -> Resemblance | None:
    """The likeliest candidate for games with plain coins; None if there are too few to tell."""
    if len(games) < FEWEST_GAMES:
        return None
    players = [player(name) for name in CANDIDATES]
    blind = np.array([1 / game.arms for game in games for _ in game.choices])

    def fit(chances: list[float]) -> Floats:
        """The log-likelihood at each rate of slips."""
        return np.asarray(np.log(np.outer(1 - SLIPS, chances) + np.outer(SLIPS, blind)).sum(axis=1))

    fits = [fit([chance for game in games for chance in _chances(who, game)]) for who in players]
    habit = fit([chance for game in games for chance in _chances_by_habit(game)])
    evidence = np.logaddexp.reduce(fits, axis=1)
    posterior = np.exp(evidence - np.logaddexp.reduce(evidence))
    first, second = np.argsort(-posterior)[:2]
    # Slips can't alter random play, so only the other rules can need too many of them.
    slippery = players[first].name != "random" and fits[first].argmax() == len(SLIPS) - 1
    good = not slippery and evidence[first] >= np.logaddexp.reduce(habit)
    return Resemblance(players[first], float(posterior[first]), players[second], bool(good))


def _chances_by_habit(game: Played) -> list[float]:
    """For someone who repeats the last toss, however it fell."""
    return [1 / game.arms, *(float(before == after) for before, after in pairwise(game.choices))]


def _chances(who: Player, game: Played) -> Iterator[float]:
    """For each of the person's tosses, the chance that the rule would have made it."""
    rule, constants = who.algorithm, who.constants(game.arms, len(game.choices))
    arms = [Arm() for _ in range(game.arms)]
    turn = Turn(horizon=len(game.choices), shown=True)
    for choice, outcome in zip(game.choices, game.outcomes, strict=True):
        turn.t += 1
        if rule.shows == "draw":
            yield _chance_of_highest_draw(arms, choice)
        else:
            rule.choose(arms, turn, constants)
            best = max(arm.index for arm in arms)
            tied = [arm.index >= best - TIE for arm in arms]
            yield arms[choice].index if rule.shows == "chance" else tied[choice] / sum(tied)
        rule.learn(arms, turn, choice, outcome, 0.0, constants)


def _chance_of_highest_draw(arms: Sequence[Arm], choice: int) -> float:
    beliefs = [_belief(arm.successes, arm.pulls - arm.successes) for arm in arms]
    mass, _ = beliefs.pop(choice)
    for _, below in beliefs:
        mass = mass * below
    return float(mass.sum())


@lru_cache(maxsize=1024)
def _belief(successes: float, failures: float) -> tuple[Floats, Floats]:
    """A Beta belief's mass in each cell of the grid, and below each cell's middle."""
    logs = successes * np.log(GRID) + failures * np.log1p(-GRID)
    mass = np.exp(logs - logs.max())
    mass /= mass.sum()
    return mass, mass.cumsum() - mass / 2
