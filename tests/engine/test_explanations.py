"""What a moment shows and says can be checked by hand, for every rule on every kind of instance."""

import re
from math import exp, inf, isfinite, log, sqrt

import numpy as np
import pytest
from pytest import approx
from scipy.special import rel_entr

from bandit_engine import BanditError, Deal, Instance, Normal, Span, trace
from bandit_engine.algorithms.players import player
from bandit_engine.algorithms.registry import ALGORITHMS
from bandit_engine.running.traces import Trace

HORIZON = 90


@pytest.fixture
def twists(twists):
    shapes = [Normal(-3, 1), Normal(-2.5, 2), Normal(-0.01, 0.01), Normal(0.2, 3)]
    return twists | {"negative": Instance(shapes=shapes, values=[1, 2, 1, 1])}


def moments(text, twists):
    for instance in twists.values():
        horizon = {"optimal": 12, "gittins": 25}.get(text, HORIZON)
        if instance.arms < 10 and not player(text).objection(instance, horizon):
            played = trace(Deal(instance, horizon, 1), text)
            yield from ((played, played.moment(t)) for t in range(1, horizon + 1))


def kl(p, q):
    return rel_entr(p, q) + rel_entr(1 - p, 1 - q)


def calculated(text, **names):
    """The value of a formula as it is printed."""
    text = re.sub(r"ln ([\w.]+)", r"ln(\1)", text.translate(str.maketrans("×−√", "*-V")))
    text = re.sub(r"(\d) (ln|w)", r"\1 * \2", text)
    return eval(text, {"ln": log, "V": sqrt, "KL": kl, "exp": exp, "sqrt": sqrt, **names})


@pytest.mark.parametrize("name", [name for name in ALGORITHMS if not name.startswith("lin")])
def test_a_sentence_claims_the_highest_or_a_tie_only_when_that_is_so(name, twists):
    for played, moment in moments(name, twists):
        sentence, own = played.algorithm.explain(moment), moment.indices[moment.choice]
        assert sentence.endswith(".")
        assert not re.search(r"\b(nan|inf)\b|-0\.00\b", sentence + played.algorithm.working(moment))
        if "highest" in sentence:
            assert own == approx(max(moment.indices))
            ties = sum(abs(index - own) < 1e-11 for index in moment.indices)
            assert ("tied" in sentence) == (ties > 1)
        if "no result" in sentence:
            assert moment.pulls[moment.choice] == 0


@pytest.mark.parametrize(
    "text",
    [
        "ucb:c=1",
        "ucb-horizon",
        "sw-ucb:window=9",
        "moss",
        "imed",
        "ucb-tuned",
        "index:abs(mean**2)/99 - t/pulls/99 + normal()*variance/99 - normal()",
    ],
)
def test_the_sum_in_a_sentence_comes_out(text, twists):
    for played, moment in moments(text, twists):
        sentence = re.sub("mean |bonus ", "", played.algorithm.explain(moment).split(": ")[-1])
        if moment.tries:
            formula, result = re.match(r"(.+?) = (-?[\d.]+),", sentence).groups()
            assert calculated(formula) == approx(float(result), abs=0.02)


@pytest.mark.parametrize(
    "text", ["ucb:c=1", "ucb-horizon", "sw-ucb:window=9", "elimination", "index"]
)
def test_the_working_gives_every_arms_index_from_its_counts(text, twists):
    for played, moment in moments(text, twists):
        for arm, pulls in enumerate(moment.pulls):
            if pulls and moment.present[arm]:
                mean = moment.successes[arm] / pulls
                index = calculated(played.algorithm.working(moment), mean=mean, pulls=pulls)
                assert moment.indices[arm] == approx(moment.values[arm] * index)


def test_kl_ucb_prints_the_level_that_its_indices_reach(twists):
    for played, moment in moments("kl-ucb:c=3", twists):
        level = played.algorithm.working(moment).split("≤ ")[1]
        level = calculated(re.sub(r"ln ln (\d+)", r"ln(ln(\1))", level))
        if moment.tries and moment.index < 0.999:
            assert moment.tries * kl(moment.mean, moment.index) == approx(level)


def test_softmax_prints_the_exponents_behind_its_chances(twists):
    for played, moment in moments("softmax:alpha=10", twists):
        top = played.algorithm.working(moment).removesuffix("/Σ")
        worths = enumerate(moment.values)
        powers = np.array([calculated(top, pay=v, mean=moment.mean_of(a)) for a, v in worths])
        assert np.exp(played.algorithm.terms(moment)["exponent"]) == approx(powers, rel=1e-4)
        powers *= moment.present
        assert np.maximum(moment.indices, 0) == approx(powers / powers.sum(), abs=1e-4)


