"""All that fixes a game's coins and luck."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import mul

from bandit_engine.core.chance import MAX_SEED
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.loop import Feedback, Run
from bandit_engine.core.rule import Problem, Rule
from bandit_engine.environments.fields import settle
from bandit_engine.environments.instance import Instance

MAX_RUNS = 100_000_000


@dataclass(frozen=True)
class Deal:
    """An instance with a horizon, a seed and a run, which together fix a game's coins and tape."""

    instance: Instance
    horizon: int
    seed: int
    run: int = 0
    goal: Goal = MOST_REWARD

    def __post_init__(self) -> None:
        if isinstance(self.instance, type | partial):
            from bandit_engine.running.own_problems import load_problem  # it needs NumPy

            settle(self, "instance", load_problem(self.instance))
        if not isinstance(self.instance, Instance):
            raise BanditError(
                f"Give an instance, like Instance([0.2, 0.5]), not {self.instance!r:.40}."
            )
        self.instance.check_horizon(self.horizon)
        check_whole("The seed", self.seed, 0, MAX_SEED)
        check_whole("The run", self.run, 0, MAX_RUNS)
        for name in ("horizon", "seed", "run"):  # NumPy's integers would overflow in the hashes
            settle(self, name, int(getattr(self, name)))
        if not isinstance(self.goal, Goal):
            raise BanditError(f"Give a goal, like BestArm(delta=0.1), not {self.goal!r:.40}.")
        worths = map(mul, self.instance.values, self.instance.kind.true_means or ())
        if reason := self.goal.objection(self.instance.traits, worths):
            raise BanditError(reason)

    @cached_property
    def coins(self) -> Instance:
        """The instance, with its means drawn if they come from the seed."""
        return self.recorded.instance.drawn(self.seed, self.run)

    @property
    def recorded(self) -> "Deal":
        """The same deal, in a form that runs no user's code."""
        return self._record or self

    @cached_property
    def _record(self) -> "Deal | None":
        kind = self.instance.kind.recorded(self.seed, self.run, self.horizon)
        if kind is self.instance.kind:
            return None
        return replace(self, instance=replace(self.instance, kind=kind))

    @cached_property
    def problem(self) -> Problem:
        """All that a rule is told of the deal."""
        return self.goal.told(self.instance.told(self.horizon))

    def seat(self, rule: Rule, stream: int = 0) -> Run:
        """Return a run for the rule, yet to be started."""
        instance, problem = self.instance, self.problem
        feedback = Feedback(problem, int(instance.delay), int(instance.batch))
        environment = instance.kind.environment(instance, problem.horizon)
        return Run(rule, environment, problem, feedback, self.seed, stream)


def check_deal(deal: object) -> None:
    if not isinstance(deal, Deal):
        raise BanditError(
            f"Give a deal, like Deal(instance, horizon=20, seed=7), not {deal!r:.40}."
        )
