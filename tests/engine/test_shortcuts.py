"""The fast paths give what the plain formulas give."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from bandit_engine import ALGORITHMS, Deal, Experiment, Instance, Span, i1, trace
from bandit_engine.players import player
from bandit_engine.sampling import highest_draw
from bandit_engine.state import Arm, Turn
from bandit_engine.traces import Trace
from bandit_engine.variates import TAIL, beta, normal

INDEX_RULES = ["greedy", "eg3", "ucb", "ucb-horizon", "kl-ucb:c=3", "sw-ucb", "moss", "imed"]
UNLIKELY = 1e-4  # the seeds are fixed, so a test that passes once always does


def ends_alike(result, played):
    finals = [played.total_reward[-1], played.regret[-1], played.pseudo_regret[-1]]
    return (
        result.batch.finals[0].tolist() == finals
        and result.pulls.tolist() == played.pulls(played.length)
        and result.pseudo_regret.means.tolist()
        == played.pseudo_regret[np.array(result.times) - 1].tolist()
    )


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_compiled_lab_makes_the_pulls_of_the_plain_replay(name, lab, twists):
    text = "sw-ucb:window=30" if name == "sw-ucb" else name
    horizon = 15 if name == "optimal" else 250
    for twist, instance in twists.items():
        if not player(text).objection(instance, horizon):
            deal = Deal(instance, horizon, 5)
            plain = trace(deal, text)
            assert ends_alike(lab(instance, text, horizon, 1, seed=5), plain), twist
            fast = Trace.of(deal, text).finish_compiled()
            assert fast.choices.tolist() == plain.choices.tolist(), twist
            np.testing.assert_allclose(fast.indices, plain.indices, rtol=1e-12, err_msg=twist)


@pytest.mark.parametrize("text", [*INDEX_RULES, "thompson"])
@pytest.mark.parametrize(
    ("instance", "horizon"),
    [(i1(), 50_000), (Instance.uniform(300), 4_000), (Instance.uniform(1_001), 1_900)],
    ids=["long", "wide", "wider"],
)
def test_skipping_arms_changes_no_choice(text, instance, horizon, lab):
    skipping = lab(instance, text, horizon, 1)
    assert ends_alike(skipping, Trace.of(Deal(instance, horizon, 0), text).finish_compiled())


@settings(derandomize=True, deadline=None, max_examples=80, database=None)
@given(
    text=st.sampled_from(INDEX_RULES),
    arms=st.lists(
        st.tuples(
            st.sampled_from([0, 0.1, 0.3, 0.5, 0.99, 1]),
            st.sampled_from([1, 1, 1, 3, 1e6]),
            st.sampled_from([Span(), Span(), Span(50), Span(1, 70)]),
        ),
        min_size=1,
        max_size=40,
    ),
    delay=st.sampled_from([0, 0, 3]),
    seed=st.integers(0, 99),
)
def test_skipping_arms_breaks_ties_as_the_plain_loop_does(text, arms, delay, seed):
    means, values, spans = zip((0.5, 1, Span()), *arms, strict=True)
    instance = Instance(means, values=() if text == "imed" else values, spans=spans, delay=delay)
    (result,) = Experiment(instance, text, 150, 1, seed, compiled=False).run(workers=1)
    assert ends_alike(result, trace(Deal(instance, 150, seed), text))


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (1, 7), (4, 1), (1.01, 1.3), (2, 5), (0.1, 0.6), (3, 0.5), (2e3, 8e3)]
)
def test_beta_draws_follow_scipys_distribution(a, b):
    turn = Turn()
    draws = [beta(turn, a, b) for _ in range(20_000)]
    assert stats.kstest(draws, stats.beta(a, b).cdf).pvalue > UNLIKELY


def test_normal_draws_are_right_out_into_the_tails():
    turn = Turn()
    draws = np.array([normal(turn) for _ in range(300_000)])
    edges = np.array([-np.inf, -3.8, *np.linspace(-TAIL, TAIL, 41), 3.8, np.inf])
    expected = np.diff(stats.norm.cdf(edges)) * len(draws)
    assert stats.chisquare(np.histogram(draws, edges)[0], expected).pvalue > UNLIKELY


@pytest.mark.parametrize(
    "records",  # successes, pulls, value
    [
        [(200, 1000, 1), (50, 300, 1), (10, 90, 1), (3, 45, 1), (0, 25, 1)],
        [(990, 1000, 1), (96, 100, 1), (8, 10, 1), (2, 2, 1)],
        [(50, 100, 1), (20, 100, 4), (30, 100, 2), (0, 0, 0.75)],
        [(400, 1000, 1)] + [(arm % 3, 16, 1) for arm in range(39)],
    ],
    ids=["low", "near 1", "valued", "in blocks"],
)
def test_thompson_picks_each_arm_as_often_as_its_draw_is_highest(records):
    beliefs = [
        stats.beta(wins + 1, pulls - wins + 1, scale=value) for wins, pulls, value in records
    ]
    grid = np.linspace(0, max(value for *_, value in records), 20_001)[1:]
    below = np.array([belief.cdf(grid) for belief in beliefs])
    exact = np.array(
        [
            integrate.trapezoid(belief.pdf(grid) * np.delete(below, arm, 0).prod(0), grid)
            for arm, belief in enumerate(beliefs)
        ]
    )

    arms = [Arm(pulls, wins, value=value) for wins, pulls, value in records]
    turn, picks, tops, draws = Turn(), Counter(), [], 20_000
    for turn.t in range(1, draws + 1):
        picks[arm := highest_draw(arms, turn)] += 1
        tops.append(arms[arm].index)
    assert any(0 < arm.hazard < np.inf for arm in arms)  # the shortcut was in use
    counts = [picks[arm] for arm in range(len(arms))]
    assert stats.chisquare(counts, exact / exact.sum() * draws).pvalue > UNLIKELY
    assert stats.kstest(tops, lambda x: np.interp(x, grid, below.prod(0))).pvalue > UNLIKELY


def test_the_draws_that_a_pane_shows_are_from_the_beliefs():
    arms, turn, shown = [Arm(200, 100), Arm(30, 6)], Turn(shown=True), []
    for turn.t in range(1, 10_001):
        highest_draw(arms, turn)
        shown.append(arms[1].index)
    assert stats.kstest(shown, stats.beta(7, 25).cdf).pvalue > UNLIKELY
