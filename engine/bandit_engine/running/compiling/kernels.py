"""Getting the machine code for a layout: from memory, from disk, or from a compiler meanwhile."""

import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, SimpleQueue

from bandit_engine.running.compiling import cache
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.process import WorkerProcess

Kernel = Callable[[int, int], int]  # the entry, given the address of a packed object
Coming = Future[Kernel | None]  # it comes to None where nothing can be compiled

IDLE_SECONDS = 20  # for which a compiler waits for more work

_lock = threading.Lock()
_kernels: dict[Layout, Coming] = {}
_orders: SimpleQueue[Layout] = SimpleQueue()
_compilers: set[threading.Thread] = set()


def stored(layout: Layout) -> Coming | None:
    """Return the layout's kernel if it is in memory, on disk or on its way, or else None."""
    with _lock:
        if layout not in _kernels:
            if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
                _kernels.setdefault(layout, Future()).set_result(None)
            elif kernel := _from_disk(layout):
                _kernels.setdefault(layout, Future()).set_result(kernel)
        return _kernels.get(layout)


def _from_disk(layout: Layout) -> Kernel | None:
    with suppress(Exception):  # one that won't load is as good as missing
        if code := cache.recall(_name(layout)):
            return _linked(code)
    return None


def ordered(layout: Layout, compilers: int = 1) -> Coming:
    """Return the layout's kernel. If it is missing, order it from up to `compilers` processes."""
    stored(layout)
    with _lock:
        if layout not in _kernels:
            _kernels[layout] = Future()
            _orders.put(layout)
            if len(_compilers) < compilers:
                _compilers.add(thread := threading.Thread(target=_take_orders, daemon=True))
                thread.start()
        return _kernels[layout]


def missed(layout: Layout, seconds: float) -> float:
    """Add to the time that Python has played without a kernel, and return the earlier total.

    The total is on disk, since a short command ends before its compiler does.
    """
    name = f"{_name(layout)}.missed"
    before = float(cache.recall(name) or 0)
    cache.remember(name, str(before + seconds).encode())
    return before


def _take_orders() -> None:
    with WorkerProcess() as compiler, WorkerProcess() as tester:
        while True:
            try:
                _fill(_orders.get(timeout=IDLE_SECONDS), compiler, tester)
            except Empty:
                with _lock:
                    if _orders.empty():
                        return _compilers.discard(threading.current_thread())


def _fill(layout: Layout, compiler: WorkerProcess, tester: WorkerProcess) -> None:
    """Compile a kernel, and keep it only if it loads in the tester, which has no Numba."""
    kernel = None
    try:
        tester.start()
        name, code = compiler.call(_compile, layout)
        if name == _name(layout):  # or the source has been edited since it was imported here
            tester.call(_try_loading, code)
            kernel = _linked(code)
            cache.remember(name, code)
    except Exception as error:  # whatever went wrong, Python can play
        if threading.main_thread().is_alive():
            logging.getLogger(__name__).warning("Can't compile, so runs are slow: %s", error)
    finally:
        _kernels[layout].set_result(kernel)


def _compile(layout: Layout) -> tuple[str, bytes]:
    gc.disable()  # it would take a fifth of the time, and the process is short-lived
    sys.modules["scipy"] = None  # type: ignore[assignment]  # or Numba loads it, for nothing
    from bandit_engine.running.compiling.compiler import machine_code

    return _name(layout), machine_code(layout)


def _try_loading(code: bytes) -> None:
    """Load a kernel and drop it, since it can't be sent back to the parent."""
    _linked(code)


def _name(layout: Layout) -> str:
    """Return the kernel's name. LLVM is imported late, since a small job ends before it loads."""
    from bandit_engine.running.compiling.reach import fingerprint

    return fingerprint(layout)


def _linked(code: bytes) -> Kernel:
    from bandit_engine.running.compiling.machine import linked

    return linked(code)
