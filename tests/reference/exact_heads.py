"""Exact expected heads in 20 tosses of three coins, by recursion over every position.

It shares no code with the engine. To extend test_reference.py's table, add a policy and run
`uv run python tests/reference/exact_heads.py NAME`. With no name it does all, in some minutes.

A position is a (heads, tails) pair for each coin. A policy gives each coin's chance of being next.
"""

import sys
from functools import cache
from math import exp, inf, log, sqrt

import numpy as np
from scipy import optimize, special, stats

TOSSES, KNOWN = 20, (0.2, 0.5, 0.7)
START = ((0, 0),) * 3
EVEN = [1 / 3] * 3


def made(position):
    return sum(map(sum, position))


def after(position, coin, heads):
    wins, losses = position[coin]
    return (*position[:coin], (wins + heads, losses + 1 - heads), *position[coin + 1 :])


def means(position):
    return [wins / max(wins + losses, 1) for wins, losses in position]


def highest(scores):
    tied = [score >= max(scores) - 1e-11 for score in scores]
    return [each / sum(tied) for each in tied]


def by_index(index):
    """`index(heads, tosses, t)`, with untried coins first."""
    index = cache(index)
    return lambda position: highest(
        [index(s, s + f, made(position) + 1) if s + f else inf for s, f in position]
    )


def kl_index(heads, tosses, t):
    mean = heads / tosses

    def excess(q):
        return tosses * (special.rel_entr(mean, q) + special.rel_entr(1 - mean, 1 - q)) - log(t)

    return 1.0 if mean == 1 else optimize.brentq(excess, mean, 1 - 1e-15, xtol=1e-14)


@cache
def belief(heads, tails):
    """Its weighted density and its distribution, at points that integrate these polynomials."""
    points, weights = np.polynomial.legendre.leggauss(TOSSES)
    beta = stats.beta(heads + 1, tails + 1)
    return beta.pdf((points + 1) / 2) * weights / 2, beta.cdf((points + 1) / 2)


def thompson(position):
    (a, below_a), (b, below_b), (c, below_c) = (belief(*coin) for coin in position)
    return [a @ (below_b * below_c), b @ (below_a * below_c), c @ (below_a * below_b)]


def softmax(position):
    weights = [exp(10 * mean * (made(position) + 1) / TOSSES) for mean in means(position)]
    return [weight / sum(weights) for weight in weights]


def posterior_mean(position, coin):
    return (position[coin][0] + 1) / (sum(position[coin]) + 2)


def toss_value(position, coin, chance, value):
    won, lost = value(after(position, coin, 1)), value(after(position, coin, 0))
    return chance * (1 + won) + (1 - chance) * lost


@cache
def best_value(position):
    return 0.0 if made(position) == TOSSES else max(best_tosses(position))


def best_tosses(position):
    return [toss_value(position, c, posterior_mean(position, c), best_value) for c in range(3)]


POLICIES = {
    "optimal": lambda position: highest(best_tosses(position)),
    "greedy": by_index(lambda heads, tosses, t: heads / tosses),
    "kl-ucb": by_index(kl_index),
    "softmax:alpha=10": softmax,
    "thompson": thompson,
    "eg2:epsilon=0.3": lambda position: EVEN if made(position) < 6 else highest(means(position)),
    "ucb-horizon": by_index(lambda heads, tosses, t: heads / tosses + sqrt(log(TOSSES) / tosses)),
    "eg3:epsilon=0.1": lambda position: [0.1 / 3 + 0.9 * p for p in highest(means(position))],
    "eg1:epsilon=0.3": lambda position: EVEN if made(position) < 6 else highest(means(position)),
    "ucb": by_index(lambda heads, tosses, t: heads / tosses + sqrt(2 * log(t) / tosses)),
    "random": lambda position: EVEN,
}
COMMITS_AFTER = {"eg1:epsilon=0.3": 6}  # tosses; the next choice is kept to the end


def expected_heads(name, chance):
    """`chance(position, coin)` is the chance of heads."""

    @cache
    def value(position):
        left = TOSSES - made(position)
        if not left:
            return 0.0
        shares = [(coin, share) for coin, share in enumerate(POLICIES[name](position)) if share]
        if made(position) == COMMITS_AFTER.get(name):
            return left * sum(share * chance(position, coin) for coin, share in shares)
        return sum(
            share * toss_value(position, c, chance(position, c), value) for c, share in shares
        )

    return value(START)


if __name__ == "__main__":
    for name in sys.argv[1:] or POLICIES:
        uniform = expected_heads(name, posterior_mean)
        known = expected_heads(name, lambda position, coin: KNOWN[coin])
        print(f'"{name}": ({uniform:.6f}, {known:.6f}),', flush=True)
