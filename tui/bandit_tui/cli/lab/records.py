"""Results as CSV and JSON, with all that is needed to run them again."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import numpy as np

from bandit_engine.bounds import Overlay
from bandit_engine.core import MEASURES
from bandit_engine.environments import Instance
from bandit_engine.running import Result
from bandit_tui.cli.output import print_csv, print_json

FINALS = MEASURES[:3]
QUANTILES = {"min": 0, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}


def origin(seed: int) -> dict[str, Any]:
    return {"seed": seed, "version": version("bandit-tui")}


def print_summary_csv(results: Sequence[Result], source: str, seed: int) -> None:
    rows = [
        _summary(result)
        | {f"pseudo_regret_{key}": value for key, value in _spread(result, "pseudo_regret").items()}
        | {"pulls": " ".join(f"{pulls:.10g}" for pulls in result.pulls)}
        | _settings(result, source, seed)
        for result in results
    ]
    print_csv(list(rows[0]), (list(row.values()) for row in rows))


def print_runs_csv(results: Sequence[Result], source: str, seed: int) -> None:
    def rows() -> Iterator[list[object]]:
        for result in results:
            settings = _settings(result, source, seed).values()
            for run, finals in enumerate(result.batch.finals, 1):
                yield [result.algorithm, result.horizon, run, *finals.tolist(), *settings]

    header = ["algorithm", "horizon", "run", *FINALS, *_settings(results[0], source, seed)]
    print_csv(header, rows())


def print_results_json(
    results: Sequence[Result], source: str, seed: int, bounds: Sequence[Overlay], per_run: bool
) -> None:
    instances = {result.horizon: result.instance for result in results}
    print_json(
        origin(seed)
        | {
            "instance": source,
            "instances": [_instance(each, horizon) for horizon, each in instances.items()],
            "results": [_in_full(result, per_run) for result in results],
            "bounds": [asdict(bound) for bound in bounds],
        }
    )


def _summary(result: Result) -> dict[str, Any]:
    row: dict[str, Any] = {
        "algorithm": result.algorithm,
        "horizon": result.horizon,
        "runs": result.runs,
    }
    for measure in MEASURES:
        curve = result.curve(measure)
        row |= {measure: curve.mean, f"{measure}_se": curve.se}
    return row


def _spread(result: Result, measure: str) -> dict[str, float]:
    values = np.quantile(result.finals(measure), list(QUANTILES.values()))
    return dict(zip(QUANTILES, values.tolist(), strict=True))


def _settings(result: Result, source: str, seed: int) -> dict[str, Any]:
    constants = " ".join(f"{key}={value}" for key, value in result.player.settings.items())
    instance = result.instance
    problem = {"instance": source, "delay": instance.delay, "batch": instance.batch}
    return {"settings": constants} | problem | origin(seed)


def _instance(instance: Instance, horizon: int) -> dict[str, Any]:
    """Means are null where each run draws its own; twists that it doesn't have are left out."""
    twists = {
        "names": instance.names,
        "values": instance.valued and instance.values,
        "shapes": any(instance.shapes) and [shape and asdict(shape) for shape in instance.shapes],
        "spans": instance.transient and [asdict(span) for span in instance.spans],
        "changes": [asdict(change) for change in instance.changes],
    }
    return {
        "horizon": horizon,
        "arms": instance.arms,
        "means": None if instance.fresh else instance.means,
        "delay": instance.delay,
        "batch": instance.batch,
    } | {key: twist for key, twist in twists.items() if twist}


def _in_full(result: Result, per_run: bool) -> dict[str, Any]:
    curves: dict[str, Any] = {"times": result.times}
    for measure in MEASURES:
        curve = result.curve(measure)
        curves[measure] = curve.means.tolist()
        curves[f"{measure}_se"] = None if curve.errors is None else curve.errors.tolist()
    record = _summary(result) | {
        "settings": result.player.settings,
        "pulls": result.pulls.tolist(),
        "spread": {measure: _spread(result, measure) for measure in FINALS},
        "curves": curves,
    }
    if per_run:
        record["per_run"] = {measure: result.finals(measure).tolist() for measure in FINALS}
    return record
