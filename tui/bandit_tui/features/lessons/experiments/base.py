"""What every kind of experiment offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

from bandit_engine.algorithms import Facts
from bandit_engine.running import Deal
from bandit_tui.features.lessons.figures.charts import LessonFigure
from bandit_tui.features.lessons.section import LessonSection

REPLAY_CELLS = 10_000  # arms × horizon: a replay is plain Python, and may share a server


@dataclass(frozen=True, eq=False)  # hashed by identity, so that a class shares its drawing
class Findings:
    """What an experiment found: a picture, and the facts that a step's words may quote."""

    title: str
    setting: str  # what was run, in a few words
    figure: LessonFigure
    facts: Facts = field(default_factory=dict)  # a preview needs none


@dataclass(frozen=True)
class Replay:
    deal: Deal
    algorithms: Sequence[str]
    choices: Sequence[int] = ()  # the learner's own

    @property
    def affordable(self) -> bool:
        return self.deal.instance.arms * self.deal.horizon <= REPLAY_CELLS


class LessonExperiment(ABC):
    """An experiment with its knobs set. Each is a frozen dataclass, and so its own cache key."""

    KEYS: ClassVar[Sequence[str]]
    SHARED: ClassVar = True  # whether another learner may ask for the same

    @classmethod
    @abstractmethod
    def read(cls, section: LessonSection) -> Self: ...

    @property
    @abstractmethod
    def names(self) -> Sequence[str]:
        """The names of the facts that `run` will find, so that a file can be checked first."""

    @abstractmethod
    def run(self) -> Findings: ...

    def previews(self) -> Iterable[Findings]:
        """Do the slow part of `run` in stages, and yield a picture of the results so far."""
        return ()

    @property
    def replay(self) -> Replay | None:
        """One of its games, to be watched in the replay, if it has any."""
        return None
