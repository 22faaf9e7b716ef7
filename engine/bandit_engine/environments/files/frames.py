"""A data frame as a sheet, so that its cells are read just as a file's are."""

from collections.abc import Iterator, Mapping, Sequence, Set, Sized
from typing import Any

import numpy as np

from bandit_engine.core.errors import BanditError
from bandit_engine.environments.files.cells import tidy
from bandit_engine.environments.files.sheets import BLOCK_ROWS, Headed, RowBlock

LONG_BLOCK_ROWS = 50_000  # after the first block
NOTHING = {"nan", "<NA>", "NaT"}  # as the libraries write a missing value
UNORDERED = (str, Mapping, Set)


def stream_frame(frame: Any) -> tuple[Headed, Iterator[RowBlock]]:
    """Return the header and rows of a pandas or Polars frame, or of a dictionary of columns."""
    if any(getattr(getattr(frame, "index", None), "names", ())):  # as after pandas's groupby
        frame = frame.reset_index(allow_duplicates=True)
    keys = list(frame if isinstance(frame, Mapping) else getattr(frame, "columns", ()))
    if not keys:
        raise BanditError(f"Give a data frame or a CSV file's path, not {frame!r:.40}.")
    if len(set(keys)) < len(keys):
        raise BanditError(f"Several columns are called {max(keys, key=keys.count)!r:.40}.")
    columns = [frame[key] for key in keys]
    listed = all(isinstance(each, Sized) and not isinstance(each, UNORDERED) for each in columns)
    if not listed or len({len(each) for each in columns}) > 1:
        raise BanditError("Each column must be a list, and all must have one length.")
    return Headed([tidy(str(key)) for key in keys]), _blocks(columns)


def _blocks(columns: Sequence[Any]) -> Iterator[RowBlock]:
    rows, start = len(columns[0]), 0
    while start < rows:
        stop = min(start + (LONG_BLOCK_ROWS if start else BLOCK_ROWS), rows)
        yield RowBlock(range(start, stop), _Cells(columns, slice(start, stop)), "row")
        start = stop


class _Cells(dict[int, list[str]]):
    """Some rows of each column, which are turned into text only if they are wanted."""

    def __init__(self, columns: Sequence[Any], rows: slice) -> None:
        self.columns, self.rows = columns, rows

    def __missing__(self, place: int) -> list[str]:
        column = self.columns[place]
        values = np.asarray(getattr(column, "iloc", column)[self.rows], object).tolist()
        texts = ("" if value is None else str(value) for value in values)
        self[place] = cells = ["" if text in NOTHING else text for text in texts]
        return cells
