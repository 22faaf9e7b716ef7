"""Work that must not hold up a key. Cancelling the task that awaits it stops the work."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import Any, TypeVar

from bandit_engine.running import Halt, isolated

Result = TypeVar("Result")

REMEMBERED = 64
# Both are shared by every app in the process, so a class queues. Neither is asyncio's own, which a
# login needs. More threads would only take turns with the keys.
_a_few_at_a_time = ThreadPoolExecutor(3)
_one_at_a_time = ThreadPoolExecutor(1)
_answers: OrderedDict[Hashable, Any] = OrderedDict()


async def in_thread(
    work: Callable[[Halt], Result], executor: Executor = _a_few_at_a_time
) -> Result:
    """For short work, or work that releases the GIL."""
    halt = Halt()
    try:
        return await asyncio.get_running_loop().run_in_executor(executor, work, halt)
    finally:
        halt.set()


async def in_process(function: Callable[..., Result], *args: Any) -> Result:
    """For seconds of plain Python. Answers are remembered, by the arguments' reprs."""
    key = function, repr(args)

    def work(halt: Halt) -> Result:
        if key not in _answers:
            _answers[key] = isolated(function, *args, halt=halt)
            if len(_answers) > REMEMBERED:
                _answers.popitem(last=False)
        answer: Result = _answers[key]
        return answer

    known: Result | None = _answers.get(key)
    return await in_thread(work, _one_at_a_time) if known is None else known
