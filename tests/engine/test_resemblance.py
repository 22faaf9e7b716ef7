"""Whom a run of games is said to be most like."""

import random

import pytest

from bandit_engine import Deal, Game, Instance, trace
from bandit_engine.analysis.resemblance import most_like
from bandit_engine.analysis.tosses import Played

CANDIDATES = "greedy ucb kl-ucb optimal wsls thompson softmax softmax:alpha=10 random".split()  # noqa: SIM905


def games_of(text, seed, count, coins=3, tosses=20):
    deals = (Deal(Instance.uniform(coins), tosses, seed, run) for run in range(count))
    traces = (trace(deal, text) for deal in deals)
    return [Played(coins, each.choices.tolist(), each.outcomes.tolist()) for each in traces]


def games_by(habit, seed, count, slips=0.0):
    """`habit(choices, outcomes, dice)` gives the next coin."""
    dice, games = random.Random(seed), []
    for run in range(count):
        game = Game(Deal(Instance.uniform(3), 20, seed, run))
        while not game.over:
            slipped = dice.random() < slips
            game.toss(dice.randrange(3) if slipped else habit(game.choices, game.outcomes, dice))
        games.append(Played(3, game.choices, game.outcomes))
    return games


def named(games):
    found = most_like(games)
    return found.player.name if found.fits and found.sure else None


@pytest.mark.parametrize("text", CANDIDATES)
def test_thirty_games_get_their_authors_name_nine_times_in_ten(text):
    names = [named(games_of(text, seed, 30)) for seed in range(10)]
    assert names.count(text.partition(":")[0]) >= 9


HABITS = {
    "a cycle": lambda c, o, dice: len(c) % 3,
    "a cycle from anywhere": lambda c, o, dice: (c[-1] - 1) % 3 if c else dice.randrange(3),
    "two coins in turn": lambda c, o, dice: len(c) % 2,
    "to and fro": lambda c, o, dice: [0, 1, 2, 1][len(c) % 4],
    "pairs": lambda c, o, dice: len(c) // 2 % 3,
    "blocks": lambda c, o, dice: len(c) // 7,
    "always the first": lambda c, o, dice: 0,
    "one coin a game": lambda c, o, dice: c[-1] if c else dice.randrange(3),
    "each once, then the last": lambda c, o, dice: min(len(c), 2),
    "a favourite": lambda c, o, dice: dice.choice([0, 1, 1, 1, 2]),
    "never the same twice": lambda c, o, dice: (sum(c[-1:]) + dice.choice([1, 2])) % 3,
    "leaving a winner": lambda c, o, dice: (c[-1] + int(o[-1])) % 3 if c else 0,
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_plain_habit_is_like_no_rule_even_with_slips(habit):
    for count, slips in (5, 0), (30, 0), (30, 0.15):
        if habit != "a favourite" or count == 30:  # a mild taste takes more tosses to show
            assert not most_like(games_by(HABITS[habit], 1, count, slips)).fits


def greedy_from_the_left(choices, outcomes, dice):
    def mean(coin):
        seen = [outcome for arm, outcome in zip(choices, outcomes, strict=True) if arm == coin]
        return sum(seen) / len(seen) if seen else 2

    return max(range(3), key=mean)


def shifting_to_the_right(choices, outcomes, dice):
    return (choices[-1] + 1 - int(outcomes[-1])) % 3 if choices else 0


@pytest.mark.parametrize("slips", [0, 0.1])
def test_a_rule_keeps_its_name_with_slips_and_with_ties_broken_by_habit(slips):
    assert named(games_by(greedy_from_the_left, 1, 30, slips)) == "greedy"
    assert named(games_by(shifting_to_the_right, 1, 30, slips)) == "wsls"


def test_a_game_too_large_to_solve_does_not_hide_optimal_play():
    found = most_like(games_of("random", 0, 1, coins=5, tosses=40) + games_of("optimal", 0, 20))
    assert (found.player.name, found.games) == ("optimal", 20)


def test_games_that_are_all_too_large_to_solve_are_judged_without_optimal():
    assert named(games_of("ucb", 0, 4, coins=5, tosses=40)) == "ucb"


def test_two_games_are_too_few_to_tell():
    assert most_like(games_of("ucb", 0, 2)) is None
