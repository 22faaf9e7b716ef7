"""The lab's experiments. A formula has its own, so that an edit or a NaN disturbs no other."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from bandit_engine.algorithms import Player
from bandit_engine.core import BanditError
from bandit_engine.running import Experiment, Halt, Progress, Result
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.formula import is_formula
from bandit_tui.features.lab.setup import LabSetup

FRAME_SECONDS = 0.1


@dataclass(eq=False)
class Trial:
    """An experiment on screen, with how far it has got."""

    experiment: Experiment
    progress: Progress = field(default_factory=lambda: Progress([], 0))
    earlier: Sequence[Result] = ()  # of the formula before an edit, until this has some
    running: bool = True
    fault: str = ""

    @property
    def results(self) -> Sequence[Result]:
        return () if self.fault else self.progress.results or self.earlier

    @property
    def name(self) -> str:
        """The name that tells it from the other trials of one set-up."""
        return repr([self.experiment.steps, *(who.text for who in self.experiment.players)])

    async def follow(self, changed: Callable[[], None]) -> None:
        """Run the experiment, and call `changed` with its latest progress at each frame."""
        latest = self.progress

        def work(halt: Halt) -> None:
            nonlocal latest
            with closing(self.experiment.stream(halt=halt)) as stream:
                for progress in stream:
                    latest = progress

        task = asyncio.ensure_future(in_thread(work))
        try:
            while not task.done():
                await asyncio.wait([task], timeout=FRAME_SECONDS)
                self.progress = latest
                changed()
            task.result()
        except BanditError as error:
            self.fault = str(error)
        finally:
            task.cancel()
        self.running = False
        changed()


def trials_for(plan: LabSetup, players: Sequence[Player], steps: bool) -> list[Trial]:
    others = [who for who in players if not is_formula(who)]
    groups = [others, *([who] for who in players if is_formula(who))]
    extent = plan.horizon, plan.runs, plan.seed
    return [
        Trial(Experiment(plan.instance, group, *extent, steps=steps, goal=plan.goal))
        for group in filter(None, groups)
    ]
