"""Rounds as tables. What would give a round's coins away is empty until it is revealed."""

from collections.abc import Sequence

from bandit_tui.classroom.activities.rounds.results import results_so_far
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.room.export import ExportRows, columns, rounded


def _if_revealed(round: Round, *numbers: float) -> list[float | None]:
    return [rounded(number) if round.revealed else None for number in numbers]


def summary_rows(rounds: Sequence[Round]) -> ExportRows:
    yield columns("round student tosses finished reward loss regret pseudo_regret best_share")
    for round in list(rounds):
        for standing in results_so_far(round).standings:
            tosses, regrets = len(standing.outcomes), (standing.regret, standing.pseudo_regret)
            yield [
                *(round.number, standing.student, tosses, int(standing.finished)),
                rounded(standing.score),
                None if standing.losses is None else rounded(standing.cost),
                *_if_revealed(round, *regrets, sum(standing.on_best) / tosses),
            ]


def toss_rows(rounds: Sequence[Round]) -> ExportRows:
    yield columns("round student toss position coin outcome reward loss mean best")
    for round in list(rounds):
        for standing in results_so_far(round).standings:
            entry, coins = standing.entry, standing.entry.deal.coins
            for t, position in enumerate(entry.positions[: len(standing.outcomes)]):
                coin = entry.order[position]
                yield [
                    *(round.number, standing.student, t + 1, position + 1, coin + 1),
                    *(rounded(standing.outcomes[t]), rounded(standing.rewards[t])),
                    None if standing.losses is None else rounded(standing.losses[t]),
                    *_if_revealed(round, coins.chances_at(t + 1)[coin], standing.on_best[t]),
                ]
