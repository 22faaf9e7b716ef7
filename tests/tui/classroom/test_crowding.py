"""When keys come thick and fast, they go before all that can wait."""

import asyncio
import weakref
from itertools import product

import pytest

from bandit_engine import Deal, Instance, trace
from bandit_engine.algorithms import player
from bandit_tui.classroom import frames
from bandit_tui.classroom.frames import FrameBudget, Turns
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.features.replay.pane import Pane, draw_pane, stamp_pane
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.store.history import History
from bandit_tui.terminal.painter import TerminalPainter
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.stamps import Stamps
from driving import STILL, running


def test_a_hundred_students_are_no_crowd_but_three_hundred_are(monkeypatch):
    for students, crowded in (100, False), (300, True):
        budget = FrameBudget()
        for key in range(students):
            monkeypatch.setattr(frames, "monotonic", lambda now=key / students: now)
            with budget.answering_key():
                pass
        assert budget.crowded is crowded


@pytest.mark.parametrize(("idle", "crowded"), [(0.0001, True), (0.025, False)])
def test_slow_keys_are_a_crowd_if_each_had_to_wait_for_the_last(monkeypatch, idle, crowded):
    budget, now = FrameBudget(), 0.0
    monkeypatch.setattr(frames, "monotonic", lambda: now)
    for _ in range(10):
        with budget.answering_key():
            now += 0.02
        now += idle
    assert budget.crowded is crowded
    now += 1
    assert not budget.crowded


async def test_in_a_rush_of_jobs_a_replay_has_its_panes_first_and_its_chart_afterwards():
    deal = Deal(Instance.uniform(3), 20, 7)
    app = RemoteApp(History(None), STILL, lambda app: ReplayPage(deal))
    with app.attached(TerminalPainter(len, STILL), (100, 30)):
        await app.settled()
        app.run_action("jump(1)")
        whole, free = app.frame.canvas.rows, asyncio.Event()
        app.run_action("jump(0)")
        rush = asyncio.gather(*(app.frames.job(free.wait) for _ in range(2 * frames.RUSH_JOBS)))
        await asyncio.sleep(0)
        app.page.playback.seek(20)
        app.redraw()
        await asyncio.sleep(1.5 * frames.LONGEST_WAIT)  # the chart's turn comes and goes
        assert app.frame.canvas.rows[:15] == whole[:15]
        assert app.frame.canvas.rows != whole
        free.set()
        await rush
        await app.settled()
        assert app.frame.canvas.rows == whole


def test_the_newest_objects_are_collected_every_few_frames():
    budget, cycle = FrameBudget(), Turns()
    cycle.itself, alive = cycle, weakref.ref(cycle)
    del cycle
    for _ in range(frames.FRAMES_A_COLLECTION):
        budget.count_frame()
    assert alive() is None


async def test_a_hurried_step_has_its_panes_at_once_and_its_chart_a_moment_later():
    deal = Deal(Instance.uniform(3), 20, 7)
    async with running(lambda app: ReplayPage(deal), (100, 30), touch=True) as driver:
        app = driver.app
        await driver.press("end")
        at_the_end = app.frame.canvas.rows
        await driver.press("home")
        at_the_start = app.frame.canvas.rows
        ((_, chart),) = app.frame.canvas.extras.areas

        app.hurried = True
        app.press("end")
        app.hurried = False
        for y, row in enumerate(app.frame.canvas.rows):
            assert row == (at_the_start if y in chart else at_the_end)[y]
        assert app.frame.canvas.rows != at_the_end
        await driver.settle()
        assert app.frame.canvas.rows == at_the_end


async def test_jobs_take_turns_and_one_that_is_cancelled_frees_its_turn():
    turns, begun = Turns(), []

    async def job(name):
        begun.append(name)
        await asyncio.sleep(3600 if name == "endless" else 0)

    first = asyncio.create_task(turns.take(lambda: job("endless")))
    second = asyncio.create_task(turns.take(lambda: job("short")))
    await asyncio.sleep(0.01)
    assert begun == ["endless"]
    first.cancel()
    await second
    assert begun == ["endless", "short"]


async def test_a_frame_that_reuses_panes_is_the_same_as_one_drawn_afresh(monkeypatch):
    deal = Deal(Instance.uniform(3), 20, 7)
    keys = "right tab p p w w end right w tab enter enter right_square_bracket left v v home"
    async with running(lambda app: ReplayPage(deal), (100, 30), touch=True) as driver:
        for key in keys.split():
            await driver.press(key)
            fresh = Canvas(100, 30)
            with monkeypatch.context() as patch:
                patch.setattr("bandit_tui.ui.canvas._stamps", Stamps(0))
                driver.page.draw_whole(fresh)
            assert driver.app.frame.canvas.rows == fresh.rows, key


async def test_a_game_that_ends_in_a_crowd_has_the_same_reveal_ranking_and_replay():
    def game(app):
        return PlayPage(SavedGame.new(app.history, horizon=3, seed=7))

    screens = []
    for hurried in False, True:
        async with running(game, touch=True) as driver:
            await driver.press("1", "2")
            driver.app.hurried = hurried
            driver.app.press("3")
            driver.app.hurried = False
            await driver.settle()
            seen = [driver.canvas.rows]
            for key in "a", "escape", "enter":
                driver.app.hurried = hurried
                driver.app.press(key)
                driver.app.hurried = False
                await driver.settle()
                seen.append(driver.canvas.rows)
            screens.append(seen)
    assert screens[0] == screens[1]


async def test_a_rush_of_jobs_goes_before_frames_and_spare_work_goes_last(monkeypatch):
    monkeypatch.setattr(frames, "LONGEST_WAIT", 0.05)
    budget, done = FrameBudget(), []

    async def work(name):
        await asyncio.sleep(0)
        done.append(name)

    async def frame():
        await budget.turn()
        done.append("frame")

    jobs = [budget.job(lambda: work("job")) for _ in range(3 * frames.RUSH_JOBS)]
    await asyncio.gather(*jobs, budget.spare_job(lambda: work("spare")), frame())
    assert done[0] == "job"
    assert done.index("spare") >= 3 * frames.RUSH_JOBS


@pytest.mark.parametrize("name", ["ucb", "thompson", "eg3", "exp3", "optimal", "etc", "sw-ucb"])
def test_a_pane_that_a_classmate_lent_is_the_one_that_would_have_been_drawn(name):
    problems = (
        Instance.uniform(3),
        Instance([0.5] * 3, delay=2),
        Instance([0.5] * 3, values=[1, 2, 3]),
    )
    able = [each for each in problems if not player(name).objection(each, 6)]
    views = [
        TossView(trace(Deal(instance, 6, seed), name), t, asking)
        for instance, seed, t, asking in product(able, range(12), range(1, 7), (False, True))
    ]
    for view in views:
        stamp_pane(lent := Canvas(33, 7), Pane("Rule", view, False), focused=False)
        draw_pane(own := Canvas(33, 7), Pane("Rule", view, False), focused=False)
        assert lent.rows == own.rows
    assert name == "thompson" or len({view.likeness for view in views}) < len(views)
