"""Many runs, on every core or on a cluster. The numbers never depend on where they ran."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import zip_longest

import numpy as np

from bandit_engine.class_host import class_rule
from bandit_engine.custom import ClassPlayer, Entrant, load_players
from bandit_engine.errors import BanditError, check_whole
from bandit_engine.game import MAX_RUNS, Deal
from bandit_engine.instance import MAX_HORIZON, Instance
from bandit_engine.isolation import Halt, isolated
from bandit_engine.loop import new_run, play_runs
from bandit_engine.players import Player
from bandit_engine.results import MEASURES, Batch, Result
from bandit_engine.workers import cores, on_cluster, on_threads

MAX_RESULTS = 1_000  # algorithms × horizons
MAX_WORKERS = 256
KEPT_RUNS = 100_000
CURVE_POINTS = 100  # evenly spaced, and as many again on a logarithmic scale
BATCH_PULLS = 400_000

Problem = Instance | Callable[[int], Instance]


@dataclass(frozen=True)
class Job:
    """Consecutive runs of one player, from `deal.run`."""

    row: int
    player: Player
    deal: Deal
    runs: int
    compiled: bool


@dataclass(frozen=True)
class Progress:
    results: Sequence[Result]  # of the runs so far; empty until the first arrive
    done: float  # from 0 to 1
    compiling: Sequence[str] = ()


@lru_cache(maxsize=64)
def curve_times(horizon: int) -> tuple[int, ...]:
    even = np.linspace(1, horizon, CURVE_POINTS)
    logarithmic = np.geomspace(1, horizon, CURVE_POINTS)
    return tuple(sorted({round(t) for t in np.concatenate([even, logarithmic]).tolist()}))


def play(job: Job, halt: Halt | None = None) -> Batch:
    """Do one job, wherever this is."""
    if isinstance(job.player, ClassPlayer):
        return isolated(_play_here, job, halt=halt)
    return _play_here(job, halt)


def _play_here(job: Job, halt: Halt | None = None) -> Batch:
    who, deal, halt = job.player, job.deal, halt or Halt()
    times = curve_times(deal.horizon)
    run = new_run(deal.instance, deal.horizon, deal.seed, who.stream, halt=halt)
    constants = who.constants(deal.instance.arms, deal.horizon)
    moments = np.zeros((len(times), len(MEASURES), 2))
    sums = moments, np.zeros((job.runs, 3)), np.zeros(deal.instance.arms)
    if job.compiled:
        from bandit_engine.compiled import play_compiled

        play_compiled(who.name, constants, run, deal.run, np.array(times), *sums)
    else:
        rule = who.algorithm
        if isinstance(who, ClassPlayer):
            rule = class_rule(who, deal.instance, deal.seed, deal.run)
        views = [each.data for each in sums]  # these give Python's floats, which are quicker
        play_runs(rule.choose, rule.learn, constants, run, deal.run, times, *views)  # type: ignore[arg-type]
    halt.check()
    return Batch(job.runs, *sums)


def _deal(problem: Problem, horizon: int, seed: int) -> Deal:
    check_whole("The horizon", horizon, 1, MAX_HORIZON)
    instance = problem(int(horizon)) if callable(problem) else problem
    if not isinstance(instance, Instance):
        raise BanditError(f"Give an instance, like Instance([0.2, 0.5]), not {problem!r:.40}.")
    return Deal(instance, int(horizon), seed)


class Experiment:
    """Every algorithm at every horizon. Run r meets the same coins and tape in all of them.

    `instance` may be a function of the horizon, like `hard`. An algorithm is whatever
    `load_players` takes. `compiled=False` plays the same pulls without Numba. Results hold the
    final figures of the first `keep` runs.
    """

    def __init__(
        self,
        instance: Problem,
        algorithms: Entrant | Iterable[Entrant],
        horizon: int | Iterable[int],
        runs: int,
        seed: int = 0,
        compiled: bool = True,
        keep: int = KEPT_RUNS,
    ) -> None:
        check_whole("The number of runs", runs, 1, MAX_RUNS)
        self.runs, self.seed, self.compiled, self.keep = int(runs), seed, compiled, keep
        if isinstance(algorithms, str) or not isinstance(algorithms, Iterable):
            algorithms = [algorithms]
        self.players = [who for given in algorithms for who in load_players(given)]
        horizons = list(horizon) if isinstance(horizon, Iterable) else [horizon]
        check_whole("Algorithms × horizons", len(self.players) * len(horizons), 1, MAX_RESULTS)
        self.deals = [_deal(instance, length, seed) for length in horizons]
        self.rows = [(who, deal) for who in self.players for deal in self.deals]
        for who, deal in self.rows:
            who.check(deal.instance, deal.horizon)

    def _jobs(self, row: int) -> Iterator[Job]:
        """A batch's size depends on its row alone, so sums are always taken in the same order."""
        who, deal = self.rows[row]
        compiled = self.compiled and not isinstance(who, ClassPlayer)
        size = max(1, BATCH_PULLS // (deal.horizon + deal.instance.arms))
        for first in range(0, self.runs, size):
            start = Deal(deal.instance, deal.horizon, deal.seed, first)
            yield Job(row, who, start, min(size, self.runs - first), compiled)

    def jobs(self) -> Iterator[Job]:
        """The rows' jobs in turn, so that all the curves sharpen together."""
        for jobs in zip_longest(*map(self._jobs, range(len(self.rows)))):
            yield from filter(None, jobs)

    def stream(
        self, workers: int | None = None, scheduler: str | None = None, halt: Halt | None = None
    ) -> Generator[Progress, None, None]:
        """Results as they sharpen. Closing the generator stops the work, and so does `halt`."""
        workers = cores() if workers is None else workers
        check_whole("The number of workers", workers, 1, MAX_WORKERS)
        halt = halt or Halt()
        try:
            if scheduler:
                yield from self._merged(on_cluster(play, self.jobs(), scheduler))
            else:
                yield from self._compile(workers, halt)
                yield from self._merged(on_threads(partial(play, halt=halt), self.jobs(), workers))
        except BaseException:
            halt.set()
            raise

    def _compile(self, workers: int, halt: Halt) -> Iterator[Progress]:
        names = [who.name for who in self.players if not isinstance(who, ClassPlayer)]
        if self.compiled and names:
            from bandit_engine.compiled import compile_apart, uncompiled

            if missing := uncompiled(names):
                yield Progress([], 0, missing)
                compile_apart(missing, min(workers, cores()), halt)

    def _merged(self, batches: Generator[tuple[Job, Batch], None, None]) -> Iterator[Progress]:
        results: dict[int, Result] = {}
        done, total = 0, self.runs * sum(deal.horizon for _, deal in self.rows)
        with closing(batches):
            for job, batch in batches:
                if job.row in results:
                    batch = results[job.row].batch.then(batch, self.keep)
                elif batch.runs > self.keep:
                    batch = replace(batch, finals=batch.finals[: self.keep].copy())
                instance, horizon = job.deal.instance, job.deal.horizon
                times = curve_times(horizon)
                results[job.row] = Result(job.player, instance, horizon, times, batch)
                done += job.runs * horizon
                yield Progress(list(results.values()), done / total)

    def run(self, workers: int | None = None, scheduler: str | None = None) -> list[Result]:
        with closing(self.stream(workers, scheduler)) as stream:
            for progress in stream:
                results = progress.results
        return list(results)


def simulate(
    instance: Problem,
    algorithms: Entrant | Iterable[Entrant],
    horizon: int | Iterable[int],
    runs: int,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """Run an `Experiment`: a result for each algorithm at each horizon, in that order."""
    return Experiment(instance, algorithms, horizon, runs, seed).run(workers, scheduler)
