"""A class on disk: what the first release stored, damage, and a slow disk."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bandit_engine.core.errors import BanditError
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.admission import NameTaken, WrongCode
from bandit_tui.classroom.room import export
from bandit_tui.classroom.room.store import FILE, class_folder
from bandit_tui.cli import main

RELEASE = Path(__file__).parents[3] / "fixtures/0.1.0"
DEAL = Deal(Instance([0.3, 0.5, 0.7]), 30, seed=7)


@pytest.fixture
def released(home):
    shutil.copytree(RELEASE / "home", home)


def run(statement):
    with closing(sqlite3.connect(class_folder("default") / FILE)) as file, file:
        return file.execute(statement).fetchall()


def test_the_first_releases_class_carries_on(released, lesson):
    room, roster = lesson.room, lesson.room.roster
    assert roster.locked
    assert [(each.state, each.same_luck) for each in room.rounds.all] == [
        *[("revealed", True)] * 3,
        ("open", True),
    ]
    grace = lesson.join("grace hopper", "6RCWT4")
    room.rounds.latest.toss(grace, 2)
    roster.restore(roster.named("Kurt"))
    assert room.rounds.all[0].finished(lesson.join("Kurt", "D3JYHK"))
    room = lesson.reopen()
    assert room.rounds.latest.entries[room.roster.named("Grace Hopper")].positions == [
        0,
        1,
        1,
        0,
        2,
    ]


def test_a_student_whom_the_first_release_reset_gets_back_in_through_the_teacher(released, lesson):
    for code, refusal in [("JOIN42", NameTaken), ("", WrongCode)]:
        with pytest.raises(refusal):
            lesson.join("Zoë", code)
    zoe = lesson.room.roster.named("Zoë")
    assert zoe.reset
    lesson.room.roster.reset_code(zoe)
    assert lesson.room.rounds.latest.tosses_of(lesson.join("Zoë", zoe.code)) == 2


@pytest.mark.parametrize(
    "damage",
    ["choices = '14'", "choices = '10'", "coins = '112'", "seed = 'x'", "choices = x'ff'",
     "choices = CAST(x'ff' AS TEXT)", f"choices = '{'1' * 31}'"],
)  # fmt: skip
def test_a_damaged_game_costs_that_game_only(lesson, capsys, damage):
    lesson.room.rounds.start(Round(DEAL))
    lesson.play("Ada", "12"), lesson.play("Grace", "123")
    lesson.close()
    run(f"UPDATE entries SET {damage} WHERE student = 1")
    main(["export"])
    printed = capsys.readouterr()
    assert [line[:9] for line in printed.out.splitlines()[1:]] == ["1,Grace,3"]
    assert "The game of Ada in round 1 is damaged" in printed.err


def test_a_damaged_round_or_student_is_left_out_and_never_written_over(lesson):
    for name in ("Ada", "Grace"):
        lesson.room.rounds.start(Round(DEAL))
        lesson.play(name, "12")
        lesson.room.rounds.latest.reveal()
    lesson.close()
    run("UPDATE rounds SET instance = '{' WHERE number = 2")
    run("UPDATE students SET name = x'00' WHERE id = 2")
    room = lesson.reopen()
    assert [each.partition(" is")[0] for each in room.store.damage] == ["Student 2", "Round 2"]
    room.rounds.start(Round(DEAL))
    assert ([each.number for each in room.rounds.all], lesson.join("Emmy").id) == ([1, 3], 3)


async def test_neither_a_toss_nor_a_reveal_is_shown_before_the_disk_has_it(served):
    ada = await served.join("Ada")
    served.room.rounds.start(Round(DEAL))
    await ada.see("Toss 1 of 30")
    app = served.app_of("Ada")
    with closing(sqlite3.connect(class_folder("default") / FILE)) as slow_disk:
        slow_disk.execute("BEGIN IMMEDIATE")
        ada.send("1")
        await served.until(lambda: app.held_frames.waiting)
        await served.connect("Grace")  # the server isn't held up, and has had time to send it
        assert "Toss 2" not in ada.text
    await ada.see("Toss 2 of 30")
    assert run("SELECT choices FROM entries") == [("1",)]
    with closing(sqlite3.connect(class_folder("default") / FILE)) as slow_disk:
        slow_disk.execute("BEGIN IMMEDIATE")
        served.room.rounds.latest.reveal()
        await served.until(lambda: app.held_frames.waiting)
        await served.connect("Grace")
        assert "70%" not in ada.text
    await ada.see("70%")


def test_a_failed_export_leaves_the_last_good_one(lesson, tmp_path, monkeypatch):
    def fill_the_disk(file, header, rows):
        file.write("half")
        if "toss" in header:
            raise OSError(28, "No space left on device")

    (folder := tmp_path / "out").mkdir()
    lesson.room.rounds.start(Round(DEAL))
    lesson.play("Ada", "12")
    export.write_tables(lesson.room.tables, lesson.room.roster, folder)
    good = {path: path.read_bytes() for path in folder.iterdir()}
    monkeypatch.setattr(export, "write_csv", fill_the_disk)
    with pytest.raises(BanditError, match="No space left"):
        export.write_tables(lesson.room.tables, lesson.room.roster, folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == good
