"""What may be shown of one player at one toss of a replay."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, isfinite, isnan, nan

import numpy as np

from bandit_engine.algorithms import Moment, chance_text
from bandit_engine.running import Trace
from bandit_tui.features.common.coin import scored, symbol
from bandit_tui.ui.wording import short

NOBODY = -1  # the choice in a moment that shows none
WEIGHT = "w"  # the one term that is a rule's memory, and can't be worked out from the counts


@dataclass(frozen=True)
class TossView:
    """While `asking`, all that it gives was known before toss `t`."""

    trace: Trace
    t: int
    asking: bool

    @property
    def stopped(self) -> bool:
        """Only a person can stop short."""
        return self.t > self.trace.played

    @property
    def decided(self) -> bool:
        return not (self.asking or self.stopped)

    @property
    def made(self) -> int:
        """How many tosses are in the score."""
        return min(self.t - self.asking, self.trace.played)

    @cached_property
    def _whole(self) -> Moment:
        return self.trace.moment(min(self.t, self.trace.played))

    @cached_property
    def moment(self) -> Moment | None:
        """None for a person who made no toss."""
        trace = self.trace
        if not trace.played:
            return None
        whole = self._whole
        if self.decided:
            return whole
        hidden = replace(whole, choice=NOBODY, indices=[nan] * len(whole.pulls))
        if not self.stopped:
            return hidden
        successes = np.bincount(trace.choices, trace.outcomes, len(whole.pulls)).tolist()
        final = replace(hidden, pulls=trace.pulls(trace.played), successes=successes)
        means = [value * final.mean_of(arm) for arm, value in enumerate(whole.values)]
        return replace(final, indices=means, present=[True] * len(means))

    @property
    def terms(self) -> Mapping[str, Sequence[float]]:
        terms = self.trace.algorithm.terms(self._whole)
        return {name: terms[name] for name in terms if self.decided or name == WEIGHT}

    @property
    def working(self) -> str:
        return "" if self.stopped else self.trace.algorithm.working(self._whole)

    @property
    def phase(self) -> str:
        if self.decided:
            return self.trace.algorithm.phase(self._whole)
        return "stopped" if self.stopped else ""

    @property
    def settings(self) -> list[str]:
        return [
            f"{name} = {setting if isinstance(setting, str) else format(setting, 'g')}"
            for name, setting in self.trace.settings.items()
        ]

    @property
    def formula(self) -> str:
        """With the value of each of its constants."""
        formula, deal = self.trace.algorithm.formula, self.trace.deal
        sizes = {"t": self.t, "T": deal.horizon, "n": deal.instance.arms}
        used = [name for name in sizes if re.search(rf"\b{name}\b", formula, re.ASCII)]
        given = [*self.settings, *(f"{name} = {sizes[name]}" for name in used)]
        return f"{formula}, with {', '.join(given)}" if given else formula

    @property
    def counted(self) -> str:
        """What the counts are."""
        instance = self.trace.deal.instance
        if not any(instance.shapes):
            return f"{instance.words.success}/pulls"
        return "won/pulls" if self.trace.algorithm.shows == "draw" else "sum/pulls"

    @property
    def count_headings(self) -> list[str]:
        """What a pane may write over the counts, the fullest first."""
        memory = self.trace.algorithm.memory(self._whole)
        if memory:
            return [f"{self.counted} {memory}", memory]
        return [self.counted, min(self.counted, "won/pulls", key=len)]

    @property
    def outcome(self) -> str:
        if not self.decided:
            return ""
        instance = self.trace.deal.instance
        return symbol(instance.words, self.trace.outcomes[self.t - 1], not any(instance.shapes))

    @property
    def score(self) -> str:
        total = self.trace.total_reward[self.made - 1] if self.made else 0
        return scored(total, self.trace.deal.instance.words)

    def regret(self, pseudo: bool) -> str:
        running = self.trace.pseudo_regret if pseudo else self.trace.regret
        return short(running[self.made - 1] if self.made else 0, 1)


def index_heading(shows: str, moment: Moment) -> str:
    return f"pay×{shows}" if moment.valued and shows in ("mean", "index", "draw") else shows


def index_text(shows: str, moment: Moment, arm: int) -> str:
    index = moment.indices[arm]
    if not moment.present[arm]:
        return "away"
    if isnan(index) and moment.choice == NOBODY:
        return "?"
    if index == -inf:
        return "−∞"
    return chance_text(index) if shows == "chance" and isfinite(index) else short(index)
