"""Instances as JSON, for a database. The keys here are a stored format: add, but never rename.

    {"kind": "arms", "delay": 2, "arms": [{"kind": "coin", "mean": 0.2, "name": "Socks"},
                                          {"kind": "beta", "a": 2, "b": 5, "leaves": 40}]}

The problem and each of its arms say what kind they are, and each kind of problem writes its own
keys; see `Kind.stored`. What is usual is left out. A table's rows are not here: see tables.py.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bandit_engine.core import BanditError
from bandit_engine.environments import Instance, LabelledTable, Span, Words, kind_from_stored
from bandit_tui.store.tables import digest_of

Json = dict[str, Any]

NEVER = Span().leaves
USUAL_ARM: Json = {"name": "", "pays": 1, "arrives": 1, "leaves": NEVER}
USUAL_PROBLEM: Json = {"delay": 0, "batch": 1, "horizon": None, "words": {}}
# Part of the format, so they must not follow a change to the defaults of `Words`.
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
    """Turn any error that stored data of the wrong shape causes into this message."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise BanditError(message) from None


def instance_to_json(instance: Instance) -> str:
    # Empty values are left out, as a kind reads a missing key as empty. But 0 is a real `path`.
    own = instance.kind.stored()
    problem = {key: value for key, value in own.items() if value or (key, value) == ("path", 0)}
    problem["arms"] = [each | _twists(instance, arm) for arm, each in enumerate(problem["arms"])]
    problem |= {
        "delay": instance.delay,
        "batch": instance.batch,
        "horizon": instance.horizon,
        "words": _unusual({key: getattr(instance.words, key) for key in USUAL_WORDS}, USUAL_WORDS),
    }
    if table := instance.kind.attachment:
        problem["table"] = digest_of(table)
    return json.dumps(_unusual(problem, USUAL_PROBLEM), separators=(",", ":"))


def _twists(instance: Instance, arm: int) -> Json:
    twists = {
        "name": instance.names[arm] if instance.names else "",
        "pays": instance.values[arm],
        "arrives": instance.spans[arm].arrives,
        "leaves": instance.spans[arm].leaves,
    }
    return _unusual(twists, USUAL_ARM)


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
        return replace(outline, kind=kind_from_stored(json.loads(text) | {"table": table}))


@lru_cache(maxsize=64)  # most games share a few instances
def outline_from_json(text: str) -> tuple[Instance, str | None]:
    """Return the instance with plain coins in place of any table, and that table's digest."""
    with reading("A stored instance is damaged."):
        problem = USUAL_PROBLEM | json.loads(text)
        digest = str(problem["table"]) if "table" in problem else None
        arms = [USUAL_ARM | arm for arm in problem["arms"]]
        outline = Instance(
            kind=kind_from_stored(problem | {"kind": "arms"} if digest else problem),
            names=[arm["name"] for arm in arms if arm["name"]],
            values=[arm["pays"] for arm in arms],
            spans=[Span(arm["arrives"], arm["leaves"]) for arm in arms],
            delay=problem["delay"],
            batch=problem["batch"],
            words=Words(**USUAL_WORDS | problem["words"]),
            horizon=problem["horizon"],
        )
        return outline, digest


def instance_from_version_1(text: str) -> Instance:
    """Read an instance of format 1. Arms that a student saw shuffled get the class's order."""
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
    """Return which of the class's arms was at each place on a student's screen, in format 1."""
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
