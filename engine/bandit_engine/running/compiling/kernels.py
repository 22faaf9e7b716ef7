"""Getting the machine code for a layout: from memory, from disk, or from a compiler meanwhile."""

import gc
import logging
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import Empty, SimpleQueue

from bandit_engine.core.errors import BanditError
from bandit_engine.running.compiling import cache
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.process import WorkerProcess

Kernel = Callable[[int, int], int]  # the entry, given the address of a packed object

IDLE_SECONDS = 20  # for which a compiler waits for more work

_lock = threading.Lock()
_kernels: dict[Layout, Future[Kernel | None]] = {}
_orders: SimpleQueue[Layout] = SimpleQueue()
_compilers: set[threading.Thread] = set()


def stored(layout: Layout) -> Future[Kernel | None] | None:
    """A kernel that is ready or on its way. It comes to None where nothing can be compiled."""
    with _lock:
        if layout not in _kernels:
            if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
                _kernels.setdefault(layout, Future()).set_result(None)
            elif code := cache.recall(_name(layout)):
                _kernels.setdefault(layout, Future()).set_result(_linked(code))
        return _kernels.get(layout)


def ordered(layout: Layout, compilers: int = 1) -> Future[Kernel | None]:
    """Like `stored`, but a missing kernel is compiled, by one of at least so many processes."""
    stored(layout)
    with _lock:
        if layout not in _kernels:
            _kernels[layout] = Future()
            _orders.put(layout)
            if len(_compilers) < compilers:
                _compilers.add(thread := threading.Thread(target=_take_orders, daemon=True))
                thread.start()
        return _kernels[layout]


def _take_orders() -> None:
    with WorkerProcess() as process:
        while True:
            try:
                _fill(_orders.get(timeout=IDLE_SECONDS), process)
            except Empty:
                with _lock:
                    if _orders.empty():
                        return _compilers.discard(threading.current_thread())


def _fill(layout: Layout, process: WorkerProcess) -> None:
    kernel = None
    try:
        name, code = process.call(_compile, layout)
        if name == _name(layout):  # or the source has been edited since it was imported here
            cache.remember(name, code)
            kernel = _linked(code)
    except (
        BanditError,
        OSError,
        AttributeError,
    ) as error:  # the last is pickle's, for a local class
        if threading.main_thread().is_alive():
            logging.getLogger(__name__).warning("Can't compile, so runs are slow: %s", error)
    finally:
        _kernels[layout].set_result(kernel)


def _compile(layout: Layout) -> tuple[str, bytes]:
    gc.disable()  # it would take a fifth of the time, and the process is short-lived
    sys.modules["scipy"] = None  # type: ignore[assignment]  # or Numba loads it, for nothing
    from bandit_engine.running.compiling.compiler import machine_code

    return _name(layout), machine_code(layout)


def _name(layout: Layout) -> str:
    """LLVM is imported only here and below, since a small job is over before it would load."""
    from bandit_engine.running.compiling.reach import fingerprint

    return fingerprint(layout)


def _linked(code: bytes) -> Kernel:
    from bandit_engine.running.compiling.machine import linked

    return linked(code)
