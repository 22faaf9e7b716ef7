"""Peak memory of `bandit-tui simulate` as runs and horizon grow, beside the smallest case."""

import os
import subprocess
import sys

COMMAND = [sys.executable, "-c", "from bandit_tui.cli import main; main()", "simulate"]
CASES = [(100, 10**5), (10_000, 10**5), (100, 10**7), (1_000_000, 20)]  # runs, horizon


def peak_mb(runs: int, horizon: int) -> float:
    flags = f"--instance i1 -a eg3 --runs {runs} --horizon {horizon}".split()
    process = subprocess.Popen([*COMMAND, *flags], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("simulate failed")
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


if __name__ == "__main__":
    print(f"first use, compiling if need be: {peak_mb(1, 1):.0f} MB")
    peaks = {case: peak_mb(*case) for case in CASES}
    for (runs, horizon), peak in peaks.items():
        print(f"{runs:9,} runs of {horizon:10,}: {peak:.0f} MB, {peak / peaks[CASES[0]]:.2f}×")
