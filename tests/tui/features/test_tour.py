"""The replay's tour, and numbers that a newcomer could misread."""

import re

import pytest

from bandit_engine import ALGORITHMS, Deal, Instance, trace
from bandit_engine.environments import named_instance
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.features.replay.presentation import headline
from bandit_tui.features.replay.tour import TourPage
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.rows import text_runs
from driving import running
from replaying import SURE, drawn, replaying, text_of

pytestmark = pytest.mark.usefixtures("newcomer")
TWO = replaying(SURE, "ucb", "greedy", seat=Seat([0] * 20))


def lit(app):
    """The words inside the panes that the tour has not faded."""
    runs = (run for row in app.canvas.rows[2:7] for run in text_runs(row))
    return "".join(" " if "faint" in ink else text for text, ink in runs).split()


async def test_the_first_replay_waits_for_a_tour_of_three_steps_and_then_plays_from_the_start():
    async with running(TWO, options=TerminalOptions(motion=True)) as app:
        replay = app.app.pages[0]
        assert (replay.playback.playing, replay.playback.t) == (False, 1)
        # Coin 2 alone pays. By toss 8, UCB has tried the others once each, and it five times.
        assert "For coin 2, UCB's 5/5 means 5 heads in 5 tosses" in app.prose
        assert {"5/5", "index", "regret"} & {*lit(app)} == {"5/5"}
        app.check_snapshot("tour")
        await app.press("enter")
        assert "The number it chose by" in app.text
        assert {"5/5", "index", "regret"} & {*lit(app)} == {"index"}
        await app.press("enter")
        assert "For UCB it is 3.0 heads so far" in app.prose  # its eighth toss is of a dud too
        assert {"5/5", "index", "regret"} & {*lit(app)} == {"regret"}
        app.app.press("enter")
        assert (app.page, replay.playback.playing, replay.playback.t) == (replay, True, 1)


@pytest.mark.parametrize(("key", "t"), [("x", 1), ("escape", 1), ("right", 2), ("end", 20)])
async def test_any_other_key_skips_it_for_good_and_does_its_usual_job(key, t):
    async with running(TWO) as app:
        await app.press(key)
        assert app.page.playback.t == t
    async with running(TWO) as app:
        assert isinstance(app.page, ReplayPage)


async def test_it_can_be_asked_for_again_and_leaves_the_replay_as_it_was():
    async with running(TWO) as app:
        await app.press("end", "left", "tab", "enter")
        before = app.text
        await app.press("t")
        assert "Greedy's 16/16 means 16 heads in 16 tosses" in app.prose
        await app.press("enter", "enter", "enter")
        assert app.text == before


async def test_a_tour_that_was_cut_off_comes_again_but_never_on_a_projector():
    async with running(TWO) as app:
        await app.press("enter")
    async with running(lambda app: ReplayPage(SURE, presenting=True)) as app:
        assert isinstance(app.page, ReplayPage)
    async with running(TWO) as app:
        assert isinstance(app.page, TourPage)


@pytest.mark.parametrize("size", [(40, 38), (40, 25), (94, 13)])
@pytest.mark.parametrize("name", ["i1", "trial"])
async def test_on_a_phone_it_goes_by_taps_and_every_word_shows(name, size):
    async with running(replaying(Deal(named_instance(name), 20, 1)), size, touch=True) as app:
        for button in ("next", "next", "watch"):
            assert app.app.frame.announcement.partition(". ")[2] in app.prose
            await app.tap(button)
        assert isinstance(app.page, ReplayPage)


@pytest.mark.parametrize("view", [{}, {"zoomed": True}, {"large": True}])
@pytest.mark.parametrize("text", ["greedy", "eg1", "eg3", "etc"])
def test_an_untried_coin_shows_no_mean(text, view):
    rows = re.findall("║.*0/0.*║", text_of(drawn(trace(SURE, text), 1, **view)))
    assert len(rows) == 3
    assert not re.search("0.00|∞|●|█", "".join(rows))


def test_a_start_that_was_given_is_shown_as_an_estimate():
    screen = text_of(drawn(trace(SURE, "eg3:initial=5"), 1))
    assert (screen.count("5.00"), "estimate" in screen) == (3, True)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_logarithm_and_root_has_its_brackets(name):
    instance = named_instance("news") if name.startswith("lin") else Instance([0.2, 0.7])
    screen = text_of(drawn(trace(Deal(instance, 12, 1), name), 10, zoomed=True, size=(160, 30)))
    assert not re.search(r"(\bln\b|√)(?!\()", screen)


def test_large_type_tells_apart_titles_that_begin_alike():
    titles = "Explore 30%, stay", "Explore, then adapt", "UCB, length known"
    assert [headline(title, 38) for title in titles] == ["E.STAY", "E.ADAPT", "U.KNOWN"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("greedy", "the mean result so far, and it takes the highest."),
        ("round-robin", "the mean result so far, but this choice did not go by the highest."),
        ("etc", "the mean result so far, but this choice did not go by the highest."),
        ("random", "the chance that it picks that one."),
    ],
)
async def test_it_says_that_a_rule_takes_the_highest_number_only_if_it_did(name, words):
    async with running(replaying(SURE, name)) as app:
        await app.press("enter")
        assert words in app.prose
