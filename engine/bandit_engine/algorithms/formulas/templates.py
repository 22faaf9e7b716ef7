"""Text and data with formulas in braces, as in a lesson."""

import re
from collections.abc import Callable, Collection
from typing import Any

from bandit_engine.algorithms.formulas.evaluation import Facts, Value, check_formula, evaluate
from bandit_engine.core.errors import BanditError

BRACES = re.compile(
    r"""
    (?P<doubled> \{\{ | \}\} )                              # stands for one brace
    | (?P<set> \{ [^{}()'":,]* , [^{}()'":]* \} )           # {1, ..., n} stands for itself
    | \{ (?P<formula> [^{}]+? ) (: (?P<form> \.\d[f%] ))? \}  # {a}, {a:.1f} or {a:.0%}
    | [{}]
    """,
    re.VERBOSE,
)
PLAIN_BRACES = "To show a brace, double it: {{ or }}."


def replace_blanks(template: str, filler: Callable[[str, str | None], str]) -> str:
    """Return the text with `filler(formula, format)` in place of each formula in braces."""

    def replacement(found: re.Match[str]) -> str:
        if found["formula"]:
            return filler(found["formula"], found["form"])
        if found["doubled"]:
            return found["doubled"][0]
        if found["set"]:
            return found["set"]
        raise BanditError(f"A brace has no partner, or nothing in it. {PLAIN_BRACES}")

    return BRACES.sub(replacement, template)


def check_template(template: str, known: Collection[str]) -> None:
    def check(formula: str, form: str | None) -> str:
        try:
            check_formula(formula, known)
        except BanditError as error:
            raise BanditError(f"{error} {PLAIN_BRACES}") from None
        return ""

    replace_blanks(template, check)


def value_text(value: Value, form: str | None = None) -> str:
    """Write a value in `form`, or else to three figures or the nearest whole number."""
    if isinstance(value, str):
        return value
    return format(value, f"z,{form or ('.0f' if abs(value) >= 100 else '.3g')}").replace("-", "−")


def fill(template: str, facts: Facts) -> str:
    """Return the text with each formula in braces worked out, for a person to read."""
    return replace_blanks(
        template, lambda formula, form: value_text(evaluate(formula, facts), form)
    )


def substitute(data: Any, facts: Facts) -> Any:
    """Return TOML data with its formulas worked out. A formula on its own may give a number."""

    def exact(formula: str) -> Value:
        value = evaluate(formula, facts)
        if isinstance(value, str):
            return value
        rounded = round(float(value), 12)
        return int(rounded) if rounded.is_integer() else rounded

    if isinstance(data, dict):
        return {key: substitute(item, facts) for key, item in data.items()}
    if isinstance(data, list):
        return [substitute(item, facts) for item in data]
    if not isinstance(data, str):
        return data
    check_template(data, facts)
    if (alone := BRACES.fullmatch(data)) and alone["formula"]:
        return exact(alone["formula"])
    return replace_blanks(data, lambda formula, form: str(exact(formula)))
