"""One worker's share of an experiment: consecutive runs of one player."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bandit_engine.algorithms.players import Player
from bandit_engine.core.copies import LANES
from bandit_engine.core.lanes import Lanes
from bandit_engine.core.loop import Log, Run
from bandit_engine.core.series import Series
from bandit_engine.running.compiling.layout import numbers_in
from bandit_engine.running.deal import Deal
from bandit_engine.running.pace import Pace, finish, finish_abreast
from bandit_engine.running.process import Halt, isolated
from bandit_engine.running.results import Totals

CURVE_POINTS = 100  # evenly spaced, and as many again on a logarithmic scale
STEP_POINTS = 1_000  # evenly spaced, where curves of each pull are asked for
MOST_NUMBERS = 10_000  # in a run that is copied for every lane, so that all stay in a core's cache


@dataclass(frozen=True)
class Job:
    """Consecutive runs of one player, from `deal.run`."""

    row: int  # of its experiment
    player: Player
    deal: Deal
    runs: int
    pace: Pace
    steps: bool = False
    abreast: bool = False  # whether a kernel plays them side by side
    closes: bool = True  # whether they end a chunk

    def seated(self) -> Run:
        return self.deal.seat(self.player.rule(self.deal.problem), self.player.stream)

    def series(self) -> Series:
        deal, times = self.deal, curve_times(self.deal.horizon, self.steps)
        return Series(self.seated(), deal.run, self.runs, times, Log(), self.steps, deal.goal)

    def lanes(self) -> Lanes:
        times = curve_times(self.deal.horizon, self.steps)
        return Lanes(self.seated(), self.deal.run, self.runs, times, self.steps)


def is_foreign(who: Player, deal: Deal) -> bool:
    """Return whether these runs call a user's code, which is isolated and never compiled."""
    return who.foreign or deal.instance.kind.foreign


def has_lanes(who: Player, deal: Deal) -> bool:
    """Return whether the player's runs can be played side by side, on some processor."""
    if is_foreign(who, deal) or not deal.goal.abreast:
        return False
    return deal.instance.arms <= _most_arms(who)


def lanes_pay(who: Player, deal: Deal) -> bool:
    """Return whether a player who `has_lanes` is quicker in them, on this processor."""
    from bandit_engine.running.compiling.machine import vector_floats  # which loads LLVM

    if deal.instance.arms > _most_arms(who) * vector_floats() / LANES:
        return False
    return numbers_in(Job(0, who, deal, 1, Pace.PLAIN).seated()) <= MOST_NUMBERS


def _most_arms(who: Player) -> int:
    return getattr(who.algorithm.rule, "MOST_ABREAST", 0)


@lru_cache(maxsize=64)
def curve_times(horizon: int, steps: bool = False) -> tuple[int, ...]:
    """Return the pulls after which runs are measured."""
    if steps:
        points = min(horizon, STEP_POINTS)
        return tuple(horizon * point // points for point in range(1, points + 1))
    even = np.linspace(1, horizon, CURVE_POINTS)
    logarithmic = np.geomspace(1, horizon, CURVE_POINTS)
    return tuple(sorted({round(t) for t in np.concatenate([even, logarithmic]).tolist()}))


def play(job: Job, halt: Halt | None = None) -> Totals:
    """Do one job, in a process of its own if it runs a user's code."""
    foreign = is_foreign(job.player, job.deal)
    return isolated(_play_here, job, halt=halt) if foreign else _play_here(job, halt)


def _play_here(job: Job, halt: Halt | None = None) -> Totals:
    halt = halt or Halt()
    if job.abreast:
        return Totals.of(finish_abreast(job.lanes(), job.series, job.pace, halt))
    series = job.series()
    finish(series, job.pace, halt)
    return Totals.of(series)
