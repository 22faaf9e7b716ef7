"""How the lab's benchmarks time a step: CPU time on one worker, the best of several tries."""

from time import process_time

from bandit_engine import Experiment, Instance
from bandit_engine.running.pace import Pace

TRIES = 15
ENOUGH = 2.0  # seconds


def step_ns(instance: Instance, algorithm: str, horizon: int, runs: int) -> float:
    """Through the public API, curves and standard errors included, once compiled."""
    warm_up = Experiment(instance, algorithm, horizon, min(runs, 100))
    warm_up.pace = Pace.WAIT  # for the kernel
    warm_up.run(workers=1)
    seconds: list[float] = []
    while len(seconds) < TRIES and sum(seconds) < ENOUGH:
        began = process_time()
        Experiment(instance, algorithm, horizon, runs).run(workers=1)
        seconds.append(process_time() - began)
    return min(seconds) / (horizon * runs) * 1e9
