"""Checking the fields of a frozen dataclass, as it is being made."""

from collections.abc import Iterable, Mapping, Set
from typing import Any, TypeVar

from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.environments.limits import MAX_ARMS

Item = TypeVar("Item")


def in_order(name: str, items: Iterable[Item]) -> tuple[Item, ...]:
    """Return the items as a tuple. Refuse a dictionary, a set or a string, which would mislead."""
    if isinstance(items, Mapping | Set | str | bytes) or not isinstance(items, Iterable):
        hint = (
            " For a dictionary's values, give list(d.values())." if hasattr(items, "keys") else ""
        )
        raise BanditError(f"The {name} must be a list, not {items!r:.40}.{hint}")
    return tuple(items)


def all_of(cls: Any, name: str, example: str, items: Iterable[Item]) -> tuple[Item, ...]:
    """Return the items as a tuple, and refuse any that is not of this class."""
    listed = in_order(name, items)
    for item in listed:
        if not isinstance(item, cls):
            raise BanditError(f"Each of the {name} must be like {example}, not {item!r:.40}.")
    return listed


def per_arm(name: str, given: Iterable[Item], arms: int) -> tuple[Item, ...]:
    """Return the items, if there is one for each arm or there are none."""
    check_whole("The number of arms", arms, 2, MAX_ARMS)
    items = in_order(name, given)
    if len(items) not in (0, arms):
        raise BanditError(f"{arms} arms need {arms} {name}, not {len(items)}.")
    return items


def settle(frozen: object, field: str, value: object) -> None:
    """Set a frozen dataclass's field to its checked form, as it is being made."""
    object.__setattr__(frozen, field, value)
