"""How the loss grows with the length of the game. Each length is a game of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from bandit_engine.algorithms import Value, value_text
from bandit_engine.environments import whole
from bandit_engine.running import Deal, Result
from bandit_tui.features.lessons.experiments import parts, problems
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.games import as_they_come
from bandit_tui.features.lessons.experiments.parts import dotted, facts_of
from bandit_tui.features.lessons.experiments.race import TITLES
from bandit_tui.features.lessons.figures.charts import CurveChart
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.chart import Line
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import sentence


def _loss(result: Result) -> float:
    return result.curve(result.loss_measure).mean


@dataclass(frozen=True)
class Growth(LessonExperiment):
    KEYS = (*problems.INSTANCE_KEYS, "algorithms", "horizons", "runs", "lines")

    deals: Sequence[Deal]
    entrants: Sequence[parts.Entrant]
    runs: int
    guides: Sequence[parts.Guide] = ()

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        horizons = section.each("horizons", lambda each: whole(each, 2, problems.MAX_HORIZON), 2, 8)
        horizons.sort()
        seed = parts.read_seed(section)
        deals = tuple(Deal(problems.read_instance(section, each), each, seed) for each in horizons)
        entrants = parts.read_entrants(section, deals[-1])
        growth = cls(deals, entrants, parts.read_runs(section, len(entrants) * sum(horizons)))
        return replace(growth, guides=parts.read_guides(section, growth.names))

    @property
    def names(self) -> Sequence[str]:
        owners = (each.name for each in self.entrants)
        return ["coins", "runs", "shortest", "longest", *dotted(owners, ["first", "last"])]

    @property
    def _across(self) -> str:
        return f"{self.deals[0].instance.words.pulls} in the game"

    @property
    def _loss_name(self) -> str:
        instance = self.deals[0].instance
        return sentence(TITLES[instance.kind.loss].format(score=instance.words.score))

    def previews(self) -> Iterator[Findings]:
        rows = [[each.games(deal, self.runs) for deal in self.deals] for each in self.entrants]
        for so_far in as_they_come([games for row in rows for games in row]):
            series = []
            for number, (each, row) in enumerate(zip(self.entrants, rows, strict=True)):
                if len(done := [games for games in row if games in so_far]) > 1:
                    ends = [_loss(so_far[games]) for games in done]
                    series.append(Line(each.label, [g.horizon for g in done], ends, hue(number)))
            if series:
                title = f"{self._loss_name} in the games so far"
                yield Findings(title, "", CurveChart(series, self._across))

    def run(self) -> Findings:
        horizons, instance = [deal.horizon for deal in self.deals], self.deals[0].instance
        facts: dict[str, Value] = {"coins": instance.arms, "runs": self.runs}
        facts |= {"shortest": horizons[0], "longest": horizons[-1]}
        series = []
        for row, each in enumerate(self.entrants):
            ends = [_loss(each.games(deal, self.runs).result()) for deal in self.deals]
            facts |= facts_of(each.name, {"first": ends[0], "last": ends[-1]})
            series.append(Line(f"{each.label}: {value_text(ends[-1])}", horizons, ends, hue(row)))
        guides = [guide.series(horizons, facts) for guide in self.guides]
        fixed = instance == self.deals[-1].instance
        return Findings(
            f"{self._loss_name}, mean of {self.runs:,} whole games",
            problems.described(instance) if fixed else f"{instance.arms} coins",
            CurveChart(guides + series, self._across),
            facts,
        )
