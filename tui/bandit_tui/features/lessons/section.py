"""One table of a lesson file, read key by key so that every mistake names its place."""

import re
from collections.abc import Callable, Collection
from keyword import iskeyword
from typing import Any, TypeVar

from rich.cells import cell_len

from bandit_engine.core import BanditError, at, check_whole, checked, is_showable, unknown

Item = TypeVar("Item")


def _joined(paragraph: str) -> str:
    """A line break is a space, except between wide characters: Japanese has no spaces."""
    first, *others = (" ".join(line.split()) for line in paragraph.split("\n"))
    for line in others:
        unspaced = cell_len(first.rstrip("*")[-1:] + line.lstrip("*")[:1]) == 4
        first += line if unspaced else f" {line}"
    return first


def prose(value: object, limit: int) -> str:
    """Text in which only a blank line ends a paragraph. Paragraphs come back a line each."""
    if not isinstance(value, str) or not value.strip():
        raise BanditError(f"It must be some text in quotes, not {value!r:.40}.")
    text = "\n".join(map(_joined, re.split(r"\n\s*\n", value.strip())))
    if not is_showable(text.replace("\n", " ")):
        raise BanditError("It has a character that can't be shown.")
    if len(text) > limit:
        raise BanditError(f"It may have {limit:,} characters, and has {len(text):,}.")
    return text


def whole(value: int, low: int, high: int) -> int:
    check_whole("It", value, low, high)
    return value


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise BanditError(f"It must be true or false, not {value!r:.40}.")
    return value


def check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or iskeyword(name):
        raise BanditError(f"{name!r} can't be used in a formula. Give it a name like ucb_2.")


class Section:
    """A key with no default must be there."""

    def __init__(self, table: object, keys: Collection[str] | None = None) -> None:
        """With no `keys`, any will do."""
        if not isinstance(table, dict):
            raise BanditError(f"It must be a table of keys and values, not {table!r:.40}.")
        self.table: dict[str, Any] = table
        for key in table:
            if keys is not None and key not in keys:
                raise unknown("key", key, keys)

    def __contains__(self, key: str) -> bool:
        return key in self.table

    def read(self, key: str, reader: Callable[[Any], Item], default: object = None) -> Item:
        if key not in self and default is None:
            raise BanditError(f"The key {key} is missing.")
        with at(key):
            return reader(self.table.get(key, default))

    def text(self, key: str, limit: int, default: str | None = None) -> str:
        return self.read(key, lambda value: prose(value, limit), default)

    def whole(self, key: str, low: int, high: int, default: int | None = None) -> int:
        return self.read(key, lambda value: whole(value, low, high), default)

    def share(self, key: str) -> float:
        return self.read(key, lambda value: checked("It", value))

    def option(self, key: str, options: Collection[str], default: str | None = None) -> str:
        if (chosen := self.text(key, 40, default)) not in options:
            raise unknown(key, chosen, options)
        return chosen

    def each(self, key: str, reader: Callable[[Any], Item], least: int, most: int) -> list[Item]:
        """The items of a list. A mistake in the second of `steps` is at "step 2"."""
        items = self.read(key, lambda value: value, None if least else [])
        if not isinstance(items, list) or not least <= len(items) <= most:
            raise BanditError(f"{key}: It must be a list of {least} to {most} items.")
        read = []
        for number, item in enumerate(items, 1):
            with at(f"{key.removesuffix('s')} {number}"):
                read.append(reader(item))
        return read

    def named(
        self, key: str, reader: Callable[[Any], Item], least: int, most: int
    ) -> dict[str, Item]:
        """The entries of a table whose keys the writer chooses."""
        entries = self.read(key, Section, None if least else {})
        with at(key):
            if not least <= len(entries.table) <= most:
                raise BanditError(f"It must have {least} to {most} entries.")
            return {name: entries.read(name, reader) for name in entries.table}
