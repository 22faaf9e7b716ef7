"""Instances by name, from a table, or from TOML. No code is ever loaded from these."""

import os.path
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from inspect import signature
from pathlib import Path
from warnings import warn

from bandit_engine.core.errors import BanditError, at, check_whole, unknown
from bandit_engine.environments.files.sections import whole_if_possible
from bandit_engine.environments.files.tables import LABELLED, instance_from_table
from bandit_engine.environments.files.text_files import is_file, read_lines, read_text, user_path
from bandit_engine.environments.files.toml_files import instance_from_toml
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.limits import MAX_HORIZON
from bandit_engine.environments.named import adversary, hard, i1, testbed

MAX_BYTES = 2_000_000
MAX_TABLE_CHARACTERS = 500_000_000  # of a labelled table
HARD_HORIZON = 10_000
SCENARIOS = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("scenarios/*.toml"))}
# The instances that take constants, as in testbed:offset=4.
FAMILIES: Mapping[str, Callable[..., Instance]] = {"testbed": testbed, "adversary": adversary}
NAMES = ["i1", "hard", *SCENARIOS, *FAMILIES]


def is_named(text: str) -> bool:
    """Return whether the text is one of NAMES, perhaps with constants, rather than a file."""
    return text.lower() in NAMES or text.lower().partition(":")[0] in FAMILIES


def names_a_class(text: str) -> bool:
    """Return whether the text asks for a user's class, like faulty.py:Faulty, rather than data."""
    return bool(re.search(r"\.py(:[^/\\]*|:\w+:.*)?$", text))


def named_instance(name: str, horizon: int | None = None) -> Instance:
    """Return one of NAMES, and open no file of the caller's. Only `hard` uses the horizon."""
    family, _, constants = name.partition(":")
    if family in FAMILIES:
        with at(family):
            return _with_constants(FAMILIES[family], constants)
    if name == "i1":
        return i1()
    if name == "hard":
        horizon = HARD_HORIZON if horizon is None else horizon
        check_whole("The horizon", horizon, 1, MAX_HORIZON)
        return hard(int(horizon))
    if name not in SCENARIOS:
        raise unknown("instance", name, NAMES)
    return read_instance(SCENARIOS[name])


def _with_constants(make: Callable[..., Instance], text: str) -> Instance:
    keys, given = signature(make).parameters, {}
    for pair in text.split(",") if text.strip() else []:
        key, _, value = (part.strip() for part in pair.partition("="))
        try:
            number = float(value)
        except ValueError:
            raise BanditError(
                f"{pair.strip()!r:.40} is not key=number. The keys are {', '.join(keys)}, and "
                "numbers take a decimal point."
            ) from None
        if key not in keys:
            raise unknown("constant", key, keys)
        if key in given:
            raise BanditError(f"{key} is set twice.")
        given[key] = whole_if_possible(number)
    return make(**given)


def load_instance(
    name_or_file: str | Path,
    horizon: int | None = None,
    label: str | int | None = None,
    tell: Callable[[str], None] = warn,
) -> Instance:
    """Return a named instance, or else the one in a file.

    `label` is a labelled table's column, by name or by number from 1. `tell` is given a sentence
    if any of that table's rows or columns are left out.
    """
    if not isinstance(name_or_file, str | os.PathLike):
        raise BanditError(f"Give an instance's name or a file's path, not {name_or_file!r:.40}.")
    if isinstance(name_or_file, str) and is_named(name_or_file):
        if label is not None:
            raise BanditError(
                f"A label names a column of a CSV file, but {name_or_file} is built in."
            )
        return named_instance(name_or_file.lower(), horizon)
    if names_a_class(str(name_or_file)):
        raise BanditError("Code is loaded only by --instance, or by load_problem in Python.")
    path = user_path(name_or_file)
    if not os.path.exists(path):  # noqa: PTH110 - pathlib raises on a name that is too long
        raise BanditError(f"There is no file {path}. The named instances are {', '.join(NAMES)}.")
    return read_instance(path) if label is None else _read_labelled(path, str(label), tell)


def _read_labelled(path: Path, label: str, tell: Callable[[str], None]) -> Instance:
    from bandit_engine.environments.files.labelled import instance_from_labelled  # needs NumPy

    with at(path.name or str(path)), closing(read_lines(path, MAX_TABLE_CHARACTERS)) as lines:
        if ".toml" in path.name.lower():
            raise BanditError("A label names a column of a CSV file. TOML takes [[contexts]].")
        return instance_from_labelled(lines, label, tell)


def read_instance(path: Path) -> Instance:
    with at(path.name or str(path)):
        if path.suffix.lower() == ".csv" and is_file(path) and path.stat().st_size > MAX_BYTES:
            raise BanditError(f"A table of means may have at most {MAX_BYTES:,} bytes. {LABELLED}")
        text = read_text(path, MAX_BYTES)
        return (
            instance_from_toml(text) if ".toml" in path.name.lower() else instance_from_table(text)
        )
