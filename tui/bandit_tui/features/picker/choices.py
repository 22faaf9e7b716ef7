"""The algorithms on offer, by family, and which of them are ticked."""

from collections.abc import Sequence
from dataclasses import dataclass

from bandit_engine.algorithms import ALGORITHMS, Family, Player, player
from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.features.common.formula import is_formula
from bandit_tui.features.common.lineup import MAX_PANES


@dataclass(eq=False)
class Candidate:
    who: Player
    ticked: bool
    objection: str | None  # why it can't play here

    @property
    def place(self) -> tuple[int, bool, int]:
        """The order in a list: by family, then as registered, with classes before formulas."""
        who = self.who
        within = 0 if who.foreign else list(ALGORITHMS).index(who.name)
        return list(Family).index(who.algorithm.family), not who.foreign, within


def is_repeat(who: Player, others: Sequence[Player]) -> bool:
    """Return whether a built-in algorithm is among the others, with the same constants."""
    return not who.foreign and any(
        (other.name, other.settings) == (who.name, who.settings) for other in others
    )


def unrepeated(players: Sequence[Player]) -> list[Player]:
    return [who for place, who in enumerate(players) if not is_repeat(who, players[:place])]


class Choices:
    def __init__(self, deal: Deal, chosen: Sequence[Player]) -> None:
        self._deal = deal
        names = {who.name for who in chosen if not who.foreign}
        others = [player(name) for name in ALGORITHMS if name not in names]
        # In the order of a replay's panes, which is not that of the list.
        self._order = [self._candidate(who, True) for who in unrepeated(chosen)]
        self._order += [self._candidate(who, False) for who in others if not is_formula(who)]
        self.listed = sorted(self._order, key=lambda candidate: candidate.place)

    def _candidate(self, who: Player, ticked: bool) -> Candidate:
        deal = self._deal
        return Candidate(who, ticked, who.objection(deal.instance, deal.horizon, deal.goal))

    @property
    def first(self) -> int:
        """The place in the list of the first that was chosen."""
        return self.listed.index(self._order[0])

    @property
    def chosen(self) -> list[Player]:
        return [candidate.who for candidate in self._order if candidate.ticked]

    def toggle(self, candidate: Candidate) -> None:
        if not candidate.ticked:
            _check(candidate)
        candidate.ticked = not candidate.ticked

    def keep_only(self, candidate: Candidate) -> None:
        _check(candidate)
        for each in self._order:
            each.ticked = each is candidate

    def put(self, players: Sequence[Player], old: Candidate | None = None) -> int:
        """Tick these players, in place of any `old` one, and return where the first is listed."""
        players = unrepeated(players)
        new = [self._candidate(who, True) for who in players]
        for candidate in new:
            _check(candidate)
        place = self._order.index(old) if old else len(self._order)
        before, after = (
            [each for each in part if not is_repeat(each.who, players)]
            for part in (self._order[:place], self._order[place + 1 :])
        )
        order = before + new + after
        if sum(each.ticked for each in order) > MAX_PANES:
            raise BanditError(f"That would make more than {MAX_PANES} algorithms.")
        self._order, self.listed = order, sorted(order, key=lambda candidate: candidate.place)
        return self.listed.index(new[0])


def _check(candidate: Candidate) -> None:
    if candidate.objection:
        raise BanditError(f"{candidate.who.title} can't play here: {candidate.objection}.")
