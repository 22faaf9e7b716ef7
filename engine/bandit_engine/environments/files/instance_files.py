"""Instances by name, from a table, or from TOML. No code is ever loaded from these."""

import os.path
from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

from bandit_engine.core.errors import BanditError, at, check_whole, checked, unknown
from bandit_engine.environments.bandit import MAX_HORIZON, Change, Span
from bandit_engine.environments.files.tables import instance_from_table
from bandit_engine.environments.files.text_files import parse_toml, read_text, user_path
from bandit_engine.environments.instance import Instance, Words, hard, i1, testbed
from bandit_engine.environments.shapes import Beta, Normal, Shape, Table

MAX_BYTES = 2_000_000
HARD_HORIZON = 10_000
SCENARIOS = {path.stem: path for path in sorted(Path(__file__).parents[1].glob("scenarios/*.toml"))}
# The instances that take constants, as in testbed:offset=4.
FAMILIES: Mapping[str, Callable[..., Instance]] = {"testbed": testbed}
NAMES = ["i1", "hard", *SCENARIOS, *FAMILIES]

TOP_KEYS = ["title", "story", "horizon", "delay", "batch", "means", "words", "arms", "changes"]
TOP_KEYS += ["spread", "walk"]
ARM_KEYS = ["name", "mean", "rewards", "probabilities", "beta", "normal"]
ARM_KEYS += ["value", "arrives", "leaves"]
WORD_KEYS = [field.name for field in fields(Words) if field.name not in TOP_KEYS]


def is_named(text: str) -> bool:
    """Whether it is one of NAMES, perhaps with constants, rather than a file."""
    return text.lower() in NAMES or text.lower().partition(":")[0] in FAMILIES


def named_instance(name: str, horizon: int | None = None) -> Instance:
    """One of NAMES. It opens no file of the caller's choosing. Only `hard` uses the horizon."""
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
        given[key] = _whole(number)
    return make(**given)


def load_instance(name_or_file: str | Path, horizon: int | None = None) -> Instance:
    """A named instance, or else the one in a file."""
    if not isinstance(name_or_file, str | os.PathLike):
        raise BanditError(f"Give an instance's name or a file's path, not {name_or_file!r:.40}.")
    if isinstance(name_or_file, str) and is_named(name_or_file):
        return named_instance(name_or_file.lower(), horizon)
    path = user_path(name_or_file)
    if not os.path.exists(path):  # noqa: PTH110 - pathlib raises on a name that is too long
        raise BanditError(f"There is no file {path}. The named instances are {', '.join(NAMES)}.")
    return read_instance(path)


def read_instance(path: Path) -> Instance:
    with at(path.name or str(path)):
        text = read_text(path, MAX_BYTES)
        return _from_toml(text) if ".toml" in path.name.lower() else instance_from_table(text)


def _from_toml(text: str) -> Instance:
    top = _table(parse_toml(text), TOP_KEYS)
    if ("means" in top) == ("arms" in top):
        raise BanditError("Give either means = [0.2, 0.5] or an [[arms]] table for each arm.")

    arms = []
    listed = _list(top, "arms") or [{"mean": mean} for mean in _means(top)]
    for number, arm in enumerate(listed, 1):
        with at(f"arm {number}"):
            arms.append(_arm(_table(arm, ARM_KEYS), number))
    changes = []
    normal = any("normal" in arm for arm in listed)
    means_of = partial(_list, key="means") if normal else _means
    for number, change in enumerate(_list(top, "changes"), 1):
        with at(f"change {number}"):
            changes.append(
                Change(_whole(_table(change, ["at", "means"]).get("at", 0)), means_of(change))
            )
    with at("words"):
        words = {key: _tidy(word) for key, word in _table(top.get("words", {}), WORD_KEYS).items()}
    means, names, values, shapes, spans = zip(*arms, strict=True) if arms else [()] * 5
    return Instance(
        means,
        names=names if any("name" in arm for arm in listed) else (),
        values=values,
        shapes=shapes,
        spans=spans,
        changes=changes,
        spread=top.get("spread", 0),
        walk=top.get("walk", 0),
        delay=_whole(top.get("delay", 0)),
        batch=_whole(top.get("batch", 1)),
        words=Words(_tidy(top.get("title", "")), _tidy(top.get("story", "")), **words),
        horizon=_whole(top.get("horizon")),
    )


def _arm(arm: Mapping[str, Any], number: int) -> tuple[Any, ...]:
    if sum(key in arm for key in ("mean", "rewards", "beta", "normal")) != 1:
        raise BanditError("Give one of mean, rewards (with probabilities), beta or normal.")
    shape: Shape = None
    if "rewards" in arm or "probabilities" in arm:
        shape = Table(_list(arm, "rewards"), _list(arm, "probabilities"))
    elif "beta" in arm:
        if len(_list(arm, "beta")) != 2:
            raise BanditError("beta takes two numbers, like [2, 5].")
        shape = Beta(*arm["beta"])
    elif "normal" in arm:
        if len(_list(arm, "normal")) != 2:
            raise BanditError("normal takes a mean and a standard deviation, like [1.5, 1].")
        shape = Normal(*arm["normal"])
    return (
        shape.mean if shape else checked("mean", arm["mean"]),
        _tidy(arm.get("name", f"Arm {number}")),
        checked("value", arm.get("value", 1), 1e-6, 1e6),
        shape,
        Span(**{key: _whole(arm[key]) for key in ("arrives", "leaves") if key in arm}),
    )


def _tidy(text: Any) -> Any:
    """Line breaks and the no-break spaces of pasted text become plain spaces."""
    return " ".join(text.split()) if isinstance(text, str) else text


def _whole(number: Any) -> Any:
    """To TOML, 1e4 is not a whole number."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _table(value: Any, keys: list[str]) -> Mapping[str, Any]:
    if not isinstance(value, dict):
        raise BanditError(f"Expected a table with keys from {', '.join(keys)}.")
    for key in value:
        if key not in keys:
            raise unknown("key", key, keys)
    return value


def _list(table: Mapping[str, Any], key: str) -> list[Any]:
    value = table.get(key, [])
    if not isinstance(value, list):
        form = f"[[{key}]] tables" if key in ("arms", "changes") else f"{key} = [..., ...]"
        raise BanditError(f"{key} must be a list: write {form}.")
    return value


def _means(table: Mapping[str, Any]) -> list[Any]:
    means = _list(table, "means")
    if 0 in means and any(isinstance(mean, int) and mean > 1 for mean in means):
        raise BanditError("means has a number above 1. Use a point, not a decimal comma.")
    return means
