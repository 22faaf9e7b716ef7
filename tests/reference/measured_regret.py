"""Pseudo-regret on I₁ after 100,000 pulls, straight from each definition, with NumPy's generator.

It shares no code with the engine. To extend test_reference.py's table, add a rule and run
`uv run python tests/reference/measured_regret.py NAME`. With no name it does all, in ten minutes.

A rule scores every arm in every run, given the heads, the pulls and t. The highest is pulled.
"""

import sys
from math import log

import numpy as np
from scipy.special import rel_entr

MEANS, HORIZON, RUNS = np.arange(1, 21) / 100, 100_000, 50
rng = np.random.default_rng(0)


def mean(heads, pulls):
    return heads / np.maximum(pulls, 1)


def untried_first(pulls, scores):
    return np.where(pulls == 0, np.inf, scores)


def ucb(level):
    def scores(heads, pulls, t):
        return untried_first(pulls, mean(heads, pulls) + np.sqrt(level(t) / np.maximum(pulls, 1)))

    return scores


def kl_ucb(c):
    def scores(heads, pulls, t):
        level = log(t) + c * log(max(log(t), 1))
        p = low = mean(heads, pulls)
        for width in 0.5 ** np.arange(1, 17):
            q = np.minimum(low + width, 1)
            within = pulls * (rel_entr(p, q) + rel_entr(1 - p, 1 - q) + 1e-300) <= level
            low = np.where(within, q, low)
        return untried_first(pulls, low)

    return scores


def softmax(alpha, weight):
    """The highest of the exponents plus Gumbel noise is a draw from the softmax."""
    return lambda heads, pulls, t: (
        alpha * weight(t) * mean(heads, pulls) + rng.gumbel(size=heads.shape)
    )


def explore_first(length, explore, commit):
    frozen = []

    def scores(heads, pulls, t):
        if t <= length:
            return explore(pulls)
        if t == length + 1 or not commit:
            frozen[:] = [mean(heads, pulls) + 1e-12 * rng.random(heads.shape)]
        return frozen[0]

    return scores


def epsilon_greedy(heads, pulls, t):
    return np.where(rng.random((RUNS, 1)) < 0.03, 0, mean(heads, pulls))


RULES = {
    "eg1:epsilon=0.03": explore_first(3000, np.zeros_like, commit=True),
    "eg2:epsilon=0.03": explore_first(3000, np.zeros_like, commit=False),
    "eg3:epsilon=0.03": epsilon_greedy,
    "etc": explore_first(20 * 2154, np.negative, commit=True),  # ⌊T^(2/3)⌋ pulls of each
    "ucb": ucb(lambda t: 2 * log(t)),
    "ucb:c=0.5": ucb(lambda t: 0.5 * log(t)),
    "ucb-horizon": ucb(lambda t: log(HORIZON)),
    "kl-ucb": kl_ucb(0),
    "kl-ucb:c=3": kl_ucb(3),
    "thompson": lambda heads, pulls, t: rng.beta(heads + 1, pulls - heads + 1),
    "softmax:alpha=100,schedule=warming": softmax(100, lambda t: HORIZON / t),
    "softmax:alpha=100": softmax(100, lambda t: t / HORIZON),
    "softmax:alpha=1000": softmax(1000, lambda t: t / HORIZON),
}


def pseudo_regrets(rule):
    heads, pulls, runs = np.zeros((RUNS, 20)), np.zeros((RUNS, 20)), np.arange(RUNS)
    for t in range(1, HORIZON + 1):
        scores = rule(heads, pulls, t)
        tied = scores == scores.max(axis=1, keepdims=True)
        arms = (tied * rng.random(scores.shape)).argmax(axis=1)
        pulls[runs, arms] += 1
        heads[runs, arms] += rng.random(RUNS) < MEANS[arms]
    return pulls @ (MEANS.max() - MEANS)


if __name__ == "__main__":
    for name in sys.argv[1:] or RULES:
        regrets = pseudo_regrets(RULES[name])
        se = regrets.std(ddof=1) / RUNS**0.5
        print(f'"{name}": ({regrets.mean():.0f}, {se:.0f}),', flush=True)
