"""Input counts only on the screen that it was meant for. The clock is the test's own."""

import asyncio
from concurrent.futures import Future
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from bandit_engine import Deal, Instance
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.features.lessons.catalogue import lessons
from bandit_tui.store.history import History
from bandit_tui.ui import guard, stack
from driving import STILL, Driver, Phone

DEAL = Deal(Instance([0.2, 0.5, 0.7]), 20, seed=1)


@pytest.fixture(autouse=True)
def clock(guarded, monkeypatch):
    clock = SimpleNamespace(now=100.0)
    monkeypatch.setattr(guard, "monotonic", lambda: clock.now)
    monkeypatch.setattr(stack, "WAIT_SECONDS", 1000)  # a busy machine is no stall
    return clock


class Desk(Driver):
    """Ada's screen, at which each thing is done some time after the last."""

    def __init__(self, app, painter, clock):
        super().__init__(app)
        self.painter, self.clock, self.room = painter, clock, app.room

    @property
    def tosses(self):
        return self.room.rounds.latest.tosses_of(self.app.student)

    async def keys(self, keys, gap):
        for key in keys:
            self.clock.now += gap
            await self.press(key)

    async def touch(self, label, gap):
        self.clock.now += gap
        await self.tap(label)


@pytest.fixture
def desk(lesson, clock):
    @asynccontextmanager
    async def sit():
        app = StudentApp(lesson.room, lesson.join("Ada"), History(None), STILL)
        with app.attached(painter := Phone(), (80, 30)):
            await app.settled()
            yield Desk(app, painter, clock)

    return sit


async def test_a_tap_meant_for_the_lobby_does_not_toss_in_the_round(desk):
    async with desk() as ada:
        ada.clock.now += 60
        ada.room.rounds.start(Round(DEAL))
        await ada.settle()
        await ada.touch("Coin 1", 0.3)
        await ada.keys("1", 0.2)
        assert ada.tosses == 0
        await ada.keys("123123", 0.15)
        assert ada.tosses == 6


async def test_practice_keys_cost_no_toss_for_as_long_as_they_keep_coming(desk):
    async with desk() as ada:
        await ada.keys("p1", 1)
        ada.room.rounds.start(Round(DEAL))
        await ada.settle()
        await ada.keys("11111", 0.8)
        assert ada.tosses == 0
        assert "just changed" in ada.prose
        await ada.keys("1", 1.1)
        assert ada.tosses == 1


async def test_a_coin_key_is_no_answer_and_an_answer_is_no_toss(desk):
    async with desk() as ada:
        await ada.keys("p1", 1)
        game, question = (
            ada.page.game,
            ada.room.questions.start(Question(Wording.of_step(lessons()[0], 0))),
        )
        await ada.settle()
        await ada.keys("22", 0.4)
        assert question.votes == {}
        await ada.keys("1", 2)
        assert [vote.choice for vote in question.votes.values()] == [0]
        ada.room.questions.latest.end()
        await ada.settle()
        await ada.keys("2", 0.4)
        assert game.choices == [0]


async def test_a_q_in_a_formula_does_not_quit_when_a_question_lands(desk):
    async with desk() as ada:
        ada.room.designs.start(Design("3", 20))
        await ada.settle()
        await ada.keys("+s", 1)
        question = ada.room.questions.start(Question(Wording.of_step(lessons()[0], 0)))
        await ada.settle()
        await ada.keys("qrt(2", 1.5)  # with the eyes on the keyboard
        assert ada.app.running
        assert question.votes == {}
        await ada.keys("q", 2.5)
        assert not ada.app.running


async def test_a_double_tap_opens_a_game_and_tosses_nothing_but_quick_taps_count(desk):
    async with desk() as ada:
        await ada.touch("noted it", 1)
        await ada.touch("Play", 1)
        await ada.touch("Coin 2", 0.2)
        assert ada.page.game.choices == []
        await ada.touch("Coin 1", 0.4)
        for _ in range(3):
            await ada.touch("Coin 1", 0.1)
        assert ada.page.game.choices == [0] * 4


async def test_keys_run_ahead_into_a_page_that_was_asked_for(desk):
    async with desk() as ada:
        ada.app.hold_frame(commit := Future())
        for key in "p123":
            ada.app.press(key)
        commit.set_result(None)
        assert ada.page.game.choices == [0, 1, 2]


async def test_a_key_does_not_count_on_a_page_that_has_yet_to_be_painted(desk):
    async with desk() as ada:
        ada.app.hold_frame(commit := Future())
        ada.room.rounds.start(Round(DEAL))
        await ada.see("Round 1")
        ada.clock.now += 30
        ada.app.press("1")
        commit.set_result(None)
        assert ada.tosses == 0


async def test_a_page_that_waits_for_the_disk_says_so_and_takes_no_more_tosses(desk, monkeypatch):
    def top_row():
        return "".join(ada.painter.frames[-1].canvas.rows[0][0])

    async with desk() as ada:
        await ada.keys("p", 1)
        ada.clock.now += 1
        monkeypatch.setattr(stack, "WAIT_SECONDS", 0)
        ada.app.hold_frame(commit := Future())
        ada.app.press("1")
        await asyncio.sleep(0.01)
        assert "Waiting…" in top_row() and "Toss 1 of 20" in top_row()
        ada.app.press("1")
        ada.app.activate("toss(0)")
        commit.set_result(None)
        await ada.settle()
        assert "Waiting…" not in top_row() and "Toss 2 of 20" in top_row()
        await ada.keys("1", 0.1)
        assert ada.page.game.choices == [0, 0]


async def test_over_ssh_the_repeats_that_a_stall_piled_up_are_one_toss(served, clock):
    ada = await served.join("Ada")
    await ada.press("p", "Toss 1 of 20")
    session = served.room.roster.present[served.room.roster.named("Ada")]
    for keys, then in (("1111", "were ignored"), ("1231", "Toss 6 of 20")):
        for key in keys:  # a packet for each, all at once
            session.client.inbox.put(key.encode())
        await ada.see(then)
    assert session.app.page.game.choices == [0, 0, 1, 2, 0]


async def test_over_ssh_a_held_enter_after_the_name_tosses_nothing(served, clock):
    served.room.rounds.start(Round(DEAL))
    ada = await served.join("join", see="What is your name?")
    await ada.press("Ada\r", "Toss 1 of 20")
    await ada.press("\r\r\r?", "Help")
    assert served.room.rounds.latest.tosses_of(served.room.roster.named("Ada")) == 0


@pytest.mark.parametrize("keys", [["enter", "down"], ["enter", "p", "m"]], ids=["down", "menu"])
async def test_a_key_in_the_lobby_as_a_round_starts_does_not_end_the_students_app(desk, keys):
    async with desk() as ada:
        await ada.keys(keys[:-1], 5)
        ada.clock.now += 5
        ada.room.rounds.start(Round(DEAL))
        ada.app.press(keys[-1])  # before this screen's turn to follow the class
        assert ada.app.crash is None
        await ada.see("Round 1")
