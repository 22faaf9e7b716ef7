"""`bandit-tui simulate`: many runs of several algorithms."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Group, Parameter

from bandit_engine.algorithms import lab_line_up
from bandit_engine.analysis import (
    chart_of,
    check_chart,
    check_labels,
    draw_on,
    figure_size,
    sweeps_of,
)
from bandit_engine.bounds import objection
from bandit_engine.core import BanditError, Goal, escaped
from bandit_engine.environments import FROM_A_LOG, Instance, is_named, user_path
from bandit_engine.running import KEPT_RUNS, Experiment, check_measure
from bandit_tui.cli.lab import records
from bandit_tui.cli.lab.figure import check_destination, saving_figure
from bandit_tui.cli.lab.report import print_report
from bandit_tui.cli.lab.running import OUTPUT, RUNS, SchedulerFlag, SeedFlag, WorkersFlag, run_all
from bandit_tui.cli.lab.text import AsciiFlag, choose_alphabet
from bandit_tui.cli.options import AlgorithmFlag, FormatFlag, GoalFlags, ProblemFlags, players_in
from bandit_tui.cli.streams import note
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.lengths import lab_length
from bandit_tui.features.common.reading import means_read, prior_of, read_whole
from bandit_tui.ui.wording import counted

USUAL_HORIZON, USUAL_CAP = 1_000, 100_000
USUAL_PULLS = 10_000_000  # for each algorithm, which take a second or two
PLAIN_PULLS = 100_000  # the same in a user's own problem, which is not compiled
MAX_KEPT = 4_000_000  # runs whose final figures are held in memory, 24 bytes each
TAKEN_AS_TRUE = "its rates taken as true, luck and all (to ask the log itself: bandit-tui evaluate)"

MeasureName = Literal[
    "pseudo-regret",
    "regret",
    "reward",
    "best-share",
    "step-reward",
    "step-best",
    "wrong",
    "simple-regret",
    "stopped-at",
    "unfinished",
]
CHART = Group("The chart", sort_key=2)
ChartText = Annotated[str | None, Parameter(group=CHART)]
ChartTexts = Annotated[tuple[str, ...], Parameter(group=CHART, show_default=False)]
ChartSwitch = Annotated[bool, Parameter(group=CHART, show_default=False)]


def simulate(
    *,
    problem_flags: ProblemFlags = ProblemFlags(),
    goal_flags: GoalFlags = GoalFlags(),
    algorithm: Annotated[AlgorithmFlag, Parameter(group=RUNS)] = (),
    horizon: Annotated[
        tuple[str, ...], Parameter(name=["--horizon", "--tosses"], group=RUNS, show_default=False)
    ] = (),
    runs: Annotated[str | None, Parameter(group=RUNS)] = None,
    seed: SeedFlag = 0,
    workers: WorkersFlag = None,
    scheduler: SchedulerFlag = None,
    format: Annotated[FormatFlag, Parameter(group=OUTPUT)] = "table",
    per_run: Annotated[bool, Parameter(group=OUTPUT, show_default=False)] = False,
    ascii: AsciiFlag = False,
    plot: Annotated[Path | None, Parameter(group=CHART)] = None,
    measure: Annotated[MeasureName | None, Parameter(group=CHART)] = None,
    against: ChartTexts = (),
    bounds: ChartSwitch = False,
    log_time: ChartSwitch = False,
    title: ChartText = None,
    legend: ChartTexts = (),
    xlabel: ChartText = None,
    ylabel: ChartText = None,
) -> None:
    """Run algorithms many times, and compare them.

    Examples:
      bandit-tui simulate --instance i1 -a ucb -a thompson --bounds --log-time
      bandit-tui simulate -a eg2:epsilon=0.01/0.03/0.1 --against epsilon
      bandit-tui simulate --instance testbed -a ucb:c=4 --measure step-reward
      bandit-tui simulate -a 'index:mean + 0.5 / sqrt(pulls)' -a thompson
      bandit-tui simulate --instance hard --horizon 1e3/1e4/1e5 --plot hard.png
      bandit-tui simulate --goal best --delta 0.1 --means 0.5,0.45,0.4 --bounds

    Parameters
    ----------
    horizon
        Pulls in a run: 1,000, or the instance's. Repeat it, or write 100/400/1600, for several.
        With --delta it is only a cap: 100,000.
    runs
        How many runs. Unless given, 10 to 10,000: the longer, the fewer.
    per_run
        Give each run's final figures, in CSV or JSON.
    plot
        Save the chart, with error bands, as a .png, .svg or .pdf file.
    measure
        What the chart shows: pseudo-regret, regret against an adversary, or with --goal best, wrong
        or unfinished. A step is one pull.
    against
        Draw the final figures against this constant of a sweep. Repeat it for other algorithms'.
    bounds
        Add the theory's bounds to the chart.
    log_time
        Put time on a logarithmic scale.
    title
        The heading, in place of the one that describes the runs.
    legend
        A line's name. Repeat it for each line.
    xlabel
        The name of the horizontal axis.
    ylabel
        The name of the vertical axis.
    """
    if per_run and format == "table":
        raise BanditError("--per-run needs --format csv or --format json.")
    if plot:
        check_destination(plot := user_path(plot))
    steps = (measure or "").startswith("step")
    goal, horizons = goal_flags.build(), read_horizons(horizon)
    experiment = _plan(problem_flags, goal, algorithm, horizons, runs, seed, per_run, steps)
    _check_chart(experiment, measure, against, bounds, legend)
    instance = experiment.deals[0].instance
    if unreached := instance.unreached(experiment.deals[-1].horizon):
        note(unreached)

    results = run_all([experiment], workers, scheduler)
    chart = chart_of(results, measure, bounds, log_time, against).reworded(legend, xlabel, ylabel)
    source = problem_flags.source(instance)
    heading = _heading(experiment, problem_flags.instance) if title is None else title
    inches = figure_size(chart)
    with saving_figure(plot, lambda sheet: draw_on(sheet.add_subplot(), chart, heading), inches):
        if format == "json":
            records.print_results_json(results, source, seed, chart.bounds, per_run)
        elif format == "table":
            choose_alphabet(ascii)
            errors = " · mean ± standard error" if experiment.runs > 1 else ""
            print_report(escaped(heading) + errors, results, chart)
        elif per_run:
            records.print_runs_csv(results, source, seed)
        elif steps:
            records.print_curves_csv(results, source, seed)
        else:
            records.print_summary_csv(results, source, seed)


def _check_chart(
    experiment: Experiment,
    measure: str | None,
    against: Sequence[str],
    bounds: bool,
    legend: Sequence[str],
) -> None:
    """Refuse before the run what couldn't be drawn after it."""
    instance, players, goal = experiment.deals[0].instance, experiment.players, experiment.goal
    if measure:
        check_measure(measure, instance, goal)
    check_chart(goal, measure, len(experiment.deals), bounds, against)
    check_labels(legend, len(sweeps_of(players, against) if against else players))
    if bounds and (reason := objection(instance, goal)):
        note(f"No bounds: {reason}.")


