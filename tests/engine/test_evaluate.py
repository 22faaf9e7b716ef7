"""What a log shows: the best arm, when to have stopped, and what algorithms would have earned."""

import time
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats
from scipy.special import rel_entr

from bandit_engine import BanditError, Instance, evaluate, simulate
from bandit_engine.analysis.logs.samples import fisher
from bandit_engine.analysis.logs.stopping import first_sure
from bandit_engine.core.buffers import floats_of, integers_of
from bandit_engine.environments.logged import LogReplay, Visits
from bandit_engine.running.pace import Pace, finish, kernel_for


def counted(*records, **options):
    won, tried = zip(*records, strict=True)
    names = list("ABCDEFGH"[: len(records)])
    return evaluate({"arm": names, "successes": won, "trials": tried}, **options)


def coins(rates, rows, seed=0, shares=None):
    chance = np.random.default_rng(seed)
    arms = chance.choice(len(rates), rows, p=shares)
    return {"arm": arms, "reward": chance.random(rows) < np.array(rates)[arms]}


@pytest.mark.parametrize(
    ("records", "chances", "best"),
    [
        ([(12, 400), (30, 500), (21, 450)], [0.010361, 0.806982, 0.182657], None),
        ([(1, 2), (4000, 10_000)], [0.647957, 0.352043], None),
        # The Cookie Cats test: those who came back after a week, and after a day.
        ([(8502, 44_700), (8279, 45_489)], [0.999223, 0.000777], "A"),
        ([(20_034, 44_700), (20_119, 45_489)], [0.962794, 0.037206], None),
        # Beta(1, m) is above Beta(1, n) with the chance n / (m + n).
        ([(0, 9), (0, 999_989)], [0.99999, 0.00001], None),
        ([(2, 2), (6, 6)], [0.3, 0.7], None),
        ([(10**10, 10**11)] * 4, [0.25] * 4, None),
    ],
)
def test_the_chance_of_being_best_is_exact(records, chances, best):
    found = counted(*records)
    assert [arm.chance_best for arm in found.arms] == approx(chances, abs=2e-6)
    assert (found.best, found.sure_at, found.algorithms) == (best, None, ())


@settings(max_examples=8, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3000), st.integers(1, 3000)), min_size=2, max_size=4))
def test_chances_and_intervals_agree_with_scipy(records):
    found = counted(*[(won, won + lost) for won, lost in records])
    first, *others = (stats.beta(won + 1, lost + 1) for won, lost in records)
    xs = np.linspace(*first.ppf([1e-9, 1 - 1e-9]), 4001)
    density = first.pdf(xs) * np.prod([other.cdf(xs) for other in others], axis=0)
    assert found.arms[0].chance_best == approx(integrate.simpson(density, x=xs), abs=1e-4)
    wilson = stats.binomtest(records[0][0], sum(records[0])).proportion_ci(method="wilson")
    assert (found.arms[0].low, found.arms[0].high) == approx(wilson)


@pytest.mark.parametrize(
    "table", [(3, 0, 0, 3), (0, 5, 2, 1), (2, 0, 100, 9900), (8502, 36_198, 8279, 37_210)]
)
def test_fishers_test_agrees_with_scipy(table):
    expected = stats.fisher_exact([table[:2], table[2:]], alternative="greater").pvalue
    assert fisher(*table) == approx(expected, rel=1e-8)


def test_a_greater_risk_names_a_winner_on_less():
    day = (20_034, 44_700), (20_119, 45_489)  # the two-sided p-value is 0.075
    assert (counted(*day, delta=0.07).best, counted(*day, delta=0.08).best) == (None, "A")


def test_the_rows_that_it_asks_for_settle_it_four_times_in_five():
    each = (2000 + counted((100, 1000), (120, 1000)).more_rows) // 2
    draws = np.random.default_rng(0).binomial(each, [0.10, 0.12], (1000, 2))
    settled = [fisher(b, each - b, a, each - a) < 0.025 for a, b in draws]
    assert np.mean(settled) == approx(0.8, abs=0.05)


