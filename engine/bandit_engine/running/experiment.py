"""Many runs, on every core or on a cluster. The numbers never depend on where they ran.

An experiment has a row for each algorithm and horizon. A row's runs are cut into chunks, and a job
plays one chunk, or one run of it.
"""

from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import cast

from bandit_engine.algorithms.classes import Entrant, load_line_up
from bandit_engine.algorithms.players import Player
from bandit_engine.core.best_arm import goal_named
from bandit_engine.core.copies import ABREAST
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.limits import MAX_HORIZON
from bandit_engine.environments.named import adversary, i1, testbed
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.deal import MAX_RUNS, Deal
from bandit_engine.running.jobs import Job, curve_times, has_lanes, is_foreign, lanes_pay, play
from bandit_engine.running.own_problems import load_problem
from bandit_engine.running.pace import Pace, kernel_for, likely_seconds, overdue, pace_for
from bandit_engine.running.process import Halt
from bandit_engine.running.reports import Results
from bandit_engine.running.results import Result, Totals
from bandit_engine.running.workers import cores, on_cluster, on_threads

MAX_RESULTS = 1_000  # algorithms × horizons
MAX_WORKERS = 256
KEPT_RUNS = 100_000
FIRST_PULLS = 25_000  # a row's first chunk is small, so that there is soon something to show
CHUNK_PULLS = 400_000
FEWEST_ABREAST = 2 * ABREAST  # runs; with fewer, too many lanes would be left over
FEWEST_A_WORKER = 6  # runs; with fewer, long ones end sooner if they are shared among all workers
# Only a function of the horizon, like `hard`, may stand for an instance. These would misread it.
MAKERS: Sequence[tuple[object, str]] = (
    (i1, "i1()"),
    (testbed, "testbed()"),
    (adversary, "adversary()"),
    (Instance.uniform, "Instance.uniform(3)"),
)

InstanceSource = Instance | Callable[[int], Instance]

_pulls_so_far: Counter[tuple[str, ...]] = Counter()  # in this process, by the kind and the rules


@dataclass(frozen=True)
class Progress:
    results: Sequence[Result]  # of the runs so far; empty until the first arrive
    done: float  # from 0 to 1
    compiling: Sequence[str] = ()  # the algorithms whose kernels it is about to wait for


def _deal(source: InstanceSource, horizon: int, seed: int, goal: Goal) -> Deal:
    check_whole("The horizon", horizon, 1, MAX_HORIZON)
    for maker, call in MAKERS:
        if callable(source) and source == maker:
            raise BanditError(f"Give the instance itself, like {call}, with its brackets.")
    return Deal(source(int(horizon)) if callable(source) else source, horizon, seed, goal=goal)


