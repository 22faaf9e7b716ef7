"""Where experiments run: one child process, shared by every learner in this one.

A thread would keep the keys waiting while it plays in plain Python.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator
from concurrent.futures import Future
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
        self._process = WorkerProcess()
        self._thread = Thread(target=self._take_turns, daemon=True)  # so that no exit waits

    def known(self, experiment: LessonExperiment) -> Findings | None:
        return self._found.get(experiment)

    def preview(self, experiment: LessonExperiment) -> Findings | None:
        """A picture of the games so far, while the experiment runs."""
        return self._previews.get(experiment)

    async def findings(self, experiment: LessonExperiment) -> Findings:
        """Cancelling gives up a place in the queue. What has begun is finished, and remembered."""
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
            experiment, answer = self._asked.get()
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(self.known(experiment) or self._run(experiment))
                except (BanditError, OSError) as error:
                    answer.set_exception(BanditError(str(error)))
                self._previews.clear()

    def _run(self, experiment: LessonExperiment) -> Findings:
        for findings in self._process.stream(stages, experiment):
            self._previews[experiment] = findings
        self._found[experiment] = findings
        if len(self._found) > REMEMBERED:
            self._found.popitem(last=False)
        return findings


def stages(experiment: LessonExperiment) -> Iterator[Findings]:
    """The first preview, another now and then, and last the findings."""
    due = 0.0
    for preview in experiment.previews():
        if monotonic() >= due:
            yield preview
            due = monotonic() + PREVIEW_SECONDS
    yield experiment.run()


RUNNER = ExperimentRunner()
