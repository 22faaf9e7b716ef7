"""The goal of naming the best arm: after a fixed number of pulls, or once the evidence allows."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import ClassVar

from bandit_engine.core.buffers import floats, floats_of
from bandit_engine.core.chance import child, uniform_at
from bandit_engine.core.errors import BanditError, checked, unknown
from bandit_engine.core.evidence import Threshold, evidence
from bandit_engine.core.goal import MOST_REWARD, Earnings, Goal, Measure, Scorer
from bandit_engine.core.loop import Log, Run
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.core.rule import Problem

THRESHOLDS = ("proved", "heuristic")
NAMING_MEASURES, STOPPING_MEASURES = ("wrong", "simple_regret"), ("unfinished", "stopped_at")
ONE_BEST_ARM = (Trait.SHARED_LUCK, Trait.NO_CONTEXT, Trait.FIXED_MEANS, Trait.FIXED_ARMS)
# What the stopping rule's proof takes for granted.
COIN_TOSSES = (Trait.BINARY, Trait.EQUAL_VALUES, Trait.NO_DELAY, Trait.NO_BATCH)


@dataclass(frozen=True)
class BestArm(Goal):
    """Name the best arm at the horizon. With `delta`, stop once sure, and treat that as a cap.

    `delta` is how often a sure answer may be wrong.
    """

    name: ClassVar[str] = "best"

    delta: float | None = None
    threshold: str = "proved"

    def __post_init__(self) -> None:
        if self.threshold not in THRESHOLDS:
            raise unknown("threshold", self.threshold, THRESHOLDS)
        if self.delta is not None:
            checked("delta, the chance of a wrong answer,", self.delta, 1e-30, 0.5)
        elif self.threshold != "proved":
            raise BanditError("A threshold says when to stop, so it needs a delta, like 0.1.")

    @property
    def measures(self) -> Sequence[str]:
        return STOPPING_MEASURES + NAMING_MEASURES if self.delta else NAMING_MEASURES

    @property
    def bound_measures(self) -> Sequence[str]:
        return STOPPING_MEASURES if self.delta else ()

    @property
    def on_bounds(self) -> str:
        if self.delta:
            return "the bound is on the pulls until sure"
        return "the fewest possible pulls are known for runs that stop when sure, at some delta"

    def loss(self, usual: str) -> str:
        return "stopped_at" if self.delta else "wrong"

    def line_ups(self) -> tuple[str, str]:
        if self.delta:
            return ("round-robin lucb top-two track-and-stop thompson",) * 2
        few = "round-robin halving top-two thompson"
        return f"{few} lucb track-and-stop ucb greedy", f"{few} ucb"

    def objection(self, traits: Collection[Trait], worths: Iterable[float]) -> str | None:
        if reason := refusal(ONE_BEST_ARM, traits):
            return f"This problem has no one best arm to name: {reason}."
        best = max(worths := list(worths), default=0)
        tied = [arm for arm, worth in enumerate(worths, 1) if best - worth <= 1e-15 * abs(best)]
        if len(tied) > 1:
            return f"This problem has no one best arm to name: arms {tied[0]} and {tied[1]} tie."
        if self.delta and (reason := refusal(COIN_TOSSES, traits)):
            return f"The rule for being sure can't be used here: {reason}. Leave out delta."
        return None

    def told(self, problem: Problem) -> Problem:
        return replace(problem, delta=self.delta or 0.0, proved=self.threshold == "proved")

    def to_the_horizon(self) -> Goal:
        return BestArm()

    def scorer(self, values: Sequence[float], points: int, runs: int, steps: bool) -> Scorer:
        if steps and self.delta:
            raise BanditError("Runs that stop when sure have no curves of each pull.")
        return Naming(self.told(Problem(values, 1)), points, runs, steps)


def goal_named(name: str, delta: float | None = None, threshold: str | None = None) -> Goal:
    """Return the goal that a command's flags, or a call's keywords, describe."""
    if name == BestArm.name:
        return BestArm(delta, threshold or THRESHOLDS[0])
    if name != MOST_REWARD.name:
        raise unknown("goal", name, [MOST_REWARD.name, BestArm.name])
    if delta is not None or threshold:
        raise BanditError("delta and threshold are for naming the best arm. Add the goal best.")
    return MOST_REWARD


def wanted_for(measure: str, goal: Goal) -> str | None:
    """Return what to ask for to get a measure that the goal lacks, or None if nothing gives it."""
    if measure not in NAMING_MEASURES + STOPPING_MEASURES:
        return None
    return "a delta" if isinstance(goal, BestArm) else "the goal best"


class Scoreboard:
    """What the pulls so far say about which arm is best, whoever chose them."""

    def __init__(self, problem: Problem) -> None:
        self.values = floats_of(problem.values)
        self.pulls, self.totals = floats(problem.arms), floats(problem.arms)
        self.means = floats(problem.arms, -inf)  # each times its arm's value
        self.rival = 0  # the arm that the leader was least sure to beat, when last looked for

    def clear(self) -> None:
        for arm in range(len(self.pulls)):
            self.pulls[arm], self.totals[arm], self.means[arm] = 0.0, 0.0, -inf

    def count(self, arm: int, pulls: float, total: float) -> None:
        self.pulls[arm] += pulls
        self.totals[arm] += total
        self.means[arm] = self.values[arm] * self.totals[arm] / self.pulls[arm]

    def leader(self, key: int) -> int:
        """Return the tried arm of highest mean. The key draws lots among equals."""
        best = 0
        for arm in range(1, len(self.means)):
            if self.means[arm] > self.means[best] or (
                self.means[arm] == self.means[best]
                and uniform_at(child(key, arm)) > uniform_at(child(key, best))
            ):
                best = arm
        return best

    def against(self, leader: int, arm: int) -> float:
        return evidence(self.pulls[leader], self.means[leader], self.pulls[arm], self.means[arm])

    def least_evidence(self, leader: int) -> float:
        """Return the evidence for the leader against its closest rival."""
        least = inf
        for arm in range(len(self.means)):
            amount = self.against(leader, arm)
            if arm != leader and amount < least:
                least, self.rival = amount, arm
        return least

    def sure(self, threshold: float) -> bool:
        """Return whether the leader's evidence against every other arm passes the threshold."""
        leader = self.leader(0)
        if self.rival != leader and self.against(leader, self.rival) <= threshold:
            return False  # as nearly always, which spares the other arms' logarithms
        return self.least_evidence(leader) > threshold


