"""`bandit-tui algorithms`."""

from typing import Any

from rich.padding import Padding
from rich.text import Text

from bandit_engine.algorithms import ALGORITHMS, INDEX_FUNCTIONS, INDEX_NAMES, Algorithm, Family
from bandit_tui.cli.options import FormatFlag
from bandit_tui.cli.output import console, print_csv, print_json
from bandit_tui.cli.streams import spelled

FIELDS = ("name", "title", "formula", "summary", "source")


def algorithms(*, format: FormatFlag = "table") -> None:
    """List the algorithms by family, with their formulas and constants."""
    if format == "json":
        print_json({"algorithms": [_record(each) for each in ALGORITHMS.values()]})
    elif format == "csv":
        records = [_record(each) for each in ALGORITHMS.values()]
        for record in records:
            record["parameters"] = ",".join(f"{k}={v}" for k, v in record["parameters"].items())
        print_csv(list(records[0]), (list(record.values()) for record in records))
    else:
        for family in Family:
            console().print(Text(family, "bold underline"), end="\n\n")
            for each in ALGORITHMS.values():
                if each.family == family:
                    _print_entry(each.name, each.title, _lines(each))
        _print_entry(
            "FILE.py:CLASS",
            "A Python class",
            [
                "With __init__(num_arms, horizon), give_pull() and get_reward(arm_index, reward).",
                "Constants follow it: -a agent.py:Agent:fault=0.3",
            ],
        )


def _record(algorithm: Algorithm) -> dict[str, Any]:
    return {field: getattr(algorithm, field) for field in FIELDS} | {
        "parameters": {each.name: each.default for each in algorithm.parameters},
        "family": algorithm.family.value,
    }


def _lines(algorithm: Algorithm) -> list[str]:
    lines = [algorithm.summary, f"Rule: {algorithm.formula}"]
    if algorithm.name == "index":
        return [
            *lines,
            f"Example: -a 'index:{algorithm.parameters[0].default}'",
            f"Names: {', '.join(INDEX_NAMES)}",
            f"Functions: {', '.join(INDEX_FUNCTIONS)}",
        ]
    for each in algorithm.parameters:
        options = f" ({', '.join(each.options)})" if each.options else ""
        lines.append(f"{each.name}={each.default}: {each.meaning}{options}")
    return [*lines, f"Source: {algorithm.source}"]


def _print_entry(name: str, title: str, lines: list[str]) -> None:
    console().print(Text.assemble((name, "bold"), f"  {title}"))
    console().print(Padding(spelled("\n".join(lines)), (0, 0, 1, 4), expand=False))
