"""The opponent that learns habits."""

import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import BanditError, Deal, Game, adversary, bounds, load_instance, simulate, trace
from bandit_engine.algorithms.players import player
from bandit_engine.analysis.luck import spreads
from bandit_engine.environments.kinds.adversary import Guesswork, Habit
from bandit_engine.running.experiment import Job, play
from bandit_engine.running.pace import Pace
from compiling import compiled_batch

THREE = load_instance("adversary")


def revealed(choices, seed=0, instance=THREE):
    return Game(Deal(instance, len(choices), seed), choices).reveal()


def guesswork(reveal):
    return Guesswork.of(reveal.deal.instance.arms, reveal.choices, reveal.remarks)


def test_it_guesses_what_has_most_often_followed_the_last_two_choices():
    choices = random.Random(1).choices(range(4), [4, 3, 2, 1], k=300)
    reveal = revealed(choices, instance=load_instance("adversary:coins=4"))
    guesses = reveal.remarks
    for t in range(2, 300):
        next_ones = Counter(
            choices[s] for s in range(2, t) if choices[s - 2 : s] == choices[t - 2 : t]
        )
        assert next_ones[guesses[t]] == max(next_ones.values(), default=0)
    assert list(reveal.outcomes) == list(np.not_equal(choices, guesses))
    paid = [sum(guess != arm for guess in guesses) for arm in range(4)]
    assert (guesswork(reveal).paid, reveal.regret) == (paid, max(paid) - reveal.reward)


def test_it_never_sees_the_coming_choice_and_breaks_ties_evenly():
    def third_guess(choice, seed):
        return revealed([0, 1, choice], seed).remarks[2]

    guesses = [third_guess(0, seed) for seed in range(300)]
    assert guesses == [third_guess(2, seed) for seed in range(300)]
    assert stats.chisquare(np.bincount(guesses)).pvalue > 0.001


def test_a_seed_gives_the_same_guesses_in_every_release():
    assert revealed([0, 0, 1, 1, 2, 2, 0, 2, 1, 0], 7).remarks == (
        1,
        2,
        0,
        0,
        2,
        0,
        2,
        1,
        0,
        0,
    )


def test_the_reveal_names_the_habit_and_the_odds_of_being_guessed_so_often():
    read = guesswork(revealed([0, 1, 2] * 10))
    assert read.habit == Habit(after=(0, 1), then=2, times=10, out_of=10)
    assert 25 <= read.right == approx(30 * read.rate)
    assert read.chance == approx(1 / 3)
    assert read.by_luck == approx(stats.binom.sf(read.right - 1, 30, 1 / 3), rel=1e-9, abs=0)
    assert guesswork(revealed([0, 0, 1, 1, 2, 2])).habit is None


def test_each_player_faces_a_copy_of_its_own():
    deal = Deal(THREE, 60, 2)
    greedy, ucb = trace(deal, "greedy"), trace(deal, "ucb")
    assert list(greedy.remarks) != list(ucb.remarks)
    assert tuple(ucb.remarks) == revealed(ucb.choices.tolist(), 2).remarks


def test_nothing_has_a_pseudo_regret_or_a_tape_of_luck():
    results = simulate(THREE, "ucb", 20, 3, steps=True)
    played = trace(Deal(THREE, 20, 0), "ucb")
    assert {each.pseudo_regret for each in (results[0], played, revealed([0, 1]))} == {None}
    assert results[0].measures == ["reward", "regret", "step_reward"]
    shown = [results.rows(), results.curves(), results.finals(), results._repr_html_()]
    assert "seudo" not in str(shown)
    with pytest.raises(BanditError, match=r"no pseudo-regret here: .* not an adversary"):
        results[0].finals("pseudo_regret")
    with pytest.raises(BanditError, match="not an adversary"):
        spreads(THREE, 20, [player("ucb")])


def test_ucb_meets_its_reference_values_and_compiled_code_plays_alike():
    def finals_of(batch):
        return np.stack([batch.sums[name].finals for name in ("reward", "regret")], axis=1)

    finals = finals_of(compiled_batch(deal := Deal(THREE, 10_000, 0), "ucb", 200))
    errors = np.hypot(stats.sem(finals), [11, 10])
    assert (abs(finals.mean(axis=0) - [3737, 2978]) < 4 * errors).all()
    assert list(finals_of(play(Job(0, player("ucb"), deal, 1, Pace.PLAIN)))[0]) == list(finals[0])


def test_exp3s_bound_says_what_it_is_proved_for():
    (line,) = bounds.overlays(THREE, 10_000, ["exp3"], [1, 10_000])
    assert line.values == approx([477.46] * 2, abs=0.01)
    assert "fixed beforehand" in line.meaning
    assert "delayed rewards" in bounds.objection(replace(THREE, delay=2))


def test_it_takes_at_most_fifty_arms_that_are_all_alike():
    assert revealed([49] * 5, instance=adversary(50)).outcomes[-1] == 0
    with pytest.raises(BanditError, match="2 to 50"):
        adversary(51)
    with pytest.raises(BanditError, match="With an adversary, there can't be arms that pay diff"):
        replace(THREE, values=[1, 2, 3])
