"""Run experiments, with a progress bar on standard error."""

from collections.abc import Sequence
from contextlib import closing
from typing import Annotated

from cyclopts import Group, Parameter
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from bandit_engine.running import Experiment, Result
from bandit_tui.cli.output import console
from bandit_tui.cli.streams import note

RUNS = Group("The runs", sort_key=0)
OUTPUT = Group("The output", sort_key=1)
SeedFlag = Annotated[int, Parameter(group=RUNS, help="The same seed gives the same numbers.")]
WorkersFlag = Annotated[
    int | None, Parameter(group=RUNS, help="How many cores to use (all). It changes no number.")
]
SchedulerFlag = Annotated[
    str | None, Parameter(group=RUNS, help="Run on the Dask cluster at this address instead.")
]


def progress_bar() -> Progress:
    """Return a bar that shows only on a terminal, and is gone once the work is done."""
    errors = console(stderr=True)
    return Progress(
        "{task.description}",
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=errors,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,  # or a class's prints would be dropped
        disable=not errors.is_terminal or errors.is_dumb_terminal,
    )


def run_all(
    experiments: Sequence[Experiment], workers: int | None, scheduler: str | None
) -> list[Result]:
    """Run each experiment in turn, and return all their results."""
    bar = progress_bar()
    task = bar.add_task("Running", total=len(experiments))
    results: list[Result] = []
    with bar:
        for finished, experiment in enumerate(experiments):
            with closing(experiment.stream(workers, scheduler, previews=False)) as stream:
                for progress in stream:
                    if progress.compiling:
                        bar.stop()
                        note(f"Compiling {', '.join(progress.compiling)} for the first use.")
                        bar.start()
                    stage = "Compiling" if progress.compiling else "Running"
                    bar.update(task, description=stage, completed=finished + progress.done)
            results += progress.results
    return results
