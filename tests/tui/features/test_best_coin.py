"""Find the best coin, and the goal of naming the best arm in the replay and the lab."""

from contextlib import closing
from math import log

import numpy as np
import pytest
from scipy import stats

from bandit_engine.algorithms import player
from bandit_engine.analysis import chances_of_best
from bandit_engine.core import BanditError, BestArm
from bandit_engine.environments import Instance, named_instance
from bandit_engine.running import Deal, Game, trace
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.common.resuming import game_page
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.history.summary import EXPORTED, exported, graded_games, summary_row
from bandit_tui.features.lab.page import LabPage
from bandit_tui.features.lab.setup import LabSetup
from bandit_tui.features.replay.film import canvases_of
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.store.games import Answer
from bandit_tui.store.history import History
from driving import PHONE, running

EVENLY = [0, 1, 2] * 10  # on seed 7 they give 5, 3 and 9 heads, and coin 3 is the best
UNTIL_SURE = Deal(Instance([0.9, 0.3, 0.1]), 300, 3, goal=BestArm(0.1))


def tossed(history, choices=EVENLY, seed=7):
    saved = SavedGame.new(history, seed=seed, goal=BestArm())
    for arm in choices:
        saved.toss(arm)
    return saved


def menu(app):
    return app.home()


@pytest.mark.parametrize(
    ("prior", "choices"),
    [
        (None, EVENLY),
        (None, [0] * 30),
        ((2, 5), EVENLY),
        ((1, 50), EVENLY),
        ((0.1, 5), EVENLY),
        ((0.1, 5), [0] * 30),
    ],
)
def test_how_sure_one_may_be_is_the_posterior_chance(prior, choices):
    instance = Instance([0.5] * 3, fresh=True, prior=prior) if prior else Instance.uniform(3)
    reveal = Game(Deal(instance, 30, 7, goal=BestArm()), choices).reveal()
    (a, b), heads = prior or (1, 1), np.bincount(choices, reveal.outcomes, 3)
    beliefs = [stats.beta(a + won, b + choices.count(arm) - won) for arm, won in enumerate(heads)]
    shares = (np.arange(4_000) + 0.5) / 4_000
    expected = [
        np.prod([each.cdf(own.ppf(shares)) for each in beliefs if each is not own], 0).mean()
        for own in beliefs
    ]
    assert chances_of_best(reveal) == pytest.approx(expected, abs=3e-4)


async def test_a_wrong_answer_is_told_and_goes_into_the_replay():
    async with running(lambda app: game_page(app, tossed(app.history, EVENLY[:-1]))) as driver:
        await driver.press("3", "3", "2", "enter")  # a toss too many, and no word on how sure
        assert "Say how sure you are" in driver.prose
        await driver.press("right", "right", "right")
        driver.check_snapshot("best-answer")
        await driver.press("enter")
        assert "Wrong: coin 3 is the best, not coin 2." in driver.prose
        assert "You were 65% sure. Your tosses entitled you to be under 1% sure." in driver.prose
        driver.check_snapshot("best-reveal")
        await driver.press("m", "h")
        assert "wrong, 65% sure" in driver.text
        await driver.press("w", "end")
        assert "names coin 2 × wrong" in driver.text
        assert "names coin 3 ✓ right" in driver.text


async def test_a_game_resumes_before_its_answer_with_nothing_given_away():
    with closing(History.of_user()) as history:
        tossed(history)
        row = dict(zip(EXPORTED, exported(history.games()[0]), strict=True))
        assert (row["finished"], row["seed"], row["means"]) == (False, None, None)
    async with running(menu) as driver:
        await driver.press("h", "w")
        assert "stay secret" in driver.prose
        await driver.press("m", "p")
        assert "Toss 1 of 20" in driver.text
        await driver.press("m", "e")
        assert type(driver.page).__name__ == "AnswerPage"
        assert "87%" not in driver.text


