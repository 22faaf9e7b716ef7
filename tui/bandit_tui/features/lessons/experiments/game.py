"""The learner plays the real game, and algorithms play it on the same luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandit_engine.algorithms import Value, player
from bandit_engine.core import BanditError
from bandit_engine.running import Deal, Reveal, Trace, trace
from bandit_tui.features.common.saved_game import MAX_COINS, TOSSES
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import (
    Findings,
    LessonExperiment,
    Replay,
    dotted,
    facts_of,
)
from bandit_tui.features.lessons.figures import Curves, Revealed
from bandit_tui.features.lessons.section import Section
from bandit_tui.ui.chart import Line

MAX_TOSSES = 100


@dataclass(frozen=True)
class OwnGame(LessonExperiment):
    """Until it is `played`, it stands for a game in which the coins are tossed in turn."""

    KEYS = ("means", "coins", "horizon", "algorithms")

    deal: Deal
    entrants: Sequence[parts.Entrant]
    choices: Sequence[int]

    @classmethod
    def read(cls, section: Section) -> Self:
        horizon = section.whole("horizon", 2, MAX_TOSSES, TOSSES)
        instance = parts.read_coins(section, horizon)
        if instance.arms > MAX_COINS:
            raise BanditError(f"A game has 2 to {MAX_COINS} coins, not {instance.arms}.")
        in_turn = tuple(t % instance.arms for t in range(horizon))
        deal = Deal(instance, horizon, 0)
        return cls(deal, parts.read_entrants(section, deal, twists=False), in_turn)

    def played(self, reveal: Reveal) -> Self:
        return replace(self, deal=reveal.deal, choices=tuple(reveal.choices))

    @property
    def names(self) -> Sequence[str]:
        owners = ["you", *(each.name for each in self.entrants)]
        of_each = dotted(owners, ["label", "reward", "regret", "pseudo_regret"])
        return ["horizon", "best_coin", "best_mean", *of_each]

    @property
    def replay(self) -> Replay:
        return Replay(self.deal, [each.algorithm for each in self.entrants], self.choices)

    def run(self) -> Findings:
        deal, means = self.deal, self.deal.coins.means
        facts: dict[str, Value] = {"horizon": deal.horizon, "best_mean": max(means)}
        facts["best_coin"] = means.index(max(means)) + 1
        yours = Trace.of_person(deal, self.choices).extend()
        runs = [
            (each.name, each.label, trace(deal, player(each.algorithm))) for each in self.entrants
        ]
        series = []
        for name, label, run in [*runs, ("you", "You", yours)]:
            regret = float(run.regret[-1])
            totals = {"reward": run.total_reward[-1], "pseudo_regret": run.pseudo_regret[-1]}
            facts |= facts_of(name, {"label": label, "regret": regret, **totals})
            ink = "accent bold" if run is yours else "muted"
            times = range(deal.horizon + 1)
            series.append(Line(f"{label}: {regret:z.1f}", times, np.append(0, run.regret), ink))
        heads = np.bincount(yours.choices, yours.outcomes, len(means)).astype(int).tolist()
        return Findings(
            "The true coins, and regret as the game went on",
            "",
            Revealed(means, heads, yours.pulls(deal.horizon), Curves(series, "tosses")),
            facts,
        )
