"""The one exception for mistakes that a caller can mend."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from numbers import Integral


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
            f"{name} must be a whole number from {low:,} to {high:,}, not {number!r}."
        )


def unknown(kind: str, name: str, known: Iterable[str]) -> BanditError:
    """The error for a name that is not among `known`, with the nearest one as a suggestion."""
    known = list(known)
    guess = "".join(f" Did you mean {near}?" for near in get_close_matches(name, known, 1))
    choices = f"Choose from: {', '.join(known)}." if known else "There are none."
    return BanditError(f"Unknown {kind} {name!r}.{guess} {choices}")
