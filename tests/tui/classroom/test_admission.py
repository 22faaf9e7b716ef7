"""Who may come in, without screens or SSH."""

from dataclasses import replace

import pytest

from bandit_engine.core.errors import BanditError
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_tui.classroom import admission
from bandit_tui.classroom.activities.rounds.results import results_of
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.admission import Admission, NameTaken, WrongCode
from bandit_tui.classroom.connections import Connections
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room import roster

DEAL = Deal(Instance([0.3, 0.5, 0.7]), 30, seed=7)


def test_codes_and_names_ignore_letter_case(lesson):
    ada = lesson.join("Ada", "join42")
    assert lesson.join("ADA", f" {ada.code.lower()} ") is ada


def test_a_name_belongs_to_whoever_first_took_it(lesson):
    ada, grace = lesson.join("Ada"), lesson.join("Grace")
    for lookalike in ("ａｄａ", "A\u200dda"):
        with pytest.raises(NameTaken):
            lesson.join(lookalike)
    for name in ("Ada", "Nobody"):
        with pytest.raises(WrongCode):
            lesson.join(name, grace.code)
    assert lesson.room.roster.students == [ada, grace]


@pytest.mark.parametrize(
    "name", ["", " ", "x" * 81, "a\x1b[31m", "a\nb", "\u0301", "\u200c", "Teacher", "NAME", "join"]
)
def test_a_name_must_be_short_printable_and_not_a_reserved_one(lesson, name):
    with pytest.raises(BanditError, match="Give another"):
        lesson.join(name)


def test_no_two_students_get_the_same_code(lesson, monkeypatch):
    codes = iter(["K7MPX2", "k7mpx2", "JOIN42", "C3DFH4"])
    monkeypatch.setattr(roster, "new_code", lambda: next(codes))
    assert [lesson.join(name).code for name in ("Ada", "Grace")] == ["K7MPX2", "C3DFH4"]


def test_a_second_window_closes_the_first(lesson):
    ada = lesson.join("Ada")
    first = lesson.room.roster.present[ada]
    lesson.join("Ada", ada.code)
    assert "another window" in first.reason
    assert lesson.room.roster.present[ada] is not first


def test_a_locked_door_keeps_out_only_new_names_even_after_a_restart(lesson):
    ada = lesson.join("Ada")
    lesson.room.roster.lock(True)
    lesson.reopen()
    with pytest.raises(BanditError, match="no new names"):
        lesson.join("Grace")
    assert lesson.join("Ada", ada.code).id == ada.id


def test_the_number_of_names_is_bounded(lesson):
    lesson.join("Ada")
    with pytest.raises(BanditError, match="no new names"):
        Admission(lesson.room.roster, Limits(names=1)).admit("Grace", "JOIN42")


def test_a_reset_name_opens_once_to_its_new_code_and_never_to_the_join_code(lesson):
    lesson.room.rounds.start(Round(DEAL))
    ada = lesson.play("Ada", "12")
    lost = ada.code
    lesson.room.roster.lock(True)
    lesson.room.roster.reset_code(ada)
    once = ada.code
    room = lesson.reopen()
    with pytest.raises(NameTaken):
        lesson.join("Ada")
    back = lesson.join("Ada", once)
    assert room.rounds.latest.tosses_of(back) == 2
    for spent in (lost, once, ""):
        with pytest.raises(WrongCode):
            lesson.join("Ada", spent)
    assert lesson.join("Ada", back.code) is back


async def test_a_removed_name_is_barred_and_out_of_the_results_until_that_is_undone(lesson):
    lesson.room.rounds.start(Round(DEAL))
    code = lesson.play("Ada", "12").code
    lesson.room.rounds.latest.reveal()
    lesson.room.roster.remove(lesson.room.roster.named("Ada"))
    room = lesson.reopen()
    for tried in (code, room.roster.join_code):
        with pytest.raises(BanditError, match="removed"):
            lesson.join("Ada", tried)
    assert (await results_of(room.rounds.latest)).standings == []
    room.roster.restore(room.roster.named("Ada"))
    assert len((await results_of(room.rounds.latest)).standings[0].outcomes) == 2
    lesson.reopen()
    assert lesson.join("Ada", code).name == "Ada"


async def test_wrong_codes_slow_every_check_up_to_a_limit_and_are_forgotten(lesson, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(admission, "monotonic", lambda: 0)
    monkeypatch.setattr(admission.asyncio, "sleep", sleep)
    door = Admission(lesson.room.roster, Limits())
    for _ in range(100):
        with pytest.raises(WrongCode):
            await door.check("Ada", "guess")
    assert (waits[0:6:2], waits[-1]) == ([0, 0.25, 0.5], 3)
    monkeypatch.setattr(admission, "monotonic", lambda: 61)
    assert door.delay == 0


async def test_a_personal_code_needs_no_name_except_while_codes_are_being_guessed(lesson):
    ada = lesson.join("Ada")
    door = Admission(lesson.room.roster, Limits(wrong_code_seconds=0, guesses=2))
    assert await door.check(None, ada.code.lower()) == "Ada"
    for guess in ("", "guess"):
        with pytest.raises(WrongCode, match="Wrong code"):
            await door.check(None, guess)
    with pytest.raises(WrongCode, match="join code for now"):
        await door.check(None, ada.code)
    assert await door.check(None, "JOIN42") is None
    assert await door.check("Ada", ada.code) == "Ada"


class Socket:
    dropped = False

    def drop(self):
        self.dropped = True


@pytest.mark.parametrize("flood_is_prompted", [False, True])
def test_a_flood_of_idle_connections_costs_a_student_no_step_of_their_login(flood_is_prompted):
    connections, idle = Connections(replace(Limits(), logins=10)), []

    def flood(count):
        for _ in range(count):
            idle.append(Socket())
            connections.arrive(idle[-1])
            if flood_is_prompted:
                connections.prompt(idle[-1])

    flood(50)
    connections.arrive(student := Socket())
    flood(50 if flood_is_prompted else 3)
    connections.prompt(student)
    flood(3 if flood_is_prompted else 50)
    assert not student.dropped
    assert [each.dropped for each in idle] == [True] * 94 + [False] * 9
