"""The code and the constants that a kernel is made from, and a fingerprint of them."""

import dis
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from types import CodeType, FunctionType

from bandit_engine.core.copies import each_lane
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.compiling.machine import host

ENTRY = "play"  # the method that a kernel runs: from a whole number to a whole number
TRANSLATORS = ("layout.py", "objects.py", "calls.py", "vectors.py", "compiler.py", "machine.py")


def reached(layout: Layout) -> list[FunctionType]:
    """Return the entry and all that it may call, matching methods by name in every object."""
    members = [_members(cls) for cls in dict.fromkeys(layout.classes)]
    found: list[FunctionType] = [getattr(layout.cls, ENTRY)]
    for function in found:
        for name in function.__code__.co_names:
            methods = (each.get(name) for each in members)
            for other in (function.__globals__.get(name), *methods):
                if isinstance(other, FunctionType) and other not in (*found, each_lane):
                    found.append(other)
    return found


def _members(cls: type) -> dict[str, object]:
    """Return a class's own and inherited members as they were written, running no descriptor."""
    return {name: member for base in cls.__mro__[::-1] for name, member in vars(base).items()}


def constants(function: FunctionType) -> dict[str, object]:
    """Return the numbers, and tuples of them, that a function reads from its module."""
    named = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: item for name, item in named.items() if isinstance(item, int | float | tuple)}


@cache
def fingerprint(layout: Layout) -> str:
    """Return a kernel's name: a hash of its code, its compiler and this machine, but no prose."""
    parts = [host(), _versions(), _translators(), layout, *map(_digest, reached(layout))]
    return sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def _digest(function: FunctionType) -> str:
    code = function.__code__
    arguments = code.co_varnames[: code.co_argcount], function.__defaults__
    parts = function.__qualname__, arguments, list(_instructions(code)), constants(function)
    return sha256(repr(parts).encode()).hexdigest()


@cache
def _versions() -> tuple[str, str]:
    return version("numba"), version("llvmlite")


@cache
def _translators() -> str:
    sources = (Path(__file__).with_name(name).read_bytes() for name in TRANSLATORS)
    codes = (compile(source, "", "exec", optimize=2) for source in sources)
    return sha256(repr([list(_instructions(code)) for code in codes]).encode()).hexdigest()


def _instructions(code: CodeType) -> Iterator[object]:
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _instructions(instruction.argval)
        else:
            yield instruction.opname, instruction.argval
