"""How much a score on given coins owes to luck."""

from collections.abc import Sequence

from bandit_engine.errors import BanditError
from bandit_engine.instance import Instance
from bandit_engine.lab import Experiment
from bandit_engine.players import Player
from bandit_engine.traces import Floats

TAPES = 1_000
WORTH_COMPILING = 1_500_000  # pulls in all: plain Python takes some ten seconds over these


def spreads(coins: Instance, horizon: int, players: Sequence[Player]) -> list[Floats | str]:
    """Each player's total reward on each of TAPES fresh tapes, or else what went wrong."""
    compiled = len(players) * horizon * TAPES > WORTH_COMPILING

    def spread(who: Player) -> Floats | str:
        try:
            (result,) = Experiment(coins, who, horizon, TAPES, compiled=compiled).run(workers=1)
        except BanditError as error:
            return f"{who.title} failed: {error}"
        return result.finals("reward")

    return [spread(who) for who in players]
