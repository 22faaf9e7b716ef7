"""A chart saved as a figure for a report. Matplotlib is an extra, so it is loaded late."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_engine.analysis import check_matplotlib
from bandit_engine.core import BanditError
from bandit_tui.cli.destinations import check_writable, save_file
from bandit_tui.cli.streams import note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Drawing = Callable[["Figure"], None]

# Each format's metadata, with no date, so that the same run gives the same bytes.
UNDATED = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def check_destination(path: Path) -> None:
    """Refuse before the run whatever would fail after it."""
    if path.suffix[1:].lower() not in UNDATED:
        raise BanditError(
            f"--plot needs a name that ends in .png, .svg or .pdf, not {path.name!r}."
        )
    check_matplotlib("--plot")
    check_writable(path)


@contextmanager
def saving_figure(
    path: Path | None, draw: Drawing, inches: tuple[float, float] | None = None
) -> Iterator[None]:
    """Save a figure if there is a path, and then let the body print the results.

    In that order `| head` can't lose the figure. A failure to save is raised after the body.
    """
    try:
        if path:
            _save(path, draw, inches)
    finally:
        yield


def _save(path: Path, draw: Drawing, inches: tuple[float, float] | None) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    format, image = path.suffix[1:].lower(), BytesIO()
    style = {"svg.hashsalt": "bandit-tui", "pdf.fonttype": 42, "text.parse_math": False}
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing")
        draw(sheet := Figure(figsize=inches, layout="constrained"))
        sheet.savefig(image, format=format, dpi=200, metadata=UNDATED[format])
    save_file(path, image.getvalue())
    note(f"Saved {path}.")
