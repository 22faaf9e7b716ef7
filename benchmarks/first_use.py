"""Commands with an empty compile cache, and then again with the kernels that they left."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from time import perf_counter

COMMAND = [sys.executable, "-c", "from bandit_tui.cli import main; main()"]
COINS = "simulate --means 0.2,0.5,0.7"
JOBS = [
    f"{COINS} --runs 1 -a ucb",
    f"{COINS} --runs 100 -a ucb",
    f"{COINS} --runs 100 -a thompson",
    "simulate --instance i1 --horizon 1000 --runs 25",
    f"{COINS} --runs 200",
    "reproduce",
]


def seconds(words: str, cache: str) -> float:
    began, environment = perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run([*COMMAND, *words.split()], env=environment, capture_output=True, check=True)
    return perf_counter() - began


if __name__ == "__main__":
    print(" first  again  ratio")
    for words in sys.argv[1:] or JOBS:
        with TemporaryDirectory() as cache:
            first, again = seconds(words, cache), seconds(words, cache)
        print(f"{first:6.2f} {again:6.2f} {first / again:5.1f}×  {words}", flush=True)
