"""How much a score on given coins owes to luck."""

from collections.abc import Sequence

from bandit_engine.instance import Instance
from bandit_engine.lab import Experiment
from bandit_engine.players import Player
from bandit_engine.traces import Floats

TAPES = 1_000
WORTH_COMPILING = 1_500_000  # pulls in all: plain Python takes some ten seconds over these


def spreads(coins: Instance, horizon: int, players: Sequence[Player]) -> list[Floats]:
    """Each player's total reward on each of TAPES fresh tapes."""
    compiled = len(players) * horizon * TAPES > WORTH_COMPILING
    results = Experiment(coins, players, horizon, TAPES, compiled=compiled).run(workers=1)
    return [result.finals("reward") for result in results]
