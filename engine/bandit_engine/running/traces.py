"""A record of every pull in one run, with the numbers on which it was chosen."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandit_engine.algorithms.classes import Entrant, load_players
from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.person import PERSON
from bandit_engine.algorithms.players import Player, only, player
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.environments.contexts import SeenContext
from bandit_engine.running.deal import Deal, check_deal
from bandit_engine.running.game import Game
from bandit_engine.running.process import Halt, isolated
from bandit_engine.running.results import Floats
from bandit_engine.running.rewinding import Recording, Rewinder
from bandit_engine.running.verdicts import Verdict, verdicts_on

MAX_CELLS = 2_000_000  # arms × horizon


def check_size(deal: Deal) -> None:
    if deal.horizon * deal.instance.arms > MAX_CELLS:
        raise BanditError(
            f"A replay can show every arm's index at every pull, so arms × horizon may be at most "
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
        settings: Mapping[str, Any],
        source: Rewinder | Recording,
    ) -> None:
        self.deal, self.text, self.title, self.algorithm = deal, text, title, algorithm
        self.settings, self._source, self._log = settings, source, source.log
        self._indices = np.empty((0, deal.instance.arms))
        self._latest: Moment | None = None
        self._verdicts: dict[int, Verdict] = {}  # by pull, for those that have been asked for

    @classmethod
    def of(cls, deal: Deal, who: str | Player, halt: Halt | None = None) -> "Trace":
        """Return a player's trace, for `extend` to play. A user's class is played at once."""
        check_deal(deal)
        check_size(deal)
        deal, who = deal.recorded, player(who)
        who.check(deal.instance, deal.horizon, deal.goal)
        source = isolated(_source, deal, who, halt=halt) if who.foreign else _source(deal, who)
        return cls(deal, who.text, who.title, who.algorithm, who.settings, source)

    @classmethod
    def of_person(
        cls, deal: Deal, choices: Sequence[int], title: str = "You", answer: int | None = None
    ) -> "Trace":
        """Return the trace of given choices, which may stop short of the horizon.

        `answer` is the arm that the person then named as the best, whatever the pulls suggested.
        """
        choices = Game(deal, choices).choices  # which refuses an impossible choice
        check_size(deal := deal.recorded)
        run = deal.seat(PERSON.rule(deal.problem, choices))
        made = cls(deal, PERSON.name, title, PERSON, {}, Rewinder(run, deal.run, len(choices)))
        if answer is not None:
            made._verdicts[len(choices)] = Verdict(answer)
        return made

    @property
    def length(self) -> int:
        """The number of pulls. For a run that stops when sure, it is the cap until the run ends."""
        return self._source.length

    @property
    def played(self) -> int:
        return self._source.played

    @property
    def fault(self) -> str:
        """Why it can go no further than it has, such as a formula's NaN; empty if it can."""
        return self._source.fault

    def lacks(self, t: int) -> bool:
        """Return whether any of the first `t` pulls is yet to be played, and can be."""
        return self.played < min(t, self.length) and not self.fault

    def play_on(self, t: int) -> None:
        """Play towards pull `t` for about a millisecond, or until a `fault`."""
        if self.lacks(t):
            self._source.play_on(min(t, self.length))

    def extend(self, t: int | None = None) -> "Trace":
        """Play on to pull `t`, or to the end."""
        t = self.length if t is None else min(t, self.length)
        while self.lacks(t):
            self.play_on(t)
        if self.played < min(t, self.length):
            raise BanditError(self.fault)
        return self

    @property
    def choices(self) -> NDArray[np.int64]:
        return np.asarray(self._log.choices)[: self.played]

    @property
    def outcomes(self) -> Floats:
        """Each pull's result, before the arm's value multiplies it."""
        return np.asarray(self._log.outcomes)[: self.played]

    @property
    def rewards(self) -> Floats:
        rewards: Floats = self.outcomes * np.array(self.deal.instance.values)[self.choices]
        return rewards

    @property
    def indices(self) -> Floats:
        """A row per pull: each arm's number at that choice. An absent arm has −inf."""
        if (known := len(self._indices)) < self.played:
            rows = np.empty((self.played, self.deal.instance.arms))
            rows[:known] = self._indices
            for t in range(known + 1, self.played + 1):
                rows[t - 1] = self._source.shown(t).indices
            self._indices = rows
        return self._indices

    @property
    def total_reward(self) -> Floats:
        """The reward so far at each pull. `regret` and `pseudo_regret` are running totals too."""
        return np.asarray(self._log.reward)[: self.played]

    @property
    def regret(self) -> Floats:
        return np.asarray(self._log.regret)[: self.played]

    @property
    def pseudo_regret(self) -> Floats | None:
        if not self.deal.instance.has("pseudo_regret"):
            return None
        return np.asarray(self._log.pseudo_regret)[: self.played]

    def regrets(self, pseudo: bool) -> Floats:
        """Return `pseudo_regret` if that is asked for and exists, or else `regret`."""
        running = self.pseudo_regret if pseudo else None
        return self.regret if running is None else running

    @property
    def remarks(self) -> NDArray[np.int64]:
        """The environment's `remark` on each pull, whose meaning the problem's kind gives."""
        return np.asarray(self._log.remarks)[: self.played]

    def context(self, t: int) -> SeenContext | None:
        """Return what every player was shown before pull `t`, counted from 1."""
        check_whole("The pull", t, 1, self.deal.horizon)
        return self.deal.coins.context_at(t)

    @cached_property
    def context_numbers(self) -> list[int | None]:
        """The number of the context at each pull, played or not."""
        return [context.number for context in self.deal.coins.contexts_until(self.length)]

    def pulls(self, t: int) -> list[int]:
        """Return how often each arm was pulled in the first `t` pulls."""
        check_whole("The number of pulls", t, 0, self.deal.horizon)
        return list(np.bincount(self.choices[:t], minlength=self.deal.instance.arms).tolist())

    def verdict(self, t: int | None = None) -> Verdict:
        """Return the arm that it would name as best after pull `t`, or the last, and how surely."""
        t = self.played if t is None else t
        check_whole("The pull", t, 1, self.played)
        return self.verdicts([t])[0]

    def verdicts(self, times: Sequence[int]) -> list[Verdict]:
        """Return the verdict after each of these pulls, which it has made."""
        deal, known = self.deal, self._verdicts
        if new := sorted(set(times) - known.keys()):
            found = verdicts_on(deal, self._log.choices, self._log.outcomes, new)
            known |= zip(new, found, strict=True)
            if new[-1] == deal.horizon and not deal.problem.delta and self._source.survivor >= 0:
                known[deal.horizon] = Verdict(self._source.survivor)
        return [known[t] for t in times]

    def moment(self, t: int) -> Moment:
        """Return the choice at pull `t`, counted from 1, with the numbers behind it."""
        check_whole("The pull", t, 1, self.played)
        if self._latest is None or self._latest.t != t:
            self._latest = Moment(
                **vars(self._source.shown(t)),
                t=t,
                horizon=self.deal.horizon,
                choice=self._log.choices[t - 1],
                values=self.deal.instance.values,
                present=self.deal.instance.open_at(t),
                settings=self.settings,
            )
        return self._latest


def _source(deal: Deal, who: Player) -> Rewinder | Recording:
    run = deal.seat(who.rule(deal.problem), who.stream)
    if who.algorithm.rewinds:
        return Rewinder(run, deal.run, deal.horizon, deal.goal)
    return Recording(run, deal.run, deal.goal)


def trace(deal: Deal, who: Entrant) -> Trace:
    """Play one algorithm through a deal."""
    return Trace.of(deal, only(load_players(who), who)).extend()
