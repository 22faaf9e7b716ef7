"""What experiments share: naming facts, and reading algorithms, limits and guide lines."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from bandit_engine.algorithms import LONGEST_FORMULA, Facts, Player, check_formula, evaluate, player
from bandit_engine.core import MAX_SEED, MOST_REWARD, BanditError, Goal, at, checked, goal_named
from bandit_engine.environments import Instance
from bandit_engine.running import Deal
from bandit_tui.features.lessons.experiments.games import Games
from bandit_tui.features.lessons.experiments.problems import MAX_HORIZON
from bandit_tui.features.lessons.section import LessonSection, check_name, prose
from bandit_tui.ui.chart import Line

MAX_ALGORITHMS = 6
MAX_RUNS = 20_000
MAX_PULLS_IN_ALL = 20_000_000  # algorithms × horizon × runs
MAX_LABEL = 26


def dotted(owners: Iterable[str], names: Sequence[str]) -> list[str]:
    """Return the full name of each fact of each owner, like "ucb.regret"."""
    return [f"{owner}.{name}" for owner in owners for name in names]


def facts_of(owner: str, facts: Facts) -> Facts:
    return {f"{owner}.{name}": value for name, value in facts.items()}


def coin_names(arms: int) -> list[str]:
    return [f"coin{arm + 1}" for arm in range(arms)]


def read_seed(section: LessonSection) -> int:
    return section.whole("seed", 0, MAX_SEED, 0)


def read_delta(section: LessonSection) -> float:
    return section.read("delta", lambda delta: checked("It", delta, 1e-9, 0.5))


def read_goal(section: LessonSection) -> Goal:
    name = section.text("goal", 40, MOST_REWARD.name)
    delta = read_delta(section) if "delta" in section else None
    with at("goal"):
        return goal_named(name, delta)


def read_algorithm(text: object) -> Player:
    """Read a built-in algorithm. No code is loaded."""
    return player(prose(text, LONGEST_FORMULA + 20))


@dataclass(frozen=True)
class Entrant:
    """An algorithm as an experiment lists it."""

    name: str  # in formulas
    algorithm: str
    label: str  # on screen
    delay: int
    batch: int

    def hearing(self, instance: Instance) -> Instance:
        """Return the instance with this entrant's own delay and batch."""
        return replace(instance, delay=self.delay, batch=self.batch)

    def games(self, deal: Deal, runs: int, steps: bool = False) -> Games:
        instance = self.hearing(deal.instance)
        return Games(instance, self.algorithm, deal.horizon, runs, deal.seed, steps, deal.goal)


def read_entrants(section: LessonSection, deal: Deal, twists: bool = True) -> tuple[Entrant, ...]:
    """Read an experiment's algorithms. With `twists`, each may have its own delay or batch."""
    instance = deal.instance

    def read_entrant(given: object) -> Entrant:
        keys = ["algorithm", "label", *["delay", "batch"] * twists]
        entry = LessonSection(given if isinstance(given, dict) else {"algorithm": given}, keys)
        who = entry.read("algorithm", read_algorithm)
        label = entry.text("label", MAX_LABEL) if "label" in entry else who.title
        delay = entry.whole("delay", 0, MAX_HORIZON, instance.delay)
        batch = entry.whole("batch", 1, MAX_HORIZON, instance.batch)
        entrant = Entrant("", who.text, label, delay, batch)
        own = replace(deal, instance=entrant.hearing(instance))  # the goal may refuse a delay
        who.check(own.instance, own.horizon, own.goal)
        return entrant

    entrants = section.named("algorithms", read_entrant, 1, MAX_ALGORITHMS)
    with at("algorithms"):
        for name in entrants:
            check_name(name)
    return tuple(replace(entrant, name=name) for name, entrant in entrants.items())


def read_runs(section: LessonSection, tosses_a_run: int) -> int:
    runs = section.whole("runs", 2, MAX_RUNS)
    if runs * tosses_a_run > MAX_PULLS_IN_ALL:
        raise BanditError(
            f"runs: Algorithms × horizon × runs may be at most {MAX_PULLS_IN_ALL:,}, "
            f"not {runs * tosses_a_run:,}."
        )
    return runs


@dataclass(frozen=True)
class Guide:
    """A dashed line: a formula of the facts and of `t`."""

    label: str
    formula: str

    def series(self, times: Sequence[int], facts: Facts) -> Line:
        with at(f"lines: {self.label}"):
            values = [evaluate(self.formula, {**facts, "t": t}) for t in times]
            if any(isinstance(value, str) or not abs(value) < 1e15 for value in values):
                raise BanditError("It must give a number at every t.")
        return Line(self.label, times, values, "muted", dashed=True)


def read_guides(section: LessonSection, names: Collection[str]) -> tuple[Guide, ...]:
    def read_formula(text: object) -> str:
        check_formula(formula := prose(text, LONGEST_FORMULA), [*names, "t"])
        return formula

    return tuple(Guide(*line) for line in section.named("lines", read_formula, 0, 3).items())
