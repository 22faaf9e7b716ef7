"""What a chart of results shows, whether in the terminal, a saved figure or a notebook."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from numbers import Real
from typing import Literal, Self

import numpy as np

from bandit_engine.algorithms.players import Player, distinct
from bandit_engine.bounds import Overlay, overlays, overlays_until_sure
from bandit_engine.core.best_arm import STOPPING_MEASURES
from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.core.goal import REGRETS, STEP_MEASURES, Goal
from bandit_engine.running.results import Curve, Result

MEASURE_TITLES = {
    "pseudo_regret": "Pseudo-regret",
    "regret": "Regret",
    "reward": "Reward",
    "best_share": "Share of pulls on a best arm",
    "step_reward": "Reward of each pull",
    "step_best": "Share of runs on a best arm",
    "wrong": "Share of runs that would name a wrong arm",
    "simple_regret": "Simple regret",
    "stopped_at": "Pulls until sure",
    "unfinished": "Share of runs not yet sure",
}
SHARE_MEASURES = ("best_share", "step_best", "wrong", "unfinished")  # which run from 0 to 1


@dataclass(frozen=True)
class ChartLine:
    title: str  # for a legend
    label: str  # for a terminal, where it is named as in the tables
    xs: Sequence[float]
    curve: Curve
    level: bool = False  # it lacks the swept constant, and is drawn across the chart


@dataclass(frozen=True)
class Chart:
    lines: Sequence[ChartLine]
    xlabel: str
    ylabel: str
    along: Literal["pulls", "horizon", "constant"] = "pulls"
    log_x: bool = False
    stepwise: bool = False  # it shows each pull by itself, and not a running total
    shares: bool = False  # it shows one of SHARE_MEASURES
    bounds: Sequence[Overlay] = ()

    def in_reach(self, bound: Overlay) -> bool:
        return bound.in_reach(max(line.curve.means.max() for line in self.lines))

    def reworded(
        self, labels: Sequence[str] = (), xlabel: str | None = None, ylabel: str | None = None
    ) -> Self:
        """Return the chart with the user's own words, where there are any."""
        check_labels(labels, len(self.lines))
        pairs = zip(self.lines, map(str, labels), strict=False)
        return replace(
            self,
            lines=[replace(line, title=text, label=text) for line, text in pairs] or self.lines,
            xlabel=self.xlabel if xlabel is None else xlabel,
            ylabel=self.ylabel if ylabel is None else ylabel,
        )


def check_labels(labels: Sequence[str], lines: int) -> None:
    if len(labels) not in (0, lines):
        raise BanditError(f"The legend needs a label for each line: {lines}, not {len(labels)}.")


def check_chart(
    goal: Goal, measure: str | None, horizons: int, bounds: bool, against: Sequence[str]
) -> None:
    """Refuse choices that don't go together in one chart."""
    allowed = goal.bound_measures
    if bounds and measure and allowed and measure.replace("-", "_") not in allowed:
        raise BanditError(f"{goal.on_bounds.capitalize()}, not on {measure.replace('_', '-')}.")
    if against and (horizons > 1 or bounds):
        raise BanditError("A chart against a constant takes one horizon, and no bounds.")


def bounds_for(results: Sequence[Result], measure: str) -> list[Overlay]:
    """Return the theory's lines for a measure of these results, which share one horizon."""
    first, players = results[0], [result.player for result in results]
    if measure not in first.goal.bound_measures:
        return []
    if measure in REGRETS:
        return overlays(first.instance, first.horizon, players, first.times)
    return overlays_until_sure(first.instance, first.goal, measure, first.horizon)


def chart_of(
    results: Sequence[Result],
    measure: str | None = None,
    bounds: bool = False,
    log_time: bool = False,
    against: Sequence[str] = (),
) -> Chart:
    """Chart curves over time, or final figures against several horizons or the constants named."""
    first = results[0]
    measure = (measure or first.charted).replace("-", "_")
    chart = partial(Chart, ylabel=_ylabel(first, measure), shares=measure in SHARE_MEASURES)
    horizons = len({result.horizon for result in results})
    check_chart(first.goal, measure, horizons, bounds, against)
    if against:
        lines = _swept_lines(results, measure, against)
        positive = all(line.xs[0] > 0 for line in lines)
        return chart(lines, ", ".join(against), along="constant", log_x=positive)
    if horizons == 1:
        lines = [
            ChartLine(each.player.title, each.label, each.times, each.curve(measure))
            for each in results
        ]
        found = bounds_for(results, measure) if bounds else []
        log_x = log_time or measure in STOPPING_MEASURES  # the cap may be far past most stops
        return chart(lines, "Pulls", log_x=log_x, stepwise=measure in STEP_MEASURES, bounds=found)
    rows: dict[str, list[Result]] = {}
    for result in results:
        rows.setdefault(result.algorithm, []).append(result)
    for row in rows.values():
        row.sort(key=lambda result: result.horizon)
    lines = [
        ChartLine(row[0].player.title, row[0].label, [r.horizon for r in row], _ends(row, measure))
        for row in rows.values()
    ]
    on_regret = measure in REGRETS and measure in first.goal.bound_measures
    found = _bounds_at_ends(results) if bounds and on_regret else []
    return chart(lines, "Horizon", along="horizon", log_x=True, bounds=found)


