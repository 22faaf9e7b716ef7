"""The arithmetic in a lesson file. It is interpreted here, and never run as Python."""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any

from bandit_engine.core import BanditError, kl, unknown

Value = float | str
Facts = Mapping[str, Value]
Reckoning = Callable[[Facts], Any]

LONGEST = 200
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
FUNCTIONS: Mapping[str, Callable[..., float]] = {
    "abs": abs,
    "floor": lambda number: math.floor(round(number, 9)),  # or 1000 ** (2 / 3) would give 99
    "kl": kl,
    "ln": math.log,
    "max": max,
    "min": min,
    "sqrt": math.sqrt,
}
OPERATORS: Mapping[type[ast.AST], Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _reckoning(node: ast.expr, names: set[str]) -> Reckoning:
    """A function of the facts. The names that it will look up are added to `names`."""

    def each(*nodes: ast.expr) -> Callable[[Facts], list[Any]]:
        parts = [_reckoning(part, names) for part in nodes]
        return lambda facts: [part(facts) for part in parts]

    match node:
        case ast.Constant(int() | float() | str() as constant):
            return lambda facts: constant
        case ast.Name() | ast.Attribute(ast.Name()):
            names.add(name := ast.unparse(node))
            return lambda facts: facts[name]
        case ast.UnaryOp(ast.USub(), operand):
            return _reckoning(ast.BinOp(ast.Constant(0), ast.Sub(), operand), names)
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            sides = each(left, right)
            return lambda facts: OPERATORS[type(sign)](*map(float, sides(facts)))
        case ast.Compare(left, signs, others) if all(type(sign) in OPERATORS for sign in signs):
            chain = each(left, *others)
            return lambda facts: all(
                OPERATORS[type(sign)](*pair)
                for sign, pair in zip(signs, pairwise(chain(facts)), strict=True)
            )
        case ast.BoolOp(joint, clauses):
            truths = each(*clauses)
            return lambda facts: (all if isinstance(joint, ast.And) else any)(truths(facts))
        case ast.IfExp(test, body, orelse):
            holds, then, otherwise = (_reckoning(part, names) for part in (test, body, orelse))
            return lambda facts: (then if holds(facts) else otherwise)(facts)
        case ast.Call(ast.Name(function), arguments, []):
            if function not in FUNCTIONS:
                raise unknown("function", function, FUNCTIONS)
            given = each(*arguments)
            return lambda facts: FUNCTIONS[function](*map(float, given(facts)))
    raise SyntaxError


@lru_cache(maxsize=1024)
def _read(formula: str) -> tuple[Reckoning, set[str]]:
    if len(formula) > LONGEST:
        raise BanditError(f"A formula may have at most {LONGEST} characters.")
    names: set[str] = set()
    try:
        return _reckoning(ast.parse(formula.strip(), mode="eval").body, names), names
    except SyntaxError:
        raise BanditError(
            f"{formula!r} is not a formula. Use names, numbers, + - * / **, comparisons, and, or, "
            "if and else; in braces, it may end in a format like :.1f or :.0%."
        ) from None


def check_formula(formula: str, known: Collection[str]) -> None:
    if strangers := _read(formula)[1].difference(known):
        raise unknown("name", min(strangers), known)


def replace_blanks(template: str, filler: Callable[[str, str | None], str]) -> str:
    """The text, with `filler(formula, format)` in place of each formula in braces."""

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


def evaluate(formula: str, facts: Facts) -> Value:
    try:
        value: Value = _read(formula)[0](facts)
    except BanditError:
        raise
    except (ArithmeticError, TypeError, ValueError) as error:
        raise BanditError(f"{formula!r} can't be worked out: {error}.") from None
    return value


def written(value: Value, form: str | None = None) -> str:
    """Unless `form` says otherwise, a number gets three figures, or all before its point."""
    if isinstance(value, str):
        return value
    return format(value, f"z,{form or ('.0f' if abs(value) >= 100 else '.3g')}").replace("-", "−")


def fill(template: str, facts: Facts) -> str:
    """The text with each formula in braces worked out, for a person to read."""
    return replace_blanks(template, lambda formula, form: written(evaluate(formula, facts), form))


def substitute(data: Any, facts: Facts) -> Any:
    """TOML data with its formulas worked out. A formula on its own may give a number."""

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
