"""A design round: one problem, a formula from each student, their race, and how they rank."""

import json
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from functools import cached_property
from math import inf
from typing import Any, Self

from bandit_engine.algorithms import Player, able, formula_player, player
from bandit_engine.core import BanditError, check_whole
from bandit_engine.environments import Instance, named_instance
from bandit_engine.running import Deal
from bandit_tui.classroom.activities.designs import racing
from bandit_tui.classroom.activities.designs.racing import RaceResult
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.classroom.room.codes import secret_seed
from bandit_tui.classroom.room.store import now
from bandit_tui.classroom.room.student import Student, in_order_of_joining
from bandit_tui.features.common.reading import read_means, read_whole
from bandit_tui.features.common.saved_game import MAX_TOSSES
from bandit_tui.ui.wording import counted

MOST_DESIGN_ARMS = 20
MOST_GAMES = 10_000
RACE_CELLS = 2_000_000  # games × tosses × arms, for one formula
PRACTICE_SHARE = 5  # a try has a fifth as many games as the race
TRIES_REMEMBERED = 20_000


def read_problem(text: str, horizon: int) -> Instance:
    """Read a number of random coins, a list of means, or an instance's name, but no file."""
    check_whole("Tosses", horizon, 2, MAX_TOSSES)
    if not text:
        raise BanditError("Give a problem: a number of coins, some means, or an instance's name.")
    if text[0].isalpha():
        instance = named_instance(text.lower(), horizon)
    elif text.isdecimal():
        check_whole("Coins", arms := read_whole("Coins", text), 2, MOST_DESIGN_ARMS)
        instance = Instance.uniform(arms)
    else:
        instance = Instance(read_means(text))
    check_whole("Coins", instance.arms, 2, MOST_DESIGN_ARMS)
    instance.check_horizon(horizon)
    return instance


@dataclass(frozen=True)
class HandIn:
    formula: str
    at: str

    @cached_property
    def player(self) -> Player:
        return formula_player(self.formula)


@dataclass(frozen=True)
class Placing:
    """A line of the ranking. A baseline has no student or rank, and a failed formula no rank."""

    who: Player
    result: RaceResult
    student: Student | None = None
    rank: int | None = None