class Experiment:
    """Every algorithm at every horizon. Run r meets the same coins and tape in all of them.

    `instance` may be a function of the horizon, like `hard`, or a class. An algorithm is whatever
    `load_players` takes. `compiled=False` plays the same pulls in plain Python alone. Results hold
    the final figures of the first `keep` runs. With `steps`, they have curves of each pull too.
    """

    def __init__(
        self,
        instance: InstanceSource,
        algorithms: Entrant | Iterable[Entrant],
        horizon: int | Iterable[int],
        runs: int,
        seed: int = 0,
        compiled: bool = True,
        keep: int = KEPT_RUNS,
        steps: bool = False,
        goal: Goal = MOST_REWARD,
    ) -> None:
        check_whole("The number of runs", runs, 1, MAX_RUNS)
        check_whole("The number of runs to keep", keep, 0, MAX_RUNS)
        self.runs, self.seed, self.keep = int(runs), seed, keep
        self.steps, self.goal = bool(steps), goal
        self.players = load_line_up(algorithms)
        horizons = list(horizon) if isinstance(horizon, Iterable) else [horizon]
        check_whole("Algorithms × horizons", len(self.players) * len(horizons), 1, MAX_RESULTS)
        if isinstance(getattr(instance, "func", instance), type):  # a class, or a partial of one
            instance = load_problem(cast(type, instance))
        self.deals = [_deal(instance, length, seed, goal) for length in horizons]
        self.rows = [(who, deal) for who in self.players for deal in self.deals]
        for who, deal in self.rows:
            who.check(deal.instance, deal.horizon, goal)
        ours = [who for who in self.players if compiled and not is_foreign(who, self.deals[0])]
        self._compiled = [*{who.name: who for who in ours}.values()]  # one for each kernel
        self._pulls = self.runs * len(ours) * sum(deal.horizon for deal in self.deals)
        self.pace = pace_for(self._pulls, self.deals[0].instance.arms, len(self._compiled))

    def _may_use_lanes(self, who: Player, deal: Deal) -> bool:
        return self.runs >= FEWEST_ABREAST and has_lanes(who, deal)

    def _chunks(self, row: int) -> Iterator[range]:
        """Yield each chunk's runs. They depend on the row alone, so sums are taken in one order."""
        who, deal = self.rows[row]
        first, pulls = 0, CHUNK_PULLS if is_foreign(who, deal) else FIRST_PULLS
        rounded = self._may_use_lanes(who, deal)
        while first < self.runs:
            size = max(1, min(pulls, CHUNK_PULLS) // (deal.horizon + deal.instance.arms))
            if rounded and (first or deal.horizon > FIRST_PULLS):
                size += -size % ABREAST
            yield range(first, min(first + size, self.runs))
            first, pulls = first + size, min(4 * pulls, CHUNK_PULLS)

    def _jobs(self, row: int, previews: bool, abreast: Collection[str]) -> Iterator[Job]:
        """Yield a job for each chunk, or for each run of a long one that isn't played in lanes."""
        who, deal = self.rows[row]
        pace = Pace.PLAIN if who.foreign else self.pace
        able = self._may_use_lanes(who, deal)
        in_lanes = able and who.name in abreast
        apart = able and not in_lanes and deal.horizon > FIRST_PULLS
        for chunk in self._chunks(row):
            for runs in (range(run, run + 1) for run in chunk) if apart else [chunk]:
                opening = previews and runs.start == 0 and row * deal.horizon < 4 * FIRST_PULLS
                own = min(pace, Pace.RACE) if opening else pace
                start, closes = replace(deal, run=runs.start), runs.stop == chunk.stop
                yield Job(row, who, start, len(runs), own, self.steps, in_lanes, closes)

    def jobs(self, previews: bool = True, abreast: Collection[str] = ()) -> Iterator[Job]:
        """Yield the rows' jobs in turn, so that all the curves sharpen together."""
        rows = (self._jobs(row, previews, abreast) for row in range(len(self.rows)))
        for jobs in zip_longest(*rows):
            yield from filter(None, jobs)

    def _abreast(self, workers: int) -> set[str]:
        """Name the algorithms whose runs are quicker side by side, on so many workers."""
        longest = max(self.deals, key=lambda deal: deal.horizon)
        few = self.runs * len(self.players) < FEWEST_A_WORKER * workers
        if self.pace == Pace.PLAIN or (few and 2 * longest.horizon > CHUNK_PULLS):
            return set()
        unfit = {who.name for who, deal in self.rows if not self._may_use_lanes(who, deal)}
        able = [who for who in self.players if who.name not in unfit]
        slower = {who.name for who in able if not lanes_pay(who, longest)}
        return {who.name for who in able} - slower

    def stream(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        halt: Halt | None = None,
        previews: bool = True,
    ) -> Generator[Progress, None, None]:
        """Yield results as they sharpen. Closing the generator stops the work, and so does `halt`.

        With `previews`, a long job plays its first runs in plain Python while its kernels compile.
        """
        workers = cores() if workers is None else workers
        check_whole("The number of workers", workers, 1, MAX_WORKERS)
        halt = halt or Halt()
        try:
            if scheduler:
                jobs = self.jobs(previews, self._abreast(MAX_WORKERS))
                yield from self._merged(on_cluster(play, jobs, scheduler))
            else:
                self._count_repeat()
                abreast = self._abreast(min(workers, cores()))
                awaited = self._order_kernels(abreast, min(workers, cores()), previews)
                if awaited and self.pace == Pace.WAIT:
                    yield Progress([], 0, awaited)
                jobs = self.jobs(previews, abreast)
                yield from self._merged(on_threads(partial(play, halt=halt), jobs, workers))
        except BaseException:
            halt.set()
            raise

    def _count_repeat(self) -> None:
        """Count this experiment's pulls, so that small ones get kernels once they add up."""
        instance = self.deals[0].instance
        alike = instance.kind.name, *(who.name for who in self._compiled)
        _pulls_so_far[alike] += self._pulls
        self.pace = max(self.pace, min(pace_for(_pulls_so_far[alike], instance.arms), Pace.RACE))

    def _order_kernels(self, abreast: Collection[str], workers: int, previews: bool) -> list[str]:
        """Start compiling what the jobs will want, and name the algorithms that aren't ready."""
        if self.pace == Pace.PLAIN or not self._compiled:
            return []
        layouts = {}
        for who in self._compiled:
            job = Job(0, who, self.deals[0], 1, self.pace)
            layouts[who.name] = Layout.of(job.lanes() if who.name in abreast else job.series())
        seconds = likely_seconds(self._pulls, self.deals[0].instance.arms) / len(layouts)
        if self.pace < Pace.WAIT and overdue(layouts.values(), seconds):
            self.pace = Pace.RACE if previews else Pace.WAIT
        names = list(layouts)
        if self.pace == Pace.RACE:  # Python takes a core, and plays the first algorithms first
            names, workers = names[::-1], max(workers - 1, 1)
        coming = {name: kernel_for(layouts[name], self.pace, workers) for name in names}
        return [name for name, kernel in coming.items() if kernel and not kernel.done()]

    def _merged(self, played: Generator[tuple[Job, Totals], None, None]) -> Iterator[Progress]:
        """Add each chunk to its row's result, and yield the progress so far."""
        results: dict[int, Result] = {}
        begun: dict[int, Totals] = {}  # by row, of a chunk that is played a run at a time
        done, total = 0, self.runs * sum(deal.horizon for _, deal in self.rows)
        with closing(played):
            for job, totals in played:
                if job.row in begun:
                    totals = begun.pop(job.row).then(totals, MAX_RUNS)
                if not job.closes:
                    begun[job.row] = totals
                    continue
                instance, horizon = job.deal.instance, job.deal.horizon
                done += totals.runs * horizon
                if job.row in results:
                    totals = results[job.row].totals.then(totals, self.keep)
                elif totals.runs > self.keep:
                    totals = totals.keeping(self.keep)
                times = curve_times(horizon, self.steps)
                results[job.row] = Result(job.player, instance, horizon, times, totals, self.goal)
                yield Progress(list(results.values()), done / total)

    def run(self, workers: int | None = None, scheduler: str | None = None) -> Results:
        """Play all the runs, and return their results."""
        with closing(self.stream(workers, scheduler, previews=False)) as stream:
            for progress in stream:
                results = progress.results
        return Results(results)


def simulate(
    instance: InstanceSource,
    algorithms: Entrant | Iterable[Entrant],
    horizon: int | Iterable[int],
    runs: int,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    steps: bool = False,
    goal: str = MOST_REWARD.name,
    delta: float | None = None,
    threshold: str | None = None,
) -> Results:
    """Run an `Experiment`: a result for each algorithm at each horizon, in that order.

    With `goal="best"` each run names the best arm. With `delta` too, it stops once it is sure.
    """
    aim = goal_named(goal, delta, threshold)
    experiment = Experiment(instance, algorithms, horizon, runs, seed, steps=steps, goal=aim)
    return experiment.run(workers, scheduler)
