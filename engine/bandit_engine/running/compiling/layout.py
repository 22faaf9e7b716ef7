"""Ordinary objects as compiled code sees them: a row of 8-byte slots, one for each attribute.

A slot holds a number, or the address of another object's row. A buffer takes two, for its address
and its length, and is shared rather than copied.
"""

import ctypes
import struct
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

# The kinds of slot are `struct`'s codes.
NUMBERS: dict[type, str] = {bool: "?7x", int: "q", float: "d"}
BUFFERS = {"q": "integers", "d": "floats"}


@dataclass(frozen=True, eq=False)
class Layout:
    """There is one of each, and all the objects that have it are served by one kernel."""

    cls: type
    fields: "tuple[tuple[str, str | Layout], ...]"

    @classmethod
    def of(cls, value: object) -> "Layout":
        fields = tuple((name, _kind(item)) for name, item in vars(value).items())
        kind: type = type(value)
        return _layout(kind, fields)

    def __reduce__(self) -> tuple[Any, ...]:
        return _layout, (self.cls, self.fields)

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
    def _row(self) -> struct.Struct:
        return struct.Struct("=" + "".join(_code(kind) for _, kind in self.fields))

    @contextmanager
    def packed(self, value: object) -> Iterator[int]:
        """The address of the object's row. On the way out, the object takes the row's numbers."""
        rows: list[tuple[Layout, object, Any]] = []
        yield self._pack(value, rows)
        for layout, part, row in rows:
            slots = iter(layout._row.unpack(row))
            for name, kind in layout.fields:
                slot = next(slots)
                if kind in BUFFERS.values():
                    next(slots)
                elif isinstance(kind, str):
                    setattr(part, name, slot)

    def _pack(self, value: object, rows: "list[tuple[Layout, object, Any]]") -> int:
        slots: list[Any] = []
        for name, kind in self.fields:
            item = getattr(value, name)
            if isinstance(kind, Layout):
                slots.append(kind._pack(item, rows))
            elif kind in BUFFERS.values():
                slots += item.buffer_info()
            else:
                slots.append(item)
        row = (ctypes.c_int64 * (self._row.size // 8))()
        self._row.pack_into(row, 0, *slots)
        rows.append((self, value, row))
        return ctypes.addressof(row)


@cache
def _layout(cls: type, fields: tuple[tuple[str, str | Layout], ...]) -> Layout:
    return Layout(cls, fields)


def _kind(item: object) -> str | Layout:
    if isinstance(item, array):
        return BUFFERS[item.typecode]
    if type(item) in NUMBERS:
        return NUMBERS[type(item)]
    if not hasattr(item, "__dict__"):
        raise TypeError(f"Compiled code can hold numbers, buffers and objects, not {item!r:.60}.")
    return Layout.of(item)


def _code(kind: str | Layout) -> str:
    return "Q" if isinstance(kind, Layout) else "Qq" if kind in BUFFERS.values() else kind
