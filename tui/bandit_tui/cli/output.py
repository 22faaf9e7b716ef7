"""Printing results. Results go to standard output; notes and progress to standard error."""

import json
import os
import stat
import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Sequence
from itertools import chain
from shutil import copyfileobj
from tempfile import SpooledTemporaryFile
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bandit_engine.core import escaped
from bandit_tui.cli.streams import encode_as, note
from bandit_tui.store.spreadsheet import write_csv

Row = dict[str, Any]

SPOOLED_BYTES = 16_000_000


def console(stderr: bool = False) -> Console:
    """Return a console that reads no markup or emoji codes, and is wide enough when piped."""
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else 120
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def note_all(title: str, lines: Sequence[str]) -> None:
    """Note a title, and then each line under it, if there are any."""
    if lines:
        note("\n  ".join(map(escaped, [f"{title} ({len(lines):,}):", *lines])))


def print_json(value: Any) -> None:
    print(json.dumps(value, allow_nan=False))


def print_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print CSV, as UTF-8 in any locale unless a terminal is to show it.

    Excel reads a file as UTF-8 only after a byte-order mark, which trips some programs. So a pipe
    never gets one, and a file only if it has more than ASCII.
    """
    if not sys.stdout.isatty():
        encode_as(sys.stdout, "utf-8")
    if not _starts_a_file():
        write_csv(sys.stdout, header, rows)
        return
    with SpooledTemporaryFile(
        SPOOLED_BYTES, "w+", encoding="utf-8", errors="replace", newline=""
    ) as draft:
        write_csv(draft, header, rows)
        draft.seek(0)
        if not all(map(str.isascii, draft)):
            sys.stdout.write("\ufeff")
        draft.seek(0)
        copyfileobj(draft, sys.stdout)


def print_rows(rows: Iterable[Row]) -> None:
    """Print rows as CSV, under the first row's keys."""
    first = next(rows := iter(rows))
    print_csv(list(first), (list(row.values()) for row in chain([first], rows)))


def print_records(
    format: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]
) -> None:
    """Print rows as CSV, or as JSON that has a list of objects under `name`."""
    if format == "json":
        print_json({name: [dict(zip(header, row, strict=True)) for row in rows]})
    else:
        print_csv(header, rows)


def print_file(data: bytes) -> None:
    """Print a whole file of UTF-8. As in `print_csv`, only a file gets its byte-order mark."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data if _starts_a_file() else data.removeprefix(BOM_UTF8))


def _starts_a_file() -> bool:
    """Return whether standard output is a file that is still empty."""
    try:
        status = os.fstat(sys.stdout.fileno())
    except OSError:  # a stream in memory has no descriptor
        return False
    return stat.S_ISREG(status.st_mode) and not status.st_size


def print_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], left: Sequence[int] = (0,)
) -> None:
    """Print a table whose columns are aligned right, except those in `left`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column, title in enumerate(header):
        table.add_column(title, justify="left" if column in left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(str(cell)) for cell in row))
    console().print(table)


def print_long_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], left: Sequence[int] = ()
) -> None:
    """Print a table of thousands of rows, over which Rich would take many seconds."""
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = (cell + gaps[i] if i in left else gaps[i] + cell for i, cell in enumerate(row))
        print("  ".join(cells).rstrip())
