"""A student's class as a rule. It is made only in the child process that is given over to it."""

import operator
import traceback
from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any

from bandit_engine.algorithms.class_loading import fresh_class, is_own, unseen_chance
from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.core.chance import uniform_at
from bandit_engine.core.errors import BanditError
from bandit_engine.core.rule import Offer, Problem, Shown, Step


def hidden_order(arms: int, key: int) -> list[int]:
    return sorted(range(arms), key=lambda arm: uniform_at(key + arm))


class ClassRule(CountingRule):
    """The class meets the arms in a new order in each run, so guessing a position earns nothing."""

    def __init__(self, problem: Problem, path: Path, name: str) -> None:
        super().__init__(problem)
        self.path, self.name = path, name
        self.scales = [value / max(problem.values) for value in problem.values]
        self.whole = problem.binary and set(problem.values) == {1}
        self.agent: Any = None
        self.order: Sequence[int] = []  # the arm behind each of the class's numbers
        self.numbers: Sequence[int] = []  # and the class's number for each arm

    def reset(self, step: Step) -> None:
        self.clear_counts()
        arms = range(len(self.pulls))
        self.order = hidden_order(len(arms), step.order_key)
        self.numbers = sorted(arms, key=self.order.__getitem__)
        try:
            self.agent = fresh_class(self.path, self.name, step.key)(len(arms), step.horizon)
        except (Exception, SystemExit) as error:
            raise self._blame(error, step) from None

    def choose(self, offer: Offer, step: Step) -> int:
        try:
            number = self.agent.give_pull()
        except (Exception, SystemExit) as error:
            raise self._blame(error, step) from None
        try:
            if (place := operator.index(number)) >= 0:
                return self.order[place]
        except (TypeError, IndexError):
            pass
        wanted = f"a whole number from 0 to {len(self.order) - 1}"
        raise self._fault("give_pull", step, f"give_pull() returned {number!r:.40}, not {wanted}")

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, reward)
        paid = int(reward) if self.whole else reward * self.scales[arm]
        try:
            self.agent.get_reward(arm_index=self.numbers[arm], reward=paid)
        except (Exception, SystemExit) as error:
            raise self._blame(error, step) from None

    def show(self, offer: Offer, step: Step) -> Shown:
        arms = len(self.order)
        if not callable(getattr(self.agent, "indices", None)):
            return self.shown([nan] * arms)
        try:
            with unseen_chance():
                indices = [float(index) for index in self.agent.indices()]
        except (Exception, SystemExit) as error:
            raise self._blame(error, step) from None
        if len(indices) != arms:
            problem = f"indices() gave {len(indices)} numbers for {arms} arms"
            raise self._fault("indices", step, problem)
        return self.shown(indices[number] for number in self.numbers)

    def _fault(self, method: str, step: Step, problem: str) -> BanditError:
        code = getattr(getattr(self.agent, method), "__code__", None)
        file, line = (code.co_filename, code.co_firstlineno) if code else (str(self.path), None)
        return _located(file, line, step, problem)

    def _blame(self, error: BaseException, step: Step) -> BanditError:
        """Name the last line of the student's own code on the way to an exception."""
        if isinstance(error, BanditError):
            return error
        if isinstance(error, SyntaxError) and error.filename:
            return _located(error.filename, error.lineno, step, f"SyntaxError: {error.msg}")
        frames = traceback.extract_tb(error.__traceback__)
        own = [(f.filename, f.lineno) for f in frames if is_own(self.path, f.filename)]
        file, line = own[-1] if own else (str(self.path), None)
        return _located(file, line, step, f"{type(error).__name__}: {error}")


def _located(file: str, line: int | None, step: Step, problem: str) -> BanditError:
    place = Path(file).name + (f", line {line}" if line else "")
    return BanditError(f"{place}, at pull {step.t}: {problem}" if step.t else f"{place}: {problem}")
