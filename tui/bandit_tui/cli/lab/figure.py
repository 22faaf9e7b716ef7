"""A chart saved as a figure for a report. Matplotlib is an extra, so it is loaded late."""

import os
import warnings
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from bandit_engine.analysis import Chart, check_matplotlib, draw_on, figure_size
from bandit_engine.core import BanditError
from bandit_tui.cli.output import note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = ("png", "svg", "pdf")
# The same run gives the same bytes: no dates, and no random ids.
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_destination(path: Path) -> None:
    """Refuse before the run whatever would fail after it."""
    if path.suffix[1:].lower() not in KINDS:
        raise BanditError(
            f"--plot needs a name that ends in .png, .svg or .pdf, not {path.name!r}."
        )
    check_matplotlib("--plot")
    try:
        if path.is_dir():
            raise BanditError(f"Can't write {path}: it is a folder.")
        TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def save_figure(path: Path, draw: Callable[[], "Figure"]) -> None:
    """The file appears whole or not at all."""
    from matplotlib import rc_context

    kind, image = path.suffix[1:].lower(), BytesIO()
    style = {"svg.hashsalt": "bandit-tui", "pdf.fonttype": 42, "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw().savefig(image, format=kind, dpi=200, metadata=UNDATED[kind])
    draft = path.with_name(f".bandit-tui-{os.getpid()}.part")
    try:
        draft.write_bytes(image.getvalue())
        draft.replace(path)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        draft.unlink(missing_ok=True)
    note(f"Saved {path}.")


def _unwritable(path: Path, error: OSError) -> BanditError:
    return BanditError(f"Can't write {path}: {error.strerror}.")


def draw_figure(heading: str, chart: Chart) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=figure_size(chart), layout="constrained")
    draw_on(figure.add_subplot(), chart, heading)
    return figure
