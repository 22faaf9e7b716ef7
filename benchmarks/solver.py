"""The solver beside a memoised plain recursion, and at the sizes that it promises."""

import tracemalloc
from collections.abc import Callable
from functools import cache
from time import process_time

from bandit_engine.algorithms import solver
from bandit_engine.algorithms.solver import solve

SIZES = [(2, 100), (3, 30), (4, 20), (2, 129), (3, 39), (4, 22)]


def by_recursion(coins: int, tosses: int) -> float:
    @cache
    def value(records: tuple[tuple[int, int], ...], left: int) -> float:
        """Records are sorted, so that each position is solved once up to symmetry."""
        best = 0.0
        for coin, (heads, tails) in enumerate(records if left else ()):
            others = records[:coin] + records[coin + 1 :]
            won = value(tuple(sorted((*others, (heads + 1, tails)))), left - 1)
            lost = value(tuple(sorted((*others, (heads, tails + 1)))), left - 1)
            chance = (heads + 1) / (heads + tails + 2)
            best = max(best, chance * (1 + won) + (1 - chance) * lost)
        return best

    return value(((0, 0),) * coins, tosses)


def by_solver(coins: int, tosses: int) -> float:
    solver._kept.clear()
    return float(solve(coins, tosses).values[0])


def seconds(method: Callable[[int, int], float], coins: int, tosses: int) -> float:
    began = process_time()
    method(coins, tosses)
    return process_time() - began


if __name__ == "__main__":
    assert abs(by_recursion(3, 20) - by_solver(3, 20)) < 1e-9
    plain, ours = (min(seconds(way, 3, 20) for _ in range(5)) for way in (by_recursion, by_solver))
    print(
        f"3 × 20: recursion {plain * 1e3:.0f} ms, solver {ours * 1e3:.1f} ms: {plain / ours:.0f}×"
    )
    tracemalloc.start()
    for coins, tosses in SIZES:
        solver._kept.clear()
        tracemalloc.reset_peak()
        took = seconds(by_solver, coins, tosses)
        print(
            f"{coins} × {tosses}: {took:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB"
        )
