"""Many games of one algorithm. They are remembered, so a knob reruns only those that it touches."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bandit_engine.algorithms import player
from bandit_engine.core import MOST_REWARD, Goal
from bandit_engine.environments import Instance
from bandit_engine.running import Experiment, Progress, Result

REMEMBERED = 128


@dataclass(frozen=True)
class Games:
    instance: Instance
    algorithm: str
    horizon: int
    runs: int
    seed: int
    steps: bool = False  # with curves of each pull
    goal: Goal = MOST_REWARD

    def result(self) -> Result:
        for _ in as_they_come([self]):
            pass
        return _results[self]

    def stream(self) -> Iterator[Progress]:
        who = player(self.algorithm)
        given = self.instance, who, self.horizon, self.runs, self.seed
        return Experiment(*given, steps=self.steps, goal=self.goal).stream(workers=1)


_results: OrderedDict[Games, Result] = OrderedDict()


def as_they_come(wanted: Sequence[Games]) -> Iterator[dict[Games, Result]]:
    """Play the games that aren't remembered, a batch of each in turn. Yield the results so far."""
    so_far = {games: _results[games] for games in wanted if games in _results}
    streams = {games: games.stream() for games in wanted if games not in so_far}
    while streams:
        for games, stream in list(streams.items()):
            if (progress := next(stream, None)) is None:
                del streams[games]
            elif progress.results:
                so_far[games] = progress.results[0]
                yield so_far
    for games in wanted:
        _results[games] = so_far[games]
        _results.move_to_end(games)
    while len(_results) > REMEMBERED:
        _results.popitem(last=False)
