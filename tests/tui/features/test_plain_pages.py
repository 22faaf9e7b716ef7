"""Short of room, a page keeps what a newcomer needs: its goal, its units and whole words."""

import re

import pytest

from bandit_engine import Deal, Instance, trace
from bandit_engine.environments import named_instance
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.features.play.setup import scenario, set_up_form
from bandit_tui.features.replay.closeup import draw_closeup
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key
from driving import running
from replaying import SURE, replaying, text_of


def playing(instance, horizon=20):
    return lambda app: PlayPage(SavedGame.new(app.history, instance, horizon, 7))


@pytest.mark.parametrize(
    "name, axis", [("pages", "0% ─+ belief ─+ 100%"), ("routes", "0─+ belief ─+1 ")]
)
async def test_a_beliefs_axis_is_in_percent_only_if_it_is_about_a_chance(name, axis):
    async with running(lambda app: scenario(app, name), size=(120, 40)) as app:
        await app.press("1", "b")
        assert re.search(axis, app.text)


@pytest.mark.parametrize("width", range(68, 100, 3))
async def test_every_card_shows_its_rate_or_none_does(width):
    async with running(playing(Instance([1, 0, 1])), size=(width, 24), touch=True) as app:
        await app.press(*"1111111111", "2", "3")
        assert app.text.count("%") in (0, 3)


async def test_a_goal_that_the_heading_has_no_room_for_goes_under_it():
    async with running(playing(Instance.uniform(7), 1000)) as app:
        assert "Get as many heads as you can." in app.lines[1]


@pytest.mark.parametrize("size, touch", [((40, 28), True), ((80, 14), True), ((40, 24), False)])
async def test_a_hint_under_all_the_fields_names_its_own(size, touch):
    async with running(set_up_form, size=size, touch=touch) as app:
        assert "Coins: 2 to 10" in app.text


async def test_help_wraps_what_a_key_does():
    long = key("z", "back", "", "A meaning that is much too long for half a screen, to the finish")
    async with running(replaying(SURE, "ucb"), size=(80, 40)) as app:
        keys = app.page.live_keys()
        app.page.live_keys = lambda: [*keys, long]
        await app.press("question_mark")
        assert "…" not in app.text and "finish" in app.text


async def test_the_help_on_a_testbeds_replay_speaks_of_arms_and_columns():
    async with running(replaying(Deal(named_instance("testbed"), 50, 7), "ucb")) as app:
        await app.press("question_mark")
        assert "the same arms" in app.prose and "each has a column" in app.prose


@pytest.mark.parametrize("name, offered", [("testbed", False), ("adversary", False), ("", True)])
async def test_the_end_of_a_game_offers_a_review_only_if_there_can_be_one(name, offered):
    async with running(playing(named_instance(name) if name else Instance.uniform(3), 2)) as app:
        await app.press("1", "2")
        await app.see("watch the replay")
        assert ("r review" in app.text) == offered


async def test_history_leaves_out_a_length_before_it_cuts_a_word():
    async with running(lambda app: scenario(app, "keywords")) as app:
        await app.press("1", "m", "h")
        assert re.search(r"keywords +at search 2", app.text)


async def test_a_phones_board_has_no_cut_heading():
    async with running(size=(40, 28), touch=True) as app:
        await app.press("m", "g", "a")
        await app.tap("Thompson")
        assert app.lines[0].strip() == "Four in a row · Thompson"


async def test_at_80_columns_a_testbeds_panes_have_both_the_unit_and_the_reward():
    deal = Deal(named_instance("testbed"), 50, 7)
    async with running(replaying(deal, "ucb", "greedy", "random", "eg3", "gradient")) as app:
        await app.press("end")
        assert len(re.findall(r"regret -?[\d.]+ points", app.text)) == 5
        assert app.text.count("got") == 5


def test_a_low_and_narrow_closeup_keeps_its_bars_before_their_key():
    moment, canvas = trace(SURE, "ucb").moment(20), Canvas(40, 7)
    draw_closeup(canvas, "index", moment, ["1", "2", "3"], [0, 1, 0], moment.pulls)
    assert text_of(canvas).count("┤") == 3 and "truth" not in text_of(canvas)


def test_the_tour_explains_a_regret_below_zero():
    played = trace(Deal(Instance([0.5, 0.5]), 20, 7), "greedy")
    look, regrets = goal_look(played.deal.goal), list(played.regret)
    assert min(regrets) < 0 <= max(regrets)
    for made, regret in enumerate(regrets, 1):
        assert ("luck has put it ahead" in look.tour_card(played, made)[1]) == (regret < 0)
