"""The one exception for mistakes that a caller can mend."""

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice
from numbers import Integral, Real
from typing import Any


class BanditError(ValueError):
    """Bad input. The message names the cause and the mend, and is fit to show as it is."""


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put the place in front of any mistake that is found inside."""
    try:
        yield
    except BanditError as error:
        raise BanditError(f"{place}: {error}") from None


def check_whole(name: str, number: object, low: int, high: int) -> None:
    whole = isinstance(number, Integral) and not isinstance(number, bool)
    if not (whole and low <= int(number) <= high):  # type: ignore[call-overload]
        raise BanditError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {number!r:.60}."
        )


def checked(name: str, number: object, low: float = 0, high: float = 1) -> float:
    """Return a number as a float, and refuse anything that isn't one from `low` to `high`."""
    if isinstance(number, bool) or not isinstance(number, Real) or not low <= number <= high:  # type: ignore[operator]
        raise BanditError(f"{name} must be a number from {low:g} to {high:g}, not {number!r}.")
    return float(number)


def listed(name: str, items: Any, most: int) -> list[Any]:
    """Return the first `most` + 1 items of a list, an array or a possibly endless generator."""
    try:
        ordered = None if isinstance(items, str | bytes | Mapping | Set) else iter(items)
    except TypeError:
        ordered = None
    if ordered is None:
        raise BanditError(f"{name} must be a list of numbers, like [0, 1, 1], not {items!r:.40}.")
    return list(islice(ordered, most + 1))


def unknown(
    noun: str, name: object, known: Iterable[str], synonyms: Mapping[str, str] | None = None
) -> BanditError:
    """Return the error for a name that is not among `known`, suggesting the nearest one."""
    known = list(known)
    meant = {bare(other): each for other, each in (synonyms or {}).items()}
    meant |= {bare(each): each for each in known}
    nearest = get_close_matches(bare(str(name)), meant, 1)
    hint = "".join(f" Did you mean {meant[near]}?" for near in nearest)
    choices = f"Choose from: {', '.join(known)}." if known else "There are none."
    return BanditError(f"Unknown {noun} {name!r:.80}.{hint} {choices}")


def bare(name: str) -> str:
    """Return a name without case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", name.lower())