def test_the_arm_that_stands_in_the_way_is_named_though_it_is_not_second():
    found = counted((3000, 10_000), (2000, 10_000), (0, 1))
    assert (found.best, found.rival) == (None, "C")
    assert "“C”, but that arm has too few trials to rule it out: only 1." in str(found)


def stop_row_by_row(arms, rewards, count, delta):
    given = arms[:, None] == np.arange(count)
    pulls, wins = given.cumsum(axis=0), (given * rewards[:, None]).cumsum(axis=0)
    for t in np.flatnonzero(pulls.all(axis=1)) + 1:
        u, s = pulls[t - 1], wins[t - 1]
        a = (means := s / u).argmax()
        pooled = (s[a] + s) / (u[a] + u)
        z = sum(
            n * (rel_entr(p, pooled) + rel_entr(1 - p, 1 - pooled))
            for n, p in ((u[a], means[a]), (u, means))
        )
        if np.delete(z, a).min() > log(2 * t * (count - 1) / delta):
            return t, a
    return None


@pytest.mark.parametrize("rates", [[0.3, 0.5], [0, 1], [0.1, 0.6, 0.35], [0.02, 0.09], [0.5, 0.55]])
@pytest.mark.parametrize("seed", range(3))
def test_it_is_sure_at_the_row_where_a_look_after_every_row_would_be(rates, seed):
    arms, rewards = coins(rates, 1500, seed).values()
    expected = stop_row_by_row(arms, rewards, len(rates), 0.05)
    assert first_sure(arms, rewards.astype(float), len(rates), True, 0.05) == expected


def test_a_clear_winner_is_named_early_and_an_algorithm_gains_on_it():
    log = coins([0.1, 0.3], 4000)
    found = evaluate(log, algorithms=["thompson", "random"])
    assert (found.best, found.sure_of) == ("1", "1")
    assert found.sure_at == stop_row_by_row(*log.values(), 2, 0.05)[0]
    thompson, random = found.algorithms
    assert thompson.beats_log and thompson.mean == approx(0.3, abs=3 * thompson.mean_se)
    assert not random.beats_log and random.mean == approx(0.2, abs=3 * random.mean_se)
    assert random.mean_se == approx((0.2 * 0.8 / random.pulls) ** 0.5, rel=0.1)


def test_a_pull_is_paid_by_the_next_row_with_its_arm_and_no_row_pays_twice():
    visits = Visits(integers_of([0, 1, 1, 0, 1, 0]), floats_of([1, 2, 3, 4, 5, 6]))
    replay, paid = LogReplay(visits, 2, 2, 0.0, 1.0), []
    for run in range(2):
        replay.reset(0, run)
        paid.append([replay.pull(arm, t) for t, arm in enumerate([1, 0, 0, 1, 1, 0], 1)])
    assert paid == [[2, 4, 6, 0, 0, 0], [5, 6, 1, 2, 3, 0]]
    assert (list(replay.pulls), replay.reward) == ([2, 3], 17)


def test_a_replays_error_is_how_far_it_strays_from_log_to_log():
    """Greedy settles on either coin, so its luck at the start matters more than the rest."""
    (truth,) = simulate(Instance([0.4, 0.6]), "greedy", 150, 300, workers=1)
    found = [evaluate(coins([0.4, 0.6], 300, seed), algorithms="greedy") for seed in range(30)]
    replays = [replay for each in found for replay in each.algorithms]
    errors = [(replay.mean - truth.reward.mean / 150) / replay.mean_se for replay in replays]
    assert 0.6 < np.sqrt(np.mean(np.square(errors))) < 1.5


