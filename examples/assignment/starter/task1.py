"""Task 1. This tries each arm once, and then pulls whichever looks best. Do better."""

import numpy as np


class Algo:
    def __init__(self, num_arms, horizon):
        self.horizon = horizon
        self.pulls = np.zeros(num_arms)
        self.means = np.full(num_arms, np.inf)  # an untried arm looks best

    def give_pull(self):
        """The arm to pull, from 0 to num_arms - 1."""
        return self.means.argmax()

    def get_reward(self, arm_index, reward):
        """The reward is 0 or 1."""
        before = self.means[arm_index] if self.pulls[arm_index] else 0
        self.pulls[arm_index] += 1
        self.means[arm_index] = before + (reward - before) / self.pulls[arm_index]
