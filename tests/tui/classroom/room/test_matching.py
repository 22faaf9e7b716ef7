"""A second class list, and whose work each of its rows gets."""

import logging
import sqlite3
import stat
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_engine.core import BanditError
from bandit_tui.classroom.room import schema
from bandit_tui.classroom.room.class_list import Listing
from bandit_tui.classroom.room.export import write_tables
from bandit_tui.classroom.room.matching import match
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.lessons import catalogue
from programs import posix_only


def listed(name, **ids):
    return Listing(name, ids)


ADA = listed("Ada King", number="007", email="ak@x")
WEI, OTHER_WEI = listed("Wei Li", number="12", email="wl@x"), listed("Wei Li", number="13")


def codes(room):
    return {name: code for name, code, *_ in room.export("codes")[1]}


def work(room, *names):
    for name in names:
        room.homework.note(room.roster.named(name), catalogue.entries()[0], 0, 0, 0, done=True)


def test_a_late_student_with_no_number_costs_nobody_their_code(lesson):
    lesson.room.roster.take_list([ADA, WEI])
    before = codes(lesson.room)
    changes = lesson.reopen().roster.take_list([ADA, WEI, listed("Noor Aziz", email="na@x")])
    assert changes.sentences() == [
        "The class list has 3 students: 1 new, and 0 taken off it.",
        "New: Noor Aziz.",
    ]
    assert codes(lesson.room).items() > before.items()
    before = codes(lesson.room)
    numbered = listed("Noor Aziz", number="99", email="NA@x")
    assert not lesson.reopen().roster.take_list([numbered, WEI, ADA]).any
    assert codes(lesson.room) == before


def test_a_later_list_keeps_codes_and_work_through_new_names_and_absences(lesson):
    walked_in = lesson.join("ada king")
    lesson.room.roster.take_list([ADA, WEI])
    before = codes(lesson.room)
    assert before["Ada King"] == walked_in.code
    changes = lesson.reopen().roster.take_list([OTHER_WEI, listed("Ada Lovelace", number="7")])
    assert changes.sentences()[1:] == [
        "Left: Wei Li.",
        "Renamed: Ada King to Ada Lovelace.",
        "New: Wei Li (2).",
    ]
    assert lesson.reopen().roster.take_list([OTHER_WEI, WEI, ADA]).back == ["Wei Li"]
    roster = lesson.reopen().roster
    assert codes(lesson.room).items() > before.items()
    assert [*map(roster.full_name, roster.students)] == ["Ada King", "Wei Li (12)", "Wei Li (13)"]


@pytest.mark.parametrize(
    "later",
    [
        [listed("King, Ada", canvas="12"), listed("Li, Wei", canvas="7")],
        [listed("Ada King", id="7"), listed("Wei Li", id="12")],
        [listed("ak@x", email="ak@x"), listed("wl@x", email="wl@x")],
        [listed("Ada King", moodle="3"), listed("Wei Li", moodle="4")],
    ],
)
def test_a_list_from_another_source_finds_the_same_students(lesson, later):
    roster = lesson.room.roster
    roster.take_list([listed("Ada King", **ADA.ids, moodle="1"), WEI])
    before = [*codes(lesson.room).values()]
    changes = roster.take_list(later)
    assert (changes.new, changes.left) == ([], [])
    assert [*codes(lesson.room).values()] == before
    assert [each.name.count("Ada") for each in roster.students] == [1, 0]


@given(st.permutations(range(6)), st.lists(st.sampled_from(["number", "canvas"]), min_size=6))
def test_namesakes_whose_numbers_overlap_keep_their_own_records(order, kinds):
    ids = [{"number": str(n + 1), "canvas": str(6 - n)} for n in range(6)]
    known = {Student(n, "Wei Li"): Listing("Wei Li", ids[n]) for n in range(6)}
    found = match([Listing("Wei Li", {kinds[n]: ids[n][kinds[n]]}) for n in order], known, ())
    assert [found[place].id for place in range(6)] == order


@pytest.mark.parametrize(
    ("later", "message"),
    [
        ([listed("Bo", id="8"), listed("Cy", id="9")], "part 2 of the 2 students with work"),
        ([listed("Al King", id="1"), listed("Ada King", id="2")], "1 was Ada King's"),
        ([listed("Ada King", id="1"), listed("Bo Chen", id="2")], "2 was Wei Li's"),
    ],
)
def test_a_list_that_would_part_students_from_their_work_needs_force(lesson, later, message):
    room = lesson.room
    room.roster.take_list([listed("Ada King", id="1"), listed("Wei Li", id="2")])
    work(room, "Ada King", "Wei Li")
    before = codes(room)
    with pytest.raises(BanditError, match=message):
        room.roster.take_list(later)
    assert codes(room) == codes(lesson.reopen()) == before
    lesson.room.roster.take_list(later, force=True)
    assert set(codes(lesson.room)) != set(before)


def test_a_wrong_list_can_be_replaced_before_anyone_has_worked(lesson):
    lesson.room.roster.take_list([listed("Bo"), listed("Cy")])
    assert lesson.room.roster.take_list([ADA]).left == ["Bo", "Cy"]


