"""What a round adds up to: each student's score and skill."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_engine.algorithms import unsolvable
from bandit_engine.analysis import review
from bandit_engine.running import Deal, Floats, Trace
from bandit_tui.classroom.room.rounds import Entry, Round, Student

DIGITS = 9  # scores that agree this far are a tie


@dataclass(frozen=True)
class Standing:
    """One student's round. The sequences have an item a toss."""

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
        """The measure of skill, where less is better."""
        return round(self.pseudo_regret if self.losses is None else sum(self.losses), DIGITS)

    def key(self, by_skill: bool) -> tuple[bool, float]:
        """To sort by. Stopping early loses little, so by skill it comes after every finisher."""
        return (not self.finished, self.cost) if by_skill else (False, -self.score)


@dataclass(frozen=True)
class Results:
    round: Round
    standings: Sequence[Standing]

    @property
    def solved(self) -> bool:
        """Whether skill is measured against optimal play. If not, it is pseudo-regret."""
        return not unsolvable(self.round.deal.instance, self.round.deal.horizon)

    @property
    def scores(self) -> list[float]:
        """Of those who finished."""
        return [standing.score for standing in self.standings if standing.finished]

    @property
    def deals(self) -> list[Deal]:
        """The games behind `scores`: one for each, or just one if their luck was the same."""
        return list(dict.fromkeys(each.entry.deal for each in self.standings if each.finished))

    def ranked(self, by_skill: bool) -> list[Standing]:
        return sorted(self.standings, key=lambda each: (each.key(by_skill), each.key(not by_skill)))

    def place(self, standing: Standing, by_skill: bool) -> int:
        """From 1. Ties share a place."""
        key = standing.key(by_skill)
        return 1 + sum(other.key(by_skill) < key for other in self.standings)

    def best_share(self) -> Floats:
        """At each toss, the share on a best coin among those who got that far."""
        tosses = max((len(standing.on_best) for standing in self.standings), default=0)
        on_best, playing = np.zeros(tosses), np.zeros(tosses)
        for standing in self.standings:
            on_best[: len(standing.on_best)] += standing.on_best
            playing[: len(standing.on_best)] += 1
        return on_best / playing


def _on_best(played: Trace) -> list[bool]:
    coins, choices = played.deal.coins, played.choices.tolist()
    starts, best, flags = set(coins.phase_starts(len(choices))), [], []
    for t, choice in enumerate(choices, 1):
        if t in starts:
            best = coins.best_at(t)
        flags.append(choice in best)
    return flags


def standing_of(student: Student, entry: Entry) -> Standing:
    deal, choices = entry.deal, list(entry.game.choices)
    played = Trace.of_person(deal, choices).extend()
    outcomes, losses = played.outcomes.tolist(), None
    if not unsolvable(deal.instance, deal.horizon):
        graded = review(choices, outcomes, deal.instance.arms, deal.horizon)
        losses = [move.loss for move in graded.moves]
    regrets = float(played.regret[-1]), float(played.pseudo_regret[-1])
    rewards = played.rewards.tolist()
    return Standing(student, entry, outcomes, rewards, _on_best(played), losses, *regrets)


def results_of(round: Round, students: Sequence[Student]) -> Results:
    return Results(round, [standing_of(each, round.entries[each]) for each in students])
