"""Rows of numbers, which plain and compiled code read and write in the same memory."""

from array import array
from collections.abc import Iterable, MutableSequence
from typing import TypeGuard

Floats = MutableSequence[float]
Integers = MutableSequence[int]


def floats(size: int, fill: float = 0.0) -> Floats:
    return array("d", [fill]) * size


def integers(size: int, fill: int = 0) -> Integers:
    return array("q", [fill]) * size


def floats_of(numbers: Iterable[float]) -> Floats:
    return array("d", numbers)


def integers_of(numbers: Iterable[int]) -> Integers:
    return array("q", numbers)


def is_floats(numbers: object) -> TypeGuard[Floats]:
    return isinstance(numbers, array) and numbers.typecode == "d"
