"""A user's own problem: a class with `means` and `pull`.

Only `load_problem` turns text into one, and its code runs only in a process of its own.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from math import ceil, sqrt
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any, Self

from numpy.random import default_rng

from bandit_engine.algorithms.classes import ClassPlayer, load_players
from bandit_engine.algorithms.own.faults import ClassError, Misfit, blame
from bandit_engine.algorithms.own.loading import ClassSource
from bandit_engine.core.chance import MEANS, TAPE, child, stream_key
from bandit_engine.core.environment import Environment
from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.core.needs import Trait
from bandit_engine.environments.fields import in_order
from bandit_engine.environments.files.instance_files import names_a_class
from bandit_engine.environments.instance import Instance, Words
from bandit_engine.environments.kinds.kind import USUAL_TRAITS, Json, Kind
from bandit_engine.environments.kinds.record import LARGEST, REWARDS, RecordKind, fits
from bandit_engine.environments.limits import MAX_ARMS
from bandit_engine.environments.tosses import Tosses
from bandit_engine.running.process import isolated

MAX_RECORD = 2_000_000  # arms × horizon
TRIAL_RUNS, TRIAL_PULLS = 5, 400  # from which it is seen what sort of rewards a class pays
METHODS = "A problem has __init__(self, rng), which sets self.means, and pull(self, arm, rng)."
ARM_WORDS = Words(arm="arm", pull="pull", pulls="pulls", chose="pulled")


@dataclass(frozen=True)
class ClassKind(Kind):
    """The kind of problem whose rewards come from a user's class."""

    name, phrase, foreign = "own", "a class of your own", True

    source: ClassSource = field(kw_only=True)
    constants: Mapping[str, Any] = field(kw_only=True, hash=False)
    means: Sequence[float] = ()  # of one run, if `fresh`
    fresh: bool = False
    rewards: str = "any"
    path: int | None = None  # fixes what `__init__` draws for every run; see `drawn`

    def environment(self, instance: Instance, horizon: int) -> Environment:
        return ClassEnvironment(instance, horizon, self)

    @property
    def traits(self) -> Set[Trait]:
        return USUAL_TRAITS - REWARDS[self.rewards]

    def drawn(self, seed: int, run: int) -> Self:
        if not self.fresh:
            return self
        means = isolated(_record, self, seed, run, 0).means
        return replace(self, means=means, fresh=False, path=stream_key(seed, run, MEANS))

    def recorded(self, seed: int, run: int, horizon: int) -> Kind:
        if len(self.means) * horizon > MAX_RECORD:
            raise BanditError(
                f"A game or a replay writes down every arm's rewards first, so arms × horizon "
                f"may be at most {MAX_RECORD:,}; simulate goes further."
            )
        return isolated(_record, self, seed, run, horizon)

    def details(self) -> Json:
        return {"rewards": self.rewards}

    @classmethod
    def restored(cls, stored: Json) -> Kind:
        return RecordKind.restored(stored)  # what is stored is never code


class Dealt:
    """The user's object for one run. Whatever goes wrong in it is raised with its file and line."""

    def __init__(self, kind: ClassKind, seed: int, run: int, stray: int = 0) -> None:
        """Make the run's object. `stray` reseeds all chance but the generators handed to it."""
        key = stream_key(seed, run, MEANS) if kind.path is None else kind.path
        self.kind, rng = kind, default_rng(key)
        untouched = rng.bit_generator.state
        try:
            self.own = kind.source.load(child(key, stray))(rng, **kind.constants)
            self.means = self._checked_means()
        except BaseException as error:
            raise _blamed(error, kind) from None
        self.drew = rng.bit_generator.state != untouched
        tape = stream_key(seed, run, TAPE)
        self.rngs = [default_rng(child(tape, arm)) for arm in range(len(self.means))]

    def _checked_means(self) -> tuple[float, ...]:
        own, arms = self.own, len(self.kind.means)
        if not (hasattr(own, "means") and callable(getattr(own, "pull", None))):
            raise Misfit(METHODS)
        means = in_order("means", own.means)
        check_whole("The number of means", len(means), 2, MAX_ARMS)
        if arms not in (0, len(means)):
            raise Misfit(f"One run had {arms} means, and another has {len(means)}.")
        return tuple(checked("A mean", mean, -LARGEST, LARGEST) for mean in means)

    def pull(self, arm: int) -> float:
        try:
            given = self.own.pull(arm, self.rngs[arm])
            if not (hasattr(given, "__float__") and fits(reward := float(given), "any")):
                raise Misfit(f"pull() must return a number, not {given!r:.40}.", self.own.pull)
            if not fits(reward, self.kind.rewards):
                raise Misfit(
                    f"pull() returned {reward:g}, but its rewards were taken to be "
                    f'{self.kind.rewards}. Give the class rewards = "any".',
                    self.own.pull,
                )
        except BaseException as error:
            raise _blamed(error, self.kind) from None
        return reward

    def tape(self, pulls: int) -> list[list[float]]:
        return [[self.pull(arm) for _ in range(pulls)] for arm in range(len(self.means))]


