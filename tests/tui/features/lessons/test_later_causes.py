"""As in test_causes.py, for the lessons that go beyond plain coins."""

from collections import Counter, defaultdict
from functools import cache
from itertools import count, product, takewhile
from statistics import fmean, median

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import brentq

from bandit_engine import Deal, Instance, load_instance, simulate, trace
from bandit_engine.algorithms.gittins import GittinsIndices
from bandit_engine.environments import Change, Context, Guesswork, Span
from bandit_engine.tree import Position, Search
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.lesson import read_lesson

TESTBED, NEWS, ADVERSARY = map(load_instance, ["testbed", "news", "adversary"])


def played(problem, algorithm, horizon, runs):
    return simulate(problem, algorithm, horizon, runs, seed=1, workers=1)[0]


def games(problem, algorithm, horizon, count):
    return [trace(Deal(problem, horizon, seed), algorithm) for seed in range(count)]


def test_8_4_a_newcomer_is_tried_at_once_for_doubt_but_never_by_the_clock():
    coins = Instance([0.6, 0.4, 0.8], spans=[Span(leaves=300), Span(), Span(arrives=200)])
    for game in games(coins, "eg2", 400, 5):
        assert set(game.choices[299:]) == {1}
        assert 2 not in game.choices
    for rule in "ucb", "thompson":
        assert all(2 in game.choices[199:220] for game in games(coins, rule, 220, 5))


def test_9_1_the_higher_the_start_the_longer_every_arm_is_tried_and_then_it_stops():
    def pulls(initial):
        (game,) = games(TESTBED, f"eg3:epsilon=0,step=0.1,initial={initial}", 1000, 1)
        return np.array(game.pulls(800)), np.array(game.pulls(1000))

    (none, _), (high, later), (higher, _) = map(pulls, (0, 5, 500))
    assert none.min() == 0 < 5 < high.min() < 40 < higher.min()
    assert np.median(later - high) == 0


@pytest.mark.parametrize("drift", [0, 0.05])
def test_9_2_the_rule_that_loses_least_is_the_one_whose_estimate_is_nearest(drift):
    """One arm, pulled every tenth time, so that nothing but the learning differs."""
    chance = np.random.default_rng(1)
    walks = drift * chance.normal(size=(3000, 200)).cumsum(axis=0)
    means = chance.normal(size=200) + walks[::10]
    steps, estimates = np.array([[0], [0.01], [0.2], [1]]), np.zeros((4, 200))
    for pulls, rewards in enumerate(means + chance.normal(size=means.shape), 1):
        steps[0] = 1 / pulls
        estimates += steps * (rewards - estimates)
    average, small, middling, last = (estimates - means[-1]).std(axis=1)
    assert last == approx(1, rel=0.15)  # the noise itself
    assert middling < min(average, small) if drift else average < min(small, middling)


def test_9_3_a_baseline_cancels_what_is_added_and_without_one_an_accident_feeds_on_itself():
    raised = load_instance("testbed:offset=4")
    (plain,), (higher,) = (games(each, "gradient", 200, 1) for each in (TESTBED, raised))
    assert list(plain.choices) == list(higher.choices)

    def on_the_favourite(offset, baseline):
        """The arms are all alike, so only accident can make a favourite."""
        alike = load_instance(f"testbed:spread=0,offset={offset}")
        runs = games(alike, f"gradient:baseline={baseline}", 300, 8)
        return fmean(max(game.pulls(300)) / 300 for game in runs)

    usual = max(on_the_favourite(4, "mean"), on_the_favourite(0, "none"))
    assert on_the_favourite(4, "none") > 2 * usual


def after(coins, arm, head):
    a, b = coins[arm]
    return tuple(sorted([*coins[:arm], (a + head, b + 1 - head), *coins[arm + 1 :]]))


def worth(coins, arm, left, then):
    """Of a toss, where a coin is its belief's (a, b) and `then` values what follows."""
    chance = coins[arm][0] / sum(coins[arm])
    won, lost = (then(after(coins, arm, head), left - 1) for head in (1, 0))
    return chance * (1 + won) + (1 - chance) * lost


@cache
def perfect(coins, left):
    return left and max(worth(coins, arm, left, perfect) for arm in range(len(coins)))


def test_10_2_of_two_equally_likely_coins_the_less_known_is_worth_more_unless_it_is_the_end():
    coins = (1, 1), (5, 5)
    gains = [worth(coins, 0, n, perfect) - worth(coins, 1, n, perfect) for n in (1, 2, 10)]
    assert gains[0] == 0 < gains[1] < gains[2]


def test_10_3_and_4_against_a_sure_reward_the_index_is_the_point_of_indifference():
    index = GittinsIndices(20).solved(1, 1, 20)
    for sure, tosses_it in (index - 0.001, True), (index + 0.001, False):
        coins = (1, 1), (1e9 * sure, 1e9 * (1 - sure))
        assert (worth(coins, 0, 20, perfect) > worth(coins, 1, 20, perfect)) == tosses_it