def test_exp3_shows_the_weights_that_its_rewards_give():
    played, weights = trace(Deal(Instance([0.3, 0.6, 0.8]), 40, 1), "exp3:gamma=0.3"), np.ones(3)
    for t, (arm, reward) in enumerate(zip(played.choices, played.outcomes, strict=True), 1):
        moment, shares = played.moment(t), weights / weights.sum()
        assert played.algorithm.terms(moment)["w"] == approx(shares)
        assert calculated(played.algorithm.working(moment), w=shares) == approx(moment.indices)
        weights[arm] *= exp(0.3 * reward / (3 * moment.indices[arm]))


def test_optimals_two_cases_add_up_to_its_values(twists):
    for played, moment in moments("optimal", twists):
        chance, won, lost = map(np.array, played.algorithm.terms(moment).values())
        assert chance * won + (1 - chance) * lost == approx(moment.indices)


@pytest.mark.parametrize("text", ["greedy", "eg1", "eg2", "eg3", "etc"])
def test_the_means_are_those_of_the_counts_even_after_a_commitment(text, twists):
    for _, moment in moments(text, twists):
        for arm, index in enumerate(moment.indices):
            if isfinite(index):
                assert index == approx(moment.values[arm] * moment.mean_of(arm))
            assert (index == -inf) != moment.present[arm]


@pytest.mark.parametrize(("text", "explored"), [("eg1:epsilon=0.3", 19), ("etc", 48)])
def test_a_commitment_is_dated_and_a_new_one_blames_the_arm_that_left(text, explored):
    played = trace(Deal(Instance([0, 1, 0], spans=[Span(), Span(1, 60), Span()]), 64, 1), text)
    first, second = (played.algorithm.explain(played.moment(t)) for t in (59, 63))
    assert f"at toss {explored + 1}, when exploring ended" in first
    assert first.endswith("1.00.")
    assert "at toss 60, when coin 2 left" in second
    assert second.endswith("0.00.")


def test_win_stay_gives_the_true_reason(twists):
    reasons = set()
    for played, moment in moments("wsls", twists):
        sentence, heard = played.algorithm.explain(moment), round(sum(moment.pulls))
        if not heard:
            assert "no result yet" in sentence
            continue
        arm, outcome = played.choices[heard - 1], played.outcomes[heard - 1]
        there = [mean is not None for mean in played.deal.instance.means_at(moment.t)]
        assert ("has left" in sentence) == (not there[arm])
        assert ("so it shifts" in sentence) == (moment.choice != arm)
        assert (f"coin {arm + 1}" in sentence) == (moment.choice != arm)
        if there[arm]:
            assert ("was a win" in sentence) == (outcome == 1)
            assert ("was a loss" in sentence) == (outcome == 0)
        if outcome == 0:
            assert ("no other coin" in sentence) == (there[arm] and sum(there) == 1)
        reasons |= set(re.findall("has left|no other coin|by chance|stays", sentence))
    assert len(reasons) == 4


@pytest.mark.parametrize("t", [0, -1, 6, 1.5])
def test_a_pull_that_was_not_made_has_no_moment(t):
    with pytest.raises(BanditError, match="from 1 to 5"):
        trace(Deal(Instance.uniform(3), 5, 1), "ucb").moment(t)


def test_an_untried_arm_is_not_said_to_lead_a_person_whose_means_are_negative():
    shapes = [Normal(-5, 0.001), Normal(-2, 0.001), Normal(9, 1)]
    played = Trace.of_person(Deal(Instance(shapes=shapes), 4, 1), [0, 1, 0, 1]).extend()
    assert [played.algorithm.explain(played.moment(t)) for t in (3, 4)] == [
        "its mean was -5.00/1 = -5.00; coin 2 led with -2.00.",
        "its mean was -2.00/1 = -2.00, the highest mean.",
    ]


@pytest.mark.parametrize("text", ["thompson", "eg3", "ucb"])
def test_stepping_back_and_forth_shows_the_counts_that_the_pulls_before_add_up_to(text):
    deal = Deal(Instance([0.2, 0.5, 0.7]), HORIZON, 3)
    played, in_order = trace(deal, text), trace(deal, text)
    expected = {t: in_order.moment(t) for t in range(1, HORIZON + 1)}
    for t in [8, 1, 9, 20, *range(HORIZON, 0, -1), 50, 33, 34, 2]:
        before = played.choices[: t - 1]
        assert played.moment(t).pulls == np.bincount(before, minlength=3).tolist()
        assert played.moment(t) == expected[t]
