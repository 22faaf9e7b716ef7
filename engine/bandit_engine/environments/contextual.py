"""Coins whose means depend on a context, which is drawn before each pull and shown."""

from bandit_engine.core.chance import CONTEXTS, stream_key
from bandit_engine.core.rule import Offer
from bandit_engine.environments.bandit import Bandit
from bandit_engine.environments.coins import Coins


class Contextual(Coins):
    """The tape holds each pull's luck, which is set against the mean for that pull's context."""

    def __init__(self, bandit: Bandit, horizon: int) -> None:
        super().__init__(bandit, horizon)
        self.population = bandit.population
        self.path = -1 if bandit.path is None else int(bandit.path)
        self.key = 0

    def deal(self, seed: int, run: int) -> None:
        self.key = stream_key(seed, run, CONTEXTS) if self.path < 0 else self.path

    def offer(self, offer: Offer, t: int) -> None:
        if t > self.phase_end:
            self.enter_phase(offer)
        population = self.population
        number = population.drawn(self.key, t)
        start = number * population.width
        for feature in range(len(offer.context)):
            offer.context[feature] = population.features[start + feature]
        for arm in range(len(self.means)):
            self.means[arm] = population.mean(number, arm)
        self.rank(offer, t)
