"""A log's arms and replays on Matplotlib's axes: a dot for each mean, and a bar for its range."""

from textwrap import fill, shorten
from typing import TYPE_CHECKING, Any

from bandit_engine.analysis.logs.report import Report
from bandit_engine.analysis.plotting import COLOURS

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PLAIN: dict[str, Any] = {"parse_math": False}  # a name may have dollar signs


def picture_size(report: Report) -> tuple[float, float]:
    """Return the width and height in inches."""
    return 8, 2.2 + 0.36 * (len(report.bars) + bool(report.replays))


def draw_findings(axes: "Axes", report: Report) -> None:
    from matplotlib.ticker import PercentFormatter

    def beside(row: float, edge: int, points: int, text: str, **style: Any) -> None:
        """Write text that ends so many points past an edge: 0 is the left, and 1 the right."""
        place: dict[str, Any] = {
            "xycoords": axes.get_yaxis_transform(),
            "textcoords": "offset points",
        }
        axes.annotate(text, (edge, row), (points, 0), ha="right", va="center", **place, **style)

    arms = len(report.arms)
    rows = [*range(arms), *range(arms + 1, arms + 1 + len(report.replays))]
    first = 14 + 7 * max(len(bar.cells[2]) for bar in report.bars)
    columns = {2: first, 4: first + 78}  # the cells that are shown, and where each ends
    for cell, points in columns.items():
        beside(-0.8, 1, points, report.headings[cell], color="0.4", size=9)
    for row, bar in zip(rows, report.bars, strict=True):
        colour = COLOURS[2] if bar.wins else COLOURS[0] if row < arms else "0.4"
        axes.hlines(row, bar.low, bar.high, color=colour, linewidth=3, alpha=0.45)
        axes.plot(bar.mean, row, marker="o" if row < arms else "D", color=colour)
        for cell, points in columns.items():
            beside(row, 1, points, bar.cells[cell], weight="bold" if bar.wins else "normal")
    if report.replays:
        beside(arms, 0, -4, "replayed", color="0.4")
    axes.axvline(report.mean, color="0.5", linewidth=1, linestyle=":", zorder=1)
    axes.annotate(" whole log", (report.mean, -0.8), va="center", color="0.4", size=9)
    names = [bar.cells[0] for bar in report.bars]
    axes.set_yticks(
        rows, [name if len(name) <= 28 else f"{name[:18]}…{name[-9:]}" for name in names], **PLAIN
    )
    axes.set_ylim(rows[-1] + 0.7, -1.2)
    axes.tick_params(axis="y", length=0)
    axes.locator_params(axis="x", nbins=6)
    axes.xaxis.set_major_formatter(PercentFormatter(1) if report.binary else "{x:,.10g}")
    axes.set_xlabel(f"{shorten(report.measure, 60)}\n{fill(report.key, 70)}", size=9, **PLAIN)
    axes.set_title(
        f"{fill(report.verdict, 76)}\n{fill(report.reason, 76)}", loc="left", size=10, **PLAIN
    )
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.grid(axis="x", color="0.92")
    axes.set_axisbelow(True)
