"""Every algorithm on problems of every shape, beside `random`: the cost of the loop alone.

Name algorithms on the command line to time only those.
"""

import sys

from bandit_engine import ALGORITHMS, Instance, i1
from bandit_engine.algorithms.players import player
from lab_timing import step_ns

SHAPES = {  # instance, horizon, runs
    "I₁": (i1(), 100_000, 8),
    "2 arms": (Instance([0.4, 0.6]), 100_000, 4),
    "200 arms": (Instance.uniform(200), 100_000, 1),
    "10,000 arms": (Instance.uniform(10_000), 30_000, 1),
    "near 1": (Instance([0.98 + arm / 1000 for arm in range(20)]), 100_000, 4),
    "10⁶ × 20": (Instance.uniform(3), 20, 1_000_000),
}


def main(algorithms: list[str]) -> None:
    print("Nanoseconds a step, and how many times random's that is.")
    print(f"{'':20}" + "".join(f"{title:>16}" for title in SHAPES))
    floor: dict[str, float] = {}
    for algorithm in dict.fromkeys(["random", *algorithms]):
        print(f"{algorithm:20}", end="")
        for title, (instance, horizon, runs) in SHAPES.items():
            if player(algorithm).objection(instance, horizon):
                print(f"{'-':>16}", end="")
                continue
            cost = step_ns(instance, algorithm, horizon, runs)
            print(f"{cost:9,.0f}{cost / floor.setdefault(title, cost):6,.0f}×", end="", flush=True)
        print()


if __name__ == "__main__":
    main(sys.argv[1:] or list(ALGORITHMS))
