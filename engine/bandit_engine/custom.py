"""A student's own algorithm: a class with `give_pull` and `get_reward`, in a file.

Only `load_players` turns text into one, and the file runs only in a process of its own.
"""

import inspect
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import isnan
from pathlib import Path
from typing import Any

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.errors import BanditError
from bandit_engine.files import is_file, user_path
from bandit_engine.instance import Instance
from bandit_engine.players import Player, sweep
from bandit_engine.state import Arms, Turn


def not_loaded(arms: Arms, turn: Turn, constants: Any) -> int:
    raise RuntimeError("A class plays only in its own process; see class_host.")


def explain(moment: Moment) -> str:
    index = moment.indices[moment.choice]
    if isnan(index):
        return "give_pull() chose it. Add an indices() method to see its numbers here."
    return f"give_pull() chose it, and indices() gave it {index:.3g}."


def objection(instance: Instance, horizon: int) -> str | None:
    return "a class can't be told which arms are there" if instance.transient else None


@dataclass(frozen=True)
class ClassPlayer(Player):
    path: Path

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
            choose=not_loaded,
            explain=explain,
            objection=objection,
        )


Entrant = str | type | Player


def load_players(given: Entrant) -> list[Player]:
    """Built-in algorithms as in `sweep`, or a class, given as itself or as `file.py:ClassName`."""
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


def distinct(players: Iterable[Player]) -> list[Player]:
    """Each player once, in order, and no two with the same text, label or title."""
    once: dict[object, Player] = {}
    for who in players:
        once.setdefault((who.path, who.name) if isinstance(who, ClassPlayer) else who.text, who)
    texts = Counter(who.text for who in once.values())
    titles = Counter(who.title for who in once.values())
    classes = [who for who in once.values() if isinstance(who, ClassPlayer)]

    def set_apart(who: Player) -> Player:
        if not isinstance(who, ClassPlayer):
            return replace(who, alias=who.text) if titles[who.title] > 1 else who
        others = [other.path for other in classes if other.name == who.name and other is not who]
        if not others:
            return who
        file = _shortest_ending(who.path, others)
        text = f"{file}:{who.name}" if texts[who.text] > 1 else who.text
        return replace(who, text=text, alias=f"{file.removesuffix('.py')}.{who.name}")

    return [set_apart(who) for who in once.values()]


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
