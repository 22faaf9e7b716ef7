"""A formula's value, given facts by name, as in a lesson."""

from collections.abc import Collection, Mapping
from functools import partial, reduce
from math import isfinite
from typing import Any

from bandit_engine.algorithms.formulas.arithmetic import FUNCTIONS, OPERATIONS, apply, holds
from bandit_engine.algorithms.formulas.parsing import (
    COMPARISONS,
    Expression,
    FormulaError,
    checked_tree,
)

Value = float | str
Facts = Mapping[str, Value]


def check_formula(formula: str, known: Collection[str]) -> None:
    checked_tree(formula, known, FUNCTIONS)


def evaluate(formula: str, facts: Facts) -> Value:
    def fault(node: Expression, problem: str) -> FormulaError:
        reason = f"{formula[node.start : node.end]} {problem}."
        return FormulaError(f"{formula!r} can't be worked out: {reason}", node.start + 1, reason)

    def value(node: Expression) -> Any:
        match node.role, node.word, node.parts:
            case "number", word, _:
                return float(word)
            case "text", word, _:
                return word
            case "name", word, _:
                return facts[word]
            case _, "(", [inside]:
                return value(inside)
            case _, "if", [test, then, otherwise]:
                return value(then if value(test) else otherwise)
            case _, "and" | "or" as word, parts:
                return (all if word == "and" else any)(map(value, parts))
        operation, given = OPERATIONS[node.word], [*map(value, node.parts)]
        texts = sum(isinstance(each, str) for each in given)
        if node.word in ("==", "!=") or (node.word in COMPARISONS and texts != 1):
            return holds(operation, *given)
        if texts:
            raise fault(node, "takes text for a number")
        numbers = [*map(float, given)]
        result = reduce(partial(apply, operation), numbers[1:] or numbers, numbers[0])
        if not isfinite(result) and all(map(isfinite, numbers)):
            raise fault(node, "is not a finite number")
        return result

    found: Value = value(checked_tree(formula, facts, FUNCTIONS))
    return found
