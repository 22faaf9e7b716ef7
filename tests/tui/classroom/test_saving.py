"""Shown means saved: on a disk that really refuses, and after a restart."""

import shutil
from collections import namedtuple
from contextlib import asynccontextmanager, closing
from unittest.mock import AsyncMock

import pytest

from bandit_engine import Instance
from bandit_engine.core import BanditError
from bandit_engine.running import Deal
from bandit_tui.classroom import saving, server
from bandit_tui.classroom.activities.designs import racing
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.hosting import ServeOptions, open_class
from bandit_tui.classroom.room.store import FILE, ClassStore
from bandit_tui.classroom.student.app import StudentApp
from bandit_tui.classroom.student.history import Histories, ServedHistory
from bandit_tui.classroom.teacher.app import ConsoleApp
from bandit_tui.features.lessons import catalogue
from bandit_tui.store import data_folder
from bandit_tui.store.history import History
from disks import full_disk
from driving import PHONE, STILL, Driver, Phone

DEAL = Deal(Instance([0.3, 0.5, 0.7]), 30, seed=7)
ADDRESS = Address("10.1.20.30", 2222, "SHA256:" + "f" * 43, loopback=False)
LESSON = """
title = "Luck or skill"
about = "One question."
[[steps]]
title = "Two players"
text = "One coin is far better than the other."
question = "Which loses least in 50 tosses?"
choices = [{ text = "Random", when = "random.rank == 1" }, { text = "UCB" }]
look = "Lower is better."
answer = "Learning pays."
[steps.experiment]
kind = "race"
means = [0.1, 0.9]
algorithms.random = { algorithm = "random", label = "Random" }
algorithms.ucb = { algorithm = "ucb", label = "UCB" }
horizon = 50
runs = 20
"""


@pytest.fixture(autouse=True)
def quick_checks(monkeypatch):
    monkeypatch.setattr(server, "SAVING_CHECK_SECONDS", 0.02)
    monkeypatch.setattr(saving, "PAUSE_CHECK_SECONDS", 0.02)


@pytest.fixture(autouse=True)
def no_racing(monkeypatch):
    """A child process that began on the full disk would keep its limit for later tests."""

    async def race(players, *_):
        return {who.text: racing.RaceResult(1, 0.1) for who in players}

    monkeypatch.setattr(racing, "race", race)
    monkeypatch.setattr(racing, "try_out", AsyncMock(return_value=racing.RaceResult(1, 0.1)))


@pytest.fixture
def own_lesson():
    """It is the last in every list."""
    (folder := data_folder() / "lessons").mkdir(parents=True)
    (path := folder / "luck.toml").write_text(LESSON)
    return path


class Screen(Driver):
    """An app, with every frame that was really painted."""

    def __init__(self, app):
        super().__init__(app)
        self.painter = Phone()

    @property
    def canvas(self):
        return self.painter.frames[-1].canvas

    @property
    def all_seen(self):
        return "".join("".join(row) for each in self.painter.frames for row, _ in each.canvas.rows)


@asynccontextmanager
async def showing(app, size=(80, 24)):
    screen = Screen(app)
    with app.attached(screen.painter, size):
        await screen.settle()
        yield screen


def phone_of(room, student, size=(80, 24)):
    return showing(StudentApp(room, student, ServedHistory(room.store, student.id), STILL), size)


def console(room):
    return showing(ConsoleApp(room, ADDRESS, History(None), STILL))


def after_a_power_cut(room, folder):
    """Return the class as its file now has it, and Ada's own history in that."""
    folder.mkdir()
    shutil.copy(room.store.folder / FILE, folder)
    with closing(ClassStore(folder)) as store:
        return Classroom(store), ServedHistory(store, 1)


def ask(room):
    room.questions.start(Question(Wording.of_step(catalogue.entries()[-1], 0)))


def start(room):
    room.rounds.start(Round(DEAL))


# What Ada presses first and last, what she is shown for it, and where that is after a restart.
Act = namedtuple("Act", "prepare keys last shown kept")
ACTS = {
    "toss": Act(start, [], "1", "Toss 2 of 30", lambda room, _: room.rounds.latest.players),
    "answer": Act(ask, [], "2", "You chose 2", lambda room, _: room.questions.latest.tally[1]),
    "hand-in": Act(
        lambda room: room.designs.start(Design("3", 2)),
        [],
        "tab",
        "✓ handed in",
        lambda room, _: room.designs.latest.hand_ins,
    ),
    "prediction": Act(
        None,
        ["l", "end", "enter"],
        "2",
        "Lower is better",
        lambda room, _: room.homework.of(room.roster.named("Ada")),
    ),
    "lesson step": Act(
        None,
        ["l", "end", "enter", "2"],
        "enter",
        "Learning pays",
        lambda _, history: history.recall("lesson luck"),
    ),
    "own game": Act(None, ["p"], "1", "Toss 2 of 20", lambda _, history: history.games()),
}


@pytest.mark.parametrize("act", ACTS.values(), ids=ACTS)
async def test_what_a_student_does_is_shown_only_once_it_is_saved(
    lesson, own_lesson, tmp_path, act
):
    room, ada = lesson.room, lesson.join("Ada")
    if act.prepare:
        act.prepare(room)
    async with phone_of(room, ada) as phone:
        for key in act.keys:
            phone.app.press(key, key if len(key) == 1 else None)
            await phone.settle()
        with full_disk():
            await phone.press(act.last)
            assert "paused" in phone.text and act.shown not in phone.all_seen
        assert not act.kept(*after_a_power_cut(room, tmp_path / "full"))
        room.store.database.retry()
        await phone.see(act.shown)
        assert act.kept(*after_a_power_cut(room, tmp_path / "mended"))


