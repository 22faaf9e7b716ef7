"""A problem of one's own, and coins from a prior."""

import os
import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import (
    BanditError,
    Deal,
    Game,
    Instance,
    bounds,
    load_instance,
    load_problem,
    simulate,
    trace,
)
from bandit_engine.algorithms.players import player
from bandit_engine.assignments import Grader, read_assignment
from compiling import bytes_of, compiled_batch

EXAMPLES = Path(__file__).parents[2] / "examples"
CLASS = """import os, random
class Own:
    {top}
    def __init__(self, rng):
        self.means, self.count = {means}, 0
    def pull(self, arm, rng):
        self.count += 1
        return {pull}
"""


@pytest.fixture
def own(tmp_path):
    def own(pull, means="[0.2, 0.6]", top=""):
        (tmp_path / "own.py").write_text(CLASS.format(pull=pull, means=means, top=top))
        return load_problem(f"{tmp_path}/own.py:Own")

    return own


def test_faulty_coins_pay_their_stated_means_on_one_tape():
    faulty = load_problem(f"{EXAMPLES}/faulty.py:Faulty")
    assert faulty.binary and faulty.means == approx([0.38, 0.62])
    deal = Deal(faulty, 2000, 3)
    steady, mixed = Game(deal, [0] * 2000), Game(deal, [1, 0] * 1000)
    assert mixed.outcomes[1::2] == steady.outcomes[:1000]
    assert stats.binomtest(int(steady.score), 2000, 0.38).pvalue > 0.001
    assert steady.reveal().pseudo_regret == approx(2000 * 0.24)


def test_a_replay_from_the_record_is_that_run_of_simulate():
    poisson = load_problem(f"{EXAMPLES}/poisson.py:Poisson")
    assert poisson.fresh and not poisson.bounded
    (result,) = simulate(poisson, "ucb", 60, 3, seed=5)
    played = trace(deal := Deal(poisson, 60, 5, run=2), "ucb")
    assert result.finals("reward")[2] == played.total_reward[-1]
    assert result.finals("pseudo_regret")[2] == played.pseudo_regret[-1]
    assert poisson.drawn(5, 2).means == deal.coins.means != poisson.means
    with pytest.raises(BanditError, match="rewards from 0 to 1"):
        trace(deal, "kl-ucb")


def test_a_class_is_given_as_itself_and_runs_in_another_process():
    class Where:
        def __init__(self, rng, parent):
            self.means, self.parent = [1, 1], parent

        def pull(self, arm, rng):
            return os.getpid() != self.parent

    (result,) = simulate(partial(Where, parent=os.getpid()), "random", 10, 2)
    assert result.reward.mean == 10


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"pull": "1 / 0"}, r"own\.py, line 8: ZeroDivisionError"),
        ({"pull": "None"}, r"line 6: pull\(\) must return a number, not None"),
        ({"pull": "random.random()"}, "would not give every player the same luck"),
        ({"pull": "self.count / 1000"}, "would not give every player the same luck"),
        ({"pull": "1", "means": "[0.5]"}, "The number of means"),
        ({"pull": "rng.random() > self.means[arm]"}, r"means\[0\] is 0.2, but 200 trial pulls"),
        ({"pull": "20 * (rng.random() < self.means[arm])"}, r"means\[1\] is 0.6, but"),
    ],
)
def test_a_mistake_in_the_class_is_named(own, parts, message):
    with pytest.raises(BanditError, match=message):
        own(**parts)


@pytest.mark.parametrize(
    "parts",
    [
        {"pull": "rng.random() < self.means[arm]", "means": "[0.001, 0.999]"},
        {"pull": "rng.lognormal(arm, 2)", "means": "[7.389, 20.086]"},
        {"pull": "5000 * (rng.random() < 0.001)", "means": "[5, 5]", "top": 'rewards = "any"'},
    ],
)
def test_true_means_pass_the_trial_though_rewards_are_rare_or_skewed(own, parts):
    assert own(**parts).arms == 2


@pytest.mark.parametrize(
    "body",
    [
        "means = [0, 1]\n    def pull(self, arm, rng): return arm",
        "def __init__(self, rng): self.means = [0, 1]\n    def pull(self, arm): return arm",
    ],
)
def test_a_method_with_other_arguments_is_told_the_right_ones(tmp_path, body):
    (tmp_path / "own.py").write_text(f"class Own:\n    {body}\n")
    with pytest.raises(BanditError, match=r"__init__\(self, rng\), .* pull\(self, arm, rng\)"):
        load_problem(f"{tmp_path}/own.py:Own")


def test_a_reward_outside_the_range_that_the_rules_were_told_stops_the_run(own):
    with pytest.raises(BanditError, match=r'returned 2, .* rewards = "any"'):
        simulate(own("2", top='rewards = "bounded"'), "thompson", 5, 1)


def test_reading_an_instance_loads_no_code():
    with pytest.raises(BanditError, match="Code is loaded only by --instance"):
        load_instance(f"{EXAMPLES}/faulty.py:Faulty")


def test_a_hidden_problem_is_graded_from_the_text_that_was_read(tmp_path):
    for folder, name in (("class", "my_ucb.py"), ("task", "faulty.py")):
        (tmp_path / folder).mkdir()
        shutil.copy(EXAMPLES / name, tmp_path / folder)
    (task := tmp_path / "task/task.toml").write_text(
        'entry = "my_ucb.py:MyUCB"\nbaselines = ["ucb"]\nruns = 20\n'
        '[[problems]]\ninstance = "faulty.py:Faulty:fault=0.2"\nhorizon = 100'
    )
    given = read_assignment(task)
    assert given.files[1] == tmp_path / "task/faulty.py"  # so the sandbox hides it
    given.files[1].write_text("raise SystemExit")
    grader = Grader([given], tmp_path / "class", tmp_path / "out", sandbox=False)
    list(grader.stream())
    ranking = grader.graded()[0].ranking
    regrets = np.array([ranking.ranked[0].scores.total.runs, ranking.baselines["ucb"].total.runs])
    mistakes = regrets / (0.8 * 0.4)
    assert mistakes.min() > 0 and mistakes == approx(mistakes.round())


def test_means_from_a_prior_follow_it_in_plain_and_in_compiled_code():
    coins = Instance.uniform(10, prior=(1, 50))
    means = [mean for run in range(200) for mean in coins.drawn(0, run).means]
    assert stats.kstest(means, stats.beta(1, 50).cdf).pvalue > 0.001
    (plain,) = simulate(coins, "ucb", 50, 2)
    assert bytes_of(compiled_batch(Deal(coins, 50, 0), "ucb", 2)) == bytes_of(plain.totals)
    played = trace(deal := Deal(coins, 50, 0), "ucb")
    gaps = max(deal.coins.means) - np.array(deal.coins.means)
    assert plain.finals("pseudo_regret")[0] == approx(gaps[played.choices].sum())


def test_the_bound_for_etc_is_only_for_its_usual_length_of_exploring():
    def labels(text):
        lines = bounds.overlays(Instance([0.2, 0.7]), 1000, [player(text)], [1000])
        return [line.label for line in lines]

    assert "etc at most" in labels("etc")
    assert "etc at most" not in labels("etc:pulls=1")