def test_nobody_is_given_a_namesakes_work_by_a_guess(lesson):
    lesson.room.roster.take_list([listed("Wei Li")])
    before = codes(lesson.room)
    with pytest.raises(BanditError, match="no telling whose work"):
        lesson.room.roster.take_list([WEI, OTHER_WEI], force=True)
    assert codes(lesson.reopen()) == before


def test_a_list_that_fails_halfway_to_the_disk_changes_nothing(lesson):
    lesson.room.roster.take_list([ADA])
    database = lesson.room.store.database
    database.flush()
    before = codes(lesson.room)
    with closing(sqlite3.connect(database.path)) as connection:
        connection.execute("CREATE TRIGGER t AFTER INSERT ON class_list BEGIN SELECT fail(); END")
    lesson.room.roster.take_list([ADA, *(listed(f"Student {n}") for n in range(200))])
    room = lesson.reopen()
    assert codes(room) == before and len(room.roster.everyone) == 1


def from_version_2(lesson, *rows):
    """Open a class as 0.2.0 stored it, from each student's name, id, and whether it is listed."""
    lesson.close()
    (path := lesson.room.store.database.path).unlink()
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in schema.SCHEMA[: -len(schema.ADDED_IN_VERSION_3)]:
            connection.execute(statement)
        connection.execute("PRAGMA user_version = 2")
        for n, (name, id, is_listed) in enumerate(rows, 1):
            connection.execute("INSERT INTO students VALUES (?, ?, ?, 0, 0)", (n, name, f"C{n}"))
            row = n, name.removesuffix(" (2)"), id, is_listed
            connection.execute("INSERT INTO class_list VALUES (?, ?, ?, ?)", row)
    return lesson.reopen()


def test_ids_of_unknown_kind_are_matched_to_the_column_that_they_came_from(lesson):
    stored = ("Ada King", "51", 1), ("Bo Chen", "52", 1), ("Wei Li", "53", 1)
    from_version_2(lesson, *stored).roster.take_list(
        [
            listed("Ada King", number="52", canvas="51"),
            listed("Bo Diaz", number="53", canvas="52"),
            listed("Wei Li", number="51", canvas="54"),
        ]
    )
    given = codes(lesson.reopen())
    assert (given["Ada King"], given["Bo Diaz"]) == ("C1", "C2")
    assert "C3" not in given.values()


def test_ids_of_unknown_kind_give_nobody_anothers_work_when_their_column_is_gone(lesson):
    room = from_version_2(lesson, ("Ada King", "12", 1), ("Wei Li", "7", 1))
    room.roster.take_list([WEI, ADA])
    assert codes(room) == {"Ada King": "C1", "Wei Li": "C2"}


def test_students_who_were_listed_twice_get_the_record_that_has_their_work(lesson):
    first = ("Ada King", "007", 0), ("Wei Li", "12", 0)
    room = from_version_2(lesson, *first, ("Ada King (2)", "ak@x", 1), ("Wei Li (2)", "wl@x", 1))
    work(room, "Ada King", "Wei Li (2)")
    for _ in range(2):
        lesson.reopen().roster.take_list([ADA, WEI])
        assert codes(lesson.room) == {"Ada King": "C1", "Wei Li (2)": "C4"}


def test_two_stored_names_that_now_count_as_one_each_open_to_their_own_code(lesson):
    roster = from_version_2(lesson, ("O'Brien", "", 0), ("O’Brien", "", 0)).roster
    assert [lesson.join("o'brien", code).id for code in ("C2", "C1")] == [2, 1]
    roster.rename(roster.students[0], "Pat O'Brien")
    assert roster.named("O'Brien").id == 2


def test_a_name_that_the_teacher_gave_outlasts_the_next_list(lesson):
    roster = lesson.room.roster
    roster.take_list([ADA])
    roster.rename(roster.named("Ada King"), "Addie")
    lesson.reopen().roster.take_list([ADA, WEI])
    assert list(codes(lesson.room)) == ["Addie", "Wei Li"]


def test_exports_mark_those_who_have_left_and_end_with_the_id(lesson):
    lesson.room.roster.take_list([ADA, WEI])
    lesson.room.roster.take_list([ADA])
    header, rows = lesson.reopen().export("lessons")
    assert header[-2:] == ["left", "id"]
    assert [(row[0], *row[-2:]) for row in rows] == [("Ada King", 0, "007"), ("Wei Li", 1, "12")]


@posix_only
def test_codes_stay_out_of_the_log_and_the_results_and_their_file_is_private(
    lesson, tmp_path, caplog
):
    with caplog.at_level(logging.INFO):
        changes = lesson.room.roster.take_list([ADA, listed("=1+1", id="@x")])
    (folder := tmp_path / "results").mkdir()
    write_tables(lesson.room.tables, lesson.room.roster, folder)
    told = f"{caplog.text}{changes}" + "".join(p.read_text("utf-8-sig") for p in folder.iterdir())
    assert "'=1+1,,0,,,,,,,0,'@x" in told
    assert not any(code in told for code in codes(lesson.room).values())
    assert stat.S_IMODE(lesson.room.store.database.path.stat().st_mode) == 0o600
