"""Instances as JSON, for a database. The keys here are a stored format: add, but never rename.

    {"kind": "arms", "delay": 2, "arms": [{"kind": "coin", "mean": 0.2, "name": "Socks"},
                                          {"kind": "beta", "a": 2, "b": 5, "leaves": 40}]}

The problem and each of its arms say what kind they are. What is usual is left out. A problem
is of kind "arms", "contexts", "adversary" or "table". A table's rows are not here: see tables.py.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bandit_engine.core import BanditError
from bandit_engine.environments import (
    Beta,
    Change,
    Context,
    Instance,
    LabelledTable,
    Normal,
    Span,
    Table,
    Words,
)
from bandit_tui.store.tables import digest_of

Json = dict[str, Any]

NEVER = Span().leaves
USUAL_ARM: Json = {"name": "", "pays": 1, "arrives": 1, "leaves": NEVER}
USUAL_PROBLEM: Json = {
    "drawn": False,  # whether the means come from the seed
    "changes": [],
    "delay": 0,
    "batch": 1,
    "horizon": None,
    "words": {},
    "spread": 0,
    "walk": 0,
    "path": None,
    "contexts": [],
    "table": None,  # its digest
    "feature_names": [],
}
USUAL_WORDS: Json = {
    "title": "",
    "story": "",
    "arm": "coin",
    "pull": "toss",
    "pulls": "tosses",
    "chose": "tossed",
    "success": "heads",
    "failure": "tails",
    "score": "heads",
    "context": "context",
}


@contextmanager
def reading(message: str) -> Iterator[None]:
    """Whatever stored data of the wrong shape makes go wrong inside becomes this message."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise BanditError(message) from None


def instance_to_json(instance: Instance) -> str:
    words = {key: getattr(instance.words, key) for key in USUAL_WORDS}
    problem = {
        "kind": _kind_of(instance),
        "arms": [_arm_to_json(instance, arm) for arm in range(instance.arms)],
        "drawn": instance.fresh,
        "changes": [{"at": change.at, "means": change.means} for change in instance.changes],
        "delay": instance.delay,
        "batch": instance.batch,
        "horizon": instance.horizon,
        "words": _unusual(words, USUAL_WORDS),
        "spread": instance.spread,
        "walk": instance.walk,
        "path": instance.path,
        "contexts": [
            {key: getattr(kind, key) for key in ("name", "features", "probability", "means")}
            for kind in instance.contexts
        ],
        "table": instance.table and digest_of(instance.table),
        "feature_names": list(instance.feature_names),
    }
    return json.dumps(_unusual(problem, USUAL_PROBLEM), separators=(",", ":"))


def _kind_of(instance: Instance) -> str:
    if instance.contextual:
        return "table" if instance.table else "contexts"
    return "adversary" if instance.adversary else "arms"


def _arm_to_json(instance: Instance, arm: int) -> Json:
    data: Json
    match instance.shapes[arm]:
        case Beta(a, b):
            data = {"kind": "beta", "a": a, "b": b}
        case Table(rewards, probabilities):
            data = {"kind": "table", "rewards": rewards, "probabilities": probabilities}
        case Normal(mean, sd):
            data = {"kind": "normal", "mean": mean, "sd": sd}
        case None:
            data = {"kind": "coin", "mean": instance.means[arm]}
    data |= {
        "name": instance.names[arm] if instance.names else "",
        "pays": instance.values[arm],
        "arrives": instance.spans[arm].arrives,
        "leaves": instance.spans[arm].leaves,
    }
    return _unusual(data, USUAL_ARM)


def _unusual(data: Json, usual: Json) -> Json:
    return {key: value for key, value in data.items() if key not in usual or value != usual[key]}


def instance_from_json(
    text: str, find_table: Callable[[str], LabelledTable] | None = None
) -> Instance:
    outline, digest = outline_from_json(text)
    if digest is None:
        return outline
    if find_table is None:
        raise BanditError("A labelled table can't be kept here.")
    table = find_table(digest)
    with reading("A stored instance is damaged."):
        names = json.loads(text)["feature_names"]
        return replace(outline, table=table, feature_names=names)


@lru_cache(maxsize=64)  # most games share a few instances
def outline_from_json(text: str) -> tuple[Instance, str | None]:
    """The instance less any table, which is slow to read; and that table's digest."""
    with reading("A stored instance is damaged."):
        problem = USUAL_PROBLEM | json.loads(text)
        if problem["kind"] not in ("arms", "contexts", "adversary", "table"):
            raise ValueError(problem["kind"])
        arms = [USUAL_ARM | arm for arm in problem["arms"]]
        outline = Instance(
            means=[arm["mean"] if arm["kind"] == "coin" else 0 for arm in arms],
            names=[arm["name"] for arm in arms if arm["name"]],
            values=[arm["pays"] for arm in arms],
            shapes=[_shape_from_json(arm) for arm in arms],
            spans=[Span(arm["arrives"], arm["leaves"]) for arm in arms],
            changes=[Change(change["at"], change["means"]) for change in problem["changes"]],
            delay=problem["delay"],
            batch=problem["batch"],
            words=Words(**USUAL_WORDS | problem["words"]),
            horizon=problem["horizon"],
            fresh=problem["drawn"],
            spread=problem["spread"],
            walk=problem["walk"],
            path=problem["path"],
            contexts=[Context(**kind) for kind in problem["contexts"]],
            feature_names=problem["feature_names"] if problem["contexts"] else (),
            adversary=problem["kind"] == "adversary",
        )
        return outline, str(problem["table"]) if problem["kind"] == "table" else None


def _shape_from_json(arm: Json) -> Beta | Table | Normal | None:
    match arm["kind"]:
        case "coin":
            return None
        case "beta":
            return Beta(arm["a"], arm["b"])
        case "table":
            return Table(arm["rewards"], arm["probabilities"])
        case "normal":
            return Normal(arm["mean"], arm["sd"])
    raise ValueError(arm["kind"])


def instance_from_version_1(text: str) -> Instance:
    """For migrations. If a student saw the arms shuffled, they come back in the class's order."""
    order = order_in_version_1(text)
    with reading("A stored instance is damaged."):
        old = json.loads(text)
        places = [order.index(coin) for coin in range(len(order))]
        arms = [_arm_from_version_1(old, place) for place in places]
        changes = [
            {"at": change["at"], "means": [change["means"][place] for place in places]}
            for change in old.get("changes", [])
        ]
        problem = {key: old[key] for key in ("delay", "batch", "horizon", "words") if key in old}
        problem |= {"kind": "arms", "arms": arms, "changes": changes, "drawn": "fresh" in old}
        return instance_from_json(json.dumps(problem))


def order_in_version_1(text: str) -> list[int]:
    """The class's coin at each place of a version 1 instance."""
    with reading("A stored instance is damaged."):
        old = json.loads(text)
        return list(old.get("tapes", range(len(old["means"]))))


def _arm_from_version_1(old: Json, place: int) -> Json:
    def item(key: str, usual: Any) -> Any:
        return old[key][place] if key in old else usual

    arm: Json = {"kind": "coin", "mean": old["means"][place]}
    if shape := item("shapes", None):
        arm = {"kind": "beta" if "a" in shape else "table", **shape}
    return {**arm, "name": item("names", ""), "pays": item("values", 1), **item("spans", {})}
