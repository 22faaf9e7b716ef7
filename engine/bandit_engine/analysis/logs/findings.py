"""What `evaluate` returns: a log's figures, which print as words and draw as a picture."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from bandit_engine.analysis.logs.order import Order
from bandit_engine.analysis.logs.picture import draw_findings, picture_size
from bandit_engine.analysis.logs.report import Report, report_on
from bandit_engine.analysis.plotting import new_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True)
class ArmFigures:
    name: str
    pulls: int
    mean: float
    low: float
    high: float
    chance_best: float


@dataclass(frozen=True)
class ReplayFigures:
    algorithm: str
    title: str
    pulls: int  # the rows that it saw
    mean: float
    mean_se: float
    low: float
    high: float
    beats_log: bool


@dataclass(frozen=True, repr=False)
class LogFindings:
    """What a log shows. It prints as a report, and `plot` draws it."""

    arms: Sequence[ArmFigures]
    best: str | None  # the best arm's name, if the whole log shows which that is
    rival: str  # the arm that the leader is least surely ahead of
    more_rows: int | None  # how many would probably show the best, if the gaps are as they look
    sure_at: int | None  # the row, from 1, at which the stopping rule would have ended the test
    sure_of: str | None  # the arm that it would then have named
    algorithms: Sequence[ReplayFigures]  # none unless the order is random
    order: Order
    rows: int
    mean: float  # of the whole log
    binary: bool  # every reward is 0 or 1
    delta: float
    arm_column: str
    reward_column: str

    @property
    def report(self) -> Report:
        return report_on(self)

    def __repr__(self) -> str:
        report = self.report
        rows = [report.headings, *report.table]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]).rstrip()
            for name, *cells in rows
        ]
        answers = (f"{question} {answer}" for question, answer in report.questions)
        return "\n\n".join([f"{report.verdict} {report.reason}", "\n".join(lines), *answers])

    def _repr_html_(self) -> str:
        report = self.report
        head = "".join(f"<th>{escape(cell)}</th>" for cell in report.headings)
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in cells) for cells in report.table)
        verdict, *answers = (
            f"<p><b>{escape(first)}</b> {escape(rest)}</p>"
            for first, rest in [(report.verdict, report.reason), *report.questions]
        )
        table = "".join(f"<tr>{row}</tr>" for row in [head, *rows])
        return f"{verdict}<table>{table}</table>{''.join(answers)}"

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each arm and algorithm with its interval, on `ax` or on a new figure of pyplot's."""
        report = self.report
        draw_findings(ax := ax or new_axes(picture_size(report)), report)
        return ax
