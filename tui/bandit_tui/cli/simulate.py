"""`bandit-tui simulate`: many runs of several algorithms."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from bandit_engine.algorithms import lab_line_up
from bandit_engine.bounds import objection
from bandit_engine.core import BanditError, escaped
from bandit_engine.environments import Instance, is_named, user_path
from bandit_engine.running import KEPT_RUNS, Experiment
from bandit_tui.cli.lab import records
from bandit_tui.cli.lab.curves import chart_of
from bandit_tui.cli.lab.figure import check_destination, save_figure
from bandit_tui.cli.lab.report import print_report
from bandit_tui.cli.lab.running import OUTPUT, RUNS, SchedulerFlag, SeedFlag, WorkersFlag, run_all
from bandit_tui.cli.lab.text import AsciiFlag, choose_alphabet
from bandit_tui.cli.options import AlgorithmFlag, Coins, FormatFlag, players_in
from bandit_tui.cli.output import note
from bandit_tui.features.common.reading import means_read, read_whole
from bandit_tui.ui.wording import counted

USUAL_HORIZON = 1_000
USUAL_PULLS = 10_000_000  # an algorithm: a second or two
MAX_KEPT = 4_000_000  # runs whose final figures are held in memory, 24 bytes each

Measure = Literal["pseudo-regret", "regret", "reward", "best-share"]
SWITCH = Parameter(group=OUTPUT, show_default=False)


def simulate(
    *,
    coins: Coins = Coins(),
    algorithm: Annotated[AlgorithmFlag, Parameter(group=RUNS)] = (),
    horizon: Annotated[
        tuple[str, ...], Parameter(name=["--horizon", "--tosses"], group=RUNS, show_default=False)
    ] = (),
    runs: Annotated[str | None, Parameter(group=RUNS)] = None,
    seed: SeedFlag = 0,
    workers: WorkersFlag = None,
    scheduler: SchedulerFlag = None,
    format: Annotated[FormatFlag, Parameter(group=OUTPUT)] = "table",
    per_run: Annotated[bool, SWITCH] = False,
    plot: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
    measure: Annotated[Measure, Parameter(group=OUTPUT)] = "pseudo-regret",
    bounds: Annotated[bool, SWITCH] = False,
    log_time: Annotated[bool, SWITCH] = False,
    ascii: AsciiFlag = False,
) -> None:
    """Run algorithms many times, and compare them.

    Examples:
      bandit-tui simulate --instance i1 -a ucb -a thompson --bounds --log-time
      bandit-tui simulate --means 0.4,0.6 -a eg2:epsilon=0.01/0.03/0.1
      bandit-tui simulate --instance hard --horizon 1e3/1e4/1e5 --plot hard.png

    Parameters
    ----------
    horizon
        Pulls in a run: 1,000, or the instance's. Repeat it, or write 100/400/1600, for several.
    runs
        How many runs. Unless given, 10 to 10,000: the longer, the fewer.
    per_run
        Give each run's final figures, in CSV or JSON.
    plot
        Save the chart, with error bands, as a .png, .svg or .pdf file.
    measure
        What the chart shows.
    bounds
        Add the theory's bounds to the chart.
    log_time
        Put time on a logarithmic scale.
    """
    charted = measure.replace("-", "_")
    if per_run and format == "table":
        raise BanditError("--per-run needs --format csv or --format json.")
    if bounds and "regret" not in measure:
        raise BanditError(f"The bounds are on regret, so they can't go with --measure {measure}.")
    if plot:
        check_destination(plot := user_path(plot))
    experiment = _plan(coins, algorithm, read_horizons(horizon), runs, seed, per_run)
    instance = experiment.deals[0].instance
    if bounds and (reason := objection(instance)):
        note(f"No bounds: {reason}.")
    if unreached := instance.unreached(experiment.deals[-1].horizon):
        note(unreached)

    results = run_all([experiment], workers, scheduler)
    chart = chart_of(results, charted, bounds, log_time)
    source = coins.instance or coins.means or f"{instance.arms} uniform coins"
    heading = _heading(coins, experiment)
    try:  # first, so that `| head` doesn't lose the figure
        if plot:
            save_figure(plot, heading, chart)
            note(f"Saved {plot}.")
    finally:  # nor a full disk the results
        if format == "json":
            records.print_results_json(results, source, seed, chart.bounds, per_run)
        elif format == "csv":
            printer = records.print_runs_csv if per_run else records.print_summary_csv
            printer(results, source, seed)
        else:
            choose_alphabet(ascii)
            errors = " · mean ± standard error" if experiment.runs > 1 else ""
            print_report(heading + errors, results, chart)


def read_horizons(texts: Sequence[str]) -> list[int]:
    """Rising, without repeats. A comma may group thousands or part a list, if it is clear which."""
    words = []
    for piece in (piece.strip() for text in texts for piece in text.split("/")):
        grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", piece)
        if grouped and ",0" not in piece:
            raise BanditError(
                f"--horizon {piece} could be one horizon or several. "
                f"Write {piece.replace(',', '')} or {piece.replace(',', '/')}."
            )
        if not grouped and ",0" in piece:
            raise BanditError(f"Put / between horizons, like 1,000/10,000, not {piece!r:.40}.")
        words += [piece] if grouped else piece.split(",")
    return sorted({read_whole("The horizon", word) for word in words})


def _plan(
    coins: Coins,
    algorithms: Sequence[str],
    horizons: Sequence[int],
    runs: str | None,
    seed: int,
    per_run: bool,
) -> Experiment:
    instance = coins.build(max(horizons, default=None))
    horizons = horizons or [instance.horizon or USUAL_HORIZON]
    algorithms = algorithms or lab_line_up(instance)
    players = players_in(algorithms)
    if runs is None:
        fitting = (runs for runs in (10_000, 1_000, 100) if runs * horizons[-1] <= USUAL_PULLS)
        count = next(fitting, 10)
    else:
        count = read_whole("The number of runs", runs)
    room = MAX_KEPT // (len(players) * len(horizons))
    if per_run and count > room:
        raise BanditError(f"--per-run gives at most {MAX_KEPT:,} rows: {room:,} runs of these.")
    # A file is read only once, as it may be a pipe.
    problem = coins.build if (coins.instance or "").lower() == "hard" else instance
    keep = room if per_run else min(room, KEPT_RUNS)
    return Experiment(problem, players, horizons, count, seed, keep=keep)


def _heading(coins: Coins, experiment: Experiment) -> str:
    deal, *others = experiment.deals
    runs = counted(experiment.runs, "run") + (
        "" if others else f" of {counted(deal.horizon, 'pull')}"
    )
    waits = [f"delay {deal.instance.delay:,}"] * (deal.instance.delay > 0)
    waits += [f"batch {deal.instance.batch:,}"] * (deal.instance.batch > 1)
    return " · ".join([_describe(coins, deal.instance), *waits, runs, f"seed {deal.seed}"])


def _describe(coins: Coins, instance: Instance) -> str:
    if coins.instance:
        name = instance.words.title or escaped(Path(coins.instance).name)
        named = is_named(coins.instance)
        return f"{name} ({instance.arms:,} arms)" if named else f"{name}: {means_read(instance)}"
    if instance.fresh:
        return f"{instance.arms:,} fresh coins a run"
    if instance.arms > 6:
        return f"{instance.arms:,} coins"
    return "Coins " + ", ".join(f"{mean:g}" for mean in instance.means)
