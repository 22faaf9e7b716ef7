"""How much a score on given coins owes to luck."""

from collections.abc import Sequence

from bandit_engine.algorithms.players import Player
from bandit_engine.core.errors import BanditError
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.environments.instance import Instance
from bandit_engine.running.experiment import Experiment
from bandit_engine.running.results import Floats

TAPES = 1_000


def spreads(coins: Instance, horizon: int, players: Sequence[Player]) -> list[Floats | str]:
    """Return each player's total reward on each of TAPES fresh tapes, or else what went wrong."""
    if reason := refusal([Trait.SHARED_LUCK], coins.traits):
        raise BanditError(f"There is no luck to measure: {reason}.")

    def spread(who: Player) -> Floats | str:
        try:
            # `run` would wait for a kernel that earlier jobs have lacked, and this can't wait.
            *_, last = Experiment(coins, who, horizon, TAPES).stream(workers=1)
        except BanditError as error:
            return f"{who.title} failed: {error}"
        return last.results[0].finals("reward")

    return [spread(who) for who in players]
