"""What a round's reveal tells, worked out once for every screen that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bandit_engine.running import Deal
from bandit_tui.features.common.kinds.looks import look_of


@dataclass(frozen=True)
class Case:
    """Tosses that had the same coins: a whole game, a stretch of it, or one kind of reader's."""

    label: str
    tosses: Sequence[int]  # from 0
    worths: Sequence[float | None]  # value × mean; None for a coin that isn't there
    best: Sequence[int]


class RoundTruth:
    def __init__(self, deal: Deal) -> None:
        self._coins, self._horizon = deal.coins, deal.horizon

    @cached_property
    def cases(self) -> list[Case]:
        stretches = look_of(self._coins).stretches(self._coins, self._horizon)
        return [self._case(each.label, each.pulls, each.means) for each in stretches]

    def _case(self, label: str, tosses: Sequence[int], means: Sequence[float | None]) -> Case:
        pairs = zip(means, self._coins.values, strict=True)
        worths = [None if mean is None else mean * value for mean, value in pairs]
        return Case(label, tosses, worths, self._coins.best_of(means))

    @cached_property
    def _is_best(self) -> NDArray[np.bool_]:
        table = np.zeros((self._horizon, self._coins.arms), bool)
        for t, row in enumerate(table, 1):
            row[self._coins.best_at(t)] = True
        return table

    def on_best(self, choices: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Return, for each toss of a game, whether it was of a best coin."""
        return np.asarray(self._is_best[np.arange(len(choices)), choices])

    @cached_property
    def by_chance(self) -> NDArray[np.float64]:
        """How often a blind choice is a best coin, at each toss."""
        there = [sum(self._coins.open_at(t + 1)) for t in range(self._horizon)]
        return np.asarray(self._is_best.sum(axis=1) / there)

    @cached_property
    def moral(self) -> tuple[str, str]:
        """A headline, such as what ignoring the contexts costs, and its working. Most have none."""
        return look_of(self._coins).class_moral(self._coins, self._horizon) or ("", "")
