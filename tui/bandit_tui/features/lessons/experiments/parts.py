"""What the kinds share: reading coins, algorithms and guide lines, and running within limits."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from bandit_engine.algorithms import LONGEST_FORMULA, Facts, Player, check_formula, evaluate, player
from bandit_engine.core import MAX_SEED, BanditError, at, checked
from bandit_engine.environments import Change, Instance, hard, i1
from bandit_engine.running import Deal
from bandit_tui.features.lessons.experiments.games import Games
from bandit_tui.features.lessons.section import Section, check_name, prose
from bandit_tui.ui.chart import Line

MAX_COINS = 20
MAX_ALGORITHMS = 6
MAX_HORIZON = 1_000_000
MAX_RUNS = 20_000
MAX_TOSSES = 20_000_000  # algorithms × horizon × runs
MAX_LABEL = 20

COIN_KEYS = ("means", "coins", "instance", "delay", "batch", "changes", "seed")


def read_means(section: Section) -> list[float]:
    return section.each("means", lambda mean: checked("It", mean), 2, MAX_COINS)


def read_coins(section: Section, horizon: int) -> Instance:
    def read_change(table: object) -> Change:
        change = Section(table, ["at", "means"])
        return Change(change.whole("at", 2, MAX_HORIZON), read_means(change))

    name = section.option("instance", ["i1", "hard"]) if "instance" in section else ""
    if sum(key in section for key in ("means", "coins", "instance")) != 1 and name != "hard":
        raise BanditError("Give one of means, coins or instance.")
    if name == "hard":
        instance = hard(horizon, section.whole("coins", 2, MAX_COINS, 5))
    elif name:
        instance = i1()
    elif "coins" in section:
        instance = Instance.uniform(section.whole("coins", 2, MAX_COINS))
    else:
        instance = Instance(read_means(section))
    return replace(
        instance,
        delay=section.whole("delay", 0, MAX_HORIZON, 0),
        batch=section.whole("batch", 1, MAX_HORIZON, 1),
        changes=section.each("changes", read_change, 0, 10),
    )


def read_seed(section: Section) -> int:
    return section.whole("seed", 0, MAX_SEED, 0)


def described(instance: Instance) -> str:
    if instance.fresh:
        return f"{instance.arms} random coins"
    if instance.arms > 5:
        return f"{instance.arms} coins"
    return "coins " + " ".join(f"{mean:.3g}" for mean in instance.means)


def read_algorithm(text: object) -> Player:
    """Only a built-in one: `player` never loads code."""
    return player(prose(text, 80))


@dataclass(frozen=True)
class Entrant:
    name: str  # in formulas
    algorithm: str
    label: str  # on screen
    delay: int
    batch: int

    def hearing(self, instance: Instance) -> Instance:
        """The coins, with their results reported as this entrant gets them."""
        return replace(instance, delay=self.delay, batch=self.batch)

    def games(self, deal: Deal, runs: int) -> Games:
        return Games(self.hearing(deal.instance), self.algorithm, deal.horizon, runs, deal.seed)


def read_entrants(section: Section, deal: Deal, twists: bool = True) -> tuple[Entrant, ...]:
    """With `twists`, an entrant may have a delay or a batch of its own."""
    instance = deal.instance

    def read_entrant(given: object) -> Entrant:
        keys = ["algorithm", "label", *["delay", "batch"] * twists]
        entry = Section(given if isinstance(given, dict) else {"algorithm": given}, keys)
        who = entry.read("algorithm", read_algorithm)
        label = entry.text("label", MAX_LABEL) if "label" in entry else who.title
        delay = entry.whole("delay", 0, MAX_HORIZON, instance.delay)
        batch = entry.whole("batch", 1, MAX_HORIZON, instance.batch)
        entrant = Entrant("", who.text, label, delay, batch)
        who.check(entrant.hearing(instance), deal.horizon)
        return entrant

    entrants = section.named("algorithms", read_entrant, 1, MAX_ALGORITHMS)
    with at("algorithms"):
        for name in entrants:
            check_name(name)
    return tuple(replace(entrant, name=name) for name, entrant in entrants.items())


def read_runs(section: Section, tosses_a_run: int) -> int:
    runs = section.whole("runs", 2, MAX_RUNS)
    if runs * tosses_a_run > MAX_TOSSES:
        raise BanditError(
            f"runs: Algorithms × horizon × runs may be at most {MAX_TOSSES:,}, "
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


def read_guides(section: Section, names: Collection[str]) -> tuple[Guide, ...]:
    def read_formula(text: object) -> str:
        check_formula(formula := prose(text, LONGEST_FORMULA), [*names, "t"])
        return formula

    return tuple(Guide(*line) for line in section.named("lines", read_formula, 0, 3).items())
