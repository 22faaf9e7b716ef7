"""`bandit-tui algorithms`."""

from rich.padding import Padding
from rich.text import Text

from bandit_engine.algorithms import ALGORITHMS
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import console, print_csv, print_json
from bandit_tui.cli.streams import spelled

FIELDS = ("name", "title", "formula", "summary", "source")


def algorithms(*, format: FormatFlag = "table") -> None:
    """List the algorithms, with their formulas and constants."""
    entries = [
        ([getattr(algorithm, field) for field in FIELDS], algorithm.parameters)
        for algorithm in ALGORITHMS.values()
    ]
    if format == "json":
        listed = [
            dict(zip(FIELDS, texts, strict=True))
            | {"parameters": {p.name: p.default for p in parameters}}
            for texts, parameters in entries
        ]
        print_json({"algorithms": listed})
    elif format == "csv":
        rows = ([*texts, ",".join(f"{p.name}={p.default}" for p in ps)] for texts, ps in entries)
        print_csv([*FIELDS, "parameters"], rows)
    else:
        out = console()
        for (name, title, formula, summary, source), parameters in entries:
            out.print(Text.assemble((name, "bold"), f"  {title}"))
            lines = [summary, f"Rule: {formula}"]
            lines += [
                f"{p.name}={p.default}: {p.meaning}"
                + f" ({', '.join(p.options)})" * bool(p.options)
                for p in parameters
            ]
            out.print(
                Padding(
                    spelled("\n".join([*lines, f"Source: {source}"])), (0, 0, 1, 4), expand=False
                )
            )
