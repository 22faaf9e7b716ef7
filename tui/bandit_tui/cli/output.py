"""Printing results. Results go to standard output; notes and progress to standard error."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bandit_tui.spreadsheet import write_csv


def console(stderr: bool = False) -> Console:
    """Text stays text: no markup, emoji codes or highlighting. Piped tables are never squeezed."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 120
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def note(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    write_csv(sys.stdout, header, rows)


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)
) -> None:
    """Columns are aligned right, except those in `left`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, title in enumerate(header):
        table.add_column(title, justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console().print(table)


def print_long_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """For thousands of rows, over which Rich would take many seconds."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        print("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))
