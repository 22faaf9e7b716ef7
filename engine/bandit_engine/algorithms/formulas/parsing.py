"""The one reader of formulas: from text to a tree, or to a mistake and its place."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Literal

from bandit_engine.core.errors import BanditError, unknown
from bandit_engine.core.text import escaped

LONGEST_FORMULA = 200
DEEPEST = 30  # brackets, signs and powers inside one another
TOKEN = re.compile(
    r"""
    (?P<number> ([0-9]+ \.? [0-9]* | \.[0-9]+) ([eE] [-+]? [0-9]+)? )
    | (?P<sign> \*\* | [<>=!]= | [-+*/<>(),] | (and|or|not|if|else)\b )
    | (?P<name> [^\W\d]\w* (\. [^\W\d]\w*)? )
    | (?P<text> '[^']*' | "[^"]*" )
    | (?P<stray> \S )
    | (?P<end> \Z )
    """,
    re.VERBOSE,
)
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
# How tightly each sign holds what is on its left.
GRIPS = {"if": 1, "or": 2, "and": 3, **dict.fromkeys(COMPARISONS, 5)}
GRIPS |= {"+": 6, "-": 6, "*": 7, "/": 7, "**": 9}
NOT_GRIP, MINUS_GRIP = 4, 8
MEANT = {"^": "**", "×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "√": "sqrt(...)", "=": "=="}
MEANT |= {"≤": "<=", "≥": ">=", "²": "**2", "[": "(", "{": "(", "&": "and", "|": "or"}


class FormulaError(BanditError):
    """A mistake in a formula, at a `column` from 1. One past the end means that it stops short."""

    def __init__(self, message: str, column: int = 1, reason: str = "") -> None:
        super().__init__(message)
        self.column = column
        self.reason = reason or message  # for a screen that points at the place itself


@dataclass(frozen=True, eq=False)
class Expression:
    """The node of a tree for `formula[start:end]`. A sign or a call applies `word` to `parts`."""

    role: Literal["number", "text", "name", "sign", "call"]
    word: str
    start: int
    end: int
    parts: Sequence["Expression"] = ()

    def walk(self) -> Iterator["Expression"]:
        """Yield each node after its parts, and only once, even the shared b of `a < b < c`."""
        return iter({node: None for part in self.parts for node in part.walk()} | {self: None})


def mistake(formula: str, start: int, reason: str) -> FormulaError:
    message = f"{formula!r} is not a formula: at column {start + 1}, {reason}."
    return FormulaError(message, start + 1, f"{reason[0].upper()}{reason[1:]}.")


def joined(word: str, *parts: Expression) -> Expression:
    return Expression("sign", word, min(p.start for p in parts), max(p.end for p in parts), parts)


class Parser:
    """Reads a formula by Pratt's method: an operand goes to the sign with the tighter grip."""

    def __init__(self, formula: str) -> None:
        self.formula, self.tokens, self.depth = formula, TOKEN.finditer(formula), 0
        self.token = next(self.tokens)

    def take(self) -> re.Match[str]:
        taken, self.token = self.token, next(self.tokens, self.token)
        return taken

    def missing(self, wanted: str) -> FormulaError:
        word = self.token[0]
        if word in MEANT:
            reason = f"write {MEANT[word]} for {word}"
        elif self.token["stray"]:
            reason = "a quote is left open" if word in "'\"" else f"{escaped(word)} has no meaning"
        else:
            reason = f"{wanted} is missing" + (f" before {escaped(word)}" if word else "")
        return mistake(self.formula, self.token.start(), reason)

    def expect(self, word: str, wanted: str) -> int:
        """Take this word, and return where it ends."""
        if self.token[0] != word:
            raise self.missing(
                wanted if self.token["sign"] or self.token["end"] == "" else "a sign"
            )
        return self.take().end()

    def expression(self, grip: int = 0) -> Expression:
        self.depth += 1
        if self.depth > DEEPEST:
            raise mistake(self.formula, self.token.start(), f"it is nested over {DEEPEST} deep")
        left = self.operand()
        while GRIPS.get(self.token[0], 0) > grip:
            left = self.continued(left)
        self.depth -= 1
        return left

    def continued(self, left: Expression) -> Expression:
        if self.token[0] in COMPARISONS:
            links = []
            while self.token[0] in COMPARISONS:
                word = self.take()[0]
                links.append(joined(word, left, left := self.expression(GRIPS[word])))
            return reduce(lambda one, other: joined("and", one, other), links)
        word = self.take()[0]
        if word == "if":
            test = self.expression(GRIPS[word])
            self.expect("else", "the word else")
            return joined(word, test, left, self.expression())
        return joined(word, left, self.expression(MINUS_GRIP if word == "**" else GRIPS[word]))

    def operand(self) -> Expression:
        token = self.token
        word, (start, end) = token[0], token.span()
        if token.lastgroup not in ("number", "text", "name") and word not in ("(", "-", "+", "not"):
            raise self.missing("a number or a name")
        self.take()
        if token["number"]:
            return Expression("number", word, start, end)
        if token["text"]:
            return Expression("text", word[1:-1], start, end)
        if token["name"]:
            return (
                self.call(token) if self.token[0] == "(" else Expression("name", word, start, end)
            )
        if word == "(":
            inside = self.expression()
            return Expression("sign", "(", start, self.expect(")", "a closing bracket"), [inside])
        zero = Expression("number", "0", start, start)
        if word == "not":
            return joined("==", zero, self.expression(NOT_GRIP))
        return joined(word, zero, self.expression(MINUS_GRIP))

    def call(self, name: re.Match[str]) -> Expression:
        self.take()
        parts = [] if self.token[0] == ")" else [self.expression()]
        while self.token[0] == ",":
            self.take()
            parts.append(self.expression())
        return Expression(
            "call", name[0], name.start(), self.expect(")", "a closing bracket"), parts
        )


