"""Doing jobs on threads or on a Dask cluster, with only a few of them in memory at a time.

Each job is yielded with its result: in the jobs' order or, without `in_order`, as soon as it ends.
"""

import logging
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from functools import partial
from multiprocessing.pool import ApplyResult, ThreadPool
from typing import Any, TypeVar

from bandit_engine.core.errors import BanditError
from bandit_engine.running.process import GLANCE_SECONDS

AnyJob = TypeVar("AnyJob")
Done = TypeVar("Done")

AHEAD = 8  # jobs in hand for each worker


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def on_threads(
    work: Callable[[AnyJob], Done], jobs: Iterable[AnyJob], workers: int, in_order: bool = True
) -> Generator[tuple[AnyJob, Done], None, None]:
    if workers == 1:
        yield from ((job, work(job)) for job in jobs)
        return
    # Unlike an executor's threads, a ThreadPool's don't hold up the exit after Ctrl+C.
    with ThreadPool(workers) as pool:
        done = None if in_order else ApplyResult.ready
        submitted = _submitted(jobs, lambda job: pool.apply_async(work, [job]), workers, done)
        for job, pending in submitted:
            yield job, pending.get()


def on_cluster(
    work: Callable[[AnyJob], Done], jobs: Iterable[AnyJob], scheduler: str, in_order: bool = True
) -> Generator[tuple[AnyJob, Done], None, None]:
    try:
        from distributed import Client, Future, KilledWorker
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
            done = None if in_order else Future.done
            for job, pending in _submitted(jobs, submit, workers, done):
                yield job, pending.result()
    except KilledWorker:
        raise BanditError("The cluster's workers keep dying. See their logs.") from None
    except (CancelledError, OSError, RuntimeError) as error:
        if client.status == "running" and isinstance(error, RuntimeError):
            raise
        raise BanditError(f"The Dask scheduler at {scheduler} was lost. Run again.") from None


def _submitted(
    jobs: Iterable[AnyJob],
    submit: Callable[[AnyJob], Any],
    workers: int,
    done: Callable[[Any], bool] | None,
) -> Iterator[tuple[AnyJob, Any]]:
    """Submit jobs, and yield the oldest first or, given a test for it, any that is done."""
    pending: deque[tuple[AnyJob, Any]] = deque()

    def take() -> tuple[AnyJob, Any]:
        while done and not any(done(future) for _, future in pending):
            time.sleep(GLANCE_SECONDS)
        while done and not done(pending[0][1]):
            pending.rotate(-1)
        return pending.popleft()

    for job in jobs:
        pending.append((job, submit(job)))
        if len(pending) > AHEAD * workers:
            yield take()
    while pending:
        yield take()
