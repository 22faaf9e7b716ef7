"""Calling a student's class, and turning whatever it raises into a `ClassError`."""

from collections.abc import Mapping, Sequence
from math import nan
from typing import Any, Protocol

from bandit_engine.algorithms.own.faults import Misfit, blame
from bandit_engine.algorithms.own.interfaces import Batched, Briefing, Single, seated
from bandit_engine.algorithms.own.loading import ClassSource, unseen_chance


class ClassAgent(Protocol):
    """A student's class, in this process or another. Its faults are raised as `ClassError`."""

    def begin(self, briefing: Briefing) -> None: ...
    def choose(self, context: Sequence[float]) -> int: ...
    def learn(self, arm: int, reward: float) -> None: ...
    def indices(self) -> Sequence[float]: ...


class LocalAgent:
    """A student's class that runs in this process, which must be one started for the purpose."""

    interface: Single | Batched

    def __init__(self, source: ClassSource, constants: Mapping[str, Any]) -> None:
        self.source, self.constants = source, constants

    def begin(self, briefing: Briefing) -> None:
        self.pull, self.arms = 0, briefing.arms
        try:
            self.interface = seated(self.source.load(briefing.key), self.constants, briefing)
        except BaseException as error:
            raise blame(error, self.source, self.pull) from None

    def choose(self, context: Sequence[float]) -> int:
        self.pull += 1
        try:
            return self.interface.choose(context)
        except BaseException as error:
            raise blame(error, self.source, self.pull) from None

    def learn(self, arm: int, reward: float) -> None:
        try:
            self.interface.learn(arm, reward)
        except BaseException as error:
            raise blame(error, self.source, self.pull) from None

    def indices(self) -> Sequence[float]:
        method = getattr(self.interface.own, "indices", None)
        if not callable(method):
            return [nan] * self.arms
        try:
            with unseen_chance():
                indices = [float(index) for index in method()]
            if len(indices) != self.arms:
                raise Misfit(f"indices() gave {len(indices)} numbers for {self.arms} arms", method)
        except BaseException as error:
            raise blame(error, self.source, self.pull) from None
        return indices