def read_horizons(texts: Sequence[str]) -> list[int]:
    """Return the horizons that were typed, rising and without repeats.

    A comma may group thousands or part a list, if it is clear which.
    """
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
    problem_flags: ProblemFlags,
    goal: Goal,
    algorithms: Sequence[str],
    horizons: Sequence[int],
    runs: str | None,
    seed: int,
    per_run: bool,
    steps: bool,
) -> Experiment:
    instance = problem_flags.build(max(horizons, default=None))
    usual = USUAL_CAP if goal.delta else lab_length(instance, problem_flags.instance or "")
    horizons = horizons or [usual or USUAL_HORIZON]
    algorithms = algorithms or lab_line_up(instance, goal)
    players = players_in(algorithms)
    if runs is None:
        pulls = PLAIN_PULLS if instance.kind.foreign else USUAL_PULLS
        fitting = (runs for runs in (10_000, 1_000, 100) if runs * horizons[-1] <= pulls)
        count = next(fitting, 10)
    else:
        count = read_whole("The number of runs", runs)
    room = MAX_KEPT // (len(players) * len(horizons))
    if per_run and count > room:
        raise BanditError(f"--per-run gives at most {MAX_KEPT:,} rows: {room:,} runs of these.")
    # Only `hard` is built again for each horizon. A file is read just once, as it may be a pipe.
    problem = problem_flags.build if (problem_flags.instance or "").lower() == "hard" else instance
    keep = room if per_run else min(room, KEPT_RUNS)
    return Experiment(problem, players, horizons, count, seed, keep=keep, steps=steps, goal=goal)


def _heading(experiment: Experiment, source: str | None) -> str:
    (deal, *others), delta = experiment.deals, experiment.goal.delta
    runs = counted(experiment.runs, "run") + (
        "" if others else f" of {'at most ' * bool(delta)}{counted(deal.horizon, 'pull')}"
    )
    waits = [f"until sure, δ = {delta:g}"] if delta else []
    if deal.instance.delay > 0:
        waits.append(f"delay {deal.instance.delay:,}")
    if deal.instance.batch > 1:
        waits.append(f"batch {deal.instance.batch:,}")
    taken = [TAKEN_AS_TRUE] if deal.instance.words == FROM_A_LOG else []
    return " · ".join([_describe(deal.instance, source), *taken, *waits, runs, f"seed {deal.seed}"])


def _describe(instance: Instance, source: str | None) -> str:
    """Describe a problem in a few words, given the --instance that named it, if any did."""
    if source:
        name = instance.words.title or escaped(Path(source).name)
        arms = f"{instance.arms:,} arms"
        if size := look_of(instance).size(instance):
            return f"{name} ({size}, {arms})"
        if is_named(source):
            constants = source.partition(":")[2].replace(",", ", ")
            return f"{name} ({constants or arms})"
        if instance.fresh:
            return f"{name} ({arms}, drawn afresh for each run)"
        return f"{name}: {means_read(instance)}"
    if instance.fresh:
        prior = prior_of(instance)
        return f"{instance.arms:,} fresh coins a run" + (prior and f", from {prior}")
    if instance.arms > 6:
        return f"{instance.arms:,} coins"
    return "Coins " + ", ".join(f"{mean:g}" for mean in instance.means)
