"""People's games as arrays, with what a rule would have made of each toss.

Thousands of games pass through far fewer positions, so a rule is asked about each only once.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_engine.algorithms.players import Player, player
from bandit_engine.algorithms.solver import TIE
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.rule import Offer, Problem, Step
from bandit_engine.environments.limits import MAX_ARMS, MAX_HORIZON
from bandit_engine.running.results import Floats

Wholes = NDArray[Any]

GRID = (np.arange(200) + 0.5) / 200
CHUNK_ARMS = 1_000  # beliefs that are integrated at once


@dataclass(frozen=True, slots=True)
class Played:
    """A game with plain coins, counted from 0. Give `tosses` if it was left before its end."""

    arms: int
    choices: Sequence[int]
    outcomes: Sequence[float]
    tosses: int | None = None

    def __post_init__(self) -> None:
        check_whole("The number of coins", self.arms, 2, MAX_ARMS)
        check_whole("The number of tosses", self.size[1], max(len(self.choices), 1), MAX_HORIZON)
        if not 0 < len(self.choices) == len(self.outcomes):
            raise BanditError("Give at least one choice, and one outcome for each.")
        if not all(choice in range(self.arms) for choice in set(self.choices)):
            raise BanditError(f"The choices must be coins from 0 to {self.arms - 1}.")
        if not set(self.outcomes) <= {0, 1}:
            raise BanditError("The outcomes must be 1 (heads) or 0 (tails).")

    @property
    def size(self) -> tuple[int, int]:
        return self.arms, len(self.choices) if self.tosses is None else self.tosses


def numbered(*columns: Wholes) -> Wholes:
    """Return a number for each item, which is the same where all the columns are."""
    key, span = np.zeros(1, np.int64), 1
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if span * width >= 2**62:
            key, span = np.unique(key, return_inverse=True)[1].reshape(key.shape), key.size
        key, span = key * width + column, span * width
    return key


class TossTable:
    """Games of one size. Each array has a row for each toss, and some a column for each coin."""

    def __init__(self, games: Sequence[Played]) -> None:
        self.games = games
        self.arms, self.horizon = games[0].size
        lengths = np.array([len(game.choices) for game in games])
        self.game = np.repeat(np.arange(len(games)), lengths)
        self.rows = np.arange(len(self.game))
        self.t = self.rows - (lengths.cumsum() - lengths)[self.game]  # tosses made before it
        self.choices = np.fromiter(chain(*(game.choices for game in games)), np.int64)
        self.outcomes = np.fromiter(chain(*(game.outcomes for game in games)), np.int64)
        self._tossed = self.choices[:, None] == np.arange(self.arms)
        self.pulls = self._so_far(self._tossed)
        self.heads = self._so_far(self._tossed * self.outcomes[:, None])

    def before(self, column: Wholes, tosses: int) -> Wholes:
        """Return each toss's item from so many tosses earlier, plus 1; or 0 if there is none."""
        return np.where(self.t >= tosses, np.roll(column, tosses) + 1, 0)

    @cached_property
    def losses(self) -> Floats:
        """The expected heads that each toss gave up, against optimal play."""
        values = self._values
        losses = values.max(axis=1) - values[self._tossed]
        return np.where(losses > TIE, losses, 0.0)

    def chances(self, who: Player) -> Floats:
        """Return the chance that the rule would have made each toss."""
        if who.algorithm.shows == "draw":
            return self._chances_of_highest_draw()
        indices = self._values if who.name == "optimal" else self._indices(who)
        if who.algorithm.shows != "chance":
            tied = indices >= indices.max(axis=1, keepdims=True) - TIE
            indices = tied / tied.sum(axis=1, keepdims=True)
        return np.asarray(indices[self._tossed])

    def _so_far(self, counts: Wholes) -> Wholes:
        totals: Wholes = counts.cumsum(axis=0) - counts
        return np.asarray(totals - totals[self.rows - self.t])

    @cached_property
    def _values(self) -> Floats:
        return self._indices(player("optimal"))

    @cached_property
    def _records(self) -> Wholes:
        return numbered(self.pulls, self.heads)

    @cached_property
    def _positions(self) -> Wholes:
        """Number the positions, taking as one those that differ only in the coins' order."""
        return numbered(*np.sort(self._records, axis=1).T)

    def _cases(self, who: Player) -> Wholes:
        """Number each toss and coin by all that the rule's index for that coin depends on."""
        if who.algorithm.shows in ("mean", "index"):
            return numbered(self._records, self.t[:, None])
        if who.name in ("wsls", "random"):
            was_last = self.before(self.choices, 1)[:, None] == np.arange(1, self.arms + 1)
            return numbered(was_last, self.before(self.outcomes, 1)[:, None])
        return numbered(self._records, self._positions[:, None])

    def _indices(self, who: Player) -> Floats:
        """Return the rule's indices, by replaying games to it and asking at each new case."""
        _, firsts, cases = np.unique(self._cases(who), return_index=True, return_inverse=True)
        asked = np.unique(firsts // self.arms)
        problem = Problem((1.0,) * self.arms, self.horizon)
        rule, offer, step = who.rule(problem), Offer(problem), Step(self.horizon)
        answers = []
        places = zip(self.game[asked].tolist(), self.t[asked].tolist(), strict=True)
        for number, stops in groupby(places, key=lambda place: place[0]):
            game, learned = self.games[number], 0
            rule.reset(step)
            for _, stop in stops:
                for t in range(learned, stop):
                    rule.learn(game.choices[t], game.outcomes[t], step)
                step.t, learned = stop + 1, stop
                rule.choose(offer, step)
                answers.append(rule.show(offer, step).indices)
        indices = np.zeros(self.pulls.shape)
        indices[asked] = answers
        return indices.ravel()[firsts][cases].reshape(indices.shape)

    def _chances_of_highest_draw(self) -> Floats:
        """Return each tossed coin's chance of the highest Beta draw, by a sum over a grid."""
        case = numbered(self._positions, self._records[self._tossed])
        _, asked, cases = np.unique(case, return_index=True, return_inverse=True)
        chances = []
        for rows in np.array_split(asked, 1 + len(asked) * self.arms // CHUNK_ARMS):
            _, firsts, beliefs = np.unique(self._records[rows], True, True)
            heads, pulls = (each[rows].ravel()[firsts] for each in (self.heads, self.pulls))
            logs = np.outer(heads, np.log(GRID)) + np.outer(pulls - heads, np.log1p(-GRID))
            mass = np.exp(logs - logs.max(axis=1, keepdims=True))
            mass /= mass.sum(axis=1, keepdims=True)
            below_or_mass = np.concatenate([mass.cumsum(axis=1) - mass / 2, mass])
            factors = beliefs.reshape(-1, self.arms) + len(mass) * self._tossed[rows]
            chances.append(below_or_mass[factors].prod(axis=1).sum(axis=1))
        return np.asarray(np.concatenate(chances)[cases])


def check_games(games: object) -> None:
    if not (isinstance(games, Sequence) and all(isinstance(game, Played) for game in games)):
        raise BanditError(f"Give a person's games as a list of Played, not {games!r:.40}.")


def by_size(people: Sequence[Sequence[Played]]) -> list[tuple[TossTable, Wholes]]:
    """Return the tosses of the games of each size, and the person who made each toss."""
    games = defaultdict(list)
    owners: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
    for person, theirs in enumerate(people):
        check_games(theirs)
        for game in theirs:
            games[game.size].append(game)
            owners[game.size] += [person] * len(game.choices)
    return [(TossTable(games[size]), np.array(owners[size])) for size in games]
