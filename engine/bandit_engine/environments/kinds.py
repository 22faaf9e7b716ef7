"""Which environment plays a problem."""

from bandit_engine.core.environment import Environment
from bandit_engine.environments.adversary import Adversary
from bandit_engine.environments.bandit import Bandit
from bandit_engine.environments.coins import Coins, Shaped
from bandit_engine.environments.contextual import Contextual
from bandit_engine.environments.gaussian import Gaussian, Walking


def environment_of(bandit: Bandit, horizon: int) -> Environment:
    if bandit.adversary:
        return Adversary(bandit.arms)
    if bandit.contextual:
        return Contextual(bandit, horizon)
    if bandit.gaussian:
        return (Walking if bandit.walk else Gaussian)(bandit, horizon)
    return (Coins if bandit.binary else Shaped)(bandit, horizon)
