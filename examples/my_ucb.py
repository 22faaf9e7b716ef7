"""UCB as a plain class. Copy it, change it, and run it beside the built-in algorithms:

bandit-tui simulate --means 0.2,0.5,0.7 --runs 100 -a examples/my_ucb.py:MyUCB -a ucb
"""

import math
import random


class MyUCB:
    def __init__(self, num_arms, horizon):
        self.pulls = [0] * num_arms
        self.rewards = [0.0] * num_arms
        self.t = 0

    def indices(self):
        """Optional: a number for each arm. The replay asks for them just after `give_pull`."""
        return [
            reward / pulls + math.sqrt(2 * math.log(self.t) / pulls) if pulls else math.inf
            for reward, pulls in zip(self.rewards, self.pulls, strict=True)
        ]

    def give_pull(self):
        """The arm to pull, counted from 0. `random` is seeded for each run, so runs repeat."""
        self.t += 1
        indices = self.indices()
        best = max(indices)
        return random.choice([arm for arm, index in enumerate(indices) if index == best])

    def get_reward(self, arm_index, reward):
        self.pulls[arm_index] += 1
        self.rewards[arm_index] += reward
