"""Reading a labelled table of 100,000 rows × 100 features, beside NumPy's `loadtxt`."""

import resource
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np

from bandit_engine import load_instance

ROWS, FEATURES = 100_000, 100


def main() -> None:
    chance = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        with path.open("w") as file:
            print(*(f"x{column}" for column in range(FEATURES)), "label", sep=",", file=file)
            for row in range(ROWS):
                print(*chance.normal(size=FEATURES).round(6).tolist(), row % 10, sep=",", file=file)
        began = process_time()
        load_instance(path, label="label")
        ours, peak = process_time() - began, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        began = process_time()
        np.loadtxt(path, delimiter=",", skiprows=1)
        theirs = process_time() - began
    print(
        f"{ours:.1f} s, {ours / theirs:.1f}× loadtxt's {theirs:.1f} s; {peak / 1000:.0f} MB at most"
    )


if __name__ == "__main__":
    main()