def test_unequal_shares_do_not_tilt_a_replay():
    (random,) = evaluate(coins([0, 1], 4000, shares=[0.9, 0.1]), algorithms="random").algorithms
    assert random.mean == approx(0.5, abs=0.06) and random.pulls == approx(4000 / 5.56, rel=0.2)


def test_a_kernel_replays_as_python_does(monkeypatch):
    def compiled(series, pace, halt):
        assert kernel_for(series, Pace.WAIT).result()
        finish(series, Pace.WAIT, halt)

    log = coins([0.2, 0.3, 0.25], 900)
    plain = evaluate(log, algorithms="eg3")
    monkeypatch.setattr("bandit_engine.running.log_replays.finish", compiled)
    assert evaluate(log, algorithms="eg3") == plain


def test_the_unit_of_an_amount_changes_no_answer():
    chance = np.random.default_rng(1)
    arms = chance.integers(2, size=1500)
    euros = chance.gamma(2, 5 + 3 * arms) - 4
    names = ["ucb", "thompson"]
    one, other = (evaluate({"arm": arms, "reward": euros * k}, algorithms=names) for k in (1, 100))
    assert one.best == other.best == "1" and one.sure_at == other.sure_at < 1000
    assert [each.mean * 100 for each in one.algorithms] == approx(
        [each.mean for each in other.algorithms]
    )
    assert one.algorithms[0].beats_log
    arm = next(arm for arm in one.arms if arm.name == "1")
    ends = stats.ttest_1samp(euros[arms == 1], 0).confidence_interval()
    assert (arm.low, arm.high) == approx(ends, abs=0.05)


@pytest.mark.parametrize(
    ("rewards", "shares"),
    [
        (lambda chance: chance.random(300) < 0.3, [0.5, 0.5]),
        (lambda chance: chance.random(300) < 0.1, [0.2] * 5),
        (lambda chance: chance.pareto(1.1, 300), [0.9, 0.1]),
        (lambda chance: (chance.random(300) < 0.1) * chance.lognormal(3, 2, 300), [0.5, 0.5]),
    ],
)
def test_among_identical_arms_about_delta_of_logs_at_most_claim_anything(rewards, shares):
    chance, claims = np.random.default_rng(0), 0
    for _ in range(60):
        log = {"arm": chance.choice(len(shares), 300, p=shares), "reward": rewards(chance)}
        found = evaluate(log, algorithms="greedy", delta=0.1)
        claims += any([found.best, found.sure_at, *(each.beats_log for each in found.algorithms)])
    assert claims <= stats.binom.ppf(0.99, 60, 0.1)


def ramp(rates, rows=6000):
    """Return a log in which the second arm's share grows from a tenth to nine tenths."""
    chance, time = np.random.default_rng(0), np.linspace(0, 1, rows)
    arms = (chance.random(rows) < 0.1 + 0.8 * time).astype(int)
    return {"arm": arms, "reward": chance.random(rows) < rates(arms, time)}


def test_drifting_shares_give_no_replay_but_a_real_winner_is_still_named():
    found = evaluate(ramp(lambda arms, time: 0.2 + 0.1 * arms))
    assert (found.order, found.algorithms, found.best) == ("drifting", (), "1")
    assert "shares drift" in str(found)


def test_an_arm_that_only_had_the_good_days_is_not_named():
    found = evaluate(ramp(lambda arms, time: 0.1 + 0.4 * time))
    assert abs(found.arms[0].mean - found.arms[1].mean) > 0.08
    assert (found.best, found.sure_at) == (None, None) and "good days" in str(found)


@pytest.mark.parametrize("heading", ["date", "Datum"])
@pytest.mark.parametrize("order", [[0, 1, 2, 3], [0, 2, 1, 3]])
def test_in_daily_counts_an_arm_that_trails_on_every_day_is_not_named(heading, order):
    days = [(1, "A", 9000, 900), (1, "B", 1000, 110), (2, "A", 1000, 10), (2, "B", 9000, 135)]
    columns = zip(*(days[row] for row in order), strict=True)
    found = evaluate(dict(zip([heading, "arm", "users", "orders"], columns, strict=True)))
    assert (found.order, found.best, found.more_rows) == ("drifting counts", None, None)
    assert "good days" in str(found)


