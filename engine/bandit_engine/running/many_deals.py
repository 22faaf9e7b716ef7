"""One algorithm on many deals, which may differ in any way."""

from collections.abc import Iterator, Sequence

from bandit_engine.algorithms.players import Player
from bandit_engine.core.loop import Log
from bandit_engine.core.series import Series
from bandit_engine.running.deal import Deal
from bandit_engine.running.pace import finish, pace_for
from bandit_engine.running.process import Halt


def logs_of(who: Player, deals: Sequence[Deal]) -> Iterator[Log]:
    """Yield a built-in algorithm's pulls in each deal, made by a kernel if they are many."""
    pace, halt = pace_for(sum(deal.horizon for deal in deals), deals[0].instance.arms), Halt()
    for deal in deals:
        run, log = deal.seat(who.rule(deal.problem), who.stream), Log(deal.horizon)
        finish(Series(run, deal.run, 1, (deal.horizon,), log), pace, halt)
        yield log
