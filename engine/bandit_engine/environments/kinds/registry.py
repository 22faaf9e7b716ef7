"""The table of kinds, and finding the one that is meant."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import Any

from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.environments.kinds.adversary import AdversaryKind
from bandit_engine.environments.kinds.coins import CoinKind
from bandit_engine.environments.kinds.contexts import ContextKind
from bandit_engine.environments.kinds.kind import Json, Kind
from bandit_engine.environments.kinds.normal import NormalKind
from bandit_engine.environments.kinds.record import RecordKind
from bandit_engine.environments.kinds.table import TableKind

# The first kind that claims a problem gets it. Coins claim every one, so they come last.
KINDS: Sequence[type[Kind]] = (
    RecordKind,
    AdversaryKind,
    TableKind,
    ContextKind,
    NormalKind,
    CoinKind,
)


def kind_from_keywords(keywords: Mapping[str, Any], base: Kind | None = None) -> Kind:
    """Return the kind that `Instance`'s keywords describe. `base` gives those that are left out."""
    given = {key: getattr(base, key) for key in _keys(base)} if base else {}
    given |= keywords
    kind = next(each for each in KINDS if each.claims(given))
    for key in [key for key in given if key not in _keys(kind)]:
        owners = [each.phrase for each in KINDS if key in _keys(each)]
        if not owners:
            raise unknown("keyword", key, dict.fromkeys(k for each in KINDS for k in _keys(each)))
        if any(value) if isinstance(value := given.pop(key), Iterable) else value:
            raise BanditError(f"The key {key} is only for {', or '.join(reversed(owners))}.")
    return kind(**given)


def kind_from_stored(stored: Json) -> Kind:
    """Return the kind whose stored form this is, or raise LookupError if there is none."""
    for kind in KINDS:
        if kind.stores(stored):
            return kind.restored(stored)
    raise LookupError(stored["kind"])


def _keys(kind: Any) -> list[str]:
    return [field.name for field in fields(kind)]
