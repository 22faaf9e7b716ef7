"""`bandit-tui evaluate`: what the log of an A/B test shows."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from cyclopts import Group, Parameter

from bandit_engine import analysis
from bandit_engine.analysis import LogFindings, draw_findings, picture_size
from bandit_engine.core import BanditError
from bandit_engine.environments import user_path
from bandit_tui.cli.evaluate.report import print_report
from bandit_tui.cli.lab.figure import check_destination, saving_figure
from bandit_tui.cli.lab.running import OUTPUT, progress_bar
from bandit_tui.cli.lab.text import AsciiFlag, choose_alphabet
from bandit_tui.cli.options import AlgorithmFlag, FormatFlag, players_in
from bandit_tui.cli.output import print_csv, print_json

LOG, QUESTION = Group("The log", sort_key=-1), Group("The question", sort_key=0)
ColumnFlag = Annotated[str | None, Parameter(group=LOG)]
CSV_FIELDS = "kind name pulls mean low high chance_best best sure_at mean_se beats_log"


def evaluate(
    log: Annotated[Path, Parameter(name="LOG.csv", group=LOG)],
    /,
    *,
    arm: ColumnFlag = None,
    reward: ColumnFlag = None,
    trials: ColumnFlag = None,
    delta: Annotated[float, Parameter(group=QUESTION)] = 0.05,
    algorithm: Annotated[AlgorithmFlag, Parameter(group=QUESTION)] = (),
    seed: Annotated[int, Parameter(group=QUESTION)] = 0,
    format: Annotated[FormatFlag, Parameter(group=OUTPUT)] = "table",
    plot: Annotated[Path | None, Parameter(group=OUTPUT)] = None,
    ascii: AsciiFlag = False,
) -> None:
    """Say which version in an A/B log is best, and how sure that is.

    Examples:
      bandit-tui evaluate log.csv --arm version --reward came_back
      bandit-tui evaluate counts.csv --reward orders --trials visitors

    Parameters
    ----------
    log
        A row for each visitor, in the order in which they came; or a table of counts.
    arm
        The column that says which version a row was given: a name, or a number from 1.
    reward
        The column that says how it turned out: True or False, 1 or 0, or an amount.
    trials
        In a table of counts, the column of visitors. --reward is then that of successes.
    delta
        The risk that you accept of a winner being named where there is none.
    seed
        For the algorithms' own random choices in the replay.
    plot
        Save the picture as a .png, .svg or .pdf file.
    """
    if plot:
        check_destination(plot := user_path(plot))
    players = players_in(algorithm)
    with _keywords_as_flags(), progress_bar() as bar:
        task = bar.add_task("Reading", total=1)
        found = analysis.evaluate(
            log,
            arm,
            reward,
            trials=trials,
            delta=delta,
            algorithms=players,
            seed=seed,
            progress=lambda stage, share: bar.update(task, description=stage, completed=share),
        )
    report = found.report
    inches = picture_size(report)
    with saving_figure(plot, lambda sheet: draw_findings(sheet.add_subplot(), report), inches):
        if format == "json":
            print_json(asdict(found))
        elif format == "csv":
            _print_csv(found)
        else:
            choose_alphabet(ascii)
            print_report(report, log.name)


@contextmanager
def _keywords_as_flags() -> Iterator[None]:
    """Reword a mistake that names one of Python's keywords, so that it names the flag."""
    try:
        yield
    except BanditError as error:
        raise BanditError(re.sub("the keyword (arm|reward|trials)", r"--\1", str(error))) from None


def _print_csv(found: LogFindings) -> None:
    """Print a row for each arm, and then one for each algorithm."""
    records = [
        asdict(arm)
        | {"kind": "arm", "best": arm.name == found.best}
        | {"sure_at": found.sure_at if arm.name == found.sure_of else None}
        for arm in found.arms
    ]
    records += [
        asdict(each) | {"kind": "algorithm", "name": each.algorithm} for each in found.algorithms
    ]
    fields = CSV_FIELDS.split()
    print_csv(fields, ([*map(record.get, fields)] for record in records))
