"""Replaying the visitors of an A/B log to algorithms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bandit_engine.algorithms.players import Player
from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.loop import Feedback, Log, Run
from bandit_engine.core.rule import Problem
from bandit_engine.core.series import Series
from bandit_engine.environments.logged import LogReplay, Visits
from bandit_engine.running.pace import Pace, finish, kernel_for, pace_for
from bandit_engine.running.process import Halt, WorkerProcess

PASSES = 8  # of each player through a log


@dataclass(frozen=True)
class LogPass:
    """A player and the log that is replayed to it. It is told (reward − origin) / unit."""

    player: Player
    visits: Visits
    problem: Problem
    origin: float = 0.0
    unit: float = 1.0
    seed: int = 0

    def series(self, number: int) -> Series:
        """Return one of the passes through the log, yet to be played."""
        who, problem = self.player, self.problem
        environment = LogReplay(self.visits, problem.arms, PASSES, self.origin, self.unit)
        feedback = Feedback(problem, 0, 1)
        run = Run(who.rule(problem), environment, problem, feedback, self.seed, who.stream)
        return Series(run, number, 1, (problem.horizon,), Log())


class Earned(NamedTuple):
    """The rows that a pass saw, and the sums of their rewards and of those squared."""

    pulls: int
    total: float
    squares: float


def order_kernels(players: Iterable[Player]) -> None:
    """Start compiling these players' kernels, so that they are ready when a long log is read."""
    for who in players:
        stand_in = LogPass(who, Visits(integers(0), floats(0)), Problem([1.0, 1.0], 1))
        kernel_for(stand_in.series(0), Pace.RACE)


def play_replays(replays: Sequence[LogPass]) -> Iterator[Earned]:
    """Yield what each pass earned, for each replay in turn. One compiler keeps memory low."""
    ours, problem = [each for each in replays if not each.player.foreign], replays[0].problem
    rules = len({replay.player.name for replay in ours})
    pace = pace_for(PASSES * problem.horizon * len(ours), problem.arms, rules)
    for replay in ours:
        kernel_for(replay.series(0), pace)
    for replay in replays:
        if replay.player.foreign:
            with WorkerProcess() as process:
                yield from process.stream(_passes, replay, Pace.PLAIN)
        else:
            yield from _passes(replay, pace)


def _passes(replay: LogPass, pace: Pace) -> Iterator[Earned]:
    for number in range(PASSES):
        series = replay.series(number)
        finish(series, pace, Halt())
        environment = series.run.environment
        assert isinstance(environment, LogReplay)
        yield Earned(sum(environment.pulls), environment.reward, environment.squares)
