"""What a chart of results shows, whether in the terminal or in a saved figure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bandit_engine.bounds import Overlay, overlays
from bandit_engine.running import Curve, Result

TITLES = {
    "pseudo_regret": "Pseudo-regret",
    "regret": "Regret",
    "reward": "Reward",
    "best_share": "Share of pulls on a best arm",
}


@dataclass(frozen=True)
class Line:
    label: str
    times: Sequence[int]
    curve: Curve


@dataclass(frozen=True)
class Chart:
    measure: str
    lines: Sequence[Line]
    bounds: Sequence[Overlay]
    by_horizon: bool  # each point is the end of a run of its own
    log_time: bool

    @property
    def title(self) -> str:
        return TITLES[self.measure]

    def in_reach(self, bound: Overlay) -> bool:
        return bound.in_reach(max(line.curve.means.max() for line in self.lines))


def chart_of(results: Sequence[Result], measure: str, bounds: bool, log_time: bool) -> Chart:
    """Curves over time for one horizon. For several, the final figures against the horizon."""
    rows: dict[str, list[Result]] = {}
    for result in sorted(results, key=lambda result: result.horizon):
        rows.setdefault(result.algorithm, []).append(result)
    names = [result.player.name for result in results]
    first = rows[results[0].algorithm]
    if len(first) == 1:
        (one,) = first
        lines = [Line(each.label, each.times, each.curve(measure)) for each in results]
        found = overlays(one.instance, one.horizon, names, one.times) if bounds else []
        return Chart(measure, lines, found, False, log_time)
    lines = [_ends(row, measure) for row in rows.values()]
    return Chart(measure, lines, _bounds_at_ends(first, names) if bounds else [], True, True)


def _ends(row: Sequence[Result], measure: str) -> Line:
    curves = [result.curve(measure) for result in row]
    errors = np.array([curve.se for curve in curves]) if row[0].runs > 1 else None
    ends = Curve(np.array([curve.mean for curve in curves]), errors)
    return Line(row[0].label, [result.horizon for result in row], ends)


def _bounds_at_ends(row: Sequence[Result], names: Sequence[str]) -> list[Overlay]:
    joined: dict[str, Overlay] = {}
    for result in row:
        for end in overlays(result.instance, result.horizon, names, [result.horizon]):
            before = joined.get(end.label, replace(end, times=(), values=()))
            joined[end.label] = Overlay(
                end.label,
                f"At T = {result.horizon:,}: {end.meaning}",
                (*before.times, *end.times),
                (*before.values, *end.values),
            )
    return list(joined.values())
