"""One learner's way through one step: a prediction, the knobs, and what the experiment found."""

from dataclasses import dataclass
from functools import lru_cache

from bandit_engine.running import Reveal
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment, Replay
from bandit_tui.features.lessons.experiments.game import OwnGame
from bandit_tui.features.lessons.lesson import LessonStep, Setting


@dataclass(frozen=True)
class StepResult:
    setting: Setting
    findings: Findings
    look: str
    answer: str
    right: int | None  # the choice, if this is the setting that the question is about


@lru_cache(maxsize=512)
def _result(step: LessonStep, setting: Setting, findings: Findings) -> StepResult:
    """Fill in a step's words, once for a whole class."""
    facts = step.facts(setting, findings)
    right = step.right_choice(facts) if setting == step.start else None
    return StepResult(setting, findings, *step.words(facts), right)


@lru_cache(maxsize=512)
def _replay(experiment: LessonExperiment) -> Replay | None:
    """Return an experiment's replay, if it is affordable. It is cached, as every frame asks."""
    replay = experiment.replay
    return replay if replay and replay.affordable else None


class Attempt:
    def __init__(self, step: LessonStep) -> None:
        self.step = step
        self.setting = step.start
        self.prediction: int | None = None
        self.repeated = False  # whether its answer had been seen before
        self.right: int | None = None  # known once the starting setting has been run
        self.game: Reveal | None = None
        self.result: StepResult | None = None  # the latest, which may lag behind the knobs

    def experiment(self, setting: Setting) -> LessonExperiment:
        experiment = self.step.experiments[setting]
        if isinstance(experiment, OwnGame) and self.game:
            return experiment.played(self.game)
        return experiment

    @property
    def game_to_play(self) -> OwnGame | None:
        experiment = self.experiment(self.setting)
        return experiment if isinstance(experiment, OwnGame) and not self.game else None

    @property
    def wanted(self) -> Setting | None:
        """The setting to run next, if any. The start, which settles the prediction, comes first."""
        if self.game_to_play or (self.result and self.result.setting == self.setting):
            return None
        return self.step.start if self.right is None else self.setting

    @property
    def mark(self) -> bool | None:
        """Whether the prediction was right, or None for a guess or a repeat, which isn't marked."""
        return None if self.step.guess or self.repeated else self.prediction == self.right

    @property
    def replay(self) -> Replay | None:
        return _replay(self.experiment(self.setting))

    def turn(self, knob: int, position: int) -> None:
        count = len(list(self.step.knobs.values())[knob].values)
        position = min(max(position, 0), count - 1)
        self.setting = (*self.setting[:knob], position, *self.setting[knob + 1 :])

    def take(self, setting: Setting, findings: Findings) -> None:
        self.result = _result(self.step, setting, findings)
        if self.result.right is not None:
            self.right = self.result.right
