"""Algorithms with their constants set, read from text such as `eg2:epsilon=0.3`."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any, ClassVar
from zlib import crc32

from bandit_engine.algorithms.entry import Algorithm, Setting
from bandit_engine.algorithms.formulas.program import index_formula
from bandit_engine.algorithms.formulas.rule import EXAMPLE, FORMULA
from bandit_engine.algorithms.registry import ALGORITHMS
from bandit_engine.core.errors import BanditError, bare, unknown
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.needs import refusal
from bandit_engine.core.rule import Problem, Rule
from bandit_engine.environments.instance import Instance

MAX_SWEEP = 200
# What books and other libraries call each algorithm.
USUAL_NAMES = {
    "eg3": "epsilon-greedy eps-greedy e-greedy ε-greedy epsilon eps eg εg3 epsilon-greedy-3",
    "eg1": "epsilon-first eps-first ε-first ε-greedy-1 epsilon-greedy-1 εg1",
    "eg2": "ε-greedy-2 epsilon-greedy-2 εg2",
    "decaying": "decaying-epsilon epsilon-decreasing epsilon-decay epsilon-n-greedy",
    "ucb": "ucb1 upper-confidence-bound",
    "kl-ucb": "kl ucb-kl",
    "thompson": "ts thompson-sampling beta-ts posterior-sampling",
    "etc": "explore-then-commit explore-commit explore-first",
    "softmax": "boltzmann boltzmann-exploration gibbs",
    "greedy": "follow-the-leader ftl exploit",
    "random": "uniform uniform-random",
    "optimal": "bayes bayes-optimal dp dynamic-programming",
    "wsls": "win-stay win-stay-lose-shift win-stay-lose-switch",
    "sw-ucb": "sliding-window sliding-window-ucb sliding-ucb window-ucb",
    "discounted-thompson": "dts discounted-ts discounted-thompson-sampling",
    "exp3": "exponential-weights",
    "gradient": "gradient-bandit policy-gradient reinforce",
    "normal-thompson": "gaussian-thompson gaussian-ts normal-ts",
    "ucb-tuned": "ucb1-tuned",
    "bayes-ucb": "bayesian-ucb",
    "gittins": "gittins-index",
    "elimination": "successive-elimination action-elimination",
    "linucb": "linear-ucb",
    "linear-thompson": "lints linear-ts linear-thompson-sampling",
    "index": "formula",
    "round-robin": "ab ab-test a/b in-turn",
    "halving": "sequential-halving successive-halving",
    "lucb": "kl-lucb",
    "top-two": "top-two-thompson ttts t3c",
}
SYNONYMS = {bare(other): name for name, others in USUAL_NAMES.items() for other in others.split()}


def written(setting: Setting) -> str:
    """Return the shortest text that reads back as this very setting."""
    return setting if isinstance(setting, str) else repr(float(setting)).removesuffix(".0")


@dataclass(frozen=True)
class Player:
    """An algorithm with a value for each of its constants."""

    foreign: ClassVar[bool] = False  # a user's code, which plays only in a process of its own

    text: str  # as it was given
    name: str
    settings: Mapping[str, Setting]
    alias: str = field(default="", kw_only=True)  # sets it apart from a namesake; see `among`

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.name]

    @property
    def title(self) -> str:
        """The algorithm's title, with each constant that has been changed."""
        algorithm, settings = self.algorithm, self.settings
        title = algorithm.title
        changed = [each for each in algorithm.parameters if settings[each.name] != each.default]
        if algorithm.title_with and algorithm.parameters[0] in changed:
            title = algorithm.title_with(float(settings[changed.pop(0).name]))
        constants = ", ".join(f"{each.symbol}={written(settings[each.name])}" for each in changed)
        return self.alias or (f"{title} ({constants})" if constants else title)

    @property
    def label(self) -> str:
        """The name for a command's legend or table."""
        return self.text

    @property
    def identity(self) -> Hashable:
        return self.text

    @property
    def stream(self) -> int:
        """The label of its random numbers. It comes from its name, so no rival affects them."""
        return crc32(self.name.encode())

    def objection(self, instance: Instance, horizon: int, goal: Goal = MOST_REWARD) -> str | None:
        """Return why it can't play this game, as a phrase, or None if it can."""
        algorithm, problem = self.algorithm, goal.told(instance.told(horizon))
        return refusal(algorithm.needs, instance.traits) or algorithm.limit(problem)

    def check(self, instance: Instance, horizon: int, goal: Goal = MOST_REWARD) -> None:
        if reason := self.objection(instance, horizon, goal):
            raise BanditError(f"{self.text} can't play here: {reason}.")

    def rule(self, problem: Problem) -> Rule:
        return self.algorithm.rule(problem, **self.settings)

    def among(self, namesakes: Sequence["Player"]) -> "Player":
        """Return this player with a name that tells it from others of the same title."""
        return replace(self, alias=self.text) if namesakes else self


