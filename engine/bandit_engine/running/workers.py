"""Two places to do jobs. Both give results in the jobs' order, with few jobs in memory."""

import logging
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar

from bandit_engine.core.errors import BanditError

Job = TypeVar("Job")
Done = TypeVar("Done")

AHEAD = 8  # jobs in hand for each worker


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_threads(
    work: Callable[[Job], Done], jobs: Iterable[Job], workers: int
) -> Generator[tuple[Job, Done], None, None]:
    if workers == 1:
        yield from ((job, work(job)) for job in jobs)
        return
    # Unlike an executor's threads, a ThreadPool's don't hold up the exit after Ctrl+C.
    with ThreadPool(workers) as pool:
        for job, pending in _submitted(jobs, lambda job: pool.apply_async(work, [job]), workers):
            yield job, pending.get()


def on_cluster(
    work: Callable[[Job], Done], jobs: Iterable[Job], scheduler: str
) -> Generator[tuple[Job, Done], None, None]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise BanditError("A cluster needs Dask: pip install 'dask[distributed]'.") from None
    # Dask logs a traceback for each lost connection. What matters of that is raised below.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BanditError(f"Can't reach a Dask scheduler at {scheduler}: {error}") from None
    try:
        with client:
            workers = sum(client.nthreads().values())
            if not workers:
                raise BanditError(f"The Dask scheduler at {scheduler} has no workers. Start some.")
            submit = partial(client.submit, work, pure=False)
            for job, pending in _submitted(jobs, submit, workers):
                yield job, pending.result()
    except KilledWorker:
        raise BanditError("The cluster's workers keep dying. See their logs.") from None
    except (CancelledError, OSError, RuntimeError) as error:
        if client.status == "running" and isinstance(error, RuntimeError):
            raise
        raise BanditError(f"The Dask scheduler at {scheduler} was lost. Run again.") from None


def _submitted(
    jobs: Iterable[Job], submit: Callable[[Job], Any], workers: int
) -> Iterator[tuple[Job, Any]]:
    pending: deque[tuple[Job, Any]] = deque()
    for job in jobs:
        pending.append((job, submit(job)))
        if len(pending) > AHEAD * workers:
            yield pending.popleft()
    yield from pending
