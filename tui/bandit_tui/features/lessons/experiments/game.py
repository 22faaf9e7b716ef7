"""The learner plays the real game, and algorithms play it on the same luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bandit_engine.algorithms import Value, player
from bandit_engine.core import BanditError
from bandit_engine.running import Deal, Reveal, Trace, trace
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.saved_game import MAX_GAME_ARMS, TOSSES
from bandit_tui.features.lessons.experiments import parts, problems
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment, Replay
from bandit_tui.features.lessons.experiments.parts import dotted, facts_of
from bandit_tui.features.lessons.figures.charts import CurveChart
from bandit_tui.features.lessons.figures.coins import Revealed
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.chart import Line

LONGEST_GAME = 100


@dataclass(frozen=True)
class OwnGame(LessonExperiment):
    """The learner's own game. Until it is `played`, its choices are each arm in turn."""

    KEYS = ("means", "coins", "instance", "horizon", "algorithms")
    SHARED = False

    deal: Deal
    entrants: Sequence[parts.Entrant]
    choices: Sequence[int]
    source: str  # the instance's name, if it has one

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        horizon = section.whole("horizon", 2, LONGEST_GAME, TOSSES)
        instance = problems.read_instance(section, horizon)
        if instance.arms > MAX_GAME_ARMS:
            raise BanditError(f"A game has 2 to {MAX_GAME_ARMS} coins, not {instance.arms}.")
        in_turn = tuple(t % instance.arms for t in range(horizon))
        deal = Deal(instance, horizon, 0)
        source = section.text("instance", 80) if "instance" in section else ""
        return cls(deal, parts.read_entrants(section, deal, twists=False), in_turn, source)

    def played(self, reveal: Reveal) -> Self:
        return replace(self, deal=reveal.deal, choices=tuple(reveal.choices))

    @property
    def names(self) -> Sequence[str]:
        owners = ["you", *(each.name for each in self.entrants)]
        own = look_of(self.deal.instance).run_facts
        return [*self._given(), *dotted(owners, ["label", "reward", "regret", *own])]

    def _given(self) -> dict[str, Value]:
        coins, horizon = self.deal.coins, self.deal.horizon
        return {"horizon": horizon, **look_of(coins).facts(coins, horizon)}

    @property
    def replay(self) -> Replay:
        return Replay(self.deal, [each.algorithm for each in self.entrants], self.choices)

    def run(self) -> Findings:
        deal, facts = self.deal, self._given()
        yours = Trace.of_person(deal, self.choices).extend()
        runs = [
            (each.name, each.label, trace(deal, player(each.algorithm))) for each in self.entrants
        ]
        series = []
        for name, label, run in [*runs, ("you", "You", yours)]:
            regret = float(run.regret[-1])
            totals = {"reward": run.total_reward[-1], "regret": regret}
            totals |= {fact: of(run) for fact, of in look_of(deal.instance).run_facts.items()}
            facts |= facts_of(name, {"label": label, **totals})
            ink = "accent bold" if run is yours else "muted"
            times = range(deal.horizon + 1)
            series.append(Line(f"{label}: {regret:z.1f}", times, np.append(0, run.regret), ink))
        chart = CurveChart(series, deal.instance.words.pulls)
        if deal.instance.twist or deal.instance.names:
            return Findings(
                "Regret as the game went on", problems.described(deal.instance), chart, facts
            )
        heads = np.bincount(yours.choices, yours.outcomes, deal.instance.arms).astype(int).tolist()
        revealed = Revealed(deal.coins.means, heads, yours.pulls(deal.horizon), chart)
        return Findings("The true chances, and regret in heads", "", revealed, facts)
