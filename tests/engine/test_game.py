"""A person's game, and what it may cost to open one."""

import subprocess
import sys
from itertools import repeat

import numpy as np
import pytest
from pytest import approx

from bandit_engine import (
    BanditError,
    Change,
    Deal,
    Game,
    Instance,
    Span,
    Table,
    hard,
    load_instance,
    review,
    trace,
)
from bandit_engine.running.traces import Trace

COINS = Instance([0, 0.5, 1])


def test_the_reveal_waits_for_the_last_toss():
    game = Game(Deal(COINS, 4, 0), [0, 2, 1])
    with pytest.raises(BanditError, match="secret"):
        game.reveal()
    game.toss(2)
    reveal, middle = game.reveal(), game.outcomes[2]
    assert reveal.outcomes == (0, 1, middle, 1)
    assert (reveal.reward, reveal.regret, reveal.pseudo_regret) == (2 + middle, 2 - middle, 1.5)


def test_a_person_who_copies_an_algorithm_gets_its_score():
    deal = Deal(Instance.uniform(3), 20, 7)
    played = trace(deal, "thompson")
    choices = played.choices.tolist()
    assert Game(deal, choices).reveal().regret == approx(played.regret[-1])
    assert Trace.of_person(deal, choices).extend().regret.tolist() == played.regret.tolist()


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Instance([0.5, 1.2]), "from 0 to 1, not 1.2"),
        (lambda: Instance([0.5, float("nan")]), "from 0 to 1, not nan"),
        (lambda: Instance({0: 0.2, 1: 0.5}), r"list\(d.values\(\)\)"),
        (lambda: Instance({0.2, 0.5}), "must be a list"),
        (lambda: Instance(None), "must be a list"),
        (lambda: Instance([0, 1], values={1: 2, 2: 3}), "values must be a list"),
        (lambda: Instance([0, 1], changes=[3]), "like Change"),
        (lambda: Instance([0, 1], spans=[(1, 5), (2, 9)]), "like Span"),
        (lambda: Change(5, {0: 0.1, 1: 0.2}), "must be a list"),
        (lambda: Table(None, None), "must be a list"),
        (lambda: hard("x"), "whole number"),
        (lambda: trace(None, "ucb"), "Give a deal"),
        (lambda: trace(Deal(COINS, 5, 0), "ucb").moment(0), "from 1 to 5, not 0"),
        (lambda: Instance([0.5]), "number of arms"),
        (lambda: Deal(COINS, 0, 0), "horizon"),
        (lambda: Deal(COINS, 10**9 + 1, 0), "1,000,000,000"),
        (lambda: Deal(COINS, 20, -1), "seed"),
        (lambda: Game(Deal(COINS, 2, 0), [3]), "is 3, but the arms are 0 to 2"),
        (lambda: Game(Deal(COINS, 2, 0), [0, 0, 0]), "more choices"),
        (lambda: Game(Deal(Instance([0, 1], spans=[Span(), Span(2)]), 2, 0), [1]), "isn't there"),
        (lambda: Deal(Instance([0, 1], spans=[Span(1, 3), Span(4)]), 9, 0), "at pull 3"),
        (lambda: trace(Deal(COINS, 10**6, 0), "ucb"), "simulate goes further"),
        (lambda: Deal([0.2, 0.5], 20, 0), "Give an instance"),
        (lambda: Deal(COINS, "20", 0), "horizon"),
        (lambda: Deal(COINS, 20, None), "seed"),
        (lambda: Game(COINS), "Give a deal"),
        (lambda: Game(Deal(COINS, 2, 0), repeat(0)), "more choices"),
        (lambda: Game(Deal(COINS, 2, 0)).is_open(-1), "arms are 0 to 2"),
        (lambda: review(repeat(0), repeat(1)), "too many choices"),
        (lambda: review([0], repeat(1)), "one outcome for each"),
        (lambda: review([0], [1], coins=None), "number of coins"),
        (lambda: load_instance(None), "name or a file"),
        (lambda: load_instance("hard", "many"), "horizon"),
    ],
)
def test_an_impossible_game_gets_a_message(attempt, message):
    with pytest.raises(BanditError, match=message):
        attempt()


@pytest.mark.parametrize(
    "form", [iter, np.array, np.uint8, np.float32, lambda numbers: [*map(float, numbers)]]
)
def test_choices_and_outcomes_may_come_in_any_sequence_of_whole_numbers(form):
    game = Game(Deal(COINS, np.int8(3), np.int64(2**62)), form([2, 0, 2]))
    assert (game.choices, game.outcomes) == ([2, 0, 2], [1, 0, 1])
    assert {type(choice) for choice in game.choices} == {int}
    graded = review(form([0, 1]), form([1, 0]), np.uint8(2), np.uint8(2))
    assert graded.total_loss == approx(2 / 3 - 1 / 2)  # it left a head for an untried coin


def test_outcomes_may_be_truth_values():
    assert review([0, 0], np.array([True, False])).heads == 1


@pytest.mark.parametrize("wrong", [0.5, -1, 3, "1", None, float("nan"), [0], np.zeros(2), 1j])
def test_a_wrong_choice_or_outcome_gets_a_message_that_counts_arms_from_0(wrong):
    game = Game(Deal(COINS, 2, 0))
    for attempt in (lambda: game.toss(wrong), lambda: review([wrong], [1])):
        with pytest.raises(BanditError, match=r"Choice 1 is .*, but the arms are 0 to 2"):
            attempt()
    assert game.choices == []
    with pytest.raises(BanditError, match="Outcome 1 must be"):
        review([0], [wrong])


@pytest.mark.parametrize("wrong", [None, 1, "01", {0: 1}, {0, 1}, np.array(1)])
def test_what_is_no_list_of_choices_gets_a_message(wrong):
    for attempt in (lambda: Game(Deal(COINS, 2, 0), wrong), lambda: review([0], wrong)):
        with pytest.raises(BanditError, match="must be a list"):
            attempt()


@pytest.mark.parametrize(
    ("use", "unwanted"),
    [
        ("e.Game(e.Deal(e.Instance.uniform(3), 20, 0), [0])", {"numpy", "numba"}),
        ("e.review([0], [1]); e.trace(e.Deal(e.i1(), 20, 0), 'thompson')", {"numba"}),
    ],
)
def test_a_game_waits_for_no_heavy_import(use, unwanted):
    script = f"import sys, bandit_engine as e; {use}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "bandit_engine.core.loop" in loaded
    assert not unwanted & set(loaded)
