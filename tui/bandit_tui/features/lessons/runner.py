"""Where experiments run: one child process, shared by every learner in this one.

A thread would keep the keys waiting while it plays in plain Python. Experiments take turns, a
stage at a time and the newest first, so that a long one keeps nobody from a first picture.
"""

import asyncio
from collections import OrderedDict, deque
from collections.abc import Iterator
from concurrent.futures import Future
from functools import lru_cache
from queue import SimpleQueue
from threading import Thread
from time import monotonic

from bandit_engine.core import BanditError
from bandit_engine.running import WorkerProcess
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment

REMEMBERED = 512
PREVIEW_SECONDS = 0.3


class ExperimentRunner:
    def __init__(self) -> None:
        self._found: OrderedDict[LessonExperiment, Findings] = OrderedDict()
        self._previews: dict[LessonExperiment, Findings] = {}
        self._asked: SimpleQueue[tuple[LessonExperiment, Future[Findings]]] = SimpleQueue()
        self._waiting: dict[LessonExperiment, list[Future[Findings]]] = {}
        self._turns: deque[LessonExperiment] = deque()
        self._process = WorkerProcess()
        self._thread = Thread(target=self._take_turns, daemon=True)  # so that no exit waits

    def known(self, experiment: LessonExperiment) -> Findings | None:
        return self._found.get(experiment)

    def preview(self, experiment: LessonExperiment) -> Findings | None:
        """A picture of the games so far, while the experiment runs."""
        return self._previews.get(experiment)

    async def findings(self, experiment: LessonExperiment) -> Findings:
        """An experiment that nobody is waiting for any longer is set aside."""
        if known := self.known(experiment):
            return known
        answer: Future[Findings] = Future()
        self._asked.put((experiment, answer))
        if not self._thread.is_alive():
            self._thread.start()
        return await asyncio.wrap_future(answer)

    def close(self) -> None:
        """End the child. The next experiment starts another."""
        self._process.close()

    def _take_turns(self) -> None:
        while True:
            while not self._turns or not self._asked.empty():
                experiment, answer = self._asked.get()
                if experiment not in self._waiting:
                    self._turns.appendleft(experiment)
                self._waiting.setdefault(experiment, []).append(answer)
            self._turn(self._turns.popleft())

    def _turn(self, experiment: LessonExperiment) -> None:
        answers = self._waiting[experiment]
        outcome: Findings | BanditError | None = self.known(experiment)
        if outcome is None and not all(answer.cancelled() for answer in answers):
            try:
                outcome, finished = self._process.call(_next_stage, experiment)
            except (BanditError, OSError) as error:
                outcome = BanditError(str(error))
            else:
                if not finished:
                    self._previews[experiment] = outcome
                    self._turns.append(experiment)
                    return
                self._remember(experiment, outcome)
        self._previews.pop(experiment, None)
        for answer in self._waiting.pop(experiment):
            if outcome is not None and answer.set_running_or_notify_cancel():
                if isinstance(outcome, BanditError):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    def _remember(self, experiment: LessonExperiment, findings: Findings) -> None:
        if experiment.SHARED:
            self._found[experiment] = findings
        if len(self._found) > REMEMBERED:
            self._found.popitem(last=False)


def _next_stage(experiment: LessonExperiment) -> tuple[Findings, bool]:
    """In the child: a preview, or else the findings; and whether it is the findings."""
    preview = next(_stages(experiment), None) if experiment.SHARED else None
    return (preview, False) if preview else (experiment.run(), True)


@lru_cache(maxsize=REMEMBERED)  # so that each turn goes on from the last
def _stages(experiment: LessonExperiment) -> Iterator[Findings]:
    """The first preview, and then another now and then."""
    due = 0.0
    for preview in experiment.previews():
        if monotonic() >= due:
            yield preview
            due = monotonic() + PREVIEW_SECONDS


RUNNER = ExperimentRunner()
