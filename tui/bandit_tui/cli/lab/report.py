"""Results as a chart and two tables in the terminal."""

from collections.abc import Sequence

import numpy as np

from bandit_engine.analysis import Chart
from bandit_engine.core import MEASURES
from bandit_engine.running import Result
from bandit_tui.cli.lab.drawing import print_chart, print_opening
from bandit_tui.cli.lab.text import estimates, say, significant
from bandit_tui.cli.output import console, print_table
from bandit_tui.features.common.goals.look import share_with_error
from bandit_tui.features.common.kinds.looks import look_of

BARS = "▁▂▃▄▅▆▇"
SHARES = {"best_share": "best arm", "wrong": "wrong", "unfinished": "unfinished"}  # as per cent
HEADINGS = {"stopped_at": "pulls until sure", "simple_regret": "simple regret"}


def print_report(heading: str, results: Sequence[Result], chart: Chart) -> None:
    """Print a chart and then the tables, in that order so that a small screen keeps the tables."""
    say(heading, "bold")
    if results[-1].horizon > 1:
        spare = console().height - 2 * len(results) - 2 * len(chart.bounds) - 12
        print()
        print_chart(chart, spare)
        print_opening(chart)
    for bound in chart.bounds:
        say(f"{bound.label}{'' if chart.in_reach(bound) else ', off the chart'}. {bound.meaning}")
    print()
    by_horizon = chart.along == "horizon"
    _print_means(results, by_horizon)
    print()
    _print_spread(results, by_horizon)
    if note := look_of(results[0].instance).report_note:
        print()
        say(note)
    if "unfinished" in results[0].measures and any(r.curve("unfinished").mean for r in results):
        print()
        say("An unfinished run counts with the cap as its pulls, and answers with its best guess.")


def _print_columns(
    results: Sequence[Result],
    by_horizon: bool,
    columns: dict[str, list[str]],
    last_left: bool = False,
) -> None:
    names = {"algorithm": [result.label for result in results]}
    if by_horizon:
        names["horizon"] = [f"{result.horizon:,}" for result in results]
    columns = names | columns
    left = (0, len(columns) - 1) if last_left else (0,)
    print_table(list(columns), zip(*columns.values(), strict=True), left)


def _heading(measure: str) -> str:
    return HEADINGS.get(measure, measure.replace("_", "-"))


def _print_means(results: Sequence[Result], by_horizon: bool) -> None:
    first, columns = results[0], {}
    for measure in filter(first.measures.__contains__, first.goal.measures or MEASURES):
        curves = [result.curve(measure) for result in results]
        if measure == "wrong":
            columns[measure] = [*map(share_with_error, curves)]
        elif measure in SHARES:
            columns[SHARES[measure]] = [f"{curve.mean:.1%}" for curve in curves]
        else:
            columns[_heading(measure)] = estimates([(curve.mean, curve.se) for curve in curves])
    _print_columns(results, by_horizon, columns)


def _print_spread(results: Sequence[Result], by_horizon: bool) -> None:
    columns = {}
    if results[0].runs > 1 and (loss := results[0].loss_measure) not in SHARES:
        finals = [result.finals(loss) for result in results]
        for title, share in (f"{_heading(loss)}: 5%", 0.05), ("median", 0.5), ("95%", 0.95):
            columns[title] = [significant(float(np.quantile(each, share))) for each in finals]
    used = 42 + max(9, *(len(result.label) for result in results)) + 10 * by_horizon
    pulls = _pulls(results, room=max(20, console().width - used))
    columns[f" pulls, arms 1–{results[0].instance.arms:,}"] = [f" {row}" for row in pulls]
    _print_columns(results, by_horizon, columns, last_left=True)


def _pulls(results: Sequence[Result], room: int) -> list[str]:
    """Return each result's pulls as numbers if they fit, or as bars, or for its top arm alone."""
    if results[0].instance.arms > room:
        return [_most_pulled(result) for result in results]
    cells = [[significant(pulls) for pulls in result.pulls] for result in results]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    rows = ["  ".join(map(str.rjust, row, widths)) for row in cells]
    return rows if len(rows[0]) <= room else [_bars(result) for result in results]


def _bars(result: Result) -> str:
    """Draw a bar for each arm. Square roots keep the worse arms from all looking alike."""
    heights = np.sqrt(result.pulls / result.pulls.max()) * (len(BARS) - 1)
    return "".join(BARS[round(height)] for height in heights.tolist())


def _most_pulled(result: Result) -> str:
    arm = int(result.pulls.argmax())
    return f"{significant(result.pulls[arm])} on arm {arm + 1:,}"
