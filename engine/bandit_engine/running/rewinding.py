"""A run that can be gone back over, to ask its rule what it had in mind at any pull.

Showing every index at every pull would cost several times the run. So the run's state is saved now
and then, and a pull that is asked about is played again from the last save before it.
"""

import pickle
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from io import BytesIO
from math import inf

from bandit_engine.core.buffers import floats
from bandit_engine.core.environment import Constant
from bandit_engine.core.errors import BanditError
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.loop import Log, Run
from bandit_engine.core.rule import Shown
from bandit_engine.core.series import Series
from bandit_engine.running.compiling.kernels import Coming
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.pace import Pace, kernel_for, pace_for, ready

PLAIN_GAP, COMPILED_GAP = 100, 10_000  # pulls between saves: about a millisecond of play
WATCHED_GAP = 8  # so few pulls are watched as they are made, to spare playing them twice
RECENT_PULLS, RECENT_CELLS = 4, 100  # so many pulls stay as shown, or more with few arms
SAVED_BYTES = 24  # at most, for each arm and pull
NO_SAVE = 0, b""


def watch(run: Run, log: Log | None = None) -> Shown:
    """Make the next pull, and return what the rule showed for it."""
    arm = run.choose()
    shown = run.rule.show(run.offer, run.step)
    outcome = run.pull(arm)
    if log:
        log.write(run.step.t, arm, outcome, run.environment)
    if all(run.offer.open):
        return shown
    pairs = zip(shown.indices, run.offer.open, strict=True)
    return replace(shown, indices=[index if there else -inf for index, there in pairs])


class Recording:
    """A whole run with all that it showed at each pull, for a rule whose state can't be saved."""

    fault = ""

    def __init__(self, run: Run, number: int, goal: Goal) -> None:
        self.log, scorer = Log(run.step.horizon), goal.scorer(run.offer.values, 1, 1, False)
        self._arms = len(run.offer.open)
        self._rows = floats(0)  # for each pull: the indices, the pulls, the successes, the terms
        run.start(number)
        for t in range(1, run.step.horizon + 1):
            shown = watch(run, self.log)
            for row in (shown.indices, shown.pulls, shown.successes, *shown.terms.values()):
                self._rows.extend(row)
            if scorer.met(t, self.log.choices[t - 1], self.log.outcomes[t - 1]):
                break
        self.length = self.played = run.step.t
        self.survivor = run.rule.survivor()
        self._terms = list(shown.terms)

    def play_on(self, stop: int) -> None:
        """Do nothing, as the whole run has been played."""

    def shown(self, t: int) -> Shown:
        size = len(self._rows) // self.length
        starts = range((t - 1) * size, t * size, self._arms)
        indices, pulls, successes, *terms = (list(self._rows[x : x + self._arms]) for x in starts)
        return Shown(indices, pulls, successes, terms=dict(zip(self._terms, terms, strict=True)))


class Saver(pickle.Pickler):
    """A pickler that refers to an environment's constant parts by number, and doesn't copy them."""

    def __init__(self, file: BytesIO, constants: list[Constant]) -> None:
        super().__init__(file)
        self.constants = constants

    def persistent_id(self, part: object) -> int | None:
        return self.constants.index(part) if isinstance(part, Constant) else None


class Restorer(pickle.Unpickler):
    def __init__(self, saved: bytes, constants: list[Constant]) -> None:
        super().__init__(BytesIO(saved))
        self.constants = constants

    def persistent_load(self, place: int) -> Constant:
        return self.constants[place]


