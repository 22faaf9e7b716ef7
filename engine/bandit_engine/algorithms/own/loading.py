"""Loads a student's class afresh and repeatably, so that no run affects the next."""

import pickle
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, Self

import numpy.random

from bandit_engine.core.errors import unknown

GUEST = "own_algorithm"  # the module that the file becomes
LIBRARIES = (Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parents[1])


@dataclass(frozen=True)
class ClassSource:
    """A class in a file; or a copy of one that has none, and then only `path`'s folder matters."""

    path: Path
    name: str
    copy: bytes = field(default=b"", repr=False)
    text: bytes = field(default=b"", repr=False)  # the file's, if it has been read beforehand

    def frozen(self) -> Self:
        """Return a source that holds its file's text, for a machine that lacks the file."""
        return self if self.copy else replace(self, text=self.path.read_bytes())

    def load(self, key: int) -> Any:
        """Seed every usual source of chance, and make the class anew."""
        before = _modules_before(self.path.parent)
        for loaded in list(sys.modules)[before:] if len(sys.modules) > before else []:
            if self.owns(getattr(sys.modules[loaded], "__file__", None) or "", strictly=True):
                del sys.modules[loaded]
        _tie_new_generators()
        _seed_globals(key)
        made = pickle.loads(self.copy) if self.copy else self._run_file()
        _seed_globals(key + 1)  # a seed set at the top of the file would make all runs alike
        return made

    def _run_file(self) -> Any:
        module = sys.modules[GUEST] = ModuleType(GUEST)
        module.__file__ = str(self.path)
        exec(compiled_file(self.path, self.text), vars(module))
        if not callable(made := getattr(module, self.name, None)):
            classes = [name for name, item in vars(module).items() if isinstance(item, type)]
            raise unknown("class", self.name, classes)
        return made

    def owns(self, file: str, strictly: bool = False) -> bool:
        """Return whether a file is the student's. Unless `strictly`, a copy's may be anywhere."""
        if file == str(self.path):
            return True
        path = Path(file)
        anywhere = bool(self.copy) and not strictly and not file.startswith("<frozen")
        near = anywhere or path.is_relative_to(self.path.parent)
        return near and "site-packages" not in file and not any(map(path.is_relative_to, LIBRARIES))

    def shown(self, file: str) -> str:
        """Return what a message calls one of the student's files."""
        return self.name if self.copy else Path(file).name


@cache
def _modules_before(folder: Path) -> int:
    """Let the student's folder be imported from, and return how many modules were loaded before."""
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True
    return len(sys.modules)


@cache
def compiled_file(path: Path, text: bytes = b"") -> CodeType:
    return compile(text or path.read_bytes(), path, "exec", dont_inherit=True)


def _seed_globals(key: int) -> None:
    random.seed(key)
    numpy.random.seed([key % 2**32, key >> 32])
    if "numba" in sys.modules:
        _numba_seeder()(key % 2**32)


@cache
def _numba_seeder() -> Callable[[int], None]:
    """Return a function that seeds Numba's own generator, which only compiled code can reach."""

    def seed(key: int) -> None:
        random.seed(key)
        numpy.random.seed(key)

    return sys.modules["numba"].njit(seed)  # type: ignore[no-any-return]


@cache
def _tie_new_generators() -> None:
    """Make a generator that is given no seed take one from `random`, instead of from the system."""
    seed_as_given = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed_as_given(generator, random.getrandbits(128) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign, assignment]
    numpy.random.bit_generator.randbits = random.getrandbits  # type: ignore[attr-defined]


@contextmanager
def unseen_chance() -> Iterator[None]:
    """Undo any random draws that are made inside, so that watching changes no choice."""
    python, arrays = random.getstate(), numpy.random.get_state()
    yield
    random.setstate(python)
    numpy.random.set_state(arrays)
