"""Numbers and sentences for a terminal, or for one that has only ASCII."""

import sys
from math import floor, log10
from textwrap import fill
from typing import Annotated

from cyclopts import Parameter

from bandit_tui.cli.lab.running import OUTPUT
from bandit_tui.cli.output import console
from bandit_tui.cli.streams import encode_as, spelled

AsciiFlag = Annotated[
    bool, Parameter(group=OUTPUT, help="Print with ASCII only.", show_default=False)
]
WIDEST_PROSE = 100


def choose_alphabet(ascii: bool) -> None:
    if ascii:
        encode_as(sys.stdout, "ascii")


def say(text: str, style: str = "", hang: int = 0) -> None:
    """Print a paragraph, with its later lines indented by `hang`."""
    out = console()
    width, indent = min(out.width, WIDEST_PROSE), " " * hang
    out.print(
        fill(spelled(text), width, subsequent_indent=indent, break_on_hyphens=False), style=style
    )


def significant(number: float) -> str:
    """Write a number to three significant digits, or as a whole number if that has more."""
    return f"{number:z,.0f}" if abs(number) >= 99.95 else f"{round(number, 6):z.3g}"


def estimates(column: list[tuple[float, float | None]]) -> list[str]:
    """Write means with their standard errors, lined up, to two digits of the typical error."""
    errors = sorted(se for _, se in column if se and se > 1e-9)
    places = min(max(1 - floor(log10(errors[len(errors) // 2])), 0), 4) if errors else 2
    tails = ["" if se is None else f"{se:,.{places}f}" for _, se in column]
    width = max(map(len, tails))
    return [
        spelled(f"{mean:z,.{places}f}" + (f" ± {tail:>{width}}" if tail else ""))
        for (mean, _), tail in zip(column, tails, strict=True)
    ]
