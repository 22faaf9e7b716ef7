"""UCB that forgets."""

from math import log

from bandit_engine.algorithms.entry import Algorithm, Family, Parameter
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.ucb import UCB1, bonus_working, explain_bonus
from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.rule import Offer, Problem, Step


class SlidingUCB(UCB1):
    def __init__(self, problem: Problem, window: float, c: float) -> None:
        super().__init__(problem, c)
        self.window = int(window)
        # Two ring buffers, of the results in the window.
        self.recent_arms = integers(min(self.window, problem.horizon))
        self.recent_rewards = floats(len(self.recent_arms))
        self.results = 0

    def reset(self, step: Step) -> None:
        self.clear_counts()
        self.search.reset()
        self.results = 0

    def level(self, offer: Offer, step: Step) -> float:
        return self.c * log(min(step.t, self.window))

    def learn(self, arm: int, reward: float, step: Step) -> None:
        slot = self.results % self.window
        if self.results >= self.window:
            self.count(self.recent_arms[slot], -1.0, -self.recent_rewards[slot])
            self.search.changed(self.recent_arms[slot])
        self.count(arm, 1.0, reward)
        self.search.changed(arm)
        self.recent_arms[slot], self.recent_rewards[slot] = arm, reward
        self.results += 1


def level_text(moment: Moment) -> str:
    return f"{moment.settings['c']:g} ln({min(moment.t, int(moment.settings['window']))})"


def explain(moment: Moment) -> str:
    if not moment.tries:
        return "it has no result in the window, so its index is infinite."
    return explain_bonus(moment, level_text(moment))


SLIDING_UCB = Algorithm(
    name="sw-ucb",
    title="Window UCB",
    title_with=lambda window: f"UCB on the last {window:,.0f}",
    gist="UCB that forgets old results",
    family=Family.OPTIMISTIC,
    formula="highest mean + √(c ln(min(t, window)) / pulls), counting only the window",
    summary="UCB on the latest results alone, so that it notices when the means change.",
    source="Garivier and Moulines (2011)",
    shows="index",
    rule=SlidingUCB,
    parameters=[
        Parameter("window", 200, "how many results it remembers", low=1, high=1e6),
        Parameter("c", 0.6, "the size of the bonus", high=1e6),
    ],
    explain=explain,
    working=lambda moment: bonus_working(level_text(moment)),
    memory=lambda moment: f"of the last {int(moment.settings['window'])}",
)
