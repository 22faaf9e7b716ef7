"""What an arm's results say of its mean, as a curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, exp, floor, inf, sqrt

from bandit_tui.ui.bars import draw_belief, draw_columns
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.wording import amount


@dataclass(frozen=True)
class ChanceBelief:
    successes: float
    failures: float
    binary: bool  # if not, it is about a mean from 0 to 1, which is no chance

    def draw(self, canvas: Canvas, ink: str) -> None:
        ends = ("0% ", " 100%") if self.binary else ("0", "1")
        draw_belief(_over_axis(canvas, *ends), self.successes, self.failures, ink)


@dataclass(frozen=True)
class BellBelief:
    """A normal belief, on an axis that all the arms share. An untried arm's sd is infinite."""

    mean: float
    sd: float
    low: float
    high: float

    def draw(self, canvas: Canvas, ink: str) -> None:
        curve = _over_axis(canvas, amount(self.low), amount(self.high))
        step = (self.high - self.low) / max(curve.width, 1)
        sd = max(self.sd, step / 3)  # so that it can't fall between two columns
        points = (self.low + (x + 0.5) * step for x in range(curve.width))
        heights = [exp(-(((point - self.mean) / sd) ** 2) / 2) for point in points]
        scale = min(1, 0.2 * len(heights) / (sum(heights) or 1))
        draw_columns(curve, [scale * h if h > 0.03 else 0 for h in heights], [ink] * curve.width)


Belief = ChanceBelief | BellBelief


def _over_axis(canvas: Canvas, left: str, right: str) -> Canvas:
    """Draw an axis along the bottom, if there is a row for it, and return what is left."""
    if canvas.height < 2:
        return canvas
    room = canvas.width - len(left) - len(right)
    axis = left + (" belief " if room >= 8 else "").center(room, "─") + right
    canvas.write(0, canvas.height - 1, (axis, "faint"))
    return canvas.part(0, 0, None, canvas.height - 1)


def bell_beliefs(
    sds: Sequence[float], walk: float, choices: Sequence[int], outcomes: Sequence[float]
) -> list[BellBelief]:
    """Return each arm's belief from a flat prior, by Kalman's filter."""
    means, variances = [0.0] * len(sds), [inf] * len(sds)
    updated = [0] * len(sds)
    for t, (arm, outcome) in enumerate(zip(choices, outcomes, strict=False)):
        before, noise = variances[arm] + (t - updated[arm]) * walk**2, sds[arm] ** 2
        gain = before / (before + noise) if before < inf and noise else 1
        means[arm] += gain * (outcome - means[arm])
        variances[arm], updated[arm] = gain * noise, t
    widths = [
        sqrt(variance + (len(choices) - t) * walk**2)
        for variance, t in zip(variances, updated, strict=True)
    ]
    seen = [(mean, sd) for mean, sd, width in zip(means, sds, widths, strict=True) if width < inf]
    seen = seen or [(0, max(sds))]
    low = floor(min(mean - 2 * sd for mean, sd in seen))
    high = max(ceil(max(mean + 2 * sd for mean, sd in seen)), low + 1)
    return [BellBelief(mean, width, low, high) for mean, width in zip(means, widths, strict=True)]
