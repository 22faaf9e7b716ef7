"""Sutton and Barto's figures and the verdicts on them, in each format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import TYPE_CHECKING

from bandit_engine.analysis import (
    BOOK_PULLS,
    MARGIN,
    BookFigure,
    Chart,
    Statement,
    draw_on,
    outcomes_of,
    statements_on,
)
from bandit_engine.running import Result
from bandit_tui.cli.lab.drawing import print_chart, print_opening
from bandit_tui.cli.lab.text import say
from bandit_tui.cli.output import Row, console

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PANEL_INCHES = 7.2, 3.9


@dataclass(frozen=True)
class Reproduced:
    """One of the book's figures, with our charts of it and the verdicts on its statements."""

    figure: BookFigure
    charts: Sequence[Chart]
    statements: Sequence[Statement]

    @property
    def title(self) -> str:
        return f"Figure {self.figure.number}. {self.figure.title}"

    def verdicts(self) -> list[Row]:
        return [
            {
                "figure": self.figure.number,
                "statement": each.text,
                "finding": each.finding,
                "verdict": each.verdict,
            }
            for each in self.statements
        ]

    def lines(self) -> list[Row]:
        return [
            {
                "figure": self.figure.number,
                "measure": measure,
                "line": line.title,
                "x": list(line.xs),
                "mean": line.curve.means.tolist(),
                "se": None if line.curve.errors is None else line.curve.errors.tolist(),
            }
            for measure, chart in zip(self.figure.measures, self.charts, strict=True)
            for line in chart.lines
        ]

    def points(self) -> list[Row]:
        return [
            line | {"x": x, "mean": mean, "se": se}
            for line in self.lines()
            for x, mean, se in zip(line["x"], line["mean"], line["se"], strict=True)
        ]


def reproduced(figures: Sequence[BookFigure], results: Sequence[Result]) -> list[Reproduced]:
    outcomes = outcomes_of(results)
    return [
        Reproduced(each, each.charts(outcomes), statements_on(each.number, outcomes))
        for each in figures
    ]


def book_heading(runs: int, seed: int) -> str:
    return f"Sutton and Barto's testbed · {runs:,} runs of {BOOK_PULLS:,} pulls · seed {seed}"


def print_figures(heading: str, figures: Sequence[Reproduced]) -> None:
    say(heading, "bold")
    for each in figures:
        print()
        say(each.title, "bold underline")
        for chart in each.charts:
            print()
            print_chart(chart, console().height // 2 + 2)
            if each.figure.opening:
                print_opening(chart)
        print()
        for statement in each.statements:
            verdict = f"{statement.verdict.capitalize()}:".ljust(9)
            say(verdict + statement.text, "bold" if statement.verdict == "fails" else "", hang=9)
            say(" " * 9 + f"Found {statement.finding}.", "dim", hang=9)
    counts = Counter(statement.verdict for each in figures for statement in each.statements)
    print()
    say(
        f"Of {counts.total()} statements by the book, {counts['holds']} held, "
        f"{counts['fails']} failed and {counts['unclear']} would need more runs. A verdict takes "
        f"a margin of {MARGIN} standard errors, and the allowances in brackets are ours."
    )


def draw_figures(sheet: "Figure", heading: str, figures: Sequence[Reproduced]) -> None:
    panels = [(chart, each.title) for each in figures for chart in each.charts]
    columns = min(len(panels), 2)
    rows = ceil(len(panels) / columns)
    width, height = PANEL_INCHES
    sheet.set_size_inches(columns * width, rows * height + 0.3)
    sheet.suptitle(heading, x=0.01, ha="left")
    for place, (chart, title) in enumerate(panels, 1):
        draw_on(sheet.add_subplot(rows, columns, place), chart, title)
