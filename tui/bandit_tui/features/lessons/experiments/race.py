"""Several algorithms play the same coins many times."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

import numpy as np

from bandit_engine import bounds
from bandit_engine.algorithms import Facts, Value, value_text
from bandit_engine.core import MEASURES, BanditError
from bandit_engine.running import Deal, Result
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import (
    Findings,
    LessonExperiment,
    Replay,
    dotted,
    facts_of,
)
from bandit_tui.features.lessons.experiments.games import as_they_come
from bandit_tui.features.lessons.figures import Bar, Bars, Curves, Figure, Spread
from bandit_tui.features.lessons.section import Section
from bandit_tui.ui.chart import Line
from bandit_tui.ui.palette import hue

TITLES = {"pseudo_regret": "pseudo-regret", "regret": "regret", "reward": "heads"}
VIEWS = ("curves", "log curves", "bars", "spread")
OF_EACH = (*MEASURES, "label", "rank", "error", "halfway", "below_zero")


@dataclass(frozen=True)
class Race(LessonExperiment):
    KEYS = (*parts.COIN_KEYS, "algorithms", "horizon", "runs", "measure", "view", "lines")

    deal: Deal
    entrants: Sequence[parts.Entrant]
    runs: int
    measure: str
    view: str
    guides: Sequence[parts.Guide] = ()

    @classmethod
    def read(cls, section: Section) -> Self:
        horizon = section.whole("horizon", 2, parts.MAX_HORIZON)
        deal = Deal(parts.read_coins(section, horizon), horizon, parts.read_seed(section))
        entrants = parts.read_entrants(section, deal)
        view = section.option("view", VIEWS, "curves")
        if view == "spread" and len(entrants) > 1:
            raise BanditError("view: A spread shows one algorithm.")
        runs = parts.read_runs(section, len(entrants) * horizon)
        race = cls(deal, entrants, runs, section.option("measure", TITLES, "pseudo_regret"), view)
        return replace(race, guides=parts.read_guides(section, race.names))

    @property
    def names(self) -> Sequence[str]:
        return [*self._given(), "winner", *dotted((each.name for each in self.entrants), OF_EACH)]

    @property
    def replay(self) -> Replay | None:
        if any(each.hearing(self.deal.instance) != self.deal.instance for each in self.entrants):
            return None  # a replay has one deal for everyone
        return Replay(self.deal, [each.algorithm for each in self.entrants])

    def _given(self) -> dict[str, Value]:
        instance = self.deal.instance
        facts: dict[str, Value] = {
            "coins": instance.arms,
            "horizon": self.deal.horizon,
            "runs": self.runs,
        }
        if not bounds.objection(instance):
            facts["mean_gap"] = max(instance.means) - fmean(instance.means)
            facts["lai_robbins"] = bounds.lai_robbins(instance.means)
        return facts

    def previews(self) -> Iterator[Findings]:
        wanted = [each.games(self.deal, self.runs) for each in self.entrants]
        for so_far in as_they_come(wanted):
            rows = {row: so_far[games] for row, games in enumerate(wanted) if games in so_far}
            title = f"{TITLES[self.measure].capitalize()} in the games so far"
            yield Findings(title, "", self._figure(rows, []), {})

    def run(self) -> Findings:
        deal = self.deal
        results = [each.games(deal, self.runs).result() for each in self.entrants]
        sign = -1 if self.measure == "reward" else 1
        costs = [sign * result.curve(self.measure).mean for result in results]
        facts = self._given() | {"winner": self.entrants[costs.index(min(costs))].label}
        for each, result, cost in zip(self.entrants, results, costs, strict=True):
            rank = 1 + sum(other < cost for other in costs)
            found: Facts = {**self._measured(result), "label": each.label, "rank": rank}
            facts |= facts_of(each.name, found)
        guides = [guide.series(results[0].times, facts) for guide in self.guides]
        title, games = TITLES[self.measure], f"{self.runs:,} games"
        setting = parts.described(deal.instance)
        if self.view in ("bars", "spread"):
            setting += f" · {deal.horizon:,} tosses"
        return Findings(
            f"{title.capitalize()} in each of {games}"
            if self.view == "spread"
            else f"Mean {title} of {games}",
            setting,
            self._figure(dict(enumerate(results)), guides),
            facts,
        )

    def _measured(self, result: Result) -> dict[str, Value]:
        curve = result.curve(self.measure)
        return {
            **{measure: result.curve(measure).mean for measure in MEASURES},
            "error": curve.se or 0.0,
            "halfway": float(np.interp(result.horizon / 2, result.times, curve.means)),
            "below_zero": float((result.finals(self.measure) < -1e-9).mean()),
        }

    def _figure(self, results: Mapping[int, Result], guides: list[Line]) -> Figure:
        if self.view == "spread":
            floors = {name: np.floor(results[0].finals(name) + 1e-9) for name in TITLES}
            # Both regrets get the same axis, so that a knob can flip between them.
            both = [self.measure] if self.measure == "reward" else ["regret", "pseudo_regret"]
            ends = np.concatenate([floors[measure] for measure in both])
            scores, counts = np.unique(floors[self.measure], return_counts=True)
            span = min(ends.min(), 0) - 1, ends.max() + 1
            return Spread(scores, counts, 1, span, (0, np.inf), "below zero", TITLES[self.measure])
        rows = [
            (self.entrants[row].label, result.curve(self.measure), hue(row))
            for row, result in results.items()
        ]
        if self.view == "bars":
            return Bars([Bar(label, curve.mean, curve.se or 0, ink) for label, curve, ink in rows])
        times = next(iter(results.values())).times
        series = guides + [
            Line(f"{label}: {value_text(curve.mean)}", times, curve.means, ink)
            for label, curve, ink in rows
        ]
        return Curves(series, "tosses", log=self.view == "log curves")
