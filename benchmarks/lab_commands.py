"""Whole commands, start-up included, on one core and on all of them."""

import os
import subprocess
import sys
from time import perf_counter

from bandit_engine.running.workers import cores

COMMAND = [sys.executable, "-c", "from bandit_tui.cli import main; main()"]
# Four algorithms × 50 runs × six horizons, as a course assignment asks for each of its instances.
ASSIGNMENT = "simulate --instance i1 --runs 50 --horizon 100/400/1600/6400/25600/102400"


def seconds(words: str, workers: int) -> tuple[float, float]:
    """On the clock, and of CPU."""
    began, used = perf_counter(), sum(os.times()[2:4])
    command = [*COMMAND, *words.split(), f"--workers={workers}"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began, sum(os.times()[2:4]) - used


if __name__ == "__main__":
    for words in ("reproduce i1", "reproduce rates", "reproduce testbed", ASSIGNMENT):
        clock, cpu = min(seconds(words, cores()) for _ in range(3))  # the first may compile
        alone, _ = seconds(words, 1)
        print(f"{words}\n  {clock:.1f} s on {cores()} cores ({cpu:.1f} s of CPU), ", end="")
        print(f"{alone / clock:.1f}× as fast as on one", flush=True)
