"""Ordinary objects as compiled code sees them: a row of 8-byte slots, one for each attribute.

A number takes one slot. A buffer takes two, for its address and its length, and is shared rather
than copied. Another object's row is set in whole, so that no address need be followed to reach it.
`Copies` is the address of a row in which every slot, and every item of a buffer, is repeated for
each lane.
"""

import struct
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from bandit_engine.core.copies import LANES, Copies

# An attribute's type is another layout, or one of these. A number's is its code for `struct`.
NUMBERS: dict[type, str] = {bool: "?7x", int: "q", float: "d"}
BUFFERS = {"q": "integers", "d": "floats"}
BUFFER_KINDS = frozenset(BUFFERS.values())


@dataclass(frozen=True, eq=False)
class Layout:
    """The names and types of an object's attributes. One kernel serves all objects that have them.

    Equal layouts are the same object, so they are quick to compare.
    """

    cls: type
    fields: "tuple[tuple[str, str | Layout], ...]"
    lanes: int

    @classmethod
    def of(cls, value: object, lanes: int = 1) -> "Layout":
        inner = LANES if isinstance(value, Copies) else lanes
        fields = tuple([(name, _kind(item, inner)) for name, item in vars(value).items()])
        kind: type = type(value)
        return _layout(kind, fields, lanes)

    def __reduce__(self) -> tuple[Any, ...]:
        return _layout, (self.cls, self.fields, self.lanes)

    @property
    def classes(self) -> list[type]:
        parts = (kind.classes for _, kind in self.fields if isinstance(kind, Layout))
        return [self.cls, *(each for part in parts for each in part)]

    @cached_property
    def offsets(self) -> dict[str, int]:
        codes = [_code(kind) for _, kind in self.fields]
        names = enumerate(name for name, _ in self.fields)
        return {name: struct.calcsize("=" + "".join(codes[:place])) for place, name in names}

    @cached_property
    def codes(self) -> str:
        return "Q" if self.cls is Copies else "".join(_code(kind) for _, kind in self.fields)

    @property
    def size(self) -> int:
        """The bytes in its row."""
        return struct.calcsize("=" + self.codes) * self.lanes

    @contextmanager
    def packed(self, value: object) -> Iterator[int]:
        """Yield the address of the object's row. Afterwards, the object takes the row's numbers."""
        copies: list[array[Any]] = []  # kept alive meanwhile
        row = self._row(value, copies)
        yield self._address(row, copies)
        self._take(value, iter(struct.unpack("=" + self.codes, row)))

    def _row(self, value: object, copies: list[Any]) -> "array[int]":
        return array("q", struct.pack("=" + self.codes, *self._slots(value, copies)))

    def _slots(self, value: object, copies: list[Any]) -> list[Any]:
        slots: list[Any] = []
        for name, kind in self.fields:
            item = getattr(value, name)
            if isinstance(kind, str):
                slots += (
                    (self._address(item, copies), len(item)) if kind in BUFFER_KINDS else [item]
                )
            elif self.cls is Copies:
                slots.append(kind._address(kind._row(item, copies), copies))
            else:
                slots += kind._slots(item, copies)
        return slots

    def _take(self, value: object, slots: Iterator[Any]) -> None:
        for name, kind in self.fields:
            if self.cls is Copies:
                next(slots)
            elif isinstance(kind, Layout):
                kind._take(getattr(value, name), slots)
            elif kind in BUFFER_KINDS:
                next(slots), next(slots)
            else:
                setattr(value, name, next(slots))

    def _address(self, items: "array[Any]", copies: list[Any]) -> int:
        """Return where compiled code finds the items. Lanes get a copy, aligned for vectors."""
        if self.lanes == 1:
            return items.buffer_info()[0]
        copies.append(wide := array(items.typecode, [0]) * ((len(items) + 1) * self.lanes))
        address = wide.buffer_info()[0]
        skip = -address // 8 % self.lanes
        for start in range(skip, skip + self.lanes):
            wide[start : start + len(items) * self.lanes : self.lanes] = items
        return address + 8 * skip


def numbers_in(value: object) -> int:
    """Count the numbers in an object, in its buffers and in its parts."""
    if isinstance(value, array):
        return len(value)
    return 1 if type(value) in NUMBERS else sum(map(numbers_in, vars(value).values()))


@cache
def _layout(cls: type, fields: tuple[tuple[str, str | Layout], ...], lanes: int) -> Layout:
    return Layout(cls, fields, lanes)


def _kind(item: object, lanes: int) -> str | Layout:
    if isinstance(item, array):
        return BUFFERS[item.typecode]
    if type(item) in NUMBERS:
        return NUMBERS[type(item)]
    if not hasattr(item, "__dict__"):
        raise TypeError(f"Compiled code can hold numbers, buffers and objects, not {item!r:.60}.")
    return Layout.of(item, lanes)


def _code(kind: str | Layout) -> str:
    return kind.codes if isinstance(kind, Layout) else "Qq" if kind in BUFFER_KINDS else kind
