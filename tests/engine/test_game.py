"""A person's game, and what it may cost to open one."""

import subprocess
import sys

import pytest
from pytest import approx

from bandit_engine import BanditError, Deal, Game, Instance, Span, trace
from bandit_engine.traces import Trace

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
        (lambda: Instance([0.5]), "number of arms"),
        (lambda: Deal(COINS, 0, 0), "horizon"),
        (lambda: Deal(COINS, 10**9 + 1, 0), "1,000,000,000"),
        (lambda: Deal(COINS, 20, -1), "seed"),
        (lambda: Game(Deal(COINS, 2, 0), [3]), "coins are 1 to 3"),
        (lambda: Game(Deal(COINS, 2, 0), [0, 0, 0]), "more choices"),
        (lambda: Game(Deal(Instance([0, 1], spans=[Span(), Span(2)]), 2, 0), [1]), "isn't there"),
        (lambda: Deal(Instance([0, 1], spans=[Span(1, 3), Span(4)]), 9, 0), "at pull 3"),
        (lambda: trace(Deal(COINS, 10**6, 0), "ucb"), "simulate goes further"),
    ],
)
def test_an_impossible_game_gets_a_message(attempt, message):
    with pytest.raises(BanditError, match=message):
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
    assert "bandit_engine.loop" in loaded
    assert not unwanted & set(loaded)