def test_daily_counts_are_paired_by_date_and_name_a_real_winner():
    table = {"date": [1, 2, 2, 3, 3], "arm": [*"AABAB"], "users": [1000] * 5}
    assert evaluate(table | {"orders": [10, 100, 100, 300, 300]}).best is None
    assert evaluate(table | {"orders": [10, 100, 150, 300, 380]}).best == "B"


def test_more_rows_are_not_promised_to_an_arm_that_trails_at_like_times():
    table = {"day": [1, 1, 2, 2], "arm": [*"ABAB"], "users": [9000, 1000, 5000, 5000]}
    found = evaluate(table | {"orders": [180, 23, 50, 60]})
    assert (found.best, found.more_rows) == (None, None)


def test_in_python_the_replayed_algorithms_are_set_apart_from_the_arms():
    found = evaluate(coins([0.2, 0.3], 30), algorithms="greedy")
    assert "\nreplayed\nGreedy" in str(found) and "<td>replayed</td>" in found._repr_html_()


@pytest.mark.parametrize(
    ("key", "order"),
    [
        (lambda log: log["arm"], "sorted by arm"),
        (lambda log: np.arange(1000) // 200 * 2 + log["arm"], "sorted by arm"),  # within each day
        (lambda log: ~log["reward"], "sorted by reward"),
    ],
)
def test_a_sorted_log_names_its_winner_and_nothing_that_needs_the_order(key, order):
    log = coins([0.1, 0.4], 1000)
    rows = np.argsort(key(log), kind="stable")
    found = evaluate({name: column[rows] for name, column in log.items()})
    assert (found.order, found.best, found.sure_at, found.algorithms) == (order, "1", None, ())


def test_a_class_of_ones_own_is_replayed():
    class TryBoth:
        def __init__(self, num_arms, horizon):
            self.paid = []

        def give_pull(self):
            return len(self.paid) if len(self.paid) < 2 else self.paid.index(1)

        def get_reward(self, arm, reward):
            self.paid = [*self.paid, reward][:2]

    log = {"arm": list("AB" * 50), "reward": [0, 1] * 50}
    (replay,) = evaluate(log, algorithms=TryBoth).algorithms
    assert (replay.pulls, replay.mean) == (50, approx(49 / 50, abs=0.001))


def test_an_algorithm_that_cannot_play_a_log_is_refused():
    with pytest.raises(BanditError, match="linucb can't play here: it needs a context"):
        evaluate(coins([0.2, 0.3], 30), algorithms="linucb")


def test_a_notebook_shows_names_as_text():
    found = evaluate({"arm": ["<b>", "$x^$"], "clicks": [1, 90], "views": [100, 100]})
    assert "<td>&lt;b&gt;</td>" in found._repr_html_()
    assert str(found).startswith("“$x^$” is best.")


@pytest.mark.parametrize("form", ["%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%SZ"])
def test_a_log_with_its_newest_row_first_is_read_from_the_oldest(form):
    rng = np.random.default_rng(5)
    arms = rng.integers(2, size=1500)
    log = {
        "timestamp": [
            time.strftime(form, time.gmtime(1_770_000_000 + 60 * row)) for row in range(1500)
        ],
        "version": np.array(["old", "new"])[arms].tolist(),
        "bought": (rng.random(1500) < 0.2 + 0.3 * arms).tolist(),
    }
    untimed = evaluate({key: log[key] for key in ("version", "bought")}, algorithms=["random"])
    backwards = evaluate({key: cells[::-1] for key, cells in log.items()}, algorithms=["random"])
    assert backwards.sure_at == untimed.sure_at is not None
