"""What a formula costs beside the rule that it copies, a class's worth of them, and Gittins."""

from time import process_time

from bandit_engine import Experiment, Instance
from lab_timing import step_ns

COINS = Instance.uniform(3)
FORMULAS = {
    "greedy": "mean + 0.5 / sqrt(pulls)",
    "ucb": "mean + sqrt(2 * ln(t) / pulls)",
    "ucb-tuned": "mean + sqrt(ln(t) / pulls * min(1/4, variance + sqrt(2 * ln(t) / pulls)))",
    "thompson": "beta(successes + 1, failures + 1)",
}


def main() -> None:
    print("Nanoseconds a pull on three coins: a formula, and the nearest built-in rule.")
    for rule, formula in FORMULAS.items():
        own, built_in = (step_ns(COINS, text, 1000, 500) for text in (f"index:{formula}", rule))
        print(f"{own:5.0f}{built_in:5.0f}  {rule:10} {formula}")

    began = process_time()
    for student in range(300):
        formula = f"index:mean + sqrt({student / 100} * ln(t) / pulls)"
        Experiment(COINS, formula, 20, 10_000).run(workers=1)
    print(f"300 formulas × 10,000 games of 20: {process_time() - began:.1f} s on one core")

    began = process_time()
    Experiment(COINS, "gittins", 200, 1, compiled=False).run(workers=1)
    print(f"gittins, one game of 200 in plain Python: {process_time() - began:.2f} s")


if __name__ == "__main__":
    main()
