"""All that each release stored opens whole, and prints what that release printed."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from bandit_engine.core import BanditError
from bandit_tui.classroom.hosting import ServeOptions, open_class
from bandit_tui.classroom.room.schema import TEACHER_ID
from bandit_tui.classroom.room.store import FILE, class_folder
from bandit_tui.classroom.student.history import ServedHistory
from bandit_tui.cli import main
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store import database
from bandit_tui.store.history import History

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPORTS = ["summary", "tosses", "lessons", "designs", "codes"]


def printed_by(release, name):
    (rows,) = json.loads((FIXTURES / release / f"printed/{name}.json").read_text("utf-8")).values()
    return rows


def install(release, home):
    shutil.copytree(FIXTURES / release / "home", home)
    return class_folder("default")


@contextmanager
def serving():
    with open_class(ServeOptions("default", "127.0.0.1", 0)) as opened:
        yield opened.server.room


def check_games_fall_as_they_fell(history):
    for saved in history.games():
        game = SavedGame.reopen(history, saved).game
        assert (game.reveal() if game.over else game).outcomes == pytest.approx(saved.results)
    assert (history.notices, history.trouble) == ([], None)


@pytest.mark.parametrize(
    ("release", "name"),
    [("0.1.0", "summary"), ("0.1.0", "tosses"), *(("0.2.0", name) for name in EXPORTS)],
)
def test_a_released_class_exports_all_that_it_did(home, capsys, release, name):
    install(release, home)
    main(["export", name, "--format", "json"])
    out, err = capsys.readouterr()
    rows, then = json.loads(out)[name], printed_by(release, name)
    assert ([{column: row[column] for column in then[0]} for row in rows], err) == (then, "")


def test_a_history_of_the_second_release_prints_and_plays_as_it_did(home, capsys):
    install("0.2.0", home)
    main(["history", "--format", "json"])
    out, err = capsys.readouterr()
    games, then = json.loads(out)["games"], printed_by("0.2.0", "history")
    assert ([{column: game[column] for column in then[0]} for game in games], err) == (then, "")
    with closing(History.of_user()) as history:
        check_games_fall_as_they_fell(history)
        assert history.deal_of(history.games()[-16]).instance.names == ("ash", "elm", "oak")
        assert (history.recall("theme"), history.recall("lesson explore")) == ("light", "-")


def check_taken_in(room):
    """Check that the class of 0.2.0 has its players' own games, lessons and settings."""
    for student in (1, 2):
        history, then = (
            ServedHistory(room.store, student),
            printed_by("0.2.0", f"student-{student}"),
        )
        games = [[coin + 1 for coin in game.tossed] for game in reversed(history.games())]
        assert games == [game["choices"] for game in then]
        assert (history.recall("lesson epsilon"), history.recall("rounds filed")) == ("0", "2")
        check_games_fall_as_they_fell(history)
    themes = [ServedHistory(room.store, each).recall("theme") for each in (TEACHER_ID, 1, 2)]
    assert themes == ["light", "light", ""]


def test_a_class_of_the_second_release_becomes_one_database(home):
    folder = install("0.2.0", home)
    for _ in range(2):
        with serving() as room:
            check_taken_in(room)
            assert room.store.damage == []
            assert [each.state for each in room.rounds.all] == ["revealed", "revealed", "open"]
            assert [each.open for each in room.designs.all] == [False, True]
    assert [path.name for path in folder.rglob("*.sqlite3")] == [FILE]


def test_a_class_of_the_first_release_becomes_one_database(home):
    folder = install("0.1.0", home)
    with serving() as room:
        ada = ServedHistory(room.store, 1)
        assert (len(ada.games()), ada.recall("lesson epsilon")) == (4, "1")
        check_games_fall_as_they_fell(ada)
    assert [path.name for path in folder.rglob("*.sqlite3")] == [FILE]


def tables_of(path):
    with closing(sqlite3.connect(path)) as file:
        query = "SELECT m.name, c.name, c.pk FROM sqlite_master m, pragma_table_info(m.name) c"
        return sorted(file.execute(query), key=lambda column: column[0])


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_a_migrated_class_has_the_tables_of_a_new_one(home, release):
    path = install(release, home) / FILE
    with serving():
        migrated = tables_of(path)
    path.unlink()
    with serving():
        assert tables_of(path) == migrated


KILLED_IN_MID_COMMIT = """
import os
from pathlib import Path
from bandit_tui.classroom.room.old_histories import take_in_histories
from bandit_tui.classroom.room.store import ClassStore, class_folder

store = ClassStore(class_folder("default"))
connection = store.database._connection
connection.execute("PRAGMA cache_size = 1")  # so that half of the commit is in the file
connection.set_trace_callback(lambda statement: statement == "COMMIT" and os._exit(9))
take_in_histories(store)
"""


def test_a_server_that_is_killed_as_it_takes_in_the_files_loses_nothing(home):
    folder = install("0.2.0", home)
    assert subprocess.run([sys.executable, "-c", KILLED_IN_MID_COMMIT], check=False).returncode == 9
    assert (folder / f"{FILE}-journal").exists()
    with serving() as room:
        check_taken_in(room)


def test_a_file_that_is_locked_is_named_and_taken_in_later(home, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0)
    with closing(sqlite3.connect(install("0.2.0", home) / "students/2.sqlite3")) as other:
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(BanditError, match=r"2\.sqlite3: another program"), serving():
            pass
    with serving() as room:
        check_taken_in(room)


def test_a_damaged_file_is_named_and_left_and_costs_no_other(home):
    spoilt = install("0.2.0", home) / "students/1.sqlite3"
    spoilt.write_text("not a database" * 100)
    with serving() as room:
        assert "1.sqlite3 is damaged" in room.store.damage[0]
        assert len(ServedHistory(room.store, 2).games()) == len(printed_by("0.2.0", "student-2"))
    assert spoilt.read_text() == "not a database" * 100


def test_a_new_student_inherits_nothing_from_a_class_that_was_moved_away(home):
    folder = install("0.2.0", home)
    (folder / FILE).rename(home / "damaged")
    for name in ("Grace", "Emmy"):
        with serving() as room:
            room.roster.enrol(name)
            assert ServedHistory(room.store, 1).games() == []
