"""A record of every pull in one run, with the numbers on which it was chosen."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_engine import loop
from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.algorithms.greedy import explain_mean
from bandit_engine.class_host import class_rule
from bandit_engine.custom import ClassPlayer, Entrant, load_players
from bandit_engine.errors import BanditError, check_whole
from bandit_engine.game import Deal, Game, as_chosen
from bandit_engine.isolation import Halt, isolated
from bandit_engine.players import Player, only, player
from bandit_engine.state import Arms, Turn

MAX_CELLS = 2_000_000  # arms × horizon: 48 MB a trace

Floats = NDArray[np.float64]


def explain_person(moment: Moment) -> str:
    if not moment.tries:
        return "it had no result yet."
    best = max(range(len(moment.pulls)), key=lambda arm: moment.indices[arm])
    if moment.indices[moment.choice] == moment.indices[best]:
        return explain_mean(moment)
    pay = f" × pay {moment.values[moment.choice]:g}" if moment.valued else ""
    own = f"{moment.record}{pay} = {moment.indices[moment.choice]:.2f}"
    return f"its mean was {own}; coin {best + 1} led with {moment.indices[best]:.2f}."


def choose_as_person(arms: Arms, turn: Turn, choices: Any) -> int:
    for arm in arms:
        arm.index = arm.value * arm.mean
    return as_chosen(arms, turn, choices)


PERSON = Algorithm(
    name="you",
    title="You",
    formula="your own judgement",
    summary="The choices that were made at the keyboard.",
    source="",
    shows="mean",
    choose=choose_as_person,
    explain=explain_person,
)


def check_size(deal: Deal) -> None:
    if deal.horizon * deal.instance.arms > MAX_CELLS:
        raise BanditError(
            f"A replay keeps every arm's index at every pull, so arms × horizon may be at most "
            f"{MAX_CELLS:,}. With {deal.instance.arms:,} arms that is a horizon of "
            f"{MAX_CELLS // deal.instance.arms:,}; simulate goes further."
        )


class Trace:
    """One player's run. It is played as far as `extend` asks; the arrays cover that much."""

    def __init__(
        self,
        deal: Deal,
        text: str,
        title: str,
        algorithm: Algorithm,
        constants: Any,
        settings: Mapping[str, Any],
        stream: int = 0,
    ) -> None:
        check_size(deal)
        self.deal, self.text, self.title, self.algorithm = deal, text, title, algorithm
        self.settings = settings
        self.length = deal.horizon
        self.played = 0
        self._constants = constants
        self._log = np.empty((deal.horizon, loop.PER_ARM + 3 * deal.instance.arms))
        # Shuffled arms are played in their first order, so that ties break alike for a whole class.
        self._places = np.argsort(deal.instance.tapes)
        self._shuffled = bool((np.diff(self._places) < 0).any())
        instance = (
            deal.instance.shuffled(self._places.tolist()) if self._shuffled else deal.instance
        )
        self._run = loop.new_run(instance, deal.horizon, deal.seed, stream, self._log.data)
        loop.start(self._run, deal.run)

    @classmethod
    def of(cls, deal: Deal, who: str | Player, halt: Halt | None = None) -> "Trace":
        """A built-in algorithm's trace, not yet played. A class is played whole, or to `halt`."""
        who = player(who)
        who.check(deal.instance, deal.horizon)
        constants = who.constants(deal.instance.arms, deal.horizon)
        made = cls(deal, who.text, who.title, who.algorithm, constants, who.settings, who.stream)
        if isinstance(who, ClassPlayer):
            made._log, made.played = isolated(_class_log, deal, who, halt=halt), deal.horizon
        return made

    @classmethod
    def of_person(cls, deal: Deal, choices: Sequence[int], title: str = "You") -> "Trace":
        """The trace of given choices, which may stop short of the horizon."""
        Game(deal, choices)  # refuses an impossible choice
        made = cls(
            deal, PERSON.name, title, PERSON, [deal.instance.tapes[arm] for arm in choices], {}
        )
        made.length = len(choices)
        return made

    def extend(self, t: int | None = None) -> "Trace":
        """Play on to pull `t`, or to the end, in plain Python."""
        t = self.length if t is None else min(t, self.length)
        if t > self.played:
            loop.advance(self.algorithm.choose, self.algorithm.learn, self._constants, self._run, t)
            self._take_in(t)
        return self

    def finish_compiled(self) -> "Trace":
        """Play a built-in algorithm to the end with the lab's compiled loop: the same pulls."""
        from bandit_engine.compiled import play_compiled

        run = self._run._replace(log=self._log)
        sums = np.zeros((1, 4, 2)), np.zeros((1, 3)), np.zeros(len(run.arms))
        times = np.array([self.length])
        play_compiled(self.algorithm.name, self._constants, run, self.deal.run, times, *sums)
        self.played = 0
        self._take_in(self.length)
        return self

    def _take_in(self, t: int) -> None:
        """Count the rows up to `t` as played, with each arm in its place in the deal."""
        if self._shuffled:
            rows = self._log[self.played : t]
            rows[:, loop.CHOICE] = self._places[rows[:, loop.CHOICE].astype(int)]
            per_arm = rows[:, loop.PER_ARM :].reshape(len(rows), -1, 3)
            rows[:, loop.PER_ARM :] = per_arm[:, self.deal.instance.tapes].reshape(len(rows), -1)
        self.played = t

    @property
    def choices(self) -> NDArray[np.int64]:
        return self._log[: self.played, loop.CHOICE].astype(np.int64)

    @property
    def outcomes(self) -> Floats:
        """Each pull's result in [0, 1], before the arm's value multiplies it."""
        return self._log[: self.played, loop.OUTCOME]

    @property
    def rewards(self) -> Floats:
        rewards: Floats = self.outcomes * np.array(self.deal.instance.values)[self.choices]
        return rewards

    @property
    def indices(self) -> Floats:
        """A row per pull: each arm's number at that choice. An absent arm has −inf."""
        return self._log[: self.played, loop.PER_ARM :: 3]

    @property
    def total_reward(self) -> Floats:
        """Running totals, like `regret` and `pseudo_regret`."""
        return self._log[: self.played, loop.REWARD]

    @property
    def regret(self) -> Floats:
        return self._log[: self.played, loop.REGRET]

    @property
    def pseudo_regret(self) -> Floats:
        return self._log[: self.played, loop.PSEUDO_REGRET]

    def pulls(self, t: int) -> list[int]:
        """How often each arm was pulled in the first `t` pulls."""
        choices = self._log[: min(t, self.played), loop.CHOICE].astype(np.intp)
        return list(np.bincount(choices, minlength=self.deal.instance.arms).tolist())

    def moment(self, t: int) -> Moment:
        """Pull `t`, counted from 1."""
        check_whole("The pull", t, 1, self.played)
        instance, row = self.deal.instance, self._log[t - 1].tolist()
        indices, pulls, successes = (row[loop.PER_ARM + column :: 3] for column in range(3))
        choice = int(row[loop.CHOICE])
        chosen_on = indices[choice]
        present = [span.arrives <= t < span.leaves for span in instance.spans]
        if self.algorithm.shows == "mean":  # a rule that has committed works them out no more
            for arm, value in enumerate(instance.values):
                if not present[arm]:
                    indices[arm] = -inf
                elif indices[arm] < inf:
                    indices[arm] = value * (successes[arm] / pulls[arm]) if pulls[arm] else 0.0
        reported = (t - 1) // instance.batch * instance.batch - instance.delay
        latest = self._log[max(reported - 1, 0)]
        return Moment(
            t=t,
            horizon=self.deal.horizon,
            choice=choice,
            exploring=bool(row[loop.EXPLORING]),
            indices=indices,
            pulls=pulls,
            successes=successes,
            values=instance.values,
            settings=self.settings,
            present=present,
            chosen_on=chosen_on,
            latest=(int(latest[loop.CHOICE]), latest[loop.OUTCOME]) if reported > 0 else None,
            earlier_choices=self._log[: t - 1, loop.CHOICE],
            constants=self._constants,
        )


def _class_log(deal: Deal, who: ClassPlayer) -> Floats:
    algorithm = class_rule(who, deal.instance, deal.seed, deal.run)
    return Trace(deal, who.text, who.title, algorithm, (), {}).extend()._log


def trace(deal: Deal, who: Entrant) -> Trace:
    """Play one algorithm through a deal."""
    return Trace.of(deal, only(load_players(who), who)).extend()
