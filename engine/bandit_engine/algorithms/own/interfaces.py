"""The two shapes that a class may have: a pull at a time, or a batch at a time."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature
from typing import Any

import numpy as np

from bandit_engine.algorithms.own.faults import Misfit
from bandit_engine.core.errors import unknown

METHODS = {"give_pull": "give_pull(self)", "get_reward": "get_reward(self, arm_index, reward)"}


@dataclass(frozen=True)
class Briefing:
    """All that a class's process is told as a run begins."""

    arms: int
    horizon: int
    batch: int
    features: int
    whole: bool  # rewards are 0 or 1, and are given as integers
    key: int  # seeds its random numbers


def _takes(function: Any, *args: object, **keywords: object) -> bool:
    try:
        signature(function).bind(*args, **keywords)
    except TypeError:
        return False
    return True


def _arm(given: Any, arms: int, method: object) -> int:
    try:
        if 0 <= (arm := operator.index(given)) < arms:
            return arm
    except TypeError:
        pass
    wanted = f"a whole number from 0 to {arms - 1}"
    raise Misfit(f"give_pull() returned {given!r:.40}, not {wanted}", method)


class Single:
    """Calls a class's `give_pull()` or `give_pull(context)`, and `get_reward(arm, reward)`."""

    def __init__(self, own: Any, briefing: Briefing) -> None:
        self.own, self.arms = own, briefing.arms
        self.sees = briefing.features > 0 and _takes(own.give_pull, "context")
        if not (self.sees or _takes(own.give_pull)):
            problem = "give_pull must take nothing, or only a context"
            if _takes(own.give_pull, "context"):
                problem = "give_pull takes a context, and this problem has none"
            raise Misfit(problem, own.give_pull)
        self.learn: Callable[[int, float], object] = own.get_reward
        if _takes(own.get_reward, arm_index=0, reward=0):
            first = next(iter(signature(own.get_reward).parameters))
            if first != "arm_index" or not _takes(own.get_reward, 0, 0):
                self.learn = lambda arm, reward: own.get_reward(arm_index=arm, reward=reward)
        elif not _takes(own.get_reward, 0, 0):
            raise Misfit(
                f"get_reward takes {signature(own.get_reward)}. It must take (arm_index, reward), "
                "or in a batched class (arm_rewards)",
                own.get_reward,
            )

    def choose(self, context: Sequence[float]) -> int:
        arm = self.own.give_pull(np.array(context)) if self.sees else self.own.give_pull()
        if type(arm) is int and 0 <= arm < self.arms:
            return arm
        return _arm(arm, self.arms, self.own.give_pull)


class Batched:
    """Calls a class whose `give_pull()` plans a batch, and whose `get_reward` takes arrays."""

    def __init__(self, own: Any, briefing: Briefing) -> None:
        self.own, self.arms, self.size = own, briefing.arms, briefing.batch
        self.planned: list[int] = []  # the batch's remaining arms, last to first
        self.dtype = int if briefing.whole else float
        self.rewards: dict[int, list[float]] = {}
        self.awaited = 0

    def choose(self, context: Sequence[float]) -> int:
        if not self.planned:
            if self.awaited:
                raise Misfit("a batched class can't play with a delay")
            self._plan(self.own.give_pull())
        return self.planned.pop()

    def _plan(self, given: Any) -> None:
        method = self.own.give_pull
        try:
            pairs = [(arm, count) for arm, count in zip(*given, strict=True)]
            whole = all(count >= 0 and count == int(count) for _, count in pairs)
        except (TypeError, ValueError, OverflowError):
            whole = False
        if not whole:
            wanted = "arms and their counts, like [0, 2], [7, 3]"
            raise Misfit(f"give_pull() returned {given!r:.40}, not {wanted}", method)
        if (total := sum(int(count) for _, count in pairs)) != self.size:
            problem = f"give_pull()'s counts add up to {total}, not to the batch size, {self.size}"
            raise Misfit(problem, method)
        pairs = [(_arm(arm, self.arms, method), int(count)) for arm, count in pairs]
        self.planned = [arm for arm, count in reversed(pairs) for _ in range(count)]
        self.rewards, self.awaited = {arm: [] for arm, _ in pairs}, self.size

    def learn(self, arm: int, reward: float) -> None:
        self.rewards[arm].append(reward)
        self.awaited -= 1
        if not self.awaited:
            arrays = {arm: np.array(paid, self.dtype) for arm, paid in self.rewards.items()}
            self.own.get_reward(arrays)


def seated(cls: Any, constants: Mapping[str, Any], briefing: Briefing) -> Single | Batched:
    """Make an object of the class, and wrap it in the interface that its methods match."""
    for name, form in METHODS.items():
        if not callable(getattr(cls, name, None)):
            raise Misfit(f"{cls.__name__} has no {name} method. Add def {form}")
    get_reward = partial(cls.get_reward, "self")
    batched = _takes(get_reward, {}) and not _takes(get_reward, 0, 0)
    given = [briefing.arms, briefing.horizon, *([briefing.batch] if batched else [])]
    _check_constants(cls, given, constants)
    return (Batched if batched else Single)(cls(*given, **constants), briefing)


def _check_constants(
    cls: Callable[..., Any], given: list[int], constants: Mapping[str, Any]
) -> None:
    if _takes(cls, *given, **constants):
        return
    init = getattr(cls, "__init__", None)
    rest = list(signature(cls).parameters.values())[len(given) :]
    for key in constants:
        if key not in (each.name for each in rest):
            raise Misfit(str(unknown("constant", key, (each.name for each in rest))), init)
    for each in rest:
        if each.default is Parameter.empty and each.name not in constants:
            mend = f"Give it like file.py:{cls.__name__}:{each.name}=0.3"
            raise Misfit(f"__init__ needs a value for {each.name}. {mend}", init)
    wanted = ", ".join(["self", "num_arms", "horizon", "batch_size"][: len(given) + 1])
    raise Misfit(f"{cls.__name__} needs an __init__({wanted}) method", init)
