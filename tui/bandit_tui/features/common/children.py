"""The one queue of work for child processes, which every app in this process shares.

A thread would keep the keys waiting while it ran plain Python. Work is a function. A generator
function takes turns with the others, a stage at a time: it yields news, and returns its answer.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from itertools import count
from threading import Condition, Thread
from time import monotonic
from typing import Any, Literal

from bandit_engine.core import BanditError
from bandit_engine.running import Halt, WorkerProcess

REMEMBERED = 512
PATIENCE = 0.0, 0.25  # seconds that work must have waited for each child to take it up
TURN_SECONDS = 0.2
GRACE_SECONDS = 1.0  # after which a stage that nobody waits for is cut off, with its child

Call = tuple[Callable[..., Any], tuple[Any, ...]]
Listener = Callable[[Any], object]
State = Literal["answered", "going", "lost"]  # an errand is lost if its child has had to end


@dataclass(eq=False)
class Errand:
    """One call for a child to make, and all who are waiting for its answer."""

    call: Call
    key: Hashable
    number: int = field(default_factory=count().__next__)
    asked: float = field(default_factory=monotonic)
    waiters: dict[Future[Any], Listener] = field(default_factory=dict)
    child: WorkerProcess | None = None  # the one in which it has begun
    news: Any = None

    @property
    def wanted(self) -> bool:
        return not all(waiter.cancelled() for waiter in list(self.waiters))


class HaltIfUnwanted(Halt):
    """A halt that comes when an errand's turn has grown long, and nobody waits for it."""

    def __init__(self, errand: Errand) -> None:
        super().__init__()
        self._errand, self._until = errand, monotonic() + GRACE_SECONDS

    def check(self) -> None:
        if monotonic() > self._until and not self._errand.wanted:
            raise CancelledError


class ChildQueue:
    """A queue of errands. New ones go first, so that a long one delays nobody's first result."""

    def __init__(self) -> None:
        self._answers: OrderedDict[Hashable, Any] = OrderedDict()
        self._shared: dict[Hashable, Errand] = {}
        self._queue: list[Errand] = []
        self._changed = Condition()
        self._children: list[WorkerProcess] = []

    def known(self, key: Hashable) -> Any:
        """Return the answer that is remembered under this key, or None."""
        return self._answers.get(key)

    async def run(
        self,
        function: Callable[..., Any],
        *args: Any,
        key: Hashable = None,
        on_news: Listener = lambda news: None,
    ) -> Any:
        """Return `function(*args)`, from a child. Work that nobody awaits any longer is dropped.

        All who give the same `key` share one run, and its answer is remembered. `on_news` is
        called, perhaps in another thread, with the last thing that each turn yields.
        """
        waiter: Future[Any] = Future()
        with self._changed:
            if key in self._answers:
                return self._answers[key]
            if (errand := self._shared.get(key)) is None:
                self._queue.append(errand := Errand((function, args), key))
                if key is not None:
                    self._shared[key] = errand
            errand.waiters[waiter] = on_news
            self._start_threads()
            self._changed.notify_all()
        if errand.news is not None:
            on_news(errand.news)
        return await asyncio.wrap_future(waiter)

    def close(self) -> None:
        """End the children. The next errand starts another."""
        for child in self._children:
            child.close()

    def _start_threads(self) -> None:
        for patience in PATIENCE[len(self._children) :]:
            self._children.append(child := WorkerProcess())
            Thread(target=self._serve, args=(child, patience), daemon=True).start()

    def _serve(self, child: WorkerProcess, patience: float) -> None:
        while True:
            errand, others = self._next(child, patience)
            call, errand.child = None if errand.child else errand.call, child
            halt = HaltIfUnwanted(errand)
            try:
                state, value = child.call(_turn, errand.number, call, others, halt=halt)
            except CancelledError:
                state, value = "lost", None
            except Exception as error:  # for those who wait, or they would wait for ever
                self._end(errand, None, BanditError(str(error)))
                continue
            if state == "answered":
                self._end(errand, value)
            else:
                errand.child = child if state == "going" else None
                self._go_on(errand, value)

    def _next(self, child: WorkerProcess, patience: float) -> tuple[Errand, list[int]]:
        """Wait for this child's next errand. Return it, and the numbers of its other ones."""
        with self._changed:
            while True:
                for errand in [each for each in self._queue if not each.wanted]:
                    self._queue.remove(errand)
                    self._shared.pop(errand.key, None)
                fresh = next((each for each in self._queue if each.child is None), None)
                begun = [each for each in self._queue if each.child is child]
                wait = fresh.asked + patience - monotonic() if fresh else None
                if due := fresh if wait is not None and wait <= 0 else next(iter(begun), None):
                    self._queue.remove(due)
                    return due, [each.number for each in begun]
                self._changed.wait(wait)

    def _go_on(self, errand: Errand, news: Any) -> None:
        with self._changed:
            errand.news = news
            listeners = [each for waiter, each in errand.waiters.items() if not waiter.cancelled()]
            self._queue.append(errand)
        for listener in listeners if news is not None else ():
            listener(news)

    def _end(self, errand: Errand, answer: Any, error: BanditError | None = None) -> None:
        with self._changed:
            if self._shared.pop(errand.key, None) and not error:
                self._answers[errand.key] = answer
                if len(self._answers) > REMEMBERED:
                    self._answers.popitem(last=False)
        for waiter in errand.waiters:
            if not waiter.set_running_or_notify_cancel():
                continue
            if error:
                waiter.set_exception(error)
            else:
                waiter.set_result(answer)


_stages: dict[int, Generator[Any, None, Any]] = {}  # in a child, by each errand's number


def _turn(number: int, call: Call | None, others: list[int]) -> tuple[State, Any]:
    """Begin an errand in the child, or go on with it. Return its answer, or else its news."""
    for dropped in _stages.keys() - {number, *others}:
        _stages.pop(dropped).close()
    if call:
        function, args = call
        if not isinstance(answer := function(*args), Generator):
            return "answered", answer
        _stages[number] = answer
    if number not in _stages:
        return "lost", None
    until = 0 if call else monotonic() + TURN_SECONDS  # the first news comes at once
    try:
        news = next(_stages[number])
        while monotonic() < until:
            news = next(_stages[number])
    except StopIteration as end:
        return "answered", end.value
    return "going", news


CHILDREN = ChildQueue()
