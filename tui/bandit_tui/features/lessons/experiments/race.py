"""Several algorithms play the same coins many times."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Self

import numpy as np

from bandit_engine import bounds
from bandit_engine.algorithms import Facts, Value, value_text
from bandit_engine.core import MEASURES, STEP_MEASURES, BanditError, at
from bandit_engine.running import Deal, Result, check_measure
from bandit_tui.features.lessons.experiments import parts, problems
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment, Replay
from bandit_tui.features.lessons.experiments.games import Games, as_they_come
from bandit_tui.features.lessons.experiments.parts import dotted, facts_of
from bandit_tui.features.lessons.figures.charts import Bar, Bars, CurveChart, LessonFigure, Spread
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.chart import Line
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import sentence

TITLES = {
    "pseudo_regret": "{score} lost",
    "regret": "regret in {score}",
    "reward": "{score}",
    "best_share": "% on the best {arm} so far",
    "step_reward": "{score} at each {pull}",
    "step_best": "% on the best {arm}",
    "wrong": "% wrong answers",
    "unfinished": "% not yet sure",
    "stopped_at": "{pulls} until sure",
}
LOSSES = ("regret", "pseudo_regret")
TOTALS = ("reward", *LOSSES)  # known for each game, and not only as a mean
SHARES = ("best_share", "step_best", "wrong", "unfinished")
COSTS = (*LOSSES, "wrong", "unfinished", "stopped_at")  # of which less is better
LONG_GAME = 20_000  # a longer one takes most of a second while there is no kernel
VIEWS = ("curves", "log curves", "bars", "spread")


@dataclass(frozen=True)
class Race(LessonExperiment):
    KEYS = (
        *problems.INSTANCE_KEYS,
        *("algorithms", "goal", "delta", "horizon", "runs", "measure", "view", "lines"),
    )

    deal: Deal
    entrants: Sequence[parts.Entrant]
    runs: int
    measure: str
    view: str
    guides: Sequence[parts.Guide] = ()

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        horizon = section.whole("horizon", 2, problems.MAX_HORIZON)
        instance, goal = problems.read_instance(section, horizon), parts.read_goal(section)
        deal = Deal(instance, horizon, parts.read_seed(section), goal=goal)
        entrants = parts.read_entrants(section, deal)
        view = section.option("view", VIEWS, "curves")
        if view == "spread" and len(entrants) > 1:
            raise BanditError("view: A spread shows one algorithm.")
        runs = parts.read_runs(section, len(entrants) * horizon)
        measure = section.option("measure", TITLES, goal.loss(instance.kind.loss))
        if not instance.has(measure):
            phrase = sentence(instance.kind.phrase)
            raise BanditError(f"measure: {phrase} has no best coin. Use regret or reward.")
        with at("measure"):
            check_measure(measure, instance, goal)
        if "delta" in section and measure in STEP_MEASURES:
            raise BanditError("measure: Games that stop when sure have no curves of each pull.")
        if view == "spread" and measure not in TOTALS:
            raise BanditError(f"view: A spread shows one of {', '.join(TOTALS)}.")
        race = cls(deal, entrants, runs, measure, view)
        return replace(race, guides=parts.read_guides(section, race.names))

    @property
    def names(self) -> Sequence[str]:
        of_each = [*self._measures, "label", "rank", "error", "halfway"]
        of_each += ["below_zero"] if self.measure in TOTALS else []
        return [*self._given(), "winner", *dotted((each.name for each in self.entrants), of_each)]

    @property
    def _measures(self) -> list[str]:
        usual = filter(self.deal.instance.has, MEASURES)
        return [*dict.fromkeys([*usual, *self.deal.goal.measures, self.measure])]

    @property
    def _title(self) -> str:
        return TITLES[self.measure].format(**vars(self.deal.instance.words))

    @property
    def _games(self) -> list[Games]:
        steps = self.measure in STEP_MEASURES
        return [each.games(self.deal, self.runs, steps) for each in self.entrants]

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
        if not (instance.twist or instance.fresh):
            facts["mean_gap"] = max(instance.means) - fmean(instance.means)
            facts["lai_robbins"] = bounds.lai_robbins(instance.means)
        return facts

    def previews(self) -> Iterator[Findings]:
        wanted = self._games
        if self.deal.horizon > LONG_GAME:
            short = replace(wanted[0], horizon=LONG_GAME // 10, runs=2).result()
            title = f"{sentence(self._title)} in a short game first"
            yield Findings(title, "", self._figure({0: short}, []))
        for so_far in as_they_come(wanted):
            rows = {row: so_far[games] for row, games in enumerate(wanted) if games in so_far}
            title = f"{sentence(self._title)} in the games so far"
            yield Findings(title, "", self._figure(rows, []))

    def run(self) -> Findings:
        deal = self.deal
        results = [games.result() for games in self._games]
        sign = 1 if self.measure in COSTS else -1
        costs = [sign * result.curve(self.measure).mean for result in results]
        facts = self._given() | {"winner": self.entrants[costs.index(min(costs))].label}
        for each, result, cost in zip(self.entrants, results, costs, strict=True):
            rank = 1 + sum(other < cost for other in costs)
            found: Facts = {**self._measured(result), "label": each.label, "rank": rank}
            facts |= facts_of(each.name, found)
        guides = [guide.series(results[0].times, facts) for guide in self.guides]
        games, setting = f"{self.runs:,} games", problems.described(deal.instance)
        if self.view in ("bars", "spread") and self.measure != "stopped_at":
            setting += f" · {deal.horizon:,} {deal.instance.words.pulls}"
        if self.view == "spread":
            title = f"{sentence(self.measure.replace('_', '-'))} in each of {games}"
        elif self.measure in SHARES:
            title = f"{self._title} in {games}"
        else:
            title = f"{sentence(self._title)}, mean of {games}"
        return Findings(title, setting, self._figure(dict(enumerate(results)), guides), facts)

    def _measured(self, result: Result) -> dict[str, Value]:
        curve = result.curve(self.measure)
        facts: dict[str, Value] = {each: result.curve(each).mean for each in self._measures}
        facts["error"] = curve.se or 0.0
        facts["halfway"] = float(np.interp(result.horizon / 2, result.times, curve.means))
        if self.measure in TOTALS:
            facts["below_zero"] = float((result.finals(self.measure) < -1e-9).mean())
        return facts

    def _figure(self, results: Mapping[int, Result], guides: list[Line]) -> LessonFigure:
        if self.view == "spread":
            return self._spread(results[0])
        times = next(iter(results.values())).times
        scale = 100 if self.measure in SHARES else 1
        bars, series = [], [replace(each, ys=np.multiply(each.ys, scale)) for each in guides]
        for row, result in results.items():
            label, curve = self.entrants[row].label, result.curve(self.measure)
            end = value_text(curve.mean, ".0%" if self.measure in SHARES else None)
            bars.append(Bar(label, scale * curve.mean, scale * (curve.se or 0), hue(row)))
            series.append(Line(f"{label}: {end}", times, scale * curve.means, hue(row)))
        if self.view == "bars":
            return Bars(bars)
        return CurveChart(series, self.deal.instance.words.pulls, log=self.view == "log curves")

    def _spread(self, result: Result) -> Spread:
        """Return the runs' spread. Both regrets get one axis, so that a knob can flip them."""
        alike = LOSSES if self.measure in LOSSES else [self.measure]
        floors = {
            name: np.floor(result.finals(name) + 1e-9) for name in alike if name in self._measures
        }
        ends = np.concatenate(list(floors.values()))
        scores, counts = np.unique(floors[self.measure], return_counts=True)
        span = min(ends.min(), 0) - 1, ends.max() + 1
        return Spread(scores, counts, 1, span, (0, np.inf), "below zero", self._title)
