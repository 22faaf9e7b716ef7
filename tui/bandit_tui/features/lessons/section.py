"""The kinds of value that only a lesson file has, such as paragraphs of prose."""

import re
from collections.abc import Collection
from keyword import iskeyword

from rich.cells import cell_len

from bandit_engine.core import BanditError, checked, is_showable, unknown
from bandit_engine.environments import Section


def _joined(paragraph: str) -> str:
    """Join a paragraph's lines with spaces, except between wide characters, as in Japanese."""
    first, *others = (" ".join(line.split()) for line in paragraph.split("\n"))
    for line in others:
        unspaced = cell_len(first.rstrip("*")[-1:] + line.lstrip("*")[:1]) == 4
        first += line if unspaced else f" {line}"
    return first


def prose(value: object, limit: int) -> str:
    """Read text in which a blank line ends a paragraph, and return each paragraph as a line."""
    if not isinstance(value, str) or not value.strip():
        raise BanditError(f"It must be some text in quotes, not {value!r:.40}.")
    text = "\n".join(map(_joined, re.split(r"\n\s*\n", value.strip())))
    if not is_showable(text.replace("\n", " ")):
        raise BanditError("It has a character that can't be shown.")
    if len(text) > limit:
        raise BanditError(f"It may have {limit:,} characters, and has {len(text):,}.")
    return text


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise BanditError(f"It must be true or false, not {value!r:.40}.")
    return value


def check_name(name: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name) or iskeyword(name):
        raise BanditError(f"{name!r} can't be used in a formula. Give it a name like ucb_2.")


class LessonSection(Section):
    """One table of a lesson file."""

    def text(self, key: str, limit: int, default: str | None = None) -> str:
        return self.read(key, lambda value: prose(value, limit), default)

    def share(self, key: str) -> float:
        return self.read(key, lambda value: checked("It", value))

    def option(self, key: str, options: Collection[str], default: str | None = None) -> str:
        if (chosen := self.text(key, 40, default)) not in options:
            raise unknown(key, chosen, options)
        return chosen
