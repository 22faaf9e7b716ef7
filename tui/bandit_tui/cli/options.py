"""Flags that several commands share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Group, Parameter

from bandit_engine.core import BanditError, Goal, escaped, goal_named
from bandit_engine.environments import NAMES, Instance, load_instance, names_a_class
from bandit_tui.cli.streams import note
from bandit_tui.features.common.reading import prior_of, read_means, read_prior, read_whole
from bandit_tui.terminal.options import TerminalOptions

if TYPE_CHECKING:
    from bandit_engine.algorithms import Player

Format = Literal["table", "csv", "json"]
FormatFlag = Annotated[Format, Parameter(name="--format", help="How to print the result.")]
SIZES = {"adversary": "coins", "testbed": "arms"}  # the constant that --coins sets
FORMULA_SHOWN = 76  # characters, so that a caret under them isn't wrapped away
HORIZON_NAMES = ["--tosses", "--horizon"]
HorizonFlag = Annotated[
    int | None,
    Parameter(
        name=HORIZON_NAMES,
        help="The length of a game: 20, or the instance's.",
        converter=lambda _, tokens: read_whole("The number of tosses", tokens[0].value),
    ),
]
AlgorithmFlag = Annotated[
    tuple[str, ...],
    Parameter(
        name=["--algorithm", "-a"],
        show_default=False,
        help="name, name:key=value,key=value, 'index:FORMULA' or file.py:Class. Repeat it for "
        "more; key=1/2/3 sweeps. `bandit-tui algorithms` lists them.",
    ),
]


@Parameter(name="*", group=Group("The coins"))
@dataclass(frozen=True, kw_only=True)
class ProblemFlags:
    arms: Annotated[
        int | None,
        Parameter(
            name=["--coins", "--arms"],
            help="How many coins to draw (3), or how many the adversary or testbed has.",
        ),
    ] = None
    prior: Annotated[
        str | None,
        Parameter(
            help="Draw each coin's chance from Beta(A, B), like 1,50, and not uniformly.",
            allow_leading_hyphen=True,
        ),
    ] = None
    means: Annotated[
        str | None,
        Parameter(help="Each coin's chance of heads, like 0.2,0.5,0.7.", allow_leading_hyphen=True),
    ] = None
    instance: Annotated[
        str | None,
        Parameter(
            help=f"A file of means, CSV or TOML; file.py:Class; or one of {', '.join(NAMES)}. "
            "The last two take constants, like testbed:offset=4."
        ),
    ] = None
    label: Annotated[
        str | None,
        Parameter(
            help="Read --instance as a table of examples, with its labels in this column: a "
            "name, or a number from 1."
        ),
    ] = None
    delay: Annotated[int | None, Parameter(help="Report each reward this many pulls late.")] = None
    batch: Annotated[int | None, Parameter(help="Report rewards only every so many pulls.")] = None

    def build(self, horizon: int | None = None) -> Instance:
        """Return the instance that the flags describe. `hard` depends on the horizon."""
        if self.means is not None and self.instance is not None:
            raise BanditError("Give --means or --instance, not both.")
        is_class = names_a_class(self.instance or "")
        if self.label is not None and (self.instance is None or is_class):
            raise BanditError(
                "--label names a column of a table. Give that as --instance FILE.csv."
            )
        if self.prior is not None and (self.means, self.instance) != (None, None):
            raise BanditError("--prior draws fresh coins. Leave out --means and --instance.")
        if self.instance and is_class:
            from bandit_engine.running import load_problem  # it needs NumPy

            instance = load_problem(self.instance)
        elif self.instance is not None:
            instance = load_instance(self._sized(self.instance), horizon, self.label, note)
        elif self.means is not None:
            instance = Instance(read_means(self.means))
        else:
            prior = None if self.prior is None else read_prior(self.prior)
            instance = Instance.uniform(3 if self.arms is None else self.arms, prior)
        if self.arms not in (None, instance.arms):
            raise BanditError(f"--coins says {self.arms}, but there are {instance.arms} means.")
        return replace(
            instance,
            delay=instance.delay if self.delay is None else self.delay,
            batch=instance.batch if self.batch is None else self.batch,
        )

    def source(self, instance: Instance) -> dict[str, str]:
        """Return how the instance was asked for, to be recorded beside results."""
        named = self.instance and self._sized(self.instance)
        prior = prior_of(instance)
        drawn = f"{instance.arms} coins from {prior}" if prior else f"{instance.arms} uniform coins"
        label = {} if self.label is None else {"label": self.label}
        return {"instance": named or self.means or drawn} | label

    def _sized(self, name: str) -> str:
        """Return the name, with --coins among its constants if it takes a number of arms."""
        family, _, constants = name.lower().partition(":")
        key = SIZES.get(family)
        if self.arms is None or key is None or key in constants:
            return name
        return f"{family}:{key}={self.arms}" + (f",{constants}" if constants.strip() else "")


GOAL = Group("The goal")
GoalFlag = Annotated[
    Literal["reward", "best"],
    Parameter(group=GOAL, help="Earn the most reward, or name the best arm after the last pull."),
]


@Parameter(name="*", group=GOAL)
@dataclass(frozen=True, kw_only=True)
class GoalFlags:
    goal: GoalFlag = "reward"
    delta: Annotated[
        float | None,
        Parameter(help="With --goal best: stop once sure, and be wrong at most this often."),
    ] = None
    threshold: Annotated[
        Literal["proved", "heuristic"] | None,
        Parameter(help="With --delta: heuristic stops sooner than proved, but has no proof."),
    ] = None

    def build(self) -> Goal:
        if self.goal != "best" and (self.delta is not None or self.threshold):
            raise BanditError("--delta and --threshold are for naming the best arm: --goal best.")
        return goal_named(self.goal, self.delta, self.threshold)


@Parameter(name="*", group=Group("The screen"))
@dataclass(frozen=True, kw_only=True)
class Display:
    ascii: Annotated[bool, Parameter(help="Draw with ASCII only.", show_default=False)] = False
    no_motion: Annotated[
        bool, Parameter(help="No flips, and replays start paused.", show_default=False)
    ] = False
    theme: Annotated[
        Literal["dark", "light", "terminal"] | None, Parameter(help="The colours, for this run.")
    ] = None

    @property
    def terminal(self) -> TerminalOptions:
        return TerminalOptions.local(self.ascii, not self.no_motion, self.theme)


def players_in(texts: Sequence[str]) -> "list[Player]":
    """Return the algorithms given with -a. With none, NumPy is not loaded."""
    if not texts:
        return []
    from bandit_engine.algorithms import FormulaError, distinct, load_players

    players = []
    for text in texts:
        try:
            players += load_players(text)
        except FormulaError as error:
            _point_at(text.strip().partition(":")[2], error.column)
            raise
    return distinct(players)


def _point_at(formula: str, column: int) -> None:
    """Print the part of a formula around a column, with a caret under that column."""
    from rich.cells import cell_len

    start = max(column - 1 - FORMULA_SHOWN // 2, 0) if len(formula) > FORMULA_SHOWN else 0
    note("  " + escaped(formula[start : start + FORMULA_SHOWN]))
    note("  " + " " * cell_len(escaped(formula[start : column - 1])) + "^")
