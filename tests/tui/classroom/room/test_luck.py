"""One set of coins, a luck for each student, and algorithms that are compared like with like."""

from statistics import fmean

import pytest

from bandit_engine.environments.files.instance_files import SCENARIOS, named_instance
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_engine.running.traces import trace
from bandit_tui.classroom.activities.rounds import rivals
from bandit_tui.classroom.activities.rounds.results import results_of
from bandit_tui.classroom.activities.rounds.rivals import rivals_on
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.student.game import ShuffledGame
from bandit_tui.classroom.activities.rounds.teacher.start import read_round
from compiling import compile_now

COINS = Instance([0.3, 0.5, 0.7])


def class_of(lesson, count, coins=()):
    """Each student tosses these of the class's coins, wherever they find them."""
    room, entries = lesson.room, []
    for number in range(count):
        student = lesson.join(f"s{number}")
        entries.append(entry := room.rounds.latest.entry(student))
        for coin in coins:
            room.rounds.latest.toss(student, entry.order.index(coin))
    return entries


@pytest.mark.parametrize(("same_luck", "tapes"), [(False, 25), (True, 1)])
def test_everyone_has_the_same_coins_and_their_own_luck_unless_it_is_shared(
    lesson, same_luck, tapes
):
    deal = Deal(Instance.uniform(3), 90, seed=7)
    lesson.room.rounds.start(Round(deal, same_luck=same_luck))
    entries = class_of(lesson, 25, [0, 1, 2] * 30)
    assert {entry.deal.coins.means for entry in entries} == {deal.coins.means}
    assert len({tuple(entry.game.outcomes) for entry in entries}) == tapes
    assert len({tuple(entry.order) for entry in entries}) > 2  # fewer, once in 10**10 runs
    kept = lesson.reopen().rounds.latest.entries.values()
    assert {tuple(each.game.outcomes) for each in kept} == {tuple(e.game.outcomes) for e in entries}


@pytest.mark.parametrize("name", SCENARIOS)
def test_no_name_value_or_position_marks_a_scenarios_best_arm_and_all_have_the_same_worths(
    lesson, name
):
    known = named_instance(name)
    lesson.room.rounds.start(Round(deal := read_round("3", "", "", name, "", ""), name))
    (best,), marks, worths = deal.coins.best_at(1), set(), set()
    for entry in class_of(lesson, 80):
        seen, coins = ShuffledGame(entry), entry.deal.coins
        assert (tuple(seen.names), tuple(seen.values)) == (known.names, known.values)
        marks.add((coins.names[best], coins.values[best]))
        worths.add(
            tuple(mean * value for mean, value in zip(coins.means, coins.values, strict=True))
        )
    assert marks == set(zip(known.names, known.values, strict=True))  # but once in 10**9 runs
    assert len(worths) == 1


async def test_the_algorithms_play_the_game_of_every_student_who_finished(lesson):
    lesson.room.rounds.start(Round(Deal(COINS, 20, seed=7)))
    entries = class_of(lesson, 12, [0] * 20)
    lesson.play("Left early", "12")
    lesson.room.rounds.latest.reveal()
    results = await results_of(lesson.room.rounds.latest)
    scores = {rival.title: rival.score for rival in rivals_on(results.deals)}
    for name, title in [("thompson", "Thompson"), ("random", "Random")]:
        assert scores[title] == fmean(trace(each.deal, name).outcomes.sum() for each in entries)


def test_over_a_class_random_earns_the_mean_coin_and_optimal_clearly_more():
    deals = [Deal(COINS, 20, seed) for seed in range(100)]
    scores = {rival.title: rival.score for rival in rivals_on(deals)}
    assert scores["Random"] == pytest.approx(20 * 0.5, abs=0.7)  # three standard errors
    assert scores["Optimal"] > scores["Random"] + 1


def test_a_large_rounds_compiled_algorithms_score_what_single_games_do(monkeypatch):
    deals = [Deal(named_instance("keywords"), 1000, seed) for seed in range(30)]
    monkeypatch.setattr(rivals, "RIVALS", ["ucb"])
    monkeypatch.setattr(rivals, "GAMES_A_LINE", 30)
    compile_now("ucb")
    assert rivals_on(deals)[0].score == fmean(trace(deal, "ucb").rewards.sum() for deal in deals)