class FormulaPlayer(Player):
    @property
    def title(self) -> str:
        return self.alias or f"{FORMULA.title} ({self.settings['formula']})"


def player(text: "str | Player") -> Player:
    """Return the built-in algorithm that `name:key=value,...` describes. It never loads code."""
    return text if isinstance(text, Player) else only(sweep(text), text)


def formula_player(formula: str) -> Player:
    """Return the player `index:FORMULA`, or raise a FormulaError with a column of `formula`."""
    formula = re.sub(r"\s", " ", re.sub(r"^\s*formula\s*=(?!=)", "", formula))
    index_formula(formula)
    formula = formula.strip()
    return FormulaPlayer(f"{FORMULA.name}:{formula}", FORMULA.name, {"formula": formula})


def only(players: list[Player], text: object) -> Player:
    """Return the one player that `text` gave, where a sweep makes no sense."""
    first, *others = players
    if others:
        raise BanditError(f"{text} is a sweep. Give one value for each constant here.")
    return first


def sweep(text: str) -> list[Player]:
    """Return a player for each combination of values, such as `epsilon=0.01/0.1`."""
    if not isinstance(text, str):
        raise BanditError(f"An algorithm is a name, like 'ucb', not {text!r:.60}.")
    text = text.strip()
    name, _, rest = (part.strip() for part in text.lower().partition(":"))
    if name == FORMULA.name:
        return [formula_player(text.partition(":")[2] if ":" in text else EXAMPLE)]
    if name not in ALGORITHMS:
        if re.search(r"\b(mean|pulls|successes)\b", name) and re.search(r"[-+*/(]", name):
            raise BanditError(f"A formula starts with index:, like 'index:{EXAMPLE}'.")
        if bare(name) not in SYNONYMS and re.split("[,/ ]", name)[0] in ALGORITHMS:
            raise BanditError(f"Give one algorithm at a time, like -a ucb -a thompson, not {text}.")
        raise unknown("algorithm", name, ALGORITHMS, SYNONYMS)
    parameters = {parameter.name: parameter for parameter in ALGORITHMS[name].parameters}
    given: dict[str, list[str]] = {}
    for pair in rest.split(",") if rest else []:
        key, equals, values = (part.strip() for part in pair.partition("="))
        if not equals:
            raise BanditError(
                f"In {text}, {key!r} is not key=value. Write it like eg3:epsilon=0.1, with a "
                "decimal point."
            )
        if key not in parameters:
            raise unknown(f"{name} parameter", key, parameters)
        if key in given:
            raise BanditError(f"{text} sets {key} twice. For a sweep, write {key}=1/2.")
        given[key] = [value.strip() for value in values.split("/")]
    players, swept = [], combinations(given)
    for chosen in swept:
        label = f"{name}:" + ",".join(f"{key}={value}" for key, value in chosen.items())
        settings = {
            key: parameter.read(chosen[key]) if key in chosen else parameter.default
            for key, parameter in parameters.items()
        }
        players.append(Player(label if swept[1:] else text, name, settings))
    return players


def combinations(values: Mapping[str, Sequence[Any]]) -> list[dict[str, Any]]:
    """Return every way to give each constant one of its values, unless there are too many."""
    if (size := prod(map(len, values.values()))) > MAX_SWEEP:
        raise BanditError(f"A sweep may have {MAX_SWEEP} combinations, not {size:,}.")
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values())]


def distinct(players: Iterable[Player]) -> list[Player]:
    """Return each player once, in order, renamed so that no two share a text, label or title."""
    once: dict[Hashable, Player] = {}
    for who in players:
        once.setdefault(who.identity, who)
    namesakes: dict[str, list[Player]] = {}
    for who in once.values():
        namesakes.setdefault(who.title, []).append(who)
    return [who.among([o for o in namesakes[who.title] if o is not who]) for who in once.values()]