def sweeps_of(
    players: Sequence[Player], against: Sequence[str]
) -> dict[str, list[tuple[float | None, int]]]:
    """Group the players that differ only in a named constant, by title, as (value, place) pairs.

    A player with none of those constants stands alone, with None.
    """
    constants = [
        {key: float(value) for key, value in who.settings.items() if isinstance(value, Real)}
        for who in players
    ]
    known = dict.fromkeys(key for each in constants for key in each)
    for name in against:
        if not known:
            raise BanditError(f"No algorithm here has a number for a constant, such as {name}.")
        if name not in known:
            raise unknown("constant", name, known)
    sweeps: dict[Hashable, list[tuple[float | None, int]]] = {}
    stand_ins = []
    for place, (who, numbers) in enumerate(zip(players, constants, strict=True)):
        alike = [
            each for other, each in zip(players, constants, strict=True) if other.name == who.name
        ]
        keys = [key for key in against if key in numbers]
        # Of several that it has, the one that takes the most values is the one that is swept.
        key = max(keys, key=lambda key: len({each.get(key) for each in alike}), default="")
        stand_ins.append(stand_in := _without(who, key) if key else who)
        sweeps.setdefault(stand_in.identity, []).append((numbers.get(key), place))
    return {each.title: sweeps[each.identity] for each in distinct(stand_ins)}


def _without(who: Player, key: str) -> Player:
    """Return the player with one constant at its default, which stands for its whole sweep."""
    usual = {each.name: each.default for each in who.algorithm.parameters}
    rest = usual | {name: value for name, value in who.settings.items() if name != key}
    stand_in = replace(who, settings=rest, alias="")
    return replace(stand_in, text=f"{stand_in.title} by {key}")


def _swept_lines(
    results: Sequence[Result], measure: str, against: Sequence[str]
) -> list[ChartLine]:
    sweeps = sweeps_of([result.player for result in results], against)
    values = [x for sweep in sweeps.values() for x, _ in sweep if x is not None]
    lines = []
    for title, sweep in sweeps.items():
        level = sweep[0][0] is None
        points = sorted(
            (x, place)
            for value, place in sweep
            for x in ((min(values), max(values)) if value is None else (value,))
        )
        curve = _ends([results[place] for _, place in points], measure)
        lines.append(ChartLine(title, title, [x for x, _ in points], curve, level))
    return lines


def _ylabel(result: Result, measure: str) -> str:
    result.curve(measure)  # refuses a measure that it doesn't have
    if measure == "regret" and result.instance.kind.yardstick:
        return f"Regret against {result.instance.kind.yardstick}"
    if measure in STEP_MEASURES and len(result.times) < result.horizon:
        return f"{MEASURE_TITLES[measure]}, averaged in {len(result.times):,} stretches"
    return MEASURE_TITLES[measure]


def _ends(row: Sequence[Result], measure: str) -> Curve:
    """Return a curve through the final figure of each result."""
    curves = [result.curve(measure) for result in row]
    known = all(result.runs > 1 for result in row)
    errors = np.array([curve.se for curve in curves]) if known else None
    return Curve(np.array([curve.mean for curve in curves]), errors)


def _bounds_at_ends(results: Sequence[Result]) -> list[Overlay]:
    """Return each bound on regret as a line through its value at each of the horizons."""
    joined: dict[str, Overlay] = {}
    players = [result.player for result in results]
    for _, result in sorted({result.horizon: result for result in results}.items()):
        for end in overlays(result.instance, result.horizon, players, [result.horizon]):
            before = joined.get(end.label, replace(end, times=(), values=()))
            joined[end.label] = Overlay(
                end.label,
                f"At T = {result.horizon:,}: {end.meaning}",
                (*before.times, *end.times),
                (*before.values, *end.values),
            )
    return list(joined.values())