class Design(Activity):
    """A design round is open to formulas, and then revealed, when they race."""

    NOUN, TABLE = "design round", "designs"
    WORK_NOUN, WORK_TABLE = "formula", "formulas"

    def __init__(self, problem: str, horizon: int, *seeds: int) -> None:
        """Read the problem as the teacher typed it. The two seeds are drawn unless given."""
        self.problem, instance = problem, read_problem(problem, horizon)
        seeds = seeds or (secret_seed(), secret_seed())
        # The race's luck is a secret until the reveal.
        self.practice, self.final = (Deal(instance, horizon, seed) for seed in seeds)
        self.hand_ins: dict[Student, HandIn] = {}
        self.results: dict[str, RaceResult] = {}  # by a player's text, once the race is run
        self.tried: dict[str, RaceResult] = {}  # the same, on the practice luck
        self.raced = 0  # how many players have finished the race that is on
        self._rankings: dict[int, list[Placing]] = {}  # by the roster's count of removals

    @property
    def games(self) -> int:
        return min(MOST_GAMES, RACE_CELLS // (self.final.horizon * self.final.instance.arms))

    @property
    def practice_games(self) -> int:
        return self.games // PRACTICE_SHARE

    @property
    def unit(self) -> str:
        """What a loss is counted in, such as heads."""
        return self.final.instance.words.score

    @cached_property
    def description(self) -> str:
        instance, words = self.final.instance, self.final.instance.words
        if self.problem.isdecimal():
            arms = f"{instance.arms} random coins"
        else:
            arms = self.problem if self.problem[0].isalpha() else f"means {self.problem}"
        return f"{arms}, {counted(self.final.horizon, words.pull, words.pulls)}"

    @cached_property
    def baselines(self) -> list[Player]:
        instance = self.final.instance
        names = "optimal", "thompson" if instance.bounded else "normal-thompson", "ucb"
        return able(map(player, names), instance, self.final.horizon)[0]

    @property
    def entrants(self) -> list[Student]:
        """The students who handed in a formula, in the order in which they joined the class."""
        return in_order_of_joining(self.hand_ins)

    def ranking(self) -> list[Placing]:
        """Rank the formulas and the baselines, least loss first. Equal losses share a rank."""
        if not self.results:
            return []
        if (removals := self.room.roster.removals) not in self._rankings:
            self._rankings = {removals: self._rank()}
        return self._rankings[removals]

    def _rank(self) -> list[Placing]:
        players = {student: self.hand_ins[student].player for student in self.entrants}
        results = {student: self.results[who.text] for student, who in players.items()}
        losses = sorted(result.loss for result in results.values() if result.loss is not None)
        placings = [Placing(who, self.results[who.text]) for who in self.baselines]
        for student, result in results.items():
            rank = None if result.loss is None else 1 + bisect_left(losses, result.loss)
            placings.append(Placing(players[student], result, student, rank))
        return sorted(
            placings, key=lambda each: inf if each.result.loss is None else each.result.loss
        )

    @property
    def players(self) -> list[Player]:
        """Each different baseline and formula, even a removed student's, as that can be undone."""
        players = [*self.baselines, *(each.player for each in self.hand_ins.values())]
        return list({who.text: who for who in players}.values())

    def hand_in(self, student: Student, formula: str) -> None:
        """Take a student's formula, in place of any that they handed in before."""
        if not self.open:
            raise BanditError("The design round is over.")
        self.hand_ins[student] = HandIn(str(formula_player(formula).settings["formula"]), now())
        self.save_work(student, *astuple(self.hand_ins[student]))

    def reveal(self) -> None:
        if self.open:
            self.room.make_way(self)
            self.move_to("revealed")

    async def prepare(self) -> None:
        """Wait until the baselines have had their practice, after which a try is quick."""

        async def work() -> None:
            await racing.warm_up(self.practice, self.practice_games)
            self.tried |= await racing.race(self.baselines, self.practice, self.practice_games)

        await self.shared("practice", work)

    async def practise(self, who: Player) -> RaceResult:
        """Try a formula on the practice luck. Each is played once for the whole class."""
        await self.prepare()
        if who.text not in self.tried:
            result = await racing.try_out(who, self.practice, self.practice_games)
            if len(self.tried) >= TRIES_REMEMBERED:
                self.tried = {each.text: self.tried[each.text] for each in self.baselines}
            self.tried[who.text] = result
        return self.tried[who.text]

    async def race(self) -> None:
        """Wait for a revealed round's results. A race that a restart cut short runs again."""

        def note_progress(finished: int) -> None:
            self.raced = finished
            self.room.note_change()

        async def work() -> None:
            self.raced = 0
            self.results = await racing.race(self.players, self.final, self.games, note_progress)
            self.save()

        if self.open:
            raise BanditError(f"Design round {self.number} is raced when it is revealed.")
        if not self.results:
            await self.shared("race", work)

    def give_way(self, newcomer: Activity) -> None:
        """Stay open through activities of other kinds, but refuse a second design round."""
        if self.open and isinstance(newcomer, Design):
            raise BanditError(f"Reveal design round {self.number} before you start another.")

    def needs(self, student: Student) -> bool:
        return self.open and student not in self.hand_ins

    def status(self, student: Student) -> str:
        if not self.open:
            return "The formulas have raced."
        return "Your formula is in." if student in self.hand_ins else "A design round is open."

    def to_row(self) -> Sequence[object]:
        results = json.dumps({text: astuple(result) for text, result in self.results.items()})
        deals = self.final.horizon, self.practice.seed, self.final.seed
        return self.problem, *deals, self.open, results

    @classmethod
    def from_row(cls, *row: Any) -> Self:
        *terms, is_open, stored = row
        design = cls(*terms)
        design.state = "open" if is_open else "revealed"
        results = {text: _stored_result(*result) for text, result in json.loads(stored).items()}
        design.results = results if all(who.text in results for who in design.baselines) else {}
        return design

    def restore_work(self, student: Student, *row: Any) -> None:
        hand_in = HandIn(row[0], str(row[1]))
        if hand_in.player.text not in self.results:  # it hasn't raced, so all must race again
            self.results = {}
        self.hand_ins[student] = hand_in


def _stored_result(loss: float | None, se: float | None, level: bool, fault: str) -> RaceResult:
    return RaceResult(loss and float(loss), se and float(se), bool(level), str(fault))
