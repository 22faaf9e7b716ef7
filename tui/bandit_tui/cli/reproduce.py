"""`bandit-tui reproduce`: a published experiment beside its published figures."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Group, Parameter

from bandit_engine.analysis import (
    BOOK_FIGURES,
    BOOK_RUNS,
    Claim,
    Comparison,
    book_experiments,
    published,
    rates,
    until_sure,
)
from bandit_engine.core import BanditError, check_whole
from bandit_engine.environments import user_path
from bandit_engine.running import MAX_RUNS
from bandit_tui.cli.lab import textbook
from bandit_tui.cli.lab.best_arm import print_best_arm
from bandit_tui.cli.lab.figure import check_destination, saving_figure
from bandit_tui.cli.lab.records import origin
from bandit_tui.cli.lab.running import OUTPUT, RUNS, SchedulerFlag, SeedFlag, WorkersFlag, run_all
from bandit_tui.cli.lab.text import AsciiFlag, choose_alphabet, estimates, say, significant
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import Row, print_json, print_rows, print_table
from bandit_tui.features.common.reading import read_whole

TESTBED = Group("The testbed", sort_key=2)
FigureNumber = Literal["2.2", "2.3", "2.4", "2.5", "2.6"]


def reproduce(
    name: Literal["i1", "rates", "testbed", "best-arm"] = "i1",
    /,
    *,
    runs: Annotated[str | None, Parameter(group=RUNS)] = None,
    seed: SeedFlag = 0,
    workers: WorkersFlag = None,
    scheduler: SchedulerFlag = None,
    format: Annotated[FormatFlag, Parameter(group=OUTPUT)] = "table",
    ascii: AsciiFlag = False,
    numbers: Annotated[
        tuple[FigureNumber, ...], Parameter(name="--figure", group=TESTBED, show_default=False)
    ] = (),
    plot: Annotated[Path | None, Parameter(group=TESTBED)] = None,
    curves: Annotated[bool, Parameter(group=TESTBED, show_default=False)] = False,
) -> None:
    """Run a published experiment, and judge its figures by ours.

    Parameters
    ----------
    name
        i1, the talk's table for 20 arms; rates, the notes' claims on how regret grows; testbed,
        Sutton and Barto's Figures 2.2 to 2.6; or best-arm, Garivier and Kaufmann's table.
    runs
        How many runs a row: 100, the book's 2,000 on the testbed, or 500 for best-arm.
    numbers
        Only this figure. Repeat it for more.
    plot
        Save the figures as one .png, .svg or .pdf file.
    curves
        In CSV, give the figures' points rather than the verdicts.
    """
    if name != "testbed" and (numbers or plot or curves):
        raise BanditError("--figure, --plot and --curves are for `reproduce testbed`.")
    if curves and format == "table":
        raise BanditError("--curves needs --format csv.")
    if plot:
        check_destination(plot := user_path(plot))
    usual = {"testbed": BOOK_RUNS, "best-arm": until_sure.RUNS}.get(name, published.RUNS)
    count = usual if runs is None else read_whole("The number of runs", runs)
    check_whole("The number of runs", count, published.FEWEST_RUNS, MAX_RUNS)
    made = {"runs": count} | origin(seed)
    if format == "table":
        choose_alphabet(ascii)
    if name == "i1":
        results = run_all([published.experiment(count, seed)], workers, scheduler)
        _print_i1(published.compare(results), format, made)
    elif name == "rates":
        results = run_all(rates.experiments(count, seed), workers, scheduler)
        _print_rates(rates.judge(results), format, made)
    elif name == "best-arm":
        results = run_all(until_sure.experiments(count, seed), workers, scheduler)
        print_best_arm(results, format, made)
    else:
        figures = [BOOK_FIGURES[number] for number in sorted(set(numbers)) or BOOK_FIGURES]
        results = run_all(book_experiments(figures, count, seed), workers, scheduler)
        _print_testbed(textbook.reproduced(figures, results), format, made, plot, curves)


def _print_testbed(
    figures: Sequence[textbook.Reproduced],
    format: str,
    made: Row,
    plot: Path | None,
    curves: bool,
) -> None:
    heading = textbook.book_heading(made["runs"], made["seed"])
    verdicts = [row for each in figures for row in each.verdicts()]
    with saving_figure(plot, lambda sheet: textbook.draw_figures(sheet, heading, figures)):
        if format == "json":
            lines = [line for each in figures for line in each.lines()]
            print_json({"experiment": "testbed", **made, "claims": verdicts, "lines": lines})
        elif format == "csv":
            rows = [row for each in figures for row in each.points()] if curves else verdicts
            print_rows(row | made for row in rows)
        else:
            textbook.print_figures(heading, figures)


def _print_i1(comparisons: Sequence[Comparison], format: str, made: Row) -> None:
    notes = published.explanations(comparisons)
    rows = [
        {
            "name": each.row.name,
            "algorithm": each.row.algorithm,
            "as_printed": each.row.as_printed,
            "horizon": each.result.horizon,
            "published": each.row.regret,
            "published_se": each.row.se,
            "regret": each.result.regret.mean,
            "regret_se": each.result.regret.se,
            "pseudo_regret": each.result.curve("pseudo_regret").mean,
            "pseudo_regret_se": each.result.curve("pseudo_regret").se,
            "distance": each.distance,
            "verdict": each.verdict,
        }
        for each in comparisons
    ]
    if format == "json":
        print_json({"experiment": "i1", **made, "results": rows, "notes": notes})
    elif format == "csv":
        print_rows(row | made for row in rows)
    else:
        pulls = f"{made['runs']:,} runs of {published.HORIZON:,} pulls"
        say(f"Regret on I₁ (means 0.01 to 0.20) · {pulls} · seed {made['seed']}", "bold")
        print()
        _print_comparisons(comparisons)
        print()
        say(
            "Mean ± standard error. Apart is ours less the talk's, in standard errors of the "
            f"difference; within {published.TOLERANCE}, they agree."
            + " Unclear rows need more runs."
            * any(row["verdict"] == "unclear" for row in rows)
        )
        for paragraph in notes:
            print()
            say(paragraph)


def _print_comparisons(comparisons: Sequence[Comparison]) -> None:
    theirs = estimates([(each.row.regret, each.row.se) for each in comparisons])
    ours = estimates([(each.result.regret.mean, each.result.regret.se) for each in comparisons])
    rows = [
        [
            each.row.name if each.row.as_printed else "  reread",
            each.row.algorithm,
            talk,
            run,
            f"{each.distance:+z.1f}",
            each.verdict,
        ]
        for each, talk, run in zip(comparisons, theirs, ours, strict=True)
    ]
    print_table(["row", "run as", "the talk", "ours", "apart", "verdict"], rows, left=(0, 1, 5))


def _print_rates(claims: Sequence[Claim], format: str, made: Row) -> None:
    if format == "json":
        print_json({"experiment": "rates", **made, "claims": [asdict(each) for each in claims]})
    elif format == "csv":
        rows = [
            {"algorithm": claim.algorithm, "statement": claim.statement, "holds": claim.holds}
            | asdict(reading)
            for claim in claims
            for reading in claim.readings
        ]
        print_rows(row | made for row in rows)
    else:
        say(
            f"How regret grows with the horizon T · {made['runs']:,} runs · seed {made['seed']}",
            "bold",
        )
        means = ", ".join(map(str, rates.THREE_COINS.means))
        say(f"The three coins are {means}. On hard, four arms have mean ½ and one ½ + √(n/T).")
        for claim in claims:
            print()
            _print_claim(claim)


def _print_claim(claim: Claim) -> None:
    say(f"{claim.algorithm}: {claim.statement}", "bold")
    measured = estimates([(reading.measured, reading.se) for reading in claim.readings])
    rows = [
        [f"{reading.horizon:,}", ours, significant(reading.theory), f"{reading.ratio:.2f}"]
        for reading, ours in zip(claim.readings, measured, strict=True)
    ]
    print_table(["T", "measured", "formula", "ratio"], rows, left=())
    say(f"{'Holds' if claim.holds else 'Fails'}: {claim.finding}.")
