"""What one algorithm has in mind at one toss of one game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from bandit_engine.algorithms import Value, player
from bandit_engine.running import Deal, Trace
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import (
    Findings,
    LessonExperiment,
    Replay,
    coin_names,
    dotted,
    facts_of,
)
from bandit_tui.features.lessons.figures import Closeup
from bandit_tui.features.lessons.section import Section

MAX_HORIZON = 10_000


@dataclass(frozen=True)
class OneMoment(LessonExperiment):
    KEYS = (*parts.COIN_KEYS, "algorithm", "horizon", "toss")

    deal: Deal
    algorithm: str
    toss: int

    @classmethod
    def read(cls, section: Section) -> Self:
        horizon = section.whole("horizon", 1, MAX_HORIZON)
        instance = parts.read_coins(section, horizon)
        who = section.read("algorithm", parts.read_algorithm)
        who.check(instance, horizon)
        deal = Deal(instance, horizon, parts.read_seed(section))
        return cls(deal, who.text, section.whole("toss", 1, horizon))

    @property
    def names(self) -> Sequence[str]:
        coins = coin_names(self.deal.instance.arms)
        return ["choice", "why", *dotted(coins, ["tosses", "seen", "index"])]

    @property
    def replay(self) -> Replay:
        return Replay(self.deal, [self.algorithm])

    def run(self) -> Findings:
        who, coins = player(self.algorithm), self.deal.coins
        trace = Trace.of(self.deal, who).extend(self.toss)
        moment, pulls = trace.moment(self.toss), trace.pulls(self.toss - 1)
        facts: dict[str, Value] = {
            "choice": moment.choice + 1,
            "why": who.algorithm.explain(moment),
        }
        for arm, name in enumerate(coin_names(coins.arms)):
            seen, index = moment.mean_of(arm), moment.indices[arm]
            facts |= facts_of(name, {"tosses": pulls[arm], "seen": seen, "index": index})
        title = f"{who.title} at toss {self.toss:,}"
        working = who.algorithm.working(moment)
        return Findings(
            f"{title}: {working}" if working else title,
            parts.described(coins),
            Closeup(who.algorithm.shows, moment, coins.means_at(self.toss), pulls),
            facts,
        )
