"""A chart saved as a figure for a report. Matplotlib is an extra, so it is loaded late."""

import os
import warnings
from importlib.util import find_spec
from io import BytesIO
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryFile
from textwrap import fill
from typing import TYPE_CHECKING

from bandit_engine.core import BanditError
from bandit_tui.cli.lab.curves import Chart

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("png", "svg", "pdf")
# Okabe and Ito's colours, for colour-blind readers; the markers tell the lines apart in grey.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000")
MARKERS = "os^Dv<>P"
DASHES = ("--", ":", "-.", (0, (8, 2)))
LEGEND_ROWS = 20
# The same run gives the same bytes: no dates, and no random ids.
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_destination(path: Path) -> None:
    """Refuse before the run whatever would fail after it."""
    if path.suffix[1:].lower() not in KINDS:
        raise BanditError(
            f"--plot needs a name that ends in .png, .svg or .pdf, not {path.name!r}."
        )
    if not find_spec("matplotlib"):
        raise BanditError("--plot needs Matplotlib: pip install matplotlib.")
    try:
        if path.is_dir():
            raise BanditError(f"Can't write {path}: it is a folder.")
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def save_figure(path: Path, heading: str, chart: Chart) -> None:
    """The file appears whole or not at all."""
    from matplotlib import rc_context

    kind, image = path.suffix[1:].lower(), BytesIO()
    style = {"svg.hashsalt": "bandit-tui", "pdf.fonttype": 42, "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw_figure(heading, chart).savefig(image, format=kind, dpi=200, metadata=UNDATED[kind])
    draft = path.with_name(f".bandit-tui-{os.getpid()}.part")
    try:
        draft.write_bytes(image.getvalue())
        draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        draft.unlink(missing_ok=True)


def _unwritable(path: Path, error: OSError) -> BanditError:
    return BanditError(f"Can't write {path}: {error.strerror}.")


def draw_figure(heading: str, chart: Chart) -> "Figure":
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    columns = 1 + (len(chart.lines) + len(chart.bounds) - 1) // LEGEND_ROWS
    figure = Figure(figsize=(6 + 2.5 * columns, 4.8), layout="constrained")
    axes = figure.add_subplot()
    banded = False
    for row, (line, colour, marker) in enumerate(zip(chart.lines, cycle(COLOURS), cycle(MARKERS))):
        means, errors = line.curve.means, line.curve.errors
        # Earlier markers are larger, and all are hollow, so that curves that coincide all show.
        size = 4 + 5 * (len(chart.lines) - 1 - row) / max(len(chart.lines) - 1, 2)
        every = 1 if chart.by_horizon else (0.15 * row / len(chart.lines), 0.15)
        markers = {"marker": marker, "ms": size, "mfc": "none", "markevery": every}
        axes.plot(line.times, means, color=colour, label=line.label, **markers)  # type: ignore[arg-type]
        if errors is not None:
            banded = True
            low, high = means - 2 * errors, means + 2 * errors
            axes.fill_between(line.times, low, high, color=colour, alpha=0.2, linewidth=0)
    for bound, dashes in zip(chart.bounds, cycle(DASHES)):
        if chart.in_reach(bound):
            axes.plot(bound.times, bound.values, color="0.35", lw=1, ls=dashes, label=bound.label)

    if chart.log_time:
        axes.set_xscale("log")
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.xaxis.set_major_formatter("{x:,.10g}")
    axes.yaxis.set_major_formatter("{x:,.10g}")
    axes.margins(x=0.02 if chart.by_horizon else 0)
    axes.set_xlabel("Horizon" if chart.by_horizon else "Pulls")
    axes.set_ylabel(chart.title + ("\nmean ± 2 standard errors" if banded else ""))
    axes.set_title(fill(heading, 70), loc="left", fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9, ncols=columns)
    return figure