class Rewinder:
    """A run that is played a little at a time, and saved now and then."""

    def __init__(self, run: Run, number: int, length: int, goal: Goal = MOST_REWARD) -> None:
        self.length, self.played = length, 0  # the length is cut if the run meets its goal sooner
        self.fault = ""  # why the rule could not make the next pull
        self.survivor = -1  # the rule's, once the run has ended
        self.log = Log(length)
        self._number, self._arms = number, len(run.offer.open)
        run.start(number)
        self._ahead, self._goal = self._series(run, self.log, goal), goal
        parts = vars(run.environment).values()
        self._constants = [part for part in parts if isinstance(part, Constant)]
        # Each save has the number of pulls made by then. The start needs none, since any copy of
        # the run can start again, unless it has failed.
        self._saves = [(0, self._saved(run))] if run.rule.MAY_FAIL else []
        self._cursor: Run | None = None  # a second run, which goes over the pulls again
        self._recent: dict[int, Shown] = {}  # by pull, the oldest first
        self._most_recent = max(RECENT_PULLS, RECENT_CELLS // self._arms)

    def _saved(self, run: Run) -> bytes:
        if not self._constants:  # a `Saver` is slower, with a call for each part
            return pickle.dumps(run)
        Saver(file := BytesIO(), self._constants).dump(run)
        return file.getvalue()

    def _restored(self, saved: bytes) -> Run:
        run: Run = Restorer(saved, self._constants).load()
        return run

    def _series(self, run: Run, log: Log, goal: Goal) -> Series:
        return Series(run, self._number, 1, [run.step.horizon], log, goal=goal)

    @cached_property
    def _pace(self) -> Pace:
        """The pace, which never waits for a compiler, since someone is watching the pulls."""
        return min(pace_for(self.length, self._arms), Pace.RACE)

    @cached_property
    def _coming(self) -> Coming | None:
        return kernel_for(self._ahead, self._pace)

    def _play(self, series: Series, stop: int) -> None:
        pulls = stop - series.run.step.t
        if pulls > PLAIN_GAP and (kernel := ready(self._coming)):
            with Layout.of(series).packed(series) as address:
                kernel(address, pulls)
        else:
            series.play(pulls)

    def play_on(self, stop: int) -> None:
        """Play towards pull `stop`, for at most about a millisecond."""
        run, wanted = self._ahead.run, stop - self.played
        gap = COMPILED_GAP if wanted > PLAIN_GAP and ready(self._coming) else PLAIN_GAP
        try:
            if wanted <= WATCHED_GAP:
                met = any(self._watch_ahead() for _ in range(wanted))
            else:
                self._play(self._ahead, min(self.played + gap, stop))
                met = bool(self._ahead.done)
        except BanditError as error:
            self.fault, self.played = str(error), self._last_good_pull()
            return
        if met:
            self.length = sum(run.environment.pulls)
        self.played = min(run.step.t, self.length)
        if self.played == self.length:
            self.survivor, self._cursor = run.rule.survivor(), self._cursor or run
            return
        saved_at, saved = self._saves[-1] if self._saves else NO_SAVE
        since = self.played - saved_at
        if since >= PLAIN_GAP and since * self._arms * SAVED_BYTES >= len(saved):
            self._saves.append((self.played, self._saved(run)))

    def _watch_ahead(self) -> bool:
        """Make one more pull, keep what it shows, and return whether it met the goal."""
        t, log = self._ahead.run.step.t + 1, self.log
        self._keep(t, watch(self._ahead.run, log))
        return self._ahead.scorer.met(t, log.choices[t - 1], log.outcomes[t - 1])

    def _keep(self, t: int, shown: Shown) -> None:
        self._recent.pop(t, None)  # so that it counts as the newest
        self._recent[t] = shown
        if len(self._recent) > self._most_recent:
            del self._recent[next(iter(self._recent))]

    def _last_good_pull(self) -> int:
        """Return the last pull before a fault. A kernel plays on past one, so Python replays it."""
        run = self._restored(self._saves[-1][1])
        with suppress(BanditError):
            run.advance(self.length, self.log)
        return run.step.t

    def _restarted(self) -> Run:
        run = self._cursor or self._restored(self._saved(self._ahead.run))
        run.start(self._number)
        return run

    def shown(self, t: int) -> Shown:
        """Return what the rule showed at pull `t`, which has been played."""
        if t not in self._recent:
            self._replay(t)
        return self._recent[t]

    def _replay(self, t: int) -> None:
        """Play pull `t` again, and keep what it shows.

        If a save is close behind, the pulls between are kept too, for the next steps back.
        """
        saves = bisect_left(self._saves, t, key=lambda save: save[0])
        saved_at, saved = self._saves[saves - 1] if saves else NO_SAVE
        run, first = self._cursor, t
        if run is None or not saved_at <= run.step.t < t:
            run = self._cursor = self._restored(saved) if saved else self._restarted()
            first = saved_at + 1 if t - saved_at <= self._most_recent else t
        if run.step.t < first - 1:
            self._play(self._series(run, Log(), self._goal.to_the_horizon()), first - 1)
        for pull in range(first, t + 1):
            self._keep(pull, watch(run))
