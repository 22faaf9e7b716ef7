"""What one algorithm has in mind at one toss of one game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bandit_engine.algorithms import Value, player
from bandit_engine.core import BanditError
from bandit_engine.running import Deal, Trace
from bandit_tui.features.lessons.experiments import parts, problems
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment, Replay
from bandit_tui.features.lessons.experiments.parts import coin_names, dotted, facts_of
from bandit_tui.features.lessons.figures.coins import CloseupFigure
from bandit_tui.features.lessons.section import LessonSection

LONGEST_GAME = 10_000


@dataclass(frozen=True)
class OneMoment(LessonExperiment):
    KEYS = (*problems.INSTANCE_KEYS, "algorithm", "horizon", "toss")

    deal: Deal
    algorithm: str
    toss: int | str  # or the name of a context, for the toss at which it first comes

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        horizon = section.whole("horizon", 1, LONGEST_GAME)
        instance = problems.read_instance(section, horizon)
        if not instance.has("pseudo_regret"):
            phrase = instance.kind.phrase
            raise BanditError(f"instance: A moment shows the true means, and {phrase} has none.")
        who = section.read("algorithm", parts.read_algorithm)
        who.check(instance, horizon)
        deal = Deal(instance, horizon, parts.read_seed(section))
        if isinstance(section.table.get("toss"), str):
            return cls(deal, who.text, section.option("toss", instance.kind.context_names))
        return cls(deal, who.text, section.whole("toss", 1, horizon))

    @property
    def names(self) -> Sequence[str]:
        owners = [*coin_names(self.deal.instance.arms), "best"]
        of_each = ["tosses", "seen", "estimate", "bonus", "index"]
        return ["choice", "why", "context", *dotted(owners, of_each)]

    @property
    def replay(self) -> Replay:
        return Replay(self.deal, [self.algorithm])

    def _toss_number(self) -> int:
        if isinstance(self.toss, int):
            return self.toss
        for toss in range(1, self.deal.horizon + 1):
            if (context := self.deal.coins.context_at(toss)) and context.name == self.toss:
                return toss
        raise BanditError(f"toss: No {self.toss} comes in this game. Make it longer.")

    def run(self) -> Findings:
        who, coins, toss = player(self.algorithm), self.deal.coins, self._toss_number()
        trace = Trace.of(self.deal, who).extend(toss)
        moment, pulls = trace.moment(toss), trace.pulls(toss - 1)
        context, terms = trace.context(toss), who.algorithm.terms(moment)
        facts: dict[str, Value] = {
            "choice": moment.choice + 1,
            "why": who.algorithm.explain(moment),
            "context": context.name if context else "",
        }
        owners = {name: arm for arm, name in enumerate(coin_names(coins.arms))}
        owners["best"] = coins.best_at(toss)[0]
        for name, arm in owners.items():
            seen, index = moment.mean_of(arm), moment.indices[arm]
            estimate = terms["estimate"][arm] if "estimate" in terms else seen
            found = {"tosses": pulls[arm], "seen": seen, "estimate": estimate}
            facts |= facts_of(
                name, {**found, "bonus": index / moment.values[arm] - estimate, "index": index}
            )
        words = coins.words
        title = f"{who.title} at {words.pull} {toss:,}"
        closeup = CloseupFigure(
            who.algorithm.shows,
            moment,
            problems.arm_names(coins),
            coins.means_at(toss),
            pulls,
            f"{words.score}/{words.pulls}",
            terms,
            coins.bounded,
        )
        title += f": {context.name}" if context and context.name else ""
        return Findings(title, problems.described(coins), closeup, facts)