async def test_a_phone_answers_by_taps_and_plays_again():
    opening = lambda app: game_page(app, tossed(app.history))  # noqa: E731
    async with running(opening, PHONE, touch=True) as driver:
        for label in ("Name Coin 3", "90%", "Reveal"):
            await driver.tap(label)
        assert "Right: coin 3 is the best." in driver.prose
        await driver.tap("new")
        assert "Find the best coin" in driver.text
        assert "Toss 1 of 30" in driver.text


def test_an_answered_game_is_exported_and_left_out_of_the_figures():
    history = History(None)
    saved = tossed(history, seed=None)
    saved.name_best(Answer(2, 0.9))
    (game,) = graded_games(history)
    row = dict(zip(EXPORTED, exported(game), strict=True))
    wanted = {"mode": "best", "named": 3, "sure": 0.9, "counts": False, "loss": None}
    assert row.items() >= wanted.items()
    assert (
        summary_row(game)[3] == f"{'right' if np.argmax(row['means']) == 2 else 'wrong'}, 90% sure"
    )
    assert saved.command == f"bandit-tui --seed {row['seed']} --goal best"


@pytest.mark.parametrize("answer", [[3, 0.5], [0, 2], ["1", 0.5], [1], 7, [0, None]])
def test_a_damaged_answer_costs_only_its_game(answer):
    history = History(None)
    history.note(tossed(history).key, answer=answer)
    assert history.games() == []


def test_a_problem_with_other_rewards_is_refused_with_the_reason():
    with pytest.raises(BanditError, match="rewards of 0 or 1"):
        SavedGame.new(History(None), named_instance("testbed"), goal=BestArm())


def test_verdicts_in_one_pass_are_those_worked_out_by_hand():
    played = trace(Deal(Instance([1, 0]), 100, 1, goal=BestArm(0.1)), "round-robin")
    evidence = [verdict.evidence for verdict in played.verdicts([2, 4, 6])]
    assert evidence == pytest.approx([t * log(2) for t in (2, 4, 6)])


async def test_panes_stop_when_sure_and_thompson_does_not():
    async with running(lambda _: ReplayPage(UNTIL_SURE)) as driver:
        await driver.press("shift+right")
        driver.check_snapshot("replay-evidence")
        await driver.press("end")
        assert driver.text.count("sure: coin 1 ✓ right") == 4
        assert driver.text.count("not sure: coin 1") == 1


async def test_a_replay_ends_with_its_last_player():
    alone = trace(UNTIL_SURE, "lucb")
    async with running(lambda _: ReplayPage(UNTIL_SURE, [player("lucb")])) as driver:
        await driver.press("end")
        assert driver.page.playback.t == alone.length < 300
        assert "the end" in driver.text
    assert len(canvases_of([alone], [1, 300], pinned=False)) == 2


async def test_the_tour_explains_the_answer_in_place_of_regret(newcomer):
    deal = Deal(Instance.uniform(3), 30, 7, goal=BestArm())
    async with running(lambda _: ReplayPage(deal, seat=Seat(EVENLY))) as driver:
        await driver.press("enter", "enter")
        assert "Its answer" in driver.text
        assert "egret" not in driver.text


async def test_the_lab_takes_a_goal_and_draws_its_bound():
    plan = LabSetup("0.9,0.1", Instance([0.9, 0.1]), [player("lucb")], 200, 4)
    async with running(lambda _: LabPage(plan)) as driver:
        await driver.press("s")
        await driver.fill(*[None] * 7, "best", "often")
        assert "Delta must be a number" in driver.prose
        await driver.fill(*[None] * 8, "0.1")
        await driver.press("b")
        assert "Share of runs that are not yet sure" in driver.text
        assert " 0% ┤" in driver.text and "0.5 ┤" not in driver.text  # as in the table
        assert "fewest possible" in driver.text and "of at most" in driver.lines[0]
        await driver.press("w", "enter")
        assert "evidence" in driver.text
