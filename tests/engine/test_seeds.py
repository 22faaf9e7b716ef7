"""A seed means the same for everyone, for ever. Only a new major version may change these pins."""

import os
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import ALGORITHMS, Beta, Deal, Game, Instance, Table, trace
from bandit_engine.chance import mix
from bandit_engine.players import player

SEVEN = Deal(Instance.uniform(3), 20, 7)
TAPES = ["01010110100000010100", "00000011011101101110", "11111101111010101111"]
CHOICES = {
    "eg1": "21222222222222222222",
    "eg2": "00000000000000000000",
    "eg3": "00000000000000000001",
    "softmax": "10000000000000000000",
    "ucb": "01222220102222001222",
    "kl-ucb": "10222222222222222200",
    "thompson": "12012212222202222222",
    "etc": "01201201201201201201",
    "ucb-horizon": "12022222100222222200",
    "greedy": "02122222222222222222",
    "random": "10102011120001100120",
    "optimal": "10222222222222222222",
    "wsls": "22222220222220022100",
    "sw-ucb": "20122222222222100222",
    "discounted-thompson": "01222222202220221222",
    "exp3": "02202200002212100001",
    "moss": "10222201202222222002",
    "imed": "01222222210022222220",
}


def digits(numbers):
    return "".join(str(int(number)) for number in numbers)


def test_a_seed_keeps_its_coins_and_its_tape():
    assert SEVEN.coins.means == (0.45851762600935897, 0.4041398945342426, 0.8720264155047729)
    assert [digits(Game(SEVEN, [arm] * 20).outcomes) for arm in range(3)] == TAPES
    assert Instance.uniform(3).drawn(2**63 - 1, run=5).means[0] == 0.38777320867985965


def test_a_seed_keeps_its_rewards_from_a_beta_and_a_table():
    instance = Instance([0, 0], shapes=[Beta(2, 5), Table([0, 0.5, 1], [0.2, 0.5, 0.3])])
    outcomes = Game(Deal(instance, 6, 7), [0, 0, 1, 1, 1, 1]).outcomes
    assert outcomes == approx([0.44653538367033, 0.13045623146522742, 1, 0.5, 1, 0.5], rel=1e-12)


def test_a_seed_keeps_every_algorithms_choices():
    assert {name: digits(trace(SEVEN, name).choices) for name in ALGORITHMS} == CHOICES
    later = trace(Deal(Instance([0.4, 0.5, 0.6]), 100, 7), "thompson").choices[60:]
    assert digits(later) == "2111111111210211221111211111111111111111"


def test_the_mixer_is_splitmix64_cut_to_63_bits():
    inputs = [0, 1, 2, 12345, 2**40, 2**63 - 1]
    bits, mask = np.array(inputs, np.uint64), np.uint64(2**63 - 1)
    for factor, shift in (
        (0x9E3779B97F4A7C15, 30),
        (0xBF58476D1CE4E5B9, 27),
        (0x94D049BB133111EB, 31),
    ):
        bits = bits * np.uint64(factor) & mask
        bits ^= bits >> np.uint64(shift)
    assert [mix(number) for number in inputs] == bits.tolist()


@pytest.mark.parametrize("twist", ["fresh", "shapes", "batch"])
def test_every_player_meets_the_same_kth_toss_of_a_coin(twist, twists):
    deal = Deal(twists[twist], 12, 3)
    arms = range(deal.instance.arms)
    tapes = [Game(deal, [arm] * 12).reveal().outcomes for arm in arms]
    for name in ALGORITHMS:
        if not player(name).objection(deal.instance, 12):
            played = trace(deal, name)
            for arm in arms:
                seen = tuple(played.outcomes[played.choices == arm])
                assert seen == tapes[arm][: len(seen)], name


def test_shuffled_arms_keep_their_luck():
    deal = Deal(SEVEN.instance.shuffled([2, 0, 1]), 20, 7)
    assert digits(Game(deal, [0] * 20).outcomes) == TAPES[2]


def test_neighbouring_seeds_runs_and_coins_are_independent_and_uniform():
    coins = Instance.uniform(2)
    draws = np.array(
        [
            [
                *coins.drawn(seed).means,
                coins.drawn(seed, 1).means[0],
                coins.drawn(seed + 1).means[0],
            ]
            for seed in range(0, 4000, 2)
        ]
    )
    assert stats.kstest(draws.ravel(), "uniform").pvalue > 1e-4
    assert np.corrcoef(draws.T) == approx(np.eye(4), abs=4 / np.sqrt(len(draws)))


def test_another_process_makes_the_same_choices():
    script = (
        "from bandit_engine import *; "
        "print(*trace(Deal(Instance.uniform(3), 20, 7), 'thompson').choices, sep='')"
    )
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert printed.strip() == CHOICES["thompson"]
