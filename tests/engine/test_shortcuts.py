"""The fast paths give what the plain formulas give."""

from collections import Counter
from dataclasses import replace
from math import inf

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, special, stats

from bandit_engine import ALGORITHMS, Deal, Experiment, Instance, Normal, Span, i1, trace
from bandit_engine.algorithms.beta import log_gamma
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.players import player
from bandit_engine.algorithms.search.boltzmann import UNSURE, Boltzmann
from bandit_engine.algorithms.search.ceilings import Ceilings
from bandit_engine.algorithms.search.floors import FEWEST_PULLS
from bandit_engine.algorithms.search.scan import Scan
from bandit_engine.algorithms.search.weights import decay
from bandit_engine.algorithms.thompson import Thompson
from bandit_engine.core.chance import Stream
from bandit_engine.core.rule import Offer, Problem, Step
from bandit_engine.core.variates import TAIL, beta, normal
from bandit_engine.running.traces import Trace
from compiling import ON_SHAPES, compile_now, compiled_batch

SKIPPING = [
    *("greedy", "eg3", "ucb", "ucb-horizon", "kl-ucb:c=3", "sw-ucb", "moss", "imed"),
    *("eg3:initial=2,step=0.5", "ucb-tuned", "bayes-ucb"),
    *("softmax", "softmax:schedule=warming", "softmax:alpha=1e9", "softmax:schedule=constant"),
]
UNLIKELY = 1e-4  # the seeds are fixed, so a test that passes once always does


def ends_alike(batch, played):
    finals = [played.total_reward[-1], played.regret[-1], played.pseudo_regret[-1]]
    pulls = played.pulls(played.length)
    last = [batch.sums[name].finals[-1] for name in ("reward", "regret", "pseudo_regret")]
    return last == finals and (batch.runs > 1 or batch.pulls.tolist() == pulls)


