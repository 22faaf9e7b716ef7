"""An index formula as a list of instructions, so that one kernel serves every formula.

Each instruction has a register of its own, and is carried out only as often as its result can
change: once, once a pull, for an arm that has a new result, or for every arm at every pull.
"""

from collections.abc import Sequence
from functools import reduce
from math import isnan, nan

from bandit_engine.algorithms.formulas.arithmetic import FUNCTIONS, OPERATIONS, apply
from bandit_engine.algorithms.formulas.parsing import Expression, checked_tree, mistake
from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.chance import uniform
from bandit_engine.core.rule import Problem, Step
from bandit_engine.core.variates import beta, normal

COUNTS = ("mean", "pulls", "successes", "failures", "variance")  # the first registers, in order
INDEX_NAMES = (*COUNTS, "t", "horizon", "arms")
DRAWS = {"uniform": 0, "normal": 0, "beta": 2}
INDEX_FUNCTIONS = FUNCTIONS | DRAWS
# What books call the names, for the message that suggests ours.
OTHER_NAMES = {"T": "horizon", "u": "pulls", "p": "mean", "s": "successes", "k": "arms"}
OTHER_NAMES |= {"K": "arms", "n": "pulls, or arms", "N": "pulls"}  # books differ on n
OTHER_NAMES |= {"f": "failures", "heads": "successes", "tails": "failures", "random": "uniform()"}

CHOOSE, UNIFORM, NORMAL, BETA = range(21, 25)  # after those of `apply`
CODES = OPERATIONS | {"if": CHOOSE, "uniform": UNIFORM, "normal": NORMAL, "beta": BETA}
BY_ARM, BY_PULL = 1, 2  # what a register varies with: either, both or neither
LENGTH = 8  # of an instruction: its code, what it varies with, its register, and its operands
LEAST_SHAPE, MOST_SHAPE = 0.05, 1e15  # of a Beta whose draws neither vanish nor overflow


def index_formula(formula: str) -> Expression:
    tree = checked_tree(formula, INDEX_NAMES, INDEX_FUNCTIONS, OTHER_NAMES)
    for node in tree.walk():
        if node.role == "text":
            raise mistake(formula, node.start, "there is text where a number should be")
    return tree


class Program:
    """A formula's instructions, and the registers that hold their results.

    A register has a cell for each arm. One that is the same for all the arms uses only its first.
    """

    def __init__(self, formula: str, problem: Problem) -> None:
        self.arms = problem.arms
        self.cells, self.code, self.varies = floats(0), integers(0), integers(0)
        names = {name: self.register(BY_ARM) for name in COUNTS}
        names["t"] = self.clock = self.register(BY_PULL)
        names["horizon"] = self.register(0, problem.horizon)
        names["arms"] = self.register(0, problem.arms)
        places: dict[Expression, int] = {}
        for node in index_formula(formula).walk():
            parts = [places[part] for part in node.parts]
            if node.role in ("name", "number"):
                is_name = node.role == "name"
                places[node] = names[node.word] if is_name else self.register(0, float(node.word))
            else:
                places[node] = self.translated(node.word, parts)
        self.places = integers(0)  # each node's register, in the order of a walk
        self.places.extend(places.values())
        self.result = self.places[-1]

    def register(self, varies: int, number: float = 0.0) -> int:
        self.cells.extend(floats(self.arms, number))
        self.varies.append(varies)
        return len(self.varies) - 1

    def translated(self, word: str, parts: Sequence[int]) -> int:
        if word == "(":
            return parts[0]
        if word in ("min", "max"):
            return reduce(lambda one, other: self.instruction(CODES[word], [one, other]), parts)
        return self.instruction(CODES[word], parts)

    def instruction(self, code: int, parts: Sequence[int]) -> int:
        """Add an instruction, and return its register. A constant one is worked out at once."""
        varies = BY_ARM | BY_PULL if code >= UNIFORM else 0
        for part in parts:
            varies |= self.varies[part]
        x, y, z = [*parts, self.clock, self.clock, self.clock][:3]
        if not varies and code != CHOOSE:
            return self.register(0, apply(code, self.cell(x, 0), self.cell(y, 0)))
        target = self.register(varies or BY_PULL)
        self.code.extend([code, self.varies[target], target * self.arms])
        for operand in (x, y):  # where it starts, and how far apart its arms are
            self.code.extend([operand * self.arms, self.varies[operand] & BY_ARM])
        self.code.append(z)
        return target

    def place(self, register: int, arm: int) -> int:
        return register * self.arms + arm * (self.varies[register] & BY_ARM)

    def cell(self, register: int, arm: int) -> float:
        return self.cells[self.place(register, arm)]

    def clear(self) -> None:
        """Forget the last run's records, which would change how much luck a `beta` uses up."""
        for register in range(len(self.varies)):
            if self.varies[register] == BY_ARM:
                for arm in range(self.arms):
                    self.cells[register * self.arms + arm] = 0.0

    def record(
        self, arm: int, mean: float, pulls: float, successes: float, variance: float
    ) -> None:
        cells, arms = self.cells, self.arms
        cells[arm], cells[arms + arm], cells[2 * arms + arm] = mean, pulls, successes
        cells[3 * arms + arm], cells[4 * arms + arm] = pulls - successes, variance

    def run(self, step: Step, first_changed: int, last_changed: int) -> None:
        """Work the formula out again, given the range of arms whose records have changed."""
        self.cells[self.clock * self.arms] = step.t
        for number in range(len(self.code) // LENGTH):
            self.carry_out(number * LENGTH, step, first_changed, last_changed)

    def carry_out(self, at: int, step: Step, first_changed: int, last_changed: int) -> None:
        """Carry out the instruction at this place in the code."""
        cells, code = self.cells, self.code
        operation, varies, target = code[at], code[at + 1], code[at + 2]
        first, last = 0, self.arms - 1 if varies & BY_ARM else 0
        if varies == BY_ARM:
            first, last = first_changed, last_changed
        x_at, x_step, y_at, y_step = code[at + 3], code[at + 4], code[at + 5], code[at + 6]
        if operation < CHOOSE:  # in a loop of its own, which is the one that must be quick
            for arm in range(first, last + 1):
                x, y = cells[x_at + arm * x_step], cells[y_at + arm * y_step]
                cells[target + arm] = apply(operation, x, y)
            return
        for arm in range(first, last + 1):
            x, y = cells[x_at + arm * x_step], cells[y_at + arm * y_step]
            if operation == CHOOSE:
                cells[target + arm] = x if isnan(x) else y if x else self.cell(code[at + 7], arm)
            else:
                cells[target + arm] = drawn(operation, x, y, step)


def drawn(operation: int, a: float, b: float, step: Step) -> float:
    if operation == UNIFORM:
        return uniform(step)
    if operation == NORMAL:
        return normal(step)
    if LEAST_SHAPE <= a <= MOST_SHAPE and LEAST_SHAPE <= b <= MOST_SHAPE:
        return beta(step, a, b)
    return nan
