"""The bounds, and the verdicts on published figures and claims."""

from math import exp, log, sqrt

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import Instance, bounds, hard, i1
from bandit_engine.algorithms.players import player
from bandit_engine.analysis import published, rates
from bandit_engine.core import MEASURES
from bandit_engine.running.results import Result, Sums, Totals

GUARANTEED = ["etc", "ucb-horizon"]


def test_lai_robbins_on_i1_is_104_ln_t():
    (line,) = bounds.overlays(i1(), 100_000, ["thompson"], [1, 100_000])
    assert bounds.lai_robbins(i1().means) == approx(104.2404, abs=1e-4)
    assert line.values == approx([0, 1200], abs=0.5)
    assert "asymptotic" in line.meaning


def test_lai_robbins_is_zero_where_there_is_nothing_to_learn():
    assert bounds.lai_robbins([0.5, 0.5]) == bounds.lai_robbins([0.5, 1]) == 0


def test_hoeffding_is_above_the_binomial_tails():
    assert bounds.hoeffding(100, 0.1) == approx(2 * exp(-2))
    for pulls in (10, 100, 1000):
        assert 2 * stats.binom.sf(0.6 * pulls, pulls, 0.5) < bounds.hoeffding(pulls, 0.1) <= 1


def test_a_guarantee_for_the_horizon_is_a_level_line():
    _, etc, index = bounds.overlays(Instance([0.2, 0.7]), 1000, GUARANTEED, [1, 10, 1000])
    assert etc.values == approx([200 + 200 * sqrt(log(1000)) + 2] * 3)
    assert index.values == approx([0.5 * (16 * log(1000) + 2)] * 3)


def test_the_minimax_scale_is_drawn_only_on_hard_at_its_own_horizon():
    lines = bounds.overlays(hard(2000), 2000, GUARANTEED, [2000])
    assert lines[-1].values == (100,)
    assert max(len(line.label) for line in lines) <= 22
    assert len(bounds.overlays(hard(2000), 500, GUARANTEED, [500])) == len(lines) - 1


@pytest.mark.parametrize("twist", ["fresh", "delay", "changes", "spans", "values", "shapes"])
def test_where_the_theory_does_not_apply_there_is_a_reason_and_no_line(twist, twists):
    assert bounds.overlays(twists[twist], 200, GUARANTEED, [200]) == []
    assert "not for" in bounds.objection(twists[twist])


def result_of(row, regret):
    """A made-up result with a standard error of 12."""
    sums = dict.fromkeys(MEASURES, Sums(np.array([regret]), np.array([12**2 * 90]), np.empty(0)))
    return Result(player(row.algorithm), i1(), 1, (1,), Totals(10, sums, np.empty(0)))


@pytest.mark.parametrize(
    ("regret", "verdict"), [(1109, "agrees"), (1227, "agrees"), (1229, "differs")]
)
def test_a_figure_agrees_within_three_standard_errors_of_the_difference(regret, verdict):
    row = published.PublishedRow("UCB", "ucb", 1168, 16)  # with ours, a standard error of 20
    assert published.Comparison(row, result_of(row, regret)).verdict == verdict


def test_errors_as_large_as_the_figure_give_no_agreement():
    row = published.PublishedRow("UCB", "ucb", 50, 16)
    assert published.Comparison(row, result_of(row, 100)).verdict == "unclear"


def test_only_rows_that_differ_are_explained():
    results = [
        result_of(row, 9999 if row.algorithm == "ucb" else row.regret) for row in published.ROWS
    ]
    (paragraph,) = published.explanations(published.compare(results))
    assert "9,999, not 1,168" in paragraph
    assert "fits that reading" in paragraph


def test_a_false_claim_fails():
    linear = [rates.Reading(t, t / 10, None, sqrt(t)) for t in (10, 100, 1000)]
    assert not rates.grows_like("eg3", "", linear).holds
    assert not rates.stays_under("eg3", "", linear).holds
    assert rates.stays_under("eg3", "", linear[:2]).holds
