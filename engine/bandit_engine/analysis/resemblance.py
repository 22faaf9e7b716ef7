"""Which rule best predicts a person's choices, allowing for slips."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import pairwise
from math import log

import numpy as np

from bandit_engine.algorithms.players import Player, player
from bandit_engine.algorithms.solver import TIE, too_large
from bandit_engine.core.rule import Offer, Problem, Shown, Step
from bandit_engine.running.results import Floats

# Those that leave only ties to chance, and those that draw every choice.
STRICT = ("greedy", "ucb", "kl-ucb", "optimal", "wsls")
DRAWING = ("thompson", "softmax:alpha=10", "softmax", "random")
FEWEST_GAMES = 3
SURE = 0.9
# A slip is a uniformly random toss. These rates are taken to be equally likely beforehand.
SLIPS = np.array([0.01, 0.05, 0.1, 0.2, 0.35, 0.5])
FEW_SLIPS = 0.1
GRID = (np.arange(200) + 0.5) / 200


@dataclass(frozen=True)
class Played:
    arms: int
    choices: Sequence[int]
    outcomes: Sequence[float]


# A habit is a taste for certain coins, given one cue before toss `t` (from 0) and no statistics.
Cue = Callable[[Played, int], Hashable]
CUES: Sequence[Cue] = (
    lambda game, t: None,
    lambda game, t: t,
    lambda game, t: _last(game.choices, t, 1),
    lambda game, t: _last(game.choices, t, 2),
    lambda game, t: _last(game.choices, t, 3),
    lambda game, t: (t, _last(game.choices, t, 1)),
    lambda game, t: (_last(game.choices, t, 1), _last(game.outcomes, t, 1)),
    lambda game, t: (_last(game.choices, t, 2), _last(game.outcomes, t, 2)),
)


@dataclass(frozen=True)
class Resemblance:
    player: Player
    probability: float  # among the candidates
    runner_up: Player
    fits: bool  # whether it predicts the tosses well, and not merely least badly
    games: int  # how many were judged

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


def most_like(games: Sequence[Played]) -> Resemblance | None:
    """The likeliest candidate for games with plain coins; None if there are too few to tell.

    Games too large for `optimal` are left out, unless they are the most: then it is.
    """
    if len(games) < FEWEST_GAMES:
        return None
    players = [player(text) for text in (*STRICT, *DRAWING)]
    small = [game for game in games if not too_large(*_size(game))]
    if len(small) >= max(len(games) / 2, FEWEST_GAMES):
        games = sorted(small, key=_size)  # so that each size is solved once
    else:
        players = [who for who in players if who.name != "optimal"]

    fits = [_fit(partial(_chances, who), games) for who in players]
    evidence = np.array([_log_mean(fit) for fit in fits])
    posterior = np.exp(evidence - np.logaddexp.reduce(evidence))
    ranked = [players[place] for place in np.argsort(-evidence)]
    best = ranked[0]
    slips = SLIPS[fits[evidence.argmax()].argmax()]
    if best.name in STRICT and slips <= FEW_SLIPS:
        good = True  # it is followed, whatever habit may break its ties
    else:
        # Slips can't alter random play, so only the other rules can need too many of them.
        slippery = best.name != "random" and slips == SLIPS[-1]
        good = not slippery and evidence.max() > _habit_evidence(games)
    return Resemblance(
        player=best,
        probability=float(posterior[[who.name == best.name for who in players]].sum()),
        runner_up=next(who for who in ranked if who.name != best.name),
        fits=bool(good),
        games=len(games),
    )


def _size(game: Played) -> tuple[int, int]:
    return game.arms, len(game.choices)


def _last(items: Sequence[float], t: int, count: int) -> tuple[float, ...]:
    return tuple(items[max(t - count, 0) : t])


def _log_mean(logs: Sequence[float] | Floats) -> float:
    return float(np.logaddexp.reduce(logs)) - log(len(logs))


def _fit(predict: Callable[[Played], Iterable[float]], games: Sequence[Played]) -> Floats:
    """The log-likelihood at each rate of slips."""
    chances = [chance for game in games for chance in predict(game)]
    blind = [1 / game.arms for game in games for _ in game.choices]
    return np.asarray(np.log(np.outer(1 - SLIPS, chances) + np.outer(SLIPS, blind)).sum(axis=1))


def _habit_evidence(games: Sequence[Played]) -> float:
    """The log-likelihood of the likeliest habit. A taste is learnt as they come."""

    def evidence(cue: Cue) -> float:
        cues: Counter[Hashable] = Counter()
        responses: Counter[Hashable] = Counter()
        total = 0.0
        for game in games:
            for t, choice in enumerate(game.choices):
                seen = game.arms, cue(game, t)
                total += log((responses[seen, choice] + 0.5) / (cues[seen] + 0.5 * game.arms))
                cues[seen] += 1
                responses[seen, choice] += 1
        return total

    return max(_log_mean(_fit(_chances_of_repeating, games)), *map(evidence, CUES))


def _chances_of_repeating(game: Played) -> list[float]:
    """The commonest habit needs no learning: the last coin again, however it fell."""
    return [1 / game.arms, *(float(before == after) for before, after in pairwise(game.choices))]


def _chances(who: Player, game: Played) -> Iterator[float]:
    """For each of the person's tosses, the chance that the rule would have made it."""
    problem = Problem((1.0,) * game.arms, len(game.choices))
    rule, offer, step = who.rule(problem), Offer(problem), Step(problem.horizon)
    shows = who.algorithm.shows
    rule.reset(step)
    for choice, outcome in zip(game.choices, game.outcomes, strict=True):
        step.t += 1
        rule.choose(offer, step)
        shown = rule.show(offer, step)
        if shows == "draw":
            yield _chance_of_highest_draw(shown, choice)
        elif shows == "chance":
            yield shown.indices[choice]
        else:
            best = max(shown.indices)
            tied = [index >= best - TIE for index in shown.indices]
            yield tied[choice] / sum(tied)
        rule.learn(choice, outcome, step)


def _chance_of_highest_draw(shown: Shown, choice: int) -> float:
    counts = zip(shown.successes, shown.pulls, strict=True)
    beliefs = [_belief(successes, pulls - successes) for successes, pulls in counts]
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
