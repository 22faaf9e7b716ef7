"""Runs a student's file afresh and repeatably, so that no run affects the next."""

import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from bandit_engine.core.errors import unknown

GUEST = "own_algorithm"  # the module that the file becomes


@cache
def _code(path: Path) -> tuple[CodeType, frozenset[str]]:
    """The compiled file, and the modules that were loaded before it ever ran."""
    sys.path.insert(0, str(path.parent))
    sys.dont_write_bytecode = True
    return compile(path.read_bytes(), path, "exec", dont_inherit=True), frozenset(sys.modules)


def fresh_class(path: Path, name: str, key: int) -> Any:
    """Seed every usual source of chance and run the file anew, so no run affects the next."""
    code, before = _code(path)
    for loaded in sys.modules.keys() - before:
        if is_own(path, getattr(sys.modules[loaded], "__file__", None) or ""):
            del sys.modules[loaded]
    _tie_new_generators()
    _seed_globals(key)
    module = sys.modules[GUEST] = ModuleType(GUEST)
    module.__file__ = str(path)
    exec(code, vars(module))
    _seed_globals(key + 1)  # a seed set at the top of the file would make all runs alike
    classes = [each for each, item in vars(module).items() if hasattr(item, "give_pull")]
    if name not in classes:
        raise unknown(f"class with a give_pull method in {path.name}:", name, classes)
    return getattr(module, name)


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


def is_own(path: Path, file: str) -> bool:
    """Whether a file is the student's, rather than a library's or ours."""
    libraries = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1])
    inside = Path(file).is_relative_to(path.parent) and "site-packages" not in file
    return file == str(path) or (inside and not any(map(Path(file).is_relative_to, libraries)))


@contextmanager
def unseen_chance() -> Iterator[None]:
    """Random numbers drawn inside leave no trace, so that watching changes no choice."""
    python, numpy = random.getstate(), np.random.get_state()
    yield
    random.setstate(python)
    np.random.set_state(numpy)
