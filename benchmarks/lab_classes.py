"""What the lab adds to each step of a student's class, beside a bare Python loop over it."""

import os
import random
import runpy
from collections.abc import Callable
from pathlib import Path

from bandit_engine import Instance, simulate

FILE = Path(__file__).parents[1] / "examples" / "my_ucb.py"
MEANS, HORIZON, RUNS = [0.2, 0.5, 0.7], 10_000, 39


def bare() -> None:
    own = runpy.run_path(str(FILE))["MyUCB"]
    for _ in range(RUNS):
        agent = own(len(MEANS), HORIZON)
        for _ in range(HORIZON):
            arm = agent.give_pull()
            agent.get_reward(arm_index=arm, reward=int(random.random() < MEANS[arm]))


def in_the_lab() -> None:
    simulate(Instance(MEANS), f"{FILE}:MyUCB", HORIZON, RUNS, workers=1)


def step_us(work: Callable[[], None]) -> float:
    """CPU time, that of the class's process and its start included."""
    began = sum(os.times()[:4])
    work()
    return (sum(os.times()[:4]) - began) / (HORIZON * RUNS) * 1e6


if __name__ == "__main__":
    alone, ours = (min(step_us(work) for _ in range(5)) for work in (bare, in_the_lab))
    print(f"bare loop {alone:.2f} µs a step, lab {ours:.2f} µs: ", end="")
    print(f"{ours / alone:.2f}×, {ours - alone:.2f} µs more")
