"""Numbers and words, written for a glance."""

from collections.abc import Iterable
from functools import lru_cache
from math import isinf, isnan


@lru_cache(maxsize=4096)
def short(number: float, digits: int = 2) -> str:
    """Write a number in a few characters, with fewer decimals as it grows."""
    if isnan(number) or isinf(number):
        return "∞" if number > 0 else "−"
    size = abs(number)
    if size >= 1e7:
        return f"{number:.1e}".replace("e+0", "e").replace("e+", "e")
    decimals = 0 if size >= 999.5 else min(digits, 1) if size >= 99.995 else digits
    return f"{number:z,.{decimals}f}"


def digits_for(means: Iterable[float | None]) -> int:
    """Return how many decimals tell these means apart: more where they are all small."""
    largest = max((abs(mean) for mean in means if mean), default=1)
    return 2 + (largest < 0.1) + (largest < 0.01)


def amount(number: float) -> str:
    """Write a score, with no decimals if it is whole."""
    return short(number, 0 if number == round(number) else 1)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sentence(text: str) -> str:
    """Return the text with a capital first letter, and the rest left alone."""
    return text[:1].upper() + text[1:]


def ordinal(number: int) -> str:
    special = {1: "st", 2: "nd", 3: "rd"} if number % 100 not in (11, 12, 13) else {}
    return f"{number}{special.get(number % 10, 'th')}"
