"""The Beta distribution's scale, its upper tail, and the inverse of that."""

from math import exp, expm1, log, log1p, pi, sqrt


def beta_upper(a: float, b: float, level: float) -> float:
    """Return the x that Beta(a, b) exceeds with chance exp(−level), to about 1e-11.

    It uses Halley's method. Both constants are at least 1, and the chance is 1 or at most a half.
    """
    if a == 1.0 or level == 0.0:
        return -expm1(-level / b)
    if b == 1.0:
        return exp(log1p(-exp(-level)) / a)
    x, scale = rough_upper(a, b, level), log_beta(a, b)
    while x < 1.0 - 1e-13:
        fraction = tail_fraction(a, b, x) / b
        excess = a * log(x) + b * log1p(-x) + log(fraction) - scale + level  # of the tail's log
        hazard = 1.0 / (fraction * x * (1.0 - x))
        bend = 1.0 + ((a - 1.0) / x - (b - 1.0) / (1.0 - x)) / hazard
        step = excess / (hazard * max(1.0 + 0.5 * excess * bend, 0.5))
        x += min(step, 0.9 * (1.0 - x))
        if abs(excess) < 5e-4 or abs(step) < 1e-13:
            break
    return x


def rough_upper(a: float, b: float, level: float) -> float:
    """Estimate x from the normal's quantile, by Abramowitz and Stegun's 26.2.23 and 26.5.22."""
    y = sqrt(2.0 * level)
    z = y - (2.515517 + y * (0.802853 + y * 0.010328)) / (
        1.0 + y * (1.432788 + y * (0.189269 + y * 0.001308))
    )
    left, right, spread = 1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0), (z * z - 3.0) / 6.0
    share = 0.5 * (left + right)
    skew = (right - left) * (spread + 5.0 / 6.0 - 2.0 * share / 3.0)
    return a / (a + b * exp(-2.0 * (z * sqrt(share + spread * share * share) + skew)))


def tail_fraction(a: float, b: float, x: float) -> float:
    """Return the continued fraction that, times xᵃ(1 − x)ᵇ / (b B(a, b)), is the chance above x."""
    y, m = 1.0 - x, 0.0
    top, bottom, last_top, last_bottom = 1.0, 1.0, 0.0, 1.0
    while True:
        shared = y / ((b + 2.0 * m) * (b + 2.0 * m + 1.0) * (b + 2.0 * m + 2.0))
        odd = -(b + m) * (a + b + m) * (b + 2.0 * m + 2.0) * shared
        m += 1.0
        even = m * (a - m) * (b + 2.0 * m - 2.0) * shared
        before_top, before_bottom = top, bottom
        last_top, last_bottom = top + odd * last_top, bottom + odd * last_bottom
        top, bottom = last_top + even * top, last_bottom + even * bottom
        if abs(top * before_bottom - before_top * bottom) <= 1e-11 * abs(top * before_bottom):
            return top / bottom
        if abs(bottom) < 1e-60:
            top, last_top = top * 1e60, last_top * 1e60
            bottom, last_bottom = bottom * 1e60, last_bottom * 1e60


def log_beta(a: float, b: float) -> float:
    return -(log_gamma(a + b) - log_gamma(a) - log_gamma(b))


def log_gamma(x: float) -> float:
    """Return ln Γ(x) to about 1e-13, by Stirling's series.

    `math.lgamma` rounds differently in Python and in compiled code, so their choices could part.
    """
    product = 1.0
    while x < 14.0:
        product *= x
        x += 1.0
    y = 1.0 / (x * x)
    series = (1 / 12 - y * (1 / 360 - y * (1 / 1260 - y / 1680))) / x
    return x * log(x) - x + 0.5 * log(2.0 * pi / (x * product * product)) + series
