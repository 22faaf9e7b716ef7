import pytest

from bandit_engine import Beta, Change, Instance, Span, Table, simulate

MEANS = [0.3, 0.5, 0.45, 0.5]
# One instance for each way in which the loop can differ from plain coins.
TWISTS = {
    "plain": Instance(MEANS),
    "fresh": Instance.uniform(5),
    "sure": Instance([0, 1, 1, 0, 0.5]),
    "many arms": Instance.uniform(70),
    "delay": Instance(MEANS, delay=7),
    "batch": Instance(MEANS, delay=2, batch=5),
    "changes": Instance(MEANS, changes=[Change(60, [0.9, 0.1, 0.2, 0.3])]),
    "spans": Instance(MEANS, spans=[Span(), Span(1, 50), Span(40), Span(80, 120)]),
    "one arm left": Instance(MEANS[:2], spans=[Span(1, 45), Span(40)]),
    "values": Instance(MEANS, values=[3, 1, 2, 1]),
    "shapes": Instance(
        MEANS, shapes=[Beta(2, 5), Beta(0.5, 0.5), Table([0, 0.5, 1], [0.2, 0.5, 0.3]), None]
    ),
}


@pytest.fixture
def twists():
    return TWISTS


@pytest.fixture(scope="session")
def lab():
    """The result of one built-in algorithm."""

    def run(instance, algorithm, horizon, runs, seed=0):
        (result,) = simulate(instance, algorithm, horizon, runs, seed, workers=1)
        return result

    return run
