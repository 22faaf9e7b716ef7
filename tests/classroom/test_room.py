"""The rules of a class, without screens or SSH."""

import sqlite3
from contextlib import closing

import pytest

from bandit_engine.errors import BanditError
from bandit_engine.game import Deal
from bandit_engine.instance import Instance
from bandit_engine.instance_files import SCENARIOS, named_instance
from bandit_tui.classroom import room as rooms
from bandit_tui.classroom.console.start import read_round
from bandit_tui.classroom.records import FILE, class_folder
from bandit_tui.classroom.room import WrongCode

DEAL = Deal(Instance([0.3, 0.5, 0.7]), 30, seed=7)


def test_codes_and_names_ignore_letter_case(lesson):
    ada = lesson.join("Ada", "join42")
    assert lesson.join("ADA", f" {ada.code.lower()} ") is ada


def test_a_name_belongs_to_whoever_first_took_it(lesson):
    ada, grace = lesson.join("Ada"), lesson.join("Grace")
    with pytest.raises(BanditError, match="name is taken"):
        lesson.join("ａｄａ")
    for name in ("Ada", "Nobody"):
        with pytest.raises(WrongCode):
            lesson.join(name, grace.code)
    assert lesson.room.students == [ada, grace]


@pytest.mark.parametrize("name", ["", " ", "x" * 25, "a\x1b[31m", "a\nb", "\u0301", "Teacher"])
def test_a_name_must_be_short_printable_and_not_the_teachers(lesson, name):
    with pytest.raises(BanditError, match="Connect again with another"):
        lesson.join(name)


def test_a_second_window_closes_the_first(lesson):
    ada = lesson.join("Ada")
    first = lesson.room.present[ada]
    lesson.join("Ada", ada.code)
    assert "another window" in first.reason
    assert lesson.room.present[ada] is not first


def test_a_locked_door_keeps_out_only_new_names_even_after_a_restart(lesson):
    ada = lesson.join("Ada")
    lesson.room.lock(True)
    lesson.reopen()
    with pytest.raises(BanditError, match="no new names"):
        lesson.join("Grace")
    assert lesson.join("Ada", ada.code).id == ada.id


def test_the_number_of_names_is_bounded(lesson, monkeypatch):
    monkeypatch.setattr(rooms, "MOST_NAMES", 1)
    lesson.join("Ada")
    with pytest.raises(BanditError, match="no new names"):
        lesson.join("Grace")


def test_a_reset_lets_the_join_code_open_the_name_once_and_keeps_its_game(lesson):
    lesson.room.start(DEAL)
    ada = lesson.play("Ada", "12")
    old = ada.code
    lesson.room.lock(True)
    lesson.room.reset_code(ada)
    for wrong in (old, ""):
        with pytest.raises(WrongCode):
            lesson.join("Ada", wrong)
    assert lesson.join("Ada").code not in ("", old)
    assert lesson.room.round.tosses_of(ada) == 2
    with pytest.raises(BanditError, match="name is taken"):
        lesson.join("Ada")


def test_a_removed_name_stays_barred_and_out_of_the_results(lesson):
    lesson.room.start(DEAL)
    ada = lesson.play("Ada", "12")
    lesson.room.remove(ada)
    room = lesson.reopen()
    for code in (ada.code, room.join_code):
        with pytest.raises(BanditError, match="removed"):
            lesson.join("Ada", code)
    assert room.round.players == []


@pytest.mark.parametrize("instance", [DEAL.instance, Instance.uniform(3)])
def test_everyone_has_the_same_coins_and_tape_in_an_order_of_their_own(lesson, instance):
    room = lesson.room
    room.start(Deal(instance, 30, seed=7))
    orders, games = set(), set()
    for number in range(40):
        student = lesson.join(f"s{number}")
        entry = room.entry(room.round, student)
        for coin in [0, 1, 2] * 10:
            room.toss(room.round, student, entry.order.index(coin))
        orders.add(tuple(entry.order))
        games.add((*entry.game.outcomes, *sorted(entry.deal.coins.means)))
    assert len(games) == 1
    assert len(orders) > 2  # of six; fewer would happen once in 10**17 runs


def test_there_is_no_toss_after_the_last_or_after_the_close(lesson):
    room = lesson.room
    room.start(Deal(DEAL.instance, 2, seed=7))
    ada, grace = lesson.play("Ada", "12"), lesson.play("Grace", "1")
    with pytest.raises(BanditError, match="is over"):
        room.toss(room.round, ada, 0)
    with pytest.raises(BanditError, match="no coin 4"):
        room.toss(room.round, grace, 3)
    room.close()
    with pytest.raises(BanditError, match="is over"):
        room.toss(room.round, grace, 0)
    with pytest.raises(BanditError, match="Reveal round 1"):
        room.start(DEAL)


async def test_results_are_refused_until_the_reveal(lesson):
    lesson.room.start(DEAL)
    lesson.room.close()
    with pytest.raises(BanditError, match="stays secret"):
        await lesson.room.results(lesson.room.round)


def test_a_toss_that_cannot_be_saved_is_not_made_and_names_no_folder(lesson, home):
    lesson.room.start(DEAL)
    ada = lesson.play("Ada", "1")
    lesson.room.records._connection.execute("PRAGMA query_only = ON")
    with pytest.raises(BanditError, match="can't be written") as caught:
        lesson.room.toss(lesson.room.round, ada, 1)
    assert lesson.room.round.tosses_of(ada) == 1
    assert str(home) not in str(caught.value)


def test_a_damaged_round_gets_a_message(lesson):
    lesson.room.start(DEAL)
    with closing(sqlite3.connect(class_folder("default") / FILE)) as file, file:
        file.execute("UPDATE rounds SET instance = '{'")
    with pytest.raises(BanditError, match="damaged"):
        lesson.reopen()


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_scenario_keeps_its_story_but_not_the_figures_that_anyone_can_look_up(lesson, name):
    known = named_instance(name)
    deals = [read_round("3", "", "", name, "", "") for _ in range(10)]
    assert len({deal.coins.means for deal in deals}) > 1
    lesson.room.start(deals[0], name)
    kept = lesson.reopen().round.deal
    assert kept == deals[0]
    assert (kept.horizon, kept.coins.words, kept.coins.names) == (
        known.horizon,
        known.words,
        known.names,
    )
    assert (kept.coins.delay, kept.coins.values) == (known.delay, known.values)


def test_a_rounds_seed_is_too_long_to_search_for():
    assert max(read_round("3", "", "", "", "", "").seed for _ in range(10)) > 2**55


@pytest.mark.parametrize("means", ["0.37,x", "0.37,1.37", "0,37", "0.37", "0.37," * 10])
def test_a_mistake_in_the_means_is_not_quoted(means):
    with pytest.raises(BanditError, match="Give 2 to 9 means") as caught:
        read_round("3", "", means, "", "", "")
    assert "37" not in str(caught.value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (("10", "", "", "", "", ""), "Coins must be a whole number from 2 to 9"),
        (("3", "1001", "", "", "", ""), "Tosses must be a whole number from 1 to 1,000"),
        (("3", "", "", "notes.toml", "", ""), "Unknown scenario"),
        (("3", "", "0.1,0.2", "trial", "", ""), "not both"),
        (("3", "", "", "", "-1", ""), "delay must be"),
    ],
)
def test_a_round_that_cannot_be_played_is_refused(fields, message):
    with pytest.raises(BanditError, match=message):
        read_round(*fields)
