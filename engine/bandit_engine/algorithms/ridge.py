"""A ridge regression for each arm: A = I + Σ x xᵀ, b = Σ r x, and θ = A⁻¹ b."""

from math import sqrt

from bandit_engine.core.buffers import Floats, fill, floats

TEAM = 4  # arms whose numbers are interleaved, so that their sums needn't wait for each other


def matrix_numbers(arms: int, features: int) -> int:
    """Return how many numbers the arms' triangular matrices take, in whole teams."""
    return (arms + TEAM - 1) // TEAM * TEAM * features * (features + 1) // 2


class Ridge:
    """A ridge regression that keeps A⁻¹ as U D Uᵀ, by Bierman's update.

    D is diagonal and U triangular. Updating A⁻¹ itself would lose most of its digits to features in
    the thousands. U's diagonal is all ones, so each of its columns is stored with an item of D in
    that place.
    """

    def __init__(self, arms: int, features: int) -> None:
        self.factors = floats(matrix_numbers(arms, features))
        self.weights = floats(arms * features)  # θ, arm by arm
        self.widths = floats((arms + TEAM - 1) // TEAM * TEAM)  # √(xᵀ A⁻¹ x), as of `measure`
        self.lean = floats(features)  # A⁻¹ x

    def reset(self) -> None:
        fill(self.weights, 0.0)
        at = 0
        for _ in range(len(self.widths) // TEAM):
            for column in range(len(self.lean)):
                for place in range(TEAM * (column + 1)):
                    self.factors[at + place] = 1.0 if place >= TEAM * column else 0.0
                at += TEAM * (column + 1)

    def estimate(self, arm: int, x: Floats) -> float:
        """Return θ·x."""
        total = 0.0
        for i in range(len(x)):
            total += self.weights[arm * len(x) + i] * x[i]
        return total

    def measure(self, x: Floats) -> None:
        """Work out every arm's width, as the root of Σ D (Uᵀ x)²."""
        factors, widths, at = self.factors, self.widths, 0
        for team in range(len(widths) // TEAM):
            first = second = third = fourth = 0.0
            for column in range(len(x)):
                a = b = c = d = x[column]
                for row in range(column):
                    a += factors[at] * x[row]
                    b += factors[at + 1] * x[row]
                    c += factors[at + 2] * x[row]
                    d += factors[at + 3] * x[row]
                    at += TEAM
                first += factors[at] * a * a
                second += factors[at + 1] * b * b
                third += factors[at + 2] * c * c
                fourth += factors[at + 3] * d * d
                at += TEAM
            arm = TEAM * team
            widths[arm], widths[arm + 1] = sqrt(first), sqrt(second)
            widths[arm + 2], widths[arm + 3] = sqrt(third), sqrt(fourth)

    def add(self, arm: int, x: Floats, reward: float) -> None:
        """Update the arm's fit with one more context and its reward."""
        factors, lean, spread = self.factors, self.lean, 1.0  # it grows to 1 + xᵀ A⁻¹ x
        at = arm // TEAM * matrix_numbers(TEAM, len(x)) + arm % TEAM
        for column in range(len(x)):
            along = x[column]
            for row in range(column):
                along += factors[at + TEAM * row] * x[row]
            lean[column] = scaled = factors[at + TEAM * column] * along
            share = along / spread
            for row in range(column):
                factor = factors[at]
                factors[at] = factor - share * lean[row]
                lean[row] += scaled * factor
                at += TEAM
            factors[at] *= spread / (spread + along * scaled)
            spread += along * scaled
            at += TEAM
        surprise = (reward - self.estimate(arm, x)) / spread
        for i in range(len(x)):
            self.weights[arm * len(x) + i] += surprise * lean[i]