async def test_a_reveal_that_the_disk_refuses_is_seen_by_nobody(lesson, tmp_path):
    room = lesson.room
    room.rounds.start(Round(DEAL))
    ada = lesson.play("Ada", "123")
    async with console(room) as teacher, phone_of(room, ada, PHONE) as phone:
        with full_disk():
            room.rounds.latest.reveal()
            await teacher.see("the disk is full")
            await phone.see("paused")
        assert "70%" not in teacher.all_seen + phone.all_seen
        assert after_a_power_cut(room, tmp_path / "full")[0].rounds.latest.state == "open"
        room.store.database.retry()
        await phone.see("70%")
        assert after_a_power_cut(room, tmp_path / "mended")[0].rounds.latest.state == "revealed"


async def test_a_teachers_action_is_shown_only_once_it_is_saved(lesson, tmp_path):
    room = lesson.room
    async with console(room) as teacher:
        with full_disk():
            await teacher.press("l")
            assert "the disk is full" in teacher.prose and "door locked" not in teacher.all_seen
        room.store.database.retry()
        await teacher.see("door locked")
        assert after_a_power_cut(room, tmp_path / "mended")[0].roster.locked


async def test_keys_on_a_paused_screen_spend_nothing_and_the_class_carries_on_by_itself(
    served, caplog, home
):
    ada, teacher = await served.join("Ada"), await served.teach()
    served.room.rounds.start(Round(DEAL))
    await ada.see("Toss 1 of 30")
    with full_disk():
        await ada.press("1", "paused")
        served.app_of("Ada").press("2")
        await teacher.see("Saving has failed")
    await teacher.see("Saving works again")
    await ada.see("Toss 2 of 30")
    await ada.press("3", "Toss 3 of 30")
    assert served.room.store.database.read("SELECT choices FROM entries") == [("13",)]
    assert "disk is full" in caplog.text and str(home).encode() not in ada.received


async def test_a_student_who_acts_after_the_disk_has_failed_is_told_so_too(lesson):
    room = lesson.room
    room.rounds.start(Round(DEAL))
    async with phone_of(room, lesson.join("Ada")) as phone:
        with full_disk():
            lesson.play("Alan", "1")
            assert not await room.store.saved()
            await phone.press("1")
            assert "paused" in phone.text and "Toss 2" not in phone.all_seen


async def test_a_code_that_the_disk_refuses_is_told_neither_on_screen_nor_on_leaving(served):
    with full_disk():
        ada = await served.join("Ada", see="paused")
        ada.send("\x03")
        assert "can't save" in await ada.farewell()
    assert served.room.roster.named("Ada").code.encode() not in ada.received


async def test_a_server_does_not_start_on_a_full_disk(unstarted):
    with open_class(ServeOptions("default", "127.0.0.1", 0)):
        pass
    with full_disk(), pytest.raises(BanditError, match="disk is full"):
        await unstarted.start()  # with a new join code


async def test_a_student_who_comes_back_before_the_disk_does_keeps_their_changes(lesson):
    histories = Histories(lesson.room.store)
    with full_disk():
        async with histories.of(1) as history:
            history.remember("theme", "light")
        del history
        async with histories.of(1) as history:
            assert history.recall("theme") == "light"


async def test_all_who_act_in_one_moment_share_one_commit(lesson):
    def commits():
        return int.from_bytes((room.store.folder / FILE).read_bytes()[24:28])

    room = lesson.room
    room.rounds.start(Round(DEAL))
    await room.store.saved()
    before = commits()
    for number in range(300):
        student = room.roster.enrol(f"Student {number}")
        room.rounds.latest.toss(student, 0)
        ServedHistory(room.store, student.id).remember("theme", "light")
    assert await room.store.saved()
    assert commits() - before == 1
    assert len(lesson.reopen().rounds.latest.players) == 300


async def test_an_open_question_and_its_answers_survive_a_restart(lesson, own_lesson):
    room = lesson.room
    ask(room)
    for name, choice in {"Ada": 1, "Alan": 1, "Kurt": 0}.items():
        room.questions.latest.vote(lesson.join(name), choice)
    room = lesson.reopen()
    async with console(room) as teacher, phone_of(room, room.roster.named("Ada")) as phone:
        assert "3 of 3 have answered" in teacher.text and "You chose 2" in phone.text
        await phone.press("1")
        assert room.questions.latest.tally == [2, 1]
        room.questions.latest.close()
        room.questions.latest.mark(right=1)
    question = lesson.reopen().questions.latest
    assert (question.open, question.right, question.tally) == (False, 1, [2, 1])
    async with console(lesson.room) as teacher:
        await teacher.press("escape")
        assert "Join the class" in teacher.text
    assert lesson.reopen().questions.latest.state == "ended"
    ask(lesson.room)
    assert lesson.reopen().questions.latest.tally == [0, 0]


def test_a_removed_students_answer_is_not_counted(lesson, own_lesson):
    room = lesson.room
    ask(room)
    for name in ("Ada", "Kurt"):
        room.questions.latest.vote(lesson.join(name), 0)
    room.roster.remove(room.roster.named("Kurt"))
    assert room.questions.latest.tally == lesson.reopen().questions.latest.tally == [1, 0]


@pytest.mark.parametrize("text", [LESSON.replace('"UCB" }]', '"Neither" }]'), "not a lesson"])
def test_answers_keep_their_words_and_are_no_homework_once_the_lesson_has_changed(
    lesson, own_lesson, text
):
    ask(lesson.room)
    lesson.room.questions.latest.vote(ada := lesson.join("Ada"), 1)
    own_lesson.write_text(text)
    room = lesson.reopen()
    room.questions.latest.end()
    assert room.homework.of(room.roster.named(ada.name)) == {}
    assert [row[4] for row in room.export("answers")[1]] == ["UCB"]