def test_10_4_gittins_parts_from_optimal_only_on_close_calls_and_greedy_on_others_too():
    indices, slips = GittinsIndices(12), {"gittins": [], "greedy": []}

    @cache
    def visit(coins, left):
        for name, score in [
            ("gittins", lambda arm: indices.of(*coins[arm], left)),
            ("greedy", lambda arm: (coins[arm][0] - 1) / max(sum(coins[arm]) - 2, 1e-9)),
        ]:
            chosen = max(range(3), key=score)
            slips[name].append(perfect(coins, left) - worth(coins, chosen, left, perfect))
        for arm, head in product(range(3), (0, 1) if left > 1 else ()):
            visit(after(coins, arm, head), left - 1)

    visit(((1, 1),) * 3, 12)
    assert 0 < max(slips["gittins"]) < 0.03 < 0.2 < max(slips["greedy"])


def worst_slip(worth_of_time, length, depth):
    """Return the most that one toss by the highest index loses, on two coins.

    A head at toss t counts `worth_of_time(t)`. The index comes from halving an interval.
    """

    @cache
    def alone(a, b, t, sure):
        if t == length:
            return 0
        return max(stay(a, b, t, sure), sure * sum(map(worth_of_time, range(t, length))))

    def stay(a, b, t, sure):
        won, lost = alone(a + 1, b, t + 1, sure), alone(a, b + 1, t + 1, sure)
        return (a * (worth_of_time(t) + won) + b * lost) / (a + b)

    @cache
    def index(a, b, t):
        rest = sum(map(worth_of_time, range(t, length)))
        return brentq(lambda sure: stay(a, b, t, sure) - sure * rest, 0, 1, xtol=1e-7)

    @cache
    def tosses(coins, t):
        def value(arm, head):
            later = max(tosses(after(coins, arm, head), t + 1)) if t + 1 < length else 0
            return head * worth_of_time(t) + later

        return [
            (a * value(arm, 1) + b * value(arm, 0)) / (a + b) for arm, (a, b) in enumerate(coins)
        ]

    slips, positions = [], {((1, 1), (1, 1))}
    for t in range(depth):
        for coins in positions:
            chosen = max((0, 1), key=lambda arm: index(*coins[arm], t))
            slips.append((max(tosses(coins, t)) - tosses(coins, t)[chosen]) / worth_of_time(t))
        positions = {after(each, *toss) for each in positions for toss in product((0, 1), repeat=2)}
    return max(slips)


def test_10_4_the_index_slips_in_a_game_with_a_fixed_end_and_not_in_an_endless_one():
    """The endless game is cut off where what is left is worth next to nothing."""
    assert worst_slip(lambda t: 1, 14, 7) > 0.001
    assert worst_slip(lambda t: 0.75**t, 30, 7) < 1e-9


def test_11_2_a_blind_rule_finds_the_best_single_story_and_loses_what_the_context_is_worth():
    result = played(NEWS, "thompson", 5000, 20)
    informed = sum(kind.probability * max(kind.means) for kind in NEWS.kind.contexts)
    assert result.pulls.argmax() == np.argmax(NEWS.means)
    assert result.pseudo_regret.mean == approx(5000 * (informed - max(NEWS.means)), rel=0.03)


def test_11_3_a_width_is_one_over_the_root_of_the_showings_to_that_kind_of_reader():
    """Nearly: the rule starts from a little of its own, and the kinds share a feature."""
    (game,) = games(NEWS, "linucb", 600, 1)
    for t in range(590, 600):
        widths = game.algorithm.terms(game.moment(t))["width"]
        alike = np.array(game.context_numbers[: t - 1]) == game.context(t).number
        shown = np.bincount(game.choices[: t - 1][alike], minlength=len(widths))
        assert shown.max() > 10 * np.median(shown)
        assert widths[shown.argmax()] == approx(shown.max() ** -0.5, rel=0.05)
        assert np.argmin(widths) == shown.argmax()


def test_11_4_the_same_two_features_do_where_the_tastes_are_a_sum_of_them():
    features = [[1, young, home] for young, home in product((0, 1), repeat=2)]

    def loss(*second_story):
        kinds = [
            Context(name=str(each), features=each, means=[1 - chance, chance])
            for each, chance in zip(features, second_story, strict=True)
        ]
        return played(Instance(contexts=kinds), "linucb", 2000, 20).pseudo_regret.mean

    assert loss(0.2, 0.8, 0.8, 0.2) > 10 * loss(0.2, 0.2, 0.8, 0.8)


def test_11_5_a_new_kind_of_reader_gets_the_sum_of_what_each_feature_did_for_the_others():
    """The expected value is a ridge fit of the game so far, made by NumPy."""
    step = read_lesson(catalogue.COURSE / "11-context.toml").steps[4]
    experiment = step.experiments[step.start]
    game = trace(experiment.deal, "linucb")
    seen = list(takewhile(lambda each: each.number != 3, map(game.context, count(1))))
    shown = game.choices[: len(seen)] == 1
    x, clicks = np.array([each.features for each in seen])[shown], game.rewards[: len(seen)][shown]
    commuter, young, home, _ = np.linalg.solve(np.eye(4) + x.T @ x, x.T @ clicks)
    assert experiment.run().facts["coin2.estimate"] == approx(commuter + young + home)
    assert (commuter, young, home) == approx((0.2, 0.3, 0.3), abs=0.1)