class Naming(Earnings):
    """Measures the answer that a run would give now. At its cap, a run gives its best guess."""

    def __init__(self, problem: Problem, points: int, runs: int, steps: bool) -> None:
        super().__init__(points, runs, steps)
        self.stops, self.stopped = problem.delta > 0, False
        self.board, self.threshold = Scoreboard(problem), Threshold(problem)
        self.wrong, self.simple_regret = Measure(points, runs), Measure(points, runs)
        self.stopped_at = Measure(points * self.stops, runs * self.stops)
        self.unfinished = Measure(points * self.stops, runs * self.stops)

    def advance(self, run: Run, stop: int, log: Log) -> bool:
        for t in range(run.step.t + 1, stop + 1):
            arm = run.choose()
            outcome = run.pull(arm)
            if len(log.choices):
                log.write(t, arm, outcome, run.environment)
            if self.met(t, arm, outcome):
                return True
        return False

    def met(self, t: int, arm: int, outcome: float) -> bool:
        self.board.count(arm, 1.0, outcome)
        self.stopped = self.stops and self.board.sure(self.threshold.at(t))
        return self.stopped

    def answer_gap(self, run: Run) -> float:
        arm = -1 if self.stops else run.rule.survivor()
        return run.environment.gap(self.board.leader(run.step.order_key) if arm < 0 else arm)

    def measure(self, run: Run, point: int, done: int) -> None:
        self.measure_earnings(run, point, done)
        gap = self.answer_gap(run)
        self.wrong.add(point, done, 1.0 * (gap > 0.0))
        self.simple_regret.add(point, done, gap)
        if self.stops:
            self.stopped_at.add(point, done, 1.0 * run.step.t)
            self.unfinished.add(point, done, 1.0 - self.stopped)

    def finish(self, run: Run, done: int) -> None:
        self.finish_earnings(run, done)
        gap = self.answer_gap(run)
        self.wrong.finals[done], self.simple_regret.finals[done] = 1.0 * (gap > 0.0), gap
        if self.stops:
            self.stopped_at.finals[done] = run.step.t
            self.unfinished.finals[done] = 1.0 - self.stopped
        self.board.clear()
