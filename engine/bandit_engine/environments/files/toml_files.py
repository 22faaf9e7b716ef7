"""An instance from TOML."""

from collections.abc import Mapping
from dataclasses import fields
from functools import partial
from typing import Any

from bandit_engine.core.errors import BanditError, at, checked, unknown
from bandit_engine.environments.contexts import Context
from bandit_engine.environments.files.text_files import parse_toml
from bandit_engine.environments.instance import Instance, Words
from bandit_engine.environments.schedule import Change, Span
from bandit_engine.environments.shapes import Beta, Normal, Shape, Table

TOP_KEYS = ["title", "story", "horizon", "delay", "batch", "means", "words", "arms", "changes"]
TOP_KEYS += ["spread", "walk", "contexts", "features"]
ARM_KEYS = ["name", "mean", "rewards", "probabilities", "beta", "normal"]
ARM_KEYS += ["value", "arrives", "leaves"]
WORD_KEYS = [field.name for field in fields(Words) if field.name not in TOP_KEYS]
CONTEXT_KEYS = ["name", "features", "probability", "means"]


def instance_from_toml(text: str) -> Instance:
    top = _table(parse_toml(text), TOP_KEYS)
    contexts = _contexts(top)
    if not contexts and ("means" in top) == ("arms" in top):
        raise BanditError("Give either means = [0.2, 0.5] or an [[arms]] table for each arm.")

    arms = []
    listed = _list(top, "arms") or [{"mean": mean} for mean in _means(top)]
    if contexts:
        listed = _arms_for(contexts[0], listed)
    for number, arm in enumerate(listed, 1):
        with at(f"arm {number}"):
            arms.append(_arm(_table(arm, ARM_KEYS), number))
    changes = []
    normal = any("normal" in arm for arm in listed)
    means_of = partial(_list, key="means") if normal else _means
    for number, change in enumerate(_list(top, "changes"), 1):
        with at(f"change {number}"):
            changes.append(
                Change(whole(_table(change, ["at", "means"]).get("at", 0)), means_of(change))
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
        contexts=contexts,
        feature_names=[*map(_tidy, _list(top, "features"))],
        spread=top.get("spread", 0),
        walk=top.get("walk", 0),
        delay=whole(top.get("delay", 0)),
        batch=whole(top.get("batch", 1)),
        words=Words(_tidy(top.get("title", "")), _tidy(top.get("story", "")), **words),
        horizon=whole(top.get("horizon")),
    )


def _contexts(top: Mapping[str, Any]) -> list[Context]:
    contexts = []
    for number, context in enumerate(_list(top, "contexts"), 1):
        with at(f"context {number}"):
            if len(means := _means(_table(context, CONTEXT_KEYS))) < 2:
                raise BanditError("Give a mean for each arm, like means = [0.2, 0.5].")
            name = _tidy(context.get("name", ""))
            contexts.append(
                Context(_list(context, "features"), means, context.get("probability"), name)
            )
    if contexts and "means" in top:
        raise BanditError("With [[contexts]], each gives its own means. Delete those at the top.")
    return contexts


def _arms_for(context: Context, listed: list[Any]) -> list[Any]:
    """With contexts, the arms' own tables are optional, and give no means."""
    if len(listed) not in (0, len(context.means)):
        raise BanditError(
            f"There are {len(listed)} [[arms]], but context 1 has {len(context.means)} means."
        )
    arms = []
    for number, mean in enumerate(context.means, 1):
        arm = listed[number - 1] if listed else {}
        with at(f"arm {number}, whose means the contexts give"):
            arms.append({**_table(arm, ["name", "value"]), "mean": mean})
    return arms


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
        Span(**{key: whole(arm[key]) for key in ("arrives", "leaves") if key in arm}),
    )


def _tidy(text: Any) -> Any:
    """Line breaks and the no-break spaces of pasted text become plain spaces."""
    return " ".join(text.split()) if isinstance(text, str) else text


def whole(number: Any) -> Any:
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
        form = (
            f"[[{key}]] tables" if key in ("arms", "changes", "contexts") else f"{key} = [..., ...]"
        )
        raise BanditError(f"{key} must be a list: write {form}.")
    return value


def _means(table: Mapping[str, Any]) -> list[Any]:
    means = _list(table, "means")
    if 0 in means and any(isinstance(mean, int) and mean > 1 for mean in means):
        raise BanditError("means has a number above 1. Use a point, not a decimal comma.")
    return means
