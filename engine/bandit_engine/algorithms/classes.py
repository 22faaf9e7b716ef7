"""A student's own algorithm: a class with `give_pull` and `get_reward`.

Only `load_players` turns text into one, and its code runs only in a process of its own.
"""

import inspect
import re
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from math import isnan
from pathlib import Path
from typing import Any
from zlib import crc32

from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.own.agent import LocalAgent
from bandit_engine.algorithms.own.loading import GUEST, ClassSource
from bandit_engine.algorithms.own.rule import ClassRule
from bandit_engine.algorithms.players import Player, combinations, distinct, sweep
from bandit_engine.algorithms.registry import ALGORITHMS
from bandit_engine.core.errors import BanditError
from bandit_engine.core.needs import Trait
from bandit_engine.environments.files.text_files import is_file, user_path

CLASS_TEXT = re.compile(r"(?P<file>.*\.py):(?P<name>\w+)(?::(?P<constants>.*))?")
CLASS_NEEDS = [Trait.FIXED_ARMS]  # it can't be told which arms are there


def explain(moment: Moment) -> str:
    index = moment.indices[moment.choice]
    if isnan(index):
        return "give_pull() chose it. Add an indices() method to see its numbers here."
    return f"give_pull() chose it, and indices() gave it {index:.3g}."


@dataclass(frozen=True)
class ClassPlayer(Player):
    foreign = True
    source: ClassSource

    @property
    def identity(self) -> Hashable:
        return self.source, self._constants

    @property
    def _constants(self) -> str:
        return _written(self.settings)

    @property
    def title(self) -> str:
        constants = f" ({self._constants[1:]})" if self.settings else ""
        return self.alias or self.algorithm.title + constants

    @property
    def label(self) -> str:
        file = "" if self.source.copy else f"{self.source.path.stem}."
        return self.alias or file + self.name + self._constants

    @property
    def algorithm(self) -> Algorithm:
        source = self.source
        origin = "Python" if source.copy else source.path.name
        return Algorithm(
            name=self.name,
            title=f"Your {self.name}",
            gist="plays by code of your own",
            formula=f"{self.name}.give_pull()",
            summary=f"Your own class, from {origin}.",
            source=origin,
            shows="score",
            rule=lambda problem, /, **given: ClassRule(problem, LocalAgent(source, given)),
            explain=explain,
            needs=CLASS_NEEDS,
            rewinds=False,
        )

    def among(self, namesakes: Sequence[Player]) -> Player:
        if not namesakes:
            return self
        if self.source.copy:  # a cell was changed and run again, and both classes were kept
            name = f"{self.name}#{crc32(self.source.copy):08x}{self._constants}"
            return replace(self, text=name, alias=name)
        paths = [other.source.path for other in namesakes if isinstance(other, ClassPlayer)]
        file, name = _shortest_ending(self.source.path, paths), self.name + self._constants
        text = f"{file}:{name}" if self.text in (o.text for o in namesakes) else self.text
        return replace(self, text=text, alias=f"{file.removesuffix('.py')}.{name}")


Entrant = str | type | partial[Any] | Player


def load_players(given: Entrant, folder: Path | None = None) -> list[Player]:
    """Return the players that a built-in name or a class describes.

    A class is given as `file.py:Class:key=value`, as itself, or as a `partial` with its constants.
    A file is looked for from `folder`, if there is one.
    """
    if GUEST in sys.modules:  # or each process would start another, without end
        raise BanditError(
            'A class\'s file starts a run as it loads. Put that under if __name__ == "__main__":'
        )
    if isinstance(given, Player):
        return [given]
    if isinstance(given, type):
        return [_from_class(given, {})]
    if isinstance(given, partial) and isinstance(given.func, type) and not given.args:
        return [_from_class(given.func, given.keywords)]
    if not isinstance(given, str):
        raise BanditError(f"An algorithm is a name or a class, not {given!r:.60}.")
    if parts := CLASS_TEXT.fullmatch(given):
        return _from_file(given, folder or Path(), *parts.groups(""))
    if given.endswith(".py") or ".py:" in given:
        file = given.partition(".py")[0]
        raise BanditError(
            f"Name the class too, like {file}.py:MyClass, or with constants {file}.py:MyClass:c=2."
        )
    file, _, name = given.rpartition(":")
    if name.isidentifier() and file not in ALGORITHMS and is_file(Path(f"{file}.py")):
        raise BanditError(f"Give the file's whole name: {file}.py:{name}.")
    return sweep(given)


def load_line_up(given: Entrant | Iterable[Entrant]) -> list[Player]:
    """Return the distinct players that one algorithm, or several, describe."""
    several = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    return distinct(who for each in several for who in load_players(each))


def read_constants(text: str) -> list[dict[str, Any]]:
    """Return each combination of constants in text such as `fault=0.1/0.3,mode=bold`."""
    given: dict[str, list[Any]] = {}
    for pair in text.split(",") if text else []:
        key, _, values = (part.strip() for part in pair.partition("="))
        if not key.isidentifier() or not all(values.split("/")):
            raise BanditError(f"{pair!r:.40} is not key=value. Write it like fault=0.3.")
        if key in given:
            raise BanditError(f"{key} is set twice. For a sweep, write {key}=1/2.")
        given[key] = [_constant(value.strip()) for value in values.split("/")]
    return combinations(given)


def _constant(text: str) -> object:
    for read in (int, float):
        with suppress(ValueError):
            return read(text)
    return {"true": True, "false": False, "none": None}.get(text.lower(), text)


def _written(constants: Mapping[str, object]) -> str:
    pairs = ",".join(f"{key}={value}" for key, value in constants.items())
    return pairs and f":{pairs}"


def _shortest_ending(path: Path, others: Sequence[Path]) -> str:
    """Return the file's name, with as many of its folders as tell it from the others."""
    depth = 1
    while any(other.parts[-depth:] == path.parts[-depth:] for other in others):
        depth += 1
    return Path(*path.parts[-depth:]).as_posix()


def _from_file(text: str, folder: Path, file: str, name: str, constants: str) -> list[Player]:
    path = folder / user_path(file)
    if not is_file(path):
        raise BanditError(f"There is no file {file}.")
    source, swept = ClassSource(path.resolve(), name), read_constants(constants)
    return [
        ClassPlayer(f"{file}:{name}{_written(each)}" if swept[1:] else text, name, each, source)
        for each in swept
    ]


def _from_class(cls: type, constants: Mapping[str, Any]) -> ClassPlayer:
    module, name = inspect.getmodule(cls), cls.__name__
    path = Path(getattr(module, "__file__", None) or "")
    if path.suffix == ".py" and path.is_file() and getattr(module, name, None) is cls:
        text, source = f"{path.name}:{name}", ClassSource(path.resolve(), name)
    else:
        from bandit_engine.algorithms.own.copying import copy_of

        text, source = name, ClassSource(Path.cwd() / name, name, copy_of(cls))
    return ClassPlayer(text + _written(constants), name, constants, source)
