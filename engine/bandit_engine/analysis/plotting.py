"""Charts on Matplotlib's axes. Matplotlib is an extra, so it is loaded late."""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from itertools import cycle
from textwrap import fill
from typing import TYPE_CHECKING, Any

from bandit_engine.core.errors import BanditError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from bandit_engine.analysis.charts import Chart, ChartLine
    from bandit_engine.running.results import Result

# Okabe and Ito's colours, for colour-blind readers; the markers tell the lines apart in grey.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000")
MARKERS = "os^Dv<>P"
DASHES = ("--", ":", "-.", (0, (8, 2)))
LEGEND_ROWS, LEGEND_WIDTH = 20, 32
TITLE_WIDTH = 70


def plot(
    results: "Result | Iterable[Result]",
    measure: str | None = None,
    *,
    against: str | Sequence[str] = (),
    bounds: bool = False,
    log_time: bool = False,
    title: str | None = None,
    labels: Iterable[str] = (),
    xlabel: str | None = None,
    ylabel: str | None = None,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw results with bands of ± 2 standard errors, on `ax` or on a new figure of pyplot's.

    The measure is pseudo-regret unless given, or regret against an adversary. `against` names the
    constant of a sweep, to draw the final figures against it. `labels` has one for each line.
    """
    from bandit_engine.analysis.charts import chart_of
    from bandit_engine.running.results import Result

    given = list(results) if isinstance(results, Iterable) else [results]
    if not given or not all(isinstance(each, Result) for each in given):
        raise BanditError(f"plot takes what simulate returns, not {results!r:.40}.")
    chart = chart_of(given, measure, bounds, log_time, _listed(against))
    chart = chart.reworded(_listed(labels), xlabel, ylabel)
    ax = ax or new_axes(figure_size(chart))
    draw_on(ax, chart, _usual_title(given[0]) if title is None else title)
    return ax


def _listed(texts: str | Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _usual_title(result: "Result") -> str:
    problem = result.instance.words.title or f"{result.instance.arms:,} arms"
    return f"{problem} · {result.runs:,} {'run' if result.runs == 1 else 'runs'}"


def check_matplotlib(user: str) -> None:
    if not find_spec("matplotlib"):
        raise BanditError(f"{user} needs Matplotlib: pip install matplotlib.")


def new_axes(inches: tuple[float, float]) -> "Axes":
    """Return the axes of a new figure of pyplot's."""
    check_matplotlib("plot")
    from matplotlib import pyplot

    return pyplot.figure(figsize=inches, layout="constrained").add_subplot()


def figure_size(chart: "Chart") -> tuple[float, float]:
    """Return a figure's size in inches, with room for the legend beside it."""
    return 6 + 2.5 * _legend_columns(chart), 4.8


def _legend_columns(chart: "Chart") -> int:
    return 1 + (len(chart.lines) + len(chart.bounds) - 1) // LEGEND_ROWS


def _wrapped(line: str) -> str:
    """Wrap a line of a title, between its parts where that will do."""
    head, dot, _ = line[: TITLE_WIDTH + 3].rpartition(" · ")
    if len(line) <= TITLE_WIDTH or not dot:
        return fill(line, TITLE_WIDTH)
    return f"{head}\n{_wrapped(line.removeprefix(head + dot))}"


def draw_on(axes: "Axes", chart: "Chart", title: str) -> None:
    from matplotlib.ticker import LogLocator, NullFormatter

    for row, line in enumerate(chart.lines):
        _draw_line(axes, chart, line, row)
    for bound, dashes in zip(chart.bounds, cycle(DASHES)):
        if chart.in_reach(bound):
            axes.plot(bound.times, bound.values, color="0.35", lw=1, ls=dashes, label=bound.label)

    if chart.log_x:
        xs = [x for line in chart.lines for x in line.xs]
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(
            LogLocator(subs=(1, 2, 5) if max(xs) < 600 * min(xs) else (1,))
        )
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.margins(x=0 if chart.along == "pulls" and not chart.stepwise else 0.02)
    banded = any(line.curve.errors is not None for line in chart.lines)
    axes.set_xlabel(chart.xlabel)
    axes.set_ylabel(chart.ylabel)
    axes.set_title("\n".join(map(_wrapped, title.splitlines())), loc="left", size=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    axes.legend(
        title="Mean ± 2 standard errors" if banded else None,
        loc="upper left",
        bbox_to_anchor=(1, 1),
        alignment="left",
        frameon=False,
        fontsize=9,
        title_fontsize=8,
        ncols=_legend_columns(chart),
    )


def _draw_line(axes: "Axes", chart: "Chart", line: "ChartLine", row: int) -> None:
    drawn, rows = len(axes.lines), len(chart.lines)  # the axes may have lines from before
    colour = COLOURS[drawn % len(COLOURS)]
    # Earlier markers are larger, and all are hollow, so that curves that coincide all show.
    style: dict[str, Any] = {
        "marker": "" if line.level else MARKERS[drawn % len(MARKERS)],
        "markersize": 4 + 5 * (rows - 1 - row) / max(rows - 1, 2),
        "markerfacecolor": "none",
        "markevery": (0.15 * row / rows, 0.15) if chart.along == "pulls" else 1,
        "linestyle": "--" if line.level else "-",
    }
    if chart.stepwise:  # its jitter would hide a thick line, and scatter evenly spaced markers
        every = max(len(line.xs) // 6, 1)
        style |= {"linewidth": 0.8, "markevery": (every * (row + 1) // (rows + 1), every)}
    means, errors = line.curve.means, line.curve.errors
    axes.plot(line.xs, means, color=colour, label=fill(line.title, LEGEND_WIDTH), **style)
    if errors is not None:
        low, high = means - 2 * errors, means + 2 * errors
        axes.fill_between(line.xs, low, high, color=colour, alpha=0.2, linewidth=0)
