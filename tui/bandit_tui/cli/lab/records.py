"""Results as CSV and JSON, with all that is needed to run them again."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.metadata import version
from itertools import repeat

import numpy as np

from bandit_engine.bounds import Overlay
from bandit_engine.core import FINALS, MEASURES
from bandit_engine.environments import Instance
from bandit_engine.running import Result, Results
from bandit_tui.cli.output import Row, print_csv, print_json, print_rows

QUANTILES = {"min": 0, "p5": 0.05, "p25": 0.25, "median": 0.5, "p75": 0.75, "p95": 0.95, "max": 1}


def origin(seed: int) -> Row:
    return {"seed": seed, "version": version("bandit-tui")}


def print_summary_csv(results: Sequence[Result], source: Row, seed: int) -> None:
    print_rows(
        _summary(result)
        | {
            f"{measure}_{key}": value
            for measure in dict.fromkeys(["pseudo_regret", result.loss_measure])
            if measure != "wrong"  # which is 0 or 1 in a run
            for key, value in (_spread(result, measure) or dict.fromkeys(QUANTILES)).items()
        }
        | {"pulls": " ".join(f"{pulls:.10g}" for pulls in result.pulls)}
        | _settings(result, source, seed)
        for result in results
    )


def print_curves_csv(results: Sequence[Result], source: Row, seed: int) -> None:
    print_rows(
        row | settings
        for result in results
        for settings in [{"runs": result.runs} | _settings(result, source, seed)]
        for row in Results([result]).curves()
    )


def print_runs_csv(results: Sequence[Result], source: Row, seed: int) -> None:
    def rows() -> Iterator[list[object]]:
        for result in results:
            settings = _settings(result, source, seed).values()
            columns = (_finals(result, measure) or repeat(None) for measure in _kept(result))
            for run, finals in enumerate(zip(*columns, strict=False), 1):
                yield [result.algorithm, result.horizon, run, *finals, *settings]

    header = ["algorithm", "horizon", "run", *_kept(results[0])]
    header += _settings(results[0], source, seed)
    print_csv(header, rows())


def print_results_json(
    results: Sequence[Result], source: Row, seed: int, bounds: Sequence[Overlay], per_run: bool
) -> None:
    instances = {result.horizon: result.instance for result in results}
    print_json(
        origin(seed)
        | source
        | results[0].instance.kind.about_regret
        | results[0].goal.settings
        | {
            "instances": [_instance(each, horizon) for horizon, each in instances.items()],
            "results": [_in_full(result, per_run) for result in results],
            "bounds": [asdict(bound) for bound in bounds],
        }
    )


def _kept(result: Result) -> list[str]:
    """Return the measures that each run's record has a place for."""
    return [*FINALS, *result.goal.measures]


def _finals(result: Result, measure: str) -> list[float] | None:
    return result.finals(measure).tolist() if measure in result.measures else None


def _summary(result: Result) -> Row:
    row: Row = {"algorithm": result.algorithm, "horizon": result.horizon, "runs": result.runs}
    for measure in [*MEASURES, *result.goal.measures]:
        curve = result.curve(measure) if measure in result.measures else None
        row |= {measure: curve and curve.mean, f"{measure}_se": curve and curve.se}
    return row


def _spread(result: Result, measure: str) -> dict[str, float] | None:
    if measure not in result.measures:
        return None
    values = np.quantile(result.finals(measure), list(QUANTILES.values()))
    return dict(zip(QUANTILES, values.tolist(), strict=True))


def _settings(result: Result, source: Row, seed: int) -> Row:
    constants = " ".join(f"{key}={value}" for key, value in result.player.settings.items())
    instance = result.instance
    waits = {"delay": instance.delay, "batch": instance.batch}
    problem = source | waits | instance.kind.about_regret
    return {"settings": constants} | problem | result.goal.settings | origin(seed)


def _instance(instance: Instance, horizon: int) -> Row:
    """Describe an instance for JSON. Its means are null unless it has the same in every run."""
    twists = {
        "names": instance.names,
        "values": instance.valued and instance.values,
        "spans": instance.transient and [asdict(span) for span in instance.spans],
        **instance.kind.details(),
    }
    return {
        "horizon": horizon,
        "arms": instance.arms,
        "means": instance.kind.true_means,
        "delay": instance.delay,
        "batch": instance.batch,
    } | {key: twist for key, twist in twists.items() if twist}


def _in_full(result: Result, per_run: bool) -> Row:
    curves: Row = {"times": result.times}
    curves |= {f"{measure}{ending}": None for measure in MEASURES for ending in ("", "_se")}
    for measure in result.measures:
        curve = result.curve(measure)
        curves[measure] = curve.means.tolist()
        curves[f"{measure}_se"] = None if curve.errors is None else curve.errors.tolist()
    record = _summary(result) | {
        "settings": result.player.settings,
        "pulls": result.pulls.tolist(),
        "spread": {measure: _spread(result, measure) for measure in _kept(result)},
        "curves": curves,
    }
    if per_run:
        record["per_run"] = {measure: _finals(result, measure) for measure in _kept(result)}
    return record