def _blamed(error: BaseException, kind: ClassKind) -> ClassError:
    """Return an error with the user's file and line. A misfit call also says what methods take."""
    if isinstance(error, TypeError) and error.__traceback__ and not error.__traceback__.tb_next:
        error = Misfit(f"{error}. {METHODS}")
    return blame(error, kind.source, 0)


class ClassEnvironment(Tosses):
    """An environment that runs a user's class, uncompiled and in a process of its own."""

    def __init__(self, instance: Instance, horizon: int, kind: ClassKind) -> None:
        super().__init__(instance, horizon)
        self.kind, self.fresh = kind, True  # a new phase leaves the run's means as they are

    def deal(self, seed: int, run: int) -> None:
        self.dealt = Dealt(self.kind, seed, run)
        for arm, mean in enumerate(self.dealt.means):
            self.means[arm] = mean

    def draw(self, arm: int, position: int) -> float:
        return self.dealt.pull(arm)


def _record(kind: ClassKind, seed: int, run: int, pulls: int) -> RecordKind:
    dealt = Dealt(kind, seed, run)
    return RecordKind(dealt.means, kind.rewards, dealt.tape(pulls))


def _examined(kind: ClassKind) -> ClassKind:
    """Try a class out, and return its kind with the arms and the rewards that it has."""
    first = Dealt(kind, 0, 0)
    kind = replace(kind, means=first.means, fresh=first.drew)
    pulls, name = ceil(TRIAL_PULLS / len(first.means)), kind.source.name
    tape = first.tape(pulls)
    again = Dealt(kind, 0, 0, stray=1)
    backwards = [[again.pull(arm) for _ in range(pulls)] for arm in reversed(range(len(tape)))]
    if (again.means, backwards[::-1]) != (first.means, tape):
        raise BanditError(
            f"{name} would not give every player the same luck. Draw only from the rng that a "
            "method is handed, and let no arm's rewards depend on the other arms' pulls."
        )
    if (declared := getattr(first.own, "rewards", None)) is None:
        _check_means(name, first.means, tape)
        seen = [*chain(*tape)]
        for run in range(1, TRIAL_RUNS):
            seen += chain(*Dealt(kind, 0, run).tape(pulls))
        if all(fits(mean, "bounded") for mean in first.means):
            declared = next(each for each in REWARDS if all(fits(x, each) for x in seen))
    elif not (isinstance(declared, str) and declared in REWARDS):
        raise BanditError(f'{name}.rewards must be "binary", "bounded" or "any".')
    return replace(kind, rewards=declared or "any")


def _check_means(name: str, means: Sequence[float], tape: Sequence[Sequence[float]]) -> None:
    """Refuse means that the trial pulls belie, since regret would be counted from them.

    The allowance is an empirical Bernstein bound, which a true mean all but never passes unless it
    rests on rewards too rare to have been seen.
    """
    span = max(1, *means, *chain(*tape)) - min(0, *means, *chain(*tape))
    for arm, (mean, paid) in enumerate(zip(means, tape, strict=True)):
        if abs(fmean(paid) - mean) > 6 * pstdev(paid) / sqrt(len(paid)) + 20 * span / len(paid):
            raise BanditError(
                f"{name}.means[{arm}] is {mean:.4g}, but {len(paid)} trial pulls of that arm paid "
                f"{fmean(paid):.4g} on average. If rare, large rewards make up the difference, "
                'give the class rewards = "any".'
            )


def load_problem(given: str | type | partial[Any], folder: Path | None = None) -> Instance:
    """Return the instance that a class describes.

    It is given as `file.py:Class:key=value`, as itself, or as a `partial` with its constants.
    A file is looked for from `folder`, if there is one.
    """
    if isinstance(given, str) and not names_a_class(given):
        raise BanditError(f"Name a file and its class, like faulty.py:Faulty, not {given!r:.40}.")
    found, *others = load_players(given, folder)  # an algorithm's class is named in the same ways
    assert isinstance(found, ClassPlayer)
    if others:
        raise BanditError("Give one value for each of a problem's constants.")
    kind = isolated(_examined, ClassKind(source=found.source.frozen(), constants=found.settings))
    words = Words() if kind.rewards == "binary" else ARM_WORDS
    return Instance(kind=kind, words=replace(words, title=found.name[:40]))
