"""A student's own algorithm: a class with `give_pull` and `get_reward`, in a file.

Only `load_players` turns text into one, and the file runs only in a process of its own.
"""

import operator
import random
import sys
import traceback
from dataclasses import dataclass, replace
from functools import cache, partial
from math import nan
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.chance import child
from bandit_engine.errors import BanditError, unknown
from bandit_engine.instance import Instance
from bandit_engine.players import Player, sweep
from bandit_engine.state import Arms, Turn, tally
from bandit_engine.tape import CHOICES, stream_key

DEFAULT_RNG = np.random.default_rng


def not_loaded(arms: Arms, turn: Turn, constants: Any) -> int:
    raise RuntimeError("A class plays only in its own process; see class_rule.")


def explain(moment: Moment) -> str:
    index = moment.indices[moment.choice]
    if np.isnan(index):
        return "give_pull() chose it. Add an indices() method to see its numbers here."
    return f"give_pull() chose it, and indices() gave it {index:.3g}."


def objection(instance: Instance, horizon: int) -> str | None:
    return "a class can't be told which arms are there" if instance.transient else None


@dataclass(frozen=True)
class ClassPlayer(Player):
    path: Path

    @property
    def algorithm(self) -> Algorithm:
        return Algorithm(
            name=self.name,
            title=self.name,
            formula=f"{self.name}.give_pull()",
            summary=f"Your own class, from {self.path.name}.",
            source=self.path.name,
            shows="score",
            choose=not_loaded,
            explain=explain,
            objection=objection,
        )


def load_players(text: str) -> list[Player]:
    """Built-in algorithms as in `sweep`, or a class given as `file.py:ClassName`."""
    file, _, name = text.rpartition(":")
    if text.endswith(".py"):
        raise BanditError(f"Name the class too, like {text}:MyClass.")
    if not file.endswith(".py"):
        return sweep(text)
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise BanditError(f"There is no file {file}.")
    return [ClassPlayer(text, name, {}, path)]


def class_rule(who: ClassPlayer, instance: Instance, seed: int, first_run: int) -> Algorithm:
    """A rule for the loop that makes a new object of the class as each run begins."""
    agent: Any = None
    run = first_run
    richest = max(instance.values)
    binary = not (instance.valued or any(instance.shapes))

    def choose(arms: Arms, turn: Turn, constants: Any) -> int:
        nonlocal agent, run
        try:
            if turn.t == 1:
                key = child(stream_key(seed, run, CHOICES), who.stream)
                agent = _fresh_class(who, key)(len(arms), turn.horizon)
                run += 1
            choice = agent.give_pull()
            if turn.shown:
                _show_indices(who, agent, arms, turn)
        except (Exception, SystemExit) as error:
            raise _blame(who, error, turn) from None
        if type(choice) is not int or not 0 <= choice < len(arms):
            return _checked_choice(who, agent, choice, arms, turn)
        return choice

    def learn(arms: Arms, turn: Turn, which: int, reward: float, index: float, _: Any) -> None:
        if turn.shown:
            tally(arms, turn, which, 1.0, reward)
        paid = int(reward) if binary else reward * arms[which].value / richest
        try:
            agent.get_reward(arm_index=which, reward=paid)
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
    seeds = np.random.SeedSequence(key)
    np.random.default_rng = partial(_seeded_rng, seeds)
    _seed_globals(key)
    module = sys.modules["own_algorithm"] = ModuleType("own_algorithm")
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


def _seeded_rng(seeds: np.random.SeedSequence, seed: Any = None) -> np.random.Generator:
    return DEFAULT_RNG(seeds.spawn(1)[0] if seed is None else seed)


def _is_own(who: ClassPlayer, file: str) -> bool:
    """Whether a file is the student's, rather than a library's or ours."""
    libraries = (sys.prefix, sys.base_prefix, str(Path(__file__).parent))
    inside = file.startswith(str(who.path.parent)) and "site-packages" not in file
    return file == str(who.path) or (inside and not file.startswith(libraries))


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
    return BanditError(f"{place}, at pull {turn.t}: {problem}")