def without_shortcuts(deal, text):
    """Every index, or every weight, worked out at every pull in plain Python."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Ceilings, "highest", Scan.highest)
        patch.setattr(Boltzmann, "arm_at", lambda *_: UNSURE)
        played = Trace.of(deal, text)
        for t in range(100, deal.horizon + 100, 100):  # in steps too short for a kernel
            played.extend(t)
    return played


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if not name.startswith("lin")])
def test_a_kernels_third_run_is_the_one_that_python_plays_by_itself(name, twists):
    text = "sw-ucb:window=30" if name == "sw-ucb" else name
    horizon = {"optimal": 15, "gittins": 45}.get(name, 250)
    for twist, instance in twists.items():
        if not player(text).objection(instance, horizon) and (instance.binary or name in ON_SHAPES):
            batch = compiled_batch(Deal(instance, horizon, 5), text, runs=3)
            assert ends_alike(batch, trace(Deal(instance, horizon, 5, run=2), text)), twist


@pytest.mark.parametrize("text", SKIPPING)
@pytest.mark.parametrize(
    ("instance", "horizon"), [(i1(), 6_000), (Instance.uniform(130), 700)], ids=["long", "wide"]
)
def test_skipping_arms_changes_no_choice(text, instance, horizon):
    deal = Deal(instance, horizon, 0)
    assert ends_alike(compiled_batch(deal, text), without_shortcuts(deal, text))


class Fickle(IndexRule):
    """Its index falls as well as rises with the level, which no ceiling can bound."""

    def level(self, offer, step):
        return float(step.t)

    def index(self, arm, level):
        return self.means[arm] + (level * (arm + 1)) % 7 / 10


def test_a_new_index_gets_the_plain_scan_and_so_is_right_in_the_lab(monkeypatch):
    monkeypatch.setitem(ALGORITHMS, "fickle", replace(ALGORITHMS["greedy"], rule=Fickle))
    deal = Deal(Instance([0.2, 0.5, 0.7]), 300, 0)
    played = trace(deal, "fickle")
    assert (played.indices[range(300), played.choices] == played.indices.max(axis=1)).all()
    (result,) = Experiment(deal.instance, "fickle", 300, 1).run()
    assert ends_alike(result.totals, played)


@pytest.mark.parametrize("text", ["thompson", "exp3", "sw-ucb:window=30", "eg1"])
def test_a_long_replay_shows_the_same_moments_in_any_order_and_by_any_means(text):
    compile_now(text)
    deal, times = Deal(replace(i1(), delay=3), 12_000, 1), [1, 100, 101, 102, 9_999, 10_001, 12_000]
    plain = without_shortcuts(deal, text)
    expected = {t: plain.moment(t) for t in times}
    quick = trace(deal, text)
    assert quick.choices.tolist() == plain.choices.tolist()
    assert {t: quick.moment(t) for t in reversed(times)} == expected
    for t in times:
        assert sum(expected[t].pulls) == min(max(t - 4, 0), 30 if "sw" in text else inf)


@settings(derandomize=True, deadline=None, max_examples=100, database=None)
@given(
    text=st.sampled_from(SKIPPING),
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
    assert ends_alike(result.totals, without_shortcuts(Deal(instance, 150, seed), text))


@pytest.mark.parametrize(
    ("a", "b"), [(1, 1), (1, 7), (4, 1), (1.01, 1.3), (2, 5), (0.1, 0.6), (3, 0.5), (2e3, 8e3)]
)
def test_beta_draws_follow_scipys_distribution(a, b):
    stream = Stream()
    draws = [beta(stream, a, b) for _ in range(20_000)]
    assert stats.kstest(draws, stats.beta(a, b).cdf).pvalue > UNLIKELY


def test_normal_draws_are_right_out_into_the_tails():
    stream = Stream()
    draws = np.array([normal(stream) for _ in range(300_000)])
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

    rule, offer, step = believing(records)
    picks, tops, draws = Counter(), [], 20_000
    for step.t in range(1, draws + 1):
        picks[arm := rule.choose(offer, step)] += 1
        tops.append(rule.draws.draws[arm])
    assert any(0 < hazard < np.inf for hazard in rule.draws.hazards)  # the shortcut was in use
    counts = [picks[arm] for arm in range(len(records))]
    assert stats.chisquare(counts, exact / exact.sum() * draws).pvalue > UNLIKELY
    assert stats.kstest(tops, lambda x: np.interp(x, grid, below.prod(0))).pvalue > UNLIKELY


def test_the_draws_that_a_pane_shows_are_from_the_beliefs():
    (rule, offer, step), shown = believing([(100, 200, 1), (6, 30, 1)]), []
    for step.t in range(1, 10_001):
        rule.choose(offer, step)
        shown.append(rule.show(offer, step).indices[1])
    assert stats.kstest(shown, stats.beta(7, 25).cdf).pvalue > UNLIKELY


def test_a_prior_under_1_gives_draws_from_its_beliefs_though_they_are_not_log_concave():
    (rule, offer, step), shown = believing([(20, 200, 1), (0, 30, 1)], 0.3, 2), []
    for step.t in range(1, 5001):
        rule.choose(offer, step)
        shown.append(rule.show(offer, step).indices)
    for draws, belief in zip(np.transpose(shown), [(20.3, 182), (0.3, 32)], strict=True):
        assert stats.kstest(draws, stats.beta(*belief).cdf).pvalue > UNLIKELY


@pytest.mark.parametrize("text", [each for each in SKIPPING if not player(each).algorithm.needs])
def test_skipping_arms_changes_no_choice_when_means_are_negative(text):
    shapes = [Normal(-3 + arm / 4, 0.1 + arm % 3) for arm in range(12)]
    instance = Instance(shapes=shapes, values=[1, 2, 0.5] * 4, spans=[Span(), Span(60, 300)] * 6)
    (result,) = Experiment(instance, text, 500, 1, compiled=False).run(workers=1)
    assert ends_alike(result.totals, without_shortcuts(Deal(instance, 500, 0), text))


def test_a_floor_under_the_leader_changes_no_choice():
    deal = Deal(Instance([0.5, 0.52, 0.51], delay=2), 8000, 1)
    plain = without_shortcuts(deal, "bayes-ucb")
    assert sorted(plain.pulls(8000))[1] > FEWEST_PULLS  # two arms have had floors
    assert ends_alike(compiled_batch(deal, "bayes-ucb"), plain)


def test_gittins_pulls_the_highest_index_though_it_works_out_few(twists):
    for instance in twists.values():
        played = trace(Deal(instance, 42, 3), "gittins")
        assert played.indices[range(42), played.choices] == pytest.approx(played.indices.max(1))


def believing(records, *prior):
    problem = Problem([value for *_, value in records], 20_000)
    rule = Thompson(problem, *prior)
    for arm, (wins, pulls, _) in enumerate(records):
        rule.count(arm, pulls, wins)
    return rule, Offer(problem), Step(problem.horizon)


def test_log_gamma_is_scipys():
    points = [1, 1.5, 2, 7, 13.9, 14, 100, 1e6]
    assert [*map(log_gamma, points)] == pytest.approx(special.gammaln(points), rel=1e-14, abs=1e-12)


def test_the_tables_exponential_is_the_librarys():
    points = np.append(np.linspace(0, 39.99, 5001), [40, 1e300, inf])
    assert [*map(decay, points)] == pytest.approx(np.exp(-points), rel=2e-14, abs=5e-18)
