"""Runs a student's class, repeatably, in the child process that is given over to it."""

import operator
import random
import sys
import traceback
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from math import nan
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.chance import child, uniform_at
from bandit_engine.custom import ClassPlayer
from bandit_engine.errors import BanditError, unknown
from bandit_engine.instance import Instance
from bandit_engine.isolation import GUEST
from bandit_engine.state import Arms, Turn, tally
from bandit_engine.tape import CHOICES, stream_key

ORDER = 4  # the label of the stream that orders a class's arms, beside those in tape.py


def hidden_order(arms: int, seed: int, run: int) -> list[int]:
    """The arm behind each of a class's arm numbers, so that guessing a position earns nothing."""
    key = stream_key(seed, run, ORDER)
    return sorted(range(arms), key=lambda arm: uniform_at(key + arm))


def class_rule(who: ClassPlayer, instance: Instance, seed: int, first_run: int) -> Algorithm:
    """A rule for the loop that makes a new object of the class as each run begins."""
    agent: Any = None
    run = first_run
    order: list[int] = []
    numbers: dict[int, int] = {}  # what the class calls each arm
    richest = max(instance.values)
    binary = not (instance.valued or any(instance.shapes))

    def choose(arms: Arms, turn: Turn, constants: Any) -> int:
        nonlocal agent, run, order, numbers
        try:
            if turn.t == 1:
                order = hidden_order(len(arms), seed, run)
                numbers = {arm: number for number, arm in enumerate(order)}
                key = child(stream_key(seed, run, CHOICES), who.stream)
                agent = _fresh_class(who, key)(len(arms), turn.horizon)
                run += 1
            choice = agent.give_pull()
            if turn.shown:
                _show_indices(who, agent, [arms[which] for which in order], turn)
        except (Exception, SystemExit) as error:
            raise _blame(who, error, Turn() if agent is None else turn) from None
        if type(choice) is not int or not 0 <= choice < len(arms):
            choice = _checked_choice(who, agent, choice, arms, turn)
        return order[choice]

    def learn(arms: Arms, turn: Turn, which: int, reward: float, index: float, _: Any) -> None:
        if turn.shown:
            tally(arms, turn, which, 1.0, reward)
        paid = int(reward) if binary else reward * arms[which].value / richest
        try:
            agent.get_reward(arm_index=numbers[which], reward=paid)
        except (Exception, SystemExit) as error:
            raise _blame(who, error, turn) from None

    return replace(who.algorithm, choose=choose, learn=learn)


@cache
def _code(path: Path) -> tuple[CodeType, frozenset[str]]:
    """The compiled file, and the modules that were loaded before it ever ran."""
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    return compile(path.read_bytes(), path, "exec", dont_inherit=True), frozenset(sys.modules)


def _fresh_class(who: ClassPlayer, key: int) -> Any:
    """Seed every usual source of chance and run the file anew, so no run affects the next."""
    code, before = _code(who.path)
    for name in sys.modules.keys() - before:
        if _is_own(who, getattr(sys.modules[name], "__file__", None) or ""):
            del sys.modules[name]
    _tie_new_generators()
    _seed_globals(key)
    module = sys.modules[GUEST] = ModuleType(GUEST)
    module.__file__ = str(who.path)
    exec(code, vars(module))
    _seed_globals(key + 1)  # a seed set at the top of the file would make all runs alike
    classes = [name for name, item in vars(module).items() if hasattr(item, "give_pull")]
    if who.name not in classes:
        raise unknown(f"class with a give_pull method in {who.path.name}:", who.name, classes)
    return getattr(module, who.name)


def _seed_globals(key: int) -> None:
    random.seed(key)
    np.random.seed([key % 2**32, key >> 32])
    if "numba" in sys.modules:
        _numba_seeder()(key % 2**32)


@cache
def _numba_seeder() -> Callable[[int], None]:
    """Compiled code has a generator of its own, which only compiled code can seed."""

    def seed(key: int) -> None:
        random.seed(key)
        np.random.seed(key)

    return sys.modules["numba"].njit(seed)  # type: ignore[no-any-return]


@cache
def _tie_new_generators() -> None:
    """A generator made without a seed takes one from `random`, instead of from the system."""
    seed_as_given = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_given(generator, random.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    np.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


def _is_own(who: ClassPlayer, file: str) -> bool:
    """Whether a file is the student's, rather than a library's or ours."""
    libraries = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parent)
    inside = Path(file).is_relative_to(who.path.parent) and "site-packages" not in file
    return file == str(who.path) or (inside and not any(map(Path(file).is_relative_to, libraries)))


def _show_indices(who: ClassPlayer, agent: Any, arms: Arms, turn: Turn) -> None:
    indices = [nan] * len(arms)
    if callable(getattr(agent, "indices", None)):
        states = random.getstate(), np.random.get_state()  # watching must change no choice
        indices = [float(index) for index in agent.indices()]
        random.setstate(states[0])
        np.random.set_state(states[1])
    if len(indices) != len(arms):
        problem = f"indices() gave {len(indices)} numbers for {len(arms)} arms"
        raise _fault(who, agent.indices, turn, problem)
    for arm, index in zip(arms, indices, strict=True):
        arm.index = index


def _checked_choice(who: ClassPlayer, agent: Any, choice: Any, arms: Arms, turn: Turn) -> int:
    try:
        if 0 <= (which := operator.index(choice)) < len(arms):
            return which
    except TypeError:
        pass
    problem = f"give_pull() returned {choice!r:.40}, not a whole number from 0 to {len(arms) - 1}"
    raise _fault(who, agent.give_pull, turn, problem)


def _fault(who: ClassPlayer, method: Any, turn: Turn, problem: str) -> BanditError:
    code = getattr(method, "__code__", _code(who.path)[0])
    return _located(code.co_filename, code.co_firstlineno, turn, problem)


def _blame(who: ClassPlayer, error: BaseException, turn: Turn) -> BanditError:
    """Name the last line of the student's own code on the way to an exception."""
    if isinstance(error, BanditError):
        return error
    if isinstance(error, SyntaxError) and error.filename:
        return _located(error.filename, error.lineno, turn, f"SyntaxError: {error.msg}")
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_own(who, f.filename)]
    file, line = (frames[-1].filename, frames[-1].lineno) if frames else (str(who.path), None)
    return _located(file, line, turn, f"{type(error).__name__}: {error}")


def _located(file: str, line: int | None, turn: Turn, problem: str) -> BanditError:
    place = Path(file).name + (f", line {line}" if line else "")
    return BanditError(f"{place}, at pull {turn.t}: {problem}" if turn.t else f"{place}: {problem}")
