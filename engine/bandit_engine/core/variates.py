"""Exact draws from the Beta, Gamma and normal distributions."""

from math import copysign, exp, log, sqrt

from bandit_engine.core.chance import MAX_KEY, Stream, mix, uniform

# Marsaglia and Tsang's ziggurat: layers of equal area cover the bell, and the lowest has its tail.
LAYERS, LAYER_AREA, TAIL = 128, 9.91256303526217e-3, 3.442619855899
ROOM = 101  # random numbers set aside for each draw on a tape, which nearly always takes one


def beta(stream: Stream, a: float, b: float) -> float:
    """Draw from Beta(a, b): by inversion where that is easy, and else from two Gammas."""
    if b == 1.0:
        return exp(log(uniform(stream)) / a)
    if a == 1.0:
        return 1.0 - exp(log(uniform(stream)) / b)
    x = gamma(stream, a)
    return x / (x + gamma(stream, b))


def gamma(stream: Stream, shape: float) -> float:
    """Draw from a Gamma by Marsaglia and Tsang's method: d(1 + y)³, with y a thinned normal."""
    d, scale = shape - 1.0 / 3.0, 1.0
    if shape < 1.0:  # Gamma(a) is Gamma(a + 1) × U^(1/a)
        d, scale = d + 1.0, exp(log(uniform(stream)) / shape)
    spread = 1.0 / sqrt(9.0 * d)
    while True:
        y = spread * normal(stream)
        u, root = uniform(stream), 1.0 + y
        # The first test implies the second, and nearly always spares its logarithms.
        if 0.75 * d * (y * y) * (y * y) < (1.0 - u) * (root if root < 1.0 else 1.0) or (
            root > 0.0 and log(u) < d * (3.0 * (log(root) - y) + y * y * (1.5 - y))
        ):
            return scale * d * root * root * root


def bell(x: float) -> float:
    return exp(-0.5 * x * x)


def _half_widths() -> tuple[float, ...]:
    widths = [LAYER_AREA / bell(TAIL), TAIL]
    while len(widths) < LAYERS:
        widths.append(sqrt(-2 * log(bell(widths[-1]) + LAYER_AREA / widths[-1])))
    return (*widths, 0.0)


HALF_WIDTHS = _half_widths()


def either_side(bits: int) -> float:
    """Return a uniform number between −1 and 1, made from the bits that don't pick a layer."""
    return ((bits >> 11) - 2**51 + 0.5) * 2.0**-51


def normal(stream: Stream) -> float:
    """Draw from the normal: take a point in a layer of the ziggurat until one is under the bell."""
    while True:
        stream.position += 1
        bits = mix(stream.position)
        layer = bits & LAYERS - 1
        edge = HALF_WIDTHS[layer]
        x = either_side(bits) * edge
        if abs(x) < HALF_WIDTHS[layer + 1]:
            return x
        while layer == 0:
            beyond = log(uniform(stream)) / -TAIL
            if -2.0 * log(uniform(stream)) > beyond * beyond:
                return copysign(TAIL + beyond, x)
        if uniform(stream) * LAYER_AREA / edge < bell(x) - bell(edge):
            return x


def normal_at(stream: Stream, position: int) -> float:
    """Return a normal draw that depends on the position alone.

    It overwrites `stream`, since compiled code can't make one of its own.
    """
    start = position * ROOM & MAX_KEY
    # The first try of `normal` nearly always serves, and is quicker outside its loop.
    bits = mix(start + 1)
    layer = bits & LAYERS - 1
    x = either_side(bits) * HALF_WIDTHS[layer]
    if abs(x) < HALF_WIDTHS[layer + 1]:
        return x
    stream.position = start
    return normal(stream)
