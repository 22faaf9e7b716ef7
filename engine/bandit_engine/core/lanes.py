"""A series whose runs are played side by side, all at the same pull, for a core's vector units."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from bandit_engine.core.copies import ABREAST, LANES, Copies
from bandit_engine.core.goal import MOST_REWARD
from bandit_engine.core.loop import Run
from bandit_engine.core.series import MeasuredRuns

NO_ARM = -1


class Chooser(ABC):
    """Makes the choices of a rule's own `choose`, ties included, for every lane at once."""

    @abstractmethod
    def score(self, runs: Copies[Run]) -> None:
        """Work out the arms' scores in all the runs, each of which has begun the same pull."""

    @abstractmethod
    def choice(self, lane: int, run: Run) -> int:
        """Return the lane's arm, or NO_ARM where the rule would report a fault."""


class Group:
    """A run in each lane, and what chooses for them."""

    def __init__(self, run: Run) -> None:
        self.runs, self.chooser = Copies(run), run.rule.chooser()

    def score(self) -> None:
        """Begin the next pull in every lane, and work out the arms' scores."""
        for lane in range(LANES):
            self.runs[lane].begin()
        self.chooser.score(self.runs)

    def pull(self) -> bool:
        """Finish the pull in every lane, and return whether a run met a fault instead."""
        for lane in range(LANES):
            arm = self.chooser.choice(lane, self.runs[lane])
            if arm == NO_ARM:
                return True
            self.runs[lane].pull(arm)
        return False


class Lanes(MeasuredRuns):
    """Plays its runs side by side, with exactly the results of a `Series` for the most reward.

    If a rule meets a fault, it stops and sets `faulty`. It has two groups, so that a core can work
    on one while it waits for the other's results. Unlike a series, it can't be handed over between
    plain and compiled code.
    """

    def __init__(self, run: Run, first: int, runs: int, times: Sequence[int], steps: bool) -> None:
        super().__init__(run, first, runs, times, steps, MOST_REWARD)
        self.one, self.other = Group(run), Group(run)
        self.faulty = False

    def play(self, pulls: int) -> int:
        """Make at most this many more pulls in each lane, and return how many runs are left."""
        step = self.one.runs[0].step
        while pulls > 0 and self.done < self.runs and not self.faulty:
            if step.t == step.horizon:
                self.start()
            stop = min(self.times[self.point], step.t + pulls)
            pulls -= stop - step.t
            self.advance(stop - step.t)
            if stop == self.times[self.point]:
                self.measure()
        return 0 if self.faulty else self.runs - self.done

    def group(self, number: int) -> Group:
        return self.other if number else self.one

    def seated(self, place: int) -> Run:
        return self.group(place // LANES).runs[place % LANES]

    def start(self) -> None:
        """Begin the next runs. Lanes that are left over repeat the last, and aren't measured."""
        for place in range(ABREAST):
            self.seated(place).start(self.first + min(self.done + place, self.runs - 1))

    def advance(self, pulls: int) -> None:
        groups = 2 if self.runs - self.done > LANES else 1
        for _ in range(pulls):
            for number in range(groups):
                self.group(number).score()
            for number in range(groups):
                self.faulty |= self.group(number).pull()

    def measure(self) -> None:
        used = min(ABREAST, self.runs - self.done)
        for place in range(used):
            self.scorer.measure(self.seated(place), self.point, self.done + place)
        self.point += 1
        if self.point == len(self.times):
            for place in range(used):
                self.finish(self.seated(place))
