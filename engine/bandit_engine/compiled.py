"""The same loop and rules, compiled by Numba. Imported only for many runs, or a long replay."""

import sys
import threading
from array import array
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from hashlib import sha256
from multiprocessing.pool import ThreadPool
from operator import attrgetter
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit
from numba.extending import overload, register_jitable

from bandit_engine.algorithms import ALGORITHMS
from bandit_engine.chance import times
from bandit_engine.instance import Instance
from bandit_engine.isolation import Halt, isolated
from bandit_engine.loop import Run, new_run, play_runs
from bandit_engine.players import player
from bandit_engine.state import COMPILABLE
from bandit_engine.variates import HALF_WIDTHS, half_width

# Nothing in the loop allocates, so Numba's reference counting (its "NRT") can go.
OPTIONS = {"_nrt": False, "error_model": "numpy"}
MAKING = threading.Lock()

for function in COMPILABLE:
    register_jitable(forceinline=True, **OPTIONS)(function)


@overload(times, jit_options={"forceinline": True, **OPTIONS})  # type: ignore[untyped-decorator]
def _wrapping_times(a: Any, b: Any) -> Any:
    def wrapping(a: Any, b: Any) -> Any:
        return np.int64(np.uint64(a) * np.uint64(b))

    return wrapping


@overload(half_width, jit_options={"forceinline": True, **OPTIONS})  # type: ignore[untyped-decorator]
def _half_width_from_array(layer: Any) -> Any:
    widths = np.array(HALF_WIDTHS)

    def look_up(layer: Any) -> Any:
        return widths[layer]

    return look_up


@cache
def _fingerprint() -> str:
    """Numba's cache watches only this file, so each loop's name carries a hash of its sources."""
    files = sorted({Path(__file__), *(Path(each.__code__.co_filename) for each in COMPILABLE)})
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


@cache
def _kernel(name: str) -> Any:
    choose, learn = ALGORITHMS[name].choose, ALGORITHMS[name].learn

    def kernel(
        constants: Any, run: Run, first: int, points: Any, moments: Any, finals: Any, pulls: Any
    ) -> None:
        play_runs(choose, learn, constants, run, first, points, moments, finals, pulls)

    kernel.__qualname__ = f"{name.replace('-', '_')}_{_fingerprint()}"
    try:
        return njit(cache=True, nogil=True, **OPTIONS)(kernel)
    except RuntimeError:  # there is no writable folder for the cache
        return njit(nogil=True, **OPTIONS)(kernel)


def _packed(value: Any) -> Any:
    """A plain value as Numba takes it: dataclasses become records, and buffers become arrays."""
    if isinstance(value, list):
        layout = [(field.name, field.type) for field in fields(value[0])]
        row = attrgetter(*(name for name, _ in layout))
        return np.array([row(item) for item in value], np.dtype(layout, align=True))
    if is_dataclass(value):
        return _packed([value])[0]
    if isinstance(value, array | bytearray | bytes):
        return np.asarray(memoryview(bytearray(value) if isinstance(value, bytes) else value))
    if isinstance(value, tuple):
        return getattr(type(value), "_make", tuple)(map(_packed, value))
    return np.empty((0, 0)) if value is None else value


def play_compiled(name: str, constants: Any, run: Run, first: int, *outputs: Any) -> None:
    """`loop.play_runs` for a built-in algorithm. It releases the GIL while it plays."""
    with MAKING:
        kernel = _kernel(name)
    kernel(_packed(constants), _packed(run), int(first), *outputs)


def uncompiled(names: Iterable[str]) -> list[str]:
    """Those of the algorithms that are neither loaded nor in the cache on disk."""

    def ready(kernel: Any) -> bool:
        version = "".join(map(str, sys.version_info[:2]))
        pattern = f"*.{kernel.__qualname__}-*.py{version}*.nbc"
        folder = kernel.stats.cache_path
        saved = Path(folder).glob(pattern) if folder else ()
        # Numba ignores what it saved before this file was last written, as by a reinstall.
        installed = Path(__file__).stat().st_mtime
        return bool(kernel.signatures) or any(file.stat().st_mtime >= installed for file in saved)

    with MAKING:
        return [name for name in dict.fromkeys(names) if not ready(_kernel(name))]


def compile_apart(names: list[str], workers: int, halt: Halt) -> None:
    """Fill the cache from other processes: they use every core, and hold up no screen."""
    names = [name for name in names if _kernel(name).stats.cache_path]
    shares = [share for start in range(workers) if (share := names[start::workers])]
    with ThreadPool(workers) as pool:
        pool.map(lambda share: isolated(load, share, halt=halt), shares)


def load(names: Iterable[str]) -> None:
    """Compile algorithms, or load them from the cache, by playing a single pull with each."""
    for name in names:
        outputs = np.array([1]), np.zeros((1, 4, 2)), np.zeros((1, 3)), np.zeros(2)
        run = new_run(Instance.uniform(2), 1, seed=0)
        play_compiled(name, player(name).constants(2, 1), run, 0, *outputs)
