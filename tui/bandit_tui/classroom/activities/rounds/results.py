"""What a round adds up to: each student's score and skill."""

from bisect import bisect_left
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby

import numpy as np

from bandit_engine.algorithms import unsolvable
from bandit_engine.analysis import Played, TossTable
from bandit_engine.core import BanditError
from bandit_engine.running import Deal, Floats, Game, Reveal
from bandit_tui.classroom.activities.rounds.round import Entry, Round
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.common.background import in_thread

DIGITS = 9  # scores that agree this far are a tie


@dataclass(frozen=True)
class Standing:
    """How one student did in a round. Each sequence has an item for each toss."""

    student: Student
    entry: Entry
    outcomes: Sequence[float]
    rewards: Sequence[float]
    on_best: Sequence[bool]
    losses: Sequence[float] | None  # expected heads lost, if the game can be solved
    regret: float
    pseudo_regret: float

    @property
    def finished(self) -> bool:
        return len(self.outcomes) == self.entry.deal.horizon

    @cached_property
    def score(self) -> float:
        return round(sum(self.rewards), DIGITS)

    @cached_property
    def cost(self) -> float:
        """What their choices were expected to lose, which is the measure of skill."""
        return round(self.pseudo_regret if self.losses is None else sum(self.losses), DIGITS)

    def key(self, by_skill: bool) -> tuple[bool, float]:
        """Return what to sort by. A game cut short loses little, so by skill it comes last."""
        return (not self.finished, self.cost) if by_skill else (False, -self.score)


@dataclass(frozen=True)
class RoundResults:
    round: Round
    standings: Sequence[Standing]

    @cached_property
    def solved(self) -> bool:
        """Whether skill is measured against optimal play. If not, it is pseudo-regret."""
        return not unsolvable(self.round.deal.instance, self.round.deal.horizon)

    @cached_property
    def scores(self) -> tuple[float, ...]:
        """The scores of those who finished."""
        return tuple(standing.score for standing in self.standings if standing.finished)

    @cached_property
    def by_student(self) -> dict[Student, Standing]:
        return {standing.student: standing for standing in self.standings}

    @property
    def deals(self) -> list[Deal]:
        """The deals of those who finished. There is just one if their luck was the same."""
        return list(dict.fromkeys(each.entry.deal for each in self.standings if each.finished))

    def ranked(self, by_skill: bool) -> list[Standing]:
        return sorted(self.standings, key=lambda each: (each.key(by_skill), each.key(not by_skill)))

    def place(self, standing: Standing, by_skill: bool) -> int:
        """Return a student's place, from 1. Ties share a place."""
        return 1 + bisect_left(self._keys[by_skill], standing.key(by_skill))

    @cached_property
    def _keys(self) -> dict[bool, list[tuple[bool, float]]]:
        return {by: sorted(each.key(by) for each in self.standings) for by in (False, True)}

    def podium(self, by_skill: bool) -> list[list[Standing]]:
        """Return the top three results by skill or by score, each with all who share it.

        Stopping early shows no skill, so by skill only finishers stand on it.
        """
        ranked = [each for each in self.ranked(by_skill) if each.finished or not by_skill]
        return [list(tied) for _, tied in groupby(ranked, lambda each: each.key(by_skill))][:3]

    @cached_property
    def best_share(self) -> Floats:
        """The share on a best coin at each toss, among those who got that far."""
        tosses = max((len(standing.on_best) for standing in self.standings), default=0)
        on_best, playing = np.zeros(tosses), np.zeros(tosses)
        for standing in self.standings:
            on_best[: len(standing.on_best)] += standing.on_best
            playing[: len(standing.on_best)] += 1
        return on_best / playing


def _losses(deal: Deal, games: Sequence[Reveal]) -> Sequence[list[float] | None]:
    if not games or unsolvable(deal.instance, deal.horizon):
        return [None] * len(games)
    arms = deal.instance.arms
    graded = TossTable([Played(arms, game.choices, game.outcomes, deal.horizon) for game in games])
    ends = np.cumsum([len(game.choices) for game in games])
    return [losses.tolist() for losses in np.split(graded.losses, ends[:-1])]


def results_so_far(round: Round) -> RoundResults:
    """Work out the players' results. It may run in a thread while they go on tossing."""
    students = round.players
    entries = [round.entries[student] for student in students]
    games = [
        (Game(each.deal, each.game.choices.copy()) if round.open else each.game).so_far()
        for each in entries
    ]
    standings = []
    for student, entry, game, losses in zip(
        students, entries, games, _losses(round.deal, games), strict=True
    ):
        choices = np.array(game.choices)
        rewards = (np.take(entry.game.values, choices) * game.outcomes).tolist()
        on_best = round.truth.on_best(choices).tolist()
        assert game.pseudo_regret is not None, "a round has no adversary"
        regrets = game.regret, game.pseudo_regret
        standings.append(
            Standing(student, entry, game.outcomes, rewards, on_best, losses, *regrets)
        )
    return RoundResults(round, standings)


def results_of(round: Round) -> Awaitable[RoundResults]:
    """Work out a revealed round's results, once, and again after a removal or its undoing."""
    if not round.revealed:
        raise BanditError(f"Round {round.number} stays secret until it is revealed.")
    work = partial(in_thread, lambda _: results_so_far(round))
    return round.shared(round.room.roster.removals, work)


def known_results(round: Round) -> RoundResults | None:
    """Return the round's results, if they have been worked out."""
    results: RoundResults | None = round.known(round.room.roster.removals)
    return results