@lru_cache(maxsize=1024)
def parse(formula: str) -> Expression:
    if len(formula) > LONGEST_FORMULA:
        limit = f"A formula may have at most {LONGEST_FORMULA} characters."
        raise FormulaError(limit, LONGEST_FORMULA + 1)
    parser = Parser(formula)
    tree = parser.expression()
    if re.fullmatch(r"\d,\d", formula[parser.token.start() - 1 : parser.token.end() + 1]):
        raise mistake(formula, parser.token.start(), "write a fraction with a decimal point")
    parser.expect("", "an opening bracket" if parser.token[0] == ")" else "a sign")
    return tree


def checked_tree(
    formula: str,
    names: Collection[str],
    functions: Mapping[str, int | None],
    synonyms: Mapping[str, str] | None = None,
) -> Expression:
    """Parse a formula, and refuse a name or a function that isn't known.

    `functions` gives how many numbers each takes, or None for two or more.
    """
    tree = parse(formula)
    for node in sorted(tree.walk(), key=lambda node: node.start):
        place = f"at column {node.start + 1}"
        noun, known = ("name", names) if node.role == "name" else ("function", functions)
        if node.role in ("name", "call") and node.word not in known:
            meant = (synonyms or {}).get(node.word)
            reason = str(unknown(noun, node.word, known))
            if node.word in functions:
                raise mistake(formula, node.start, f"brackets are missing after {node.word}")
            if meant:
                reason = f"Unknown {noun} {node.word!r}. Did you mean {meant}?"
            raise FormulaError(f"{reason} It is {place} of {formula!r}.", node.start + 1, reason)
        if node.role == "call":
            wanted, given = functions[node.word], len(node.parts)
            if given != (max(given, 2) if wanted is None else wanted):
                count = {None: "two numbers or more", 0: "no numbers", 1: "one number"}
                reason = f"{node.word} takes {count.get(wanted, 'two numbers')}, not {given}."
                message = f"{formula!r} can't be worked out: {place}, {reason}"
                raise FormulaError(message, node.start + 1, reason)
    return tree