def test_12_2_ucb_is_punished_only_by_an_adversary_that_can_learn_its_pattern():
    """Coins that each land tails one time in three spoil as many tosses, but blindly."""
    assert played(Instance([2 / 3] * 3), "ucb", 2000, 5).reward.mean == approx(1333, rel=0.04)
    (game,) = games(ADVERSARY, "ucb", 2000, 1)
    assert Guesswork.of(3, game.choices.tolist(), game.remarks.tolist()).by_luck < 1e-9


def test_12_3_random_leaves_one_coin_less_spoiled_and_exp3_evens_them_out():
    def spread_and_changes(rule):
        runs = games(ADVERSARY, rule, 3000, 4)
        guesses = [
            Counter(zip(game.choices[:-2], game.choices[1:-1], game.remarks[2:], strict=True))
            for game in runs
        ]
        usual = fmean(sum(n for _, n in each.most_common(9)) / 3000 for each in guesses)
        return fmean(np.ptp(np.bincount(game.remarks)) for game in runs), usual

    (uneven, same_guess), (even, _) = map(spread_and_changes, ("random", "exp3:gamma=auto"))
    assert same_guess > 0.6  # a third, if it didn't keep to its guesses
    assert uneven > 2 * even


def test_12_3_exp3_leans_towards_the_coin_that_has_been_spoiled_less():
    (game,) = games(ADVERSARY, "exp3:gamma=auto", 3000, 1)
    paid = np.cumsum(game.remarks[:, None] != np.arange(3), axis=0)
    lead = paid - paid.mean(axis=1, keepdims=True)
    assert np.corrcoef(lead.ravel(), game.indices.ravel())[0, 1] > 0.3


def test_12_3_a_player_who_dodges_the_guess_wins_far_more_than_exp3_with_its_small_regret():
    class Dodger:
        def __init__(self, num_arms, horizon):
            self.followed, self.last = defaultdict(lambda: [0, 0, 0]), ()

        def give_pull(self):
            counts = self.followed[self.last]
            arm = counts.index(min(counts))
            counts[arm] += 1
            self.last = (*self.last, arm)[-2:]
            return arm

        def get_reward(self, arm_index, reward):
            pass

    assert played(ADVERSARY, Dodger, 10_000, 2).reward.mean == approx(8876, rel=0.02)
    assert played(ADVERSARY, "exp3:gamma=auto", 10_000, 2).reward.mean == approx(6650, rel=0.02)


def test_12_4_after_a_false_start_thompson_hardly_tries_coin_1_and_exp3_keeps_trying_it():
    trap = Instance([0, 0.5], changes=[Change(201, [1, 0.8])])

    def tries(rule):
        return median(np.sum(game.choices[200:] == 0) for game in games(trap, rule, 700, 9))

    assert tries("thompson") < 5
    assert tries("exp3:gamma=0.009") > 150  # the γ that suits 10,000 tosses
    for rule, mean, error in ("thompson", 1485, 40), ("exp3:gamma=auto", 274, 2):
        loss = played(trap, rule, 10_000, 60).pseudo_regret
        assert loss.mean == approx(mean, abs=4 * np.hypot(error, loss.se))


def value(position, pick, depth=9):
    """For the side that has just moved, if both sides `pick` among their moves' values."""
    if position.over or not depth:
        return 0.5 if position.winner is None else 1
    return 1 - pick([value(position.after(move), pick, depth - 1) for move in position.legal])


def test_13_1_the_playouts_go_to_column_4_only_because_x_can_win_there():
    threat, none = (Position("four-in-a-row", [3, 0, 3, 0, last]) for last in (3, 6))
    assert [value(threat.after(move), max, 1) for move in range(7)] == [0, 0, 0, 0.5, 0, 0, 0]
    assert (
        Search(none).run(5000).arms[3].playouts < 2500 < Search(threat).run(5000).arms[3].playouts
    )


def test_13_2_chance_prefers_the_corner_which_loses_until_the_bandit_inside_learns_the_reply():
    position = Position("tic-tac-toe", [0, 4, 8])
    corner, edge = position.after(2), position.after(1)
    assert value(corner, fmean) > value(edge, fmean)
    assert (value(corner, max), value(edge, max)) == (0, 0.5)
    search = Search(position)
    means = [search.run(playouts).arms[1].mean for playouts in (300, 3000)]
    assert means[1] < means[0]
    assert search.open([2]).best == 6


def test_13_3_a_losing_move_falls_towards_0_only_if_it_is_given_thousands_of_playouts():
    position = Position("four-in-a-row", [3, 3, 2])
    for move, reply in (0, 4), (2, 4), (3, 4), (5, 1), (6, 4):
        assert value(position.after(move, reply), max, 2) == 1
    search = Search(position.after(0))
    early, late = (1 - search.run(n).moment.mean_of(search.open().best) for n in (400, 10_000))
    assert late < 0.1 < early
