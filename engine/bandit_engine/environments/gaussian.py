"""Normal arms. The tape holds each pull's deviation from the arm's mean at that moment."""

from bandit_engine.core.buffers import floats_of
from bandit_engine.core.chance import WALK, Stream, stream_key
from bandit_engine.core.rule import Offer
from bandit_engine.core.variates import normal_at
from bandit_engine.environments.bandit import Bandit
from bandit_engine.environments.coins import Coins
from bandit_engine.environments.secrets import drawn_deviation, walk_on


class Gaussian(Coins):
    def __init__(self, bandit: Bandit, horizon: int) -> None:
        super().__init__(bandit, horizon)
        self.sds, self.spread = floats_of(bandit.sds), bandit.spread
        self.stream = Stream()

    def deal(self, seed: int, run: int) -> None:
        self.draw_means(seed, run)

    def draw_means(self, seed: int, run: int) -> None:
        for arm in range(len(self.means)):
            deviation = drawn_deviation(self.stream, seed, run, arm)
            self.means[arm] = self.phase_means[arm] + self.spread * deviation

    def draw(self, arm: int, position: int) -> float:
        return self.means[arm] + self.sds[arm] * normal_at(self.stream, position)


class Walking(Gaussian):
    """After every pull each mean takes a step, whichever arm was pulled."""

    def __init__(self, bandit: Bandit, horizon: int) -> None:
        super().__init__(bandit, horizon)
        self.fresh = True  # a new phase leaves the means where they have got to
        self.walk, self.steps = bandit.walk, Stream()
        self.path = -1 if bandit.path is None else int(bandit.path)

    def deal(self, seed: int, run: int) -> None:
        self.draw_means(seed, run)
        self.steps.position = stream_key(seed, run, WALK) if self.path < 0 else self.path

    def offer(self, offer: Offer, t: int) -> None:
        if t > self.phase_end:
            self.enter_phase(offer)
        if t > 1:
            walk_on(self.means, self.walk, self.steps)
        self.rank(offer, t)
