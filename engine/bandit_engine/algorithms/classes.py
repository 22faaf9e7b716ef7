"""A student's own algorithm: a class with `give_pull` and `get_reward`, in a file.

Only `load_players` turns text into one, and the file runs only in a process of its own.
"""

import inspect
import re
import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path

from bandit_engine.algorithms.class_loading import GUEST
from bandit_engine.algorithms.class_rule import ClassRule
from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.players import Player, sweep
from bandit_engine.core.errors import BanditError
from bandit_engine.core.needs import Trait
from bandit_engine.environments.files.text_files import is_file, user_path


def explain(moment: Moment) -> str:
    index = moment.indices[moment.choice]
    if isnan(index):
        return "give_pull() chose it. Add an indices() method to see its numbers here."
    return f"give_pull() chose it, and indices() gave it {index:.3g}."


@dataclass(frozen=True)
class ClassPlayer(Player):
    foreign = True
    path: Path

    @property
    def identity(self) -> Hashable:
        return self.path, self.name

    @property
    def label(self) -> str:
        return self.alias or f"{self.path.stem}.{self.name}"

    @property
    def algorithm(self) -> Algorithm:
        return Algorithm(
            name=self.name,
            title=f"Your {self.name}",
            formula=f"{self.name}.give_pull()",
            summary=f"Your own class, from {self.path.name}.",
            source=self.path.name,
            shows="score",
            rule=lambda problem: ClassRule(problem, self.path, self.name),
            explain=explain,
            needs=[Trait.FIXED_ARMS],  # it can't be told which arms are there
            rewinds=False,
        )

    def among(self, namesakes: Sequence[Player]) -> Player:
        paths = [other.path for other in namesakes if isinstance(other, ClassPlayer)]
        if not paths:
            return self
        file = _shortest_ending(self.path, paths)
        text = f"{file}:{self.name}" if self.text in (o.text for o in namesakes) else self.text
        return replace(self, text=text, alias=f"{file.removesuffix('.py')}.{self.name}")


Entrant = str | type | Player


def load_players(given: Entrant) -> list[Player]:
    """Built-in algorithms as in `sweep`, or a class, given as itself or as `file.py:ClassName`."""
    if GUEST in sys.modules:  # or each process would start another, without end
        raise BanditError(
            'A class\'s file starts a run as it loads. Put that under if __name__ == "__main__":'
        )
    if isinstance(given, Player):
        return [given]
    if isinstance(given, type):
        return [_from_class(given)]
    if not isinstance(given, str):
        raise BanditError(f"An algorithm is a name or a class, not {given!r:.60}.")
    file, _, name = given.rpartition(":")
    if given.endswith(".py"):
        raise BanditError(f"Name the class too, like {given}:MyClass.")
    if re.search(r"\.py:\w+[:,(]", given):
        raise BanditError(f"In {given}: a class takes no constants. Write a subclass for each.")
    if not file.endswith(".py"):
        if name.isidentifier() and is_file(Path(f"{file}.py")):
            raise BanditError(f"Give the file's whole name: {file}.py:{name}.")
        return sweep(given)
    path = user_path(file)
    if not is_file(path):
        raise BanditError(f"There is no file {file}.")
    return [ClassPlayer(given, name, {}, path.resolve())]


def _shortest_ending(path: Path, others: Sequence[Path]) -> str:
    """The file's name, with as many of its folders as tell it from the others."""
    depth = 1
    while any(other.parts[-depth:] == path.parts[-depth:] for other in others):
        depth += 1
    return Path(*path.parts[-depth:]).as_posix()


def _from_class(cls: type) -> ClassPlayer:
    path = Path(getattr(inspect.getmodule(cls), "__file__", None) or "")
    if not path.is_file() or "." in cls.__qualname__:
        raise BanditError(
            f"{cls.__name__} runs in a process of its own, so it must be defined at the top level "
            "of a .py file. Move it to one, and import it from there."
        )
    return ClassPlayer(f"{path.name}:{cls.__name__}", cls.__name__, {}, path.resolve())
