"""Grade many people's games at once, and say whom each plays like."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.algorithms.solver import too_large
from bandit_engine.analysis.resemblance import Resemblance, resemblances
from bandit_engine.analysis.tosses import Played, by_size, check_games

CHUNK_CELLS = 300_000  # tosses × coins that are graded at once, which bounds the memory


@dataclass(frozen=True)
class PersonGrade:
    games: int
    unfinished: int  # games, which are graded as far as they went
    loss: float | None  # the mean of the games that are small enough to solve
    resemblance: Resemblance | None

    @property
    def most_like(self) -> str | None:
        """A rule's name, if it fits well and clearly better than the others."""
        found = self.resemblance
        return found.player.name if found and found.fits and found.sure else None


def review_people(people: Mapping[str, Sequence[Played]]) -> dict[str, PersonGrade]:
    """Return each person's mean loss, and the rule that they play most like."""
    return {name: each for chunk in _chunks(people) for name, each in _reviewed(chunk).items()}


def _chunks(people: Mapping[str, Sequence[Played]]) -> Iterator[dict[str, Sequence[Played]]]:
    chunk, cells = {}, 0
    for name, games in people.items():
        check_games(games)
        chunk[name] = games
        cells += sum(game.arms * len(game.choices) for game in games)
        if cells >= CHUNK_CELLS:
            yield chunk
            chunk, cells = {}, 0
    yield chunk


def _reviewed(people: Mapping[str, Sequence[Played]]) -> dict[str, PersonGrade]:
    sizes = by_size(list(people.values()))
    losses, graded = np.zeros(len(people)), np.zeros(len(people))
    for tosses, owners in sizes:
        if not too_large(tosses.arms, tosses.horizon):
            losses += np.bincount(owners, tosses.losses, len(people))
            graded += np.bincount(owners, tosses.t == 0, len(people))
    found = resemblances(list(people.values()), sizes)
    return {
        name: PersonGrade(
            games=len(games),
            unfinished=sum(len(game.choices) < game.size[1] for game in games),
            loss=float(losses[i] / graded[i]) if graded[i] else None,
            resemblance=found[i],
        )
        for i, (name, games) in enumerate(people.items())
    }
