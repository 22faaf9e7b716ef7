"""Rows of numbers, which plain and compiled code read and write in the same memory."""

from array import array
from collections.abc import Iterable, MutableSequence
from typing import TypeGuard, TypeVar

Floats = MutableSequence[float]
Integers = MutableSequence[int]
Number = TypeVar("Number", int, float)


def floats(size: int, number: float = 0.0) -> Floats:
    return array("d", [number]) * size


def integers(size: int, number: int = 0) -> Integers:
    return array("q", [number]) * size


def floats_of(numbers: Iterable[float]) -> Floats:
    return array("d", numbers)


def integers_of(numbers: Iterable[int]) -> Integers:
    return array("q", numbers)


def fill(row: MutableSequence[Number], number: Number) -> None:
    """Set every item of a row to one number. Unlike the functions above, it can be compiled."""
    for place in range(len(row)):
        row[place] = number


def is_floats(numbers: object) -> TypeGuard[Floats]:
    return isinstance(numbers, array) and numbers.typecode == "d"
