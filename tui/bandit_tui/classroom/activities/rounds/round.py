"""A round: one set of coins for the whole class, and each student's game on them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from bandit_engine.core import BanditError
from bandit_engine.environments import SCENARIOS, Words
from bandit_engine.running import Deal, Game
from bandit_tui.classroom.activities.rounds.dealing import dealt_to_names, secret_order
from bandit_tui.classroom.activities.rounds.truth import RoundTruth
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.classroom.room.codes import secret_seed
from bandit_tui.classroom.room.student import Student, in_order_of_joining
from bandit_tui.store.history import History
from bandit_tui.store.instances import instance_from_json, instance_to_json

FROM_FILE = "file"  # a round's `scenario`, if its coins came from a teacher's file


class Entry:
    """One student's game, in the class's coin numbers.

    Until the reveal they see the class's coin `order[i]` at position i.
    """

    def __init__(self, deal: Deal, order: Sequence[int], positions: Sequence[int] = ()) -> None:
        self.deal, self.order = deal, order
        self.game = Game(deal)
        self.positions: list[int] = []  # where each coin that they tossed was shown
        for position in positions:
            self.toss(position)

    def toss(self, position: int) -> None:
        self.game.toss(self.order[position])
        self.positions.append(position)


@dataclass(eq=False)
class Round(Activity):
    """A round is open, then perhaps closed to tosses, and then revealed."""

    NOUN, TABLE = "round", "rounds"
    WORK_NOUN, WORK_TABLE = "game", "entries"

    deal: Deal
    scenario: str = ""
    same_luck: bool = False
    state: str = "open"
    entries: dict[Student, Entry] = field(default_factory=dict)

    def deal_for(self, order: Sequence[int], seed: int) -> Deal:
        """Return the game of a student with this order and, unless luck is shared, this seed."""
        if self.same_luck:
            return self.deal
        coins = dealt_to_names(self.deal.coins, order) if self.names_differ else self.deal.coins
        return Deal(coins, self.deal.horizon, seed)

    @property
    def words(self) -> Words:
        return self.deal.instance.words

    @property
    def revealed(self) -> bool:
        return self.state == "revealed"

    @property
    def source(self) -> str:
        """The name that `--instance` would take for its story, if there is one."""
        return "" if self.scenario == FROM_FILE else self.scenario

    @property
    def names_differ(self) -> bool:
        """Whether each student has other names on the coins."""
        return self.scenario in (*SCENARIOS, FROM_FILE) and not self.same_luck

    @cached_property
    def truth(self) -> RoundTruth:
        """The true means and the best coins, which are a secret until the reveal."""
        return RoundTruth(self.deal)

    def tosses_of(self, student: Student) -> int:
        return len(self.entries[student].positions) if student in self.entries else 0

    def finished(self, student: Student) -> bool:
        return self.tosses_of(student) == self.deal.horizon

    @property
    def players(self) -> list[Student]:
        """The students who have tossed, in the order in which they joined the class."""
        return [each for each in in_order_of_joining(self.entries) if self.entries[each].positions]

    @property
    def hall(self) -> list[Student]:
        """The students who are here, and those who have begun the round and are away."""
        roster = self.room.roster
        return [each for each in roster.students if each in roster.present or self.tosses_of(each)]

    def entry(self, student: Student) -> Entry:
        """Return the student's one game in this round. It is saved from its first toss."""
        if student not in self.entries:
            order = secret_order(self.deal.instance.arms)
            self.entries[student] = Entry(self.deal_for(order, secret_seed()), order)
        return self.entries[student]

    def toss(self, student: Student, position: int) -> None:
        entry = self.entry(student)
        if not self.open or entry.game.over:
            raise BanditError(f"Round {self.number} is over.")
        if not (0 <= position < entry.game.arms and entry.game.is_open(entry.order[position])):
            raise BanditError(f"There is no coin {position + 1} to toss.")
        entry.toss(position)
        self.save_work(student, _digits(entry.order), _digits(entry.positions), entry.deal.seed)

    def close(self) -> None:
        if self.open:
            self.move_to("closed")

    def reveal(self) -> None:
        if not self.revealed:
            self.move_to("revealed")

    @property
    def holds_hall(self) -> bool:
        return not self.revealed

    def give_way(self, newcomer: Activity) -> None:
        if not self.revealed:
            raise BanditError(f"Reveal round {self.number} before you start another.")

    def needs(self, student: Student) -> bool:
        return self.open and not self.finished(student)

    def awaits(self, student: Student) -> bool:
        return self.open or (not self.revealed and self.tosses_of(student) > 0)

    def calls(self, student: Student) -> bool:
        return self.open or (self.revealed and self.tosses_of(student) > 0)

    def status(self, student: Student) -> str:
        state = self.state if self.revealed or self.needs(student) else "waiting for its reveal"
        return f"Round {self.number} is {state}."

    def add_to(self, history: History, student: Student) -> None:
        """Copy in the student's finished games, from every round revealed since they last came."""
        filed = int(history.recall("rounds filed", "0"))
        for round in self.series.all:
            if round.number > filed and round.revealed:
                if round.finished(student):
                    game = round.entries[student].game.reveal()
                    key = history.begin("class", round.source, game.deal)
                    history.update(key, game.choices, game.outcomes, game.reward, "class round")
                history.remember("rounds filed", str(round.number))

    def to_row(self) -> Sequence[object]:
        deal, instance = self.deal, instance_to_json(self.deal.instance)
        return self.scenario, instance, deal.horizon, deal.seed, self.state, self.same_luck

    @classmethod
    def from_row(cls, *row: Any) -> Self:
        scenario, instance, horizon, seed, state, same_luck = row
        if state not in ("open", "closed", "revealed"):
            raise ValueError
        deal = Deal(instance_from_json(instance), horizon, seed)
        return cls(deal, scenario, bool(same_luck), state)

    def restore_work(self, student: Student, *row: Any) -> None:
        order, positions, seed = _arms(row[0]), _arms(row[1]), row[2]
        if sorted(order) != list(range(self.deal.instance.arms)):
            raise ValueError
        self.entries[student] = Entry(self.deal_for(order, seed), order, positions)


def _digits(arms: Sequence[int]) -> str:
    return "".join(str(arm + 1) for arm in arms)


def _arms(digits: str) -> list[int]:
    return ["123456789".index(digit) for digit in digits]
