"""Results and exports, on coins that always or never give heads, so that the sums can be seen."""

import csv
import json
import re
import socket
import stat
from pathlib import Path

import pytest

from bandit_engine.environments.instance import Instance
from bandit_engine.environments.schedule import Change
from bandit_engine.running.deal import Deal
from bandit_tui.classroom.activities.rounds.results import results_of
from bandit_tui.classroom.activities.rounds.rivals import rivals_on
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.address import reachable_host
from bandit_tui.classroom.hosting import ServeOptions, open_class
from bandit_tui.classroom.room.export import write_tables
from bandit_tui.cli import main
from programs import posix_only

# With two tosses left on fresh coins: stay after a head (2/3 against 1/2), leave after a tail
# (1/2 against 1/3). Either mistake costs 1/6.
DEAL = Deal(Instance([0, 1, 0]), 2, seed=1)


@pytest.fixture
def room(lesson):
    lesson.room.rounds.start(Round(DEAL))
    lesson.play("=1+1", "22")  # H H, perfect
    lesson.play("[red]x", "12", order=(1, 0, 2))  # H T, left after a head
    lesson.play("李明", "13")  # T T, perfect but unlucky
    lesson.play("Ada, Countess", "3", order=(2, 0, 1))  # H, and stopped
    lesson.join("Absent")
    lesson.room.store.database.flush()
    return lesson.room


def printed(capsys, *words):
    main(["export", *words])
    return capsys.readouterr().out


async def test_the_leaderboard_by_skill_is_not_the_one_by_heads(room):
    room.rounds.latest.reveal()
    results = await results_of(room.rounds.latest)
    places = {
        each.student.name: (each.score, results.place(each, False), results.place(each, True))
        for each in results.standings
    }
    assert places == {
        "=1+1": (2, 1, 1),
        "[red]x": (1, 2, 3),
        "李明": (0, 4, 1),
        "Ada, Countess": (1, 2, 4),
    }
    assert results.standings[1].cost == pytest.approx(1 / 6)
    assert results.scores == (2, 1, 0)
    assert results.best_share.tolist() == pytest.approx([3 / 4, 1 / 3])


async def test_in_a_game_that_cannot_be_solved_skill_is_pseudo_regret(lesson):
    swapped = Instance([0.9, 0.2, 0.1], changes=[Change(3, [0.2, 0.9, 0.1])])
    lesson.room.rounds.start(Round(Deal(swapped, 4, seed=1)))
    lesson.play("Ada", "1112")
    lesson.room.rounds.latest.reveal()
    results = await results_of(lesson.room.rounds.latest)
    assert results.standings[0].cost == pytest.approx(0.9 - 0.2)
    assert results.best_share.tolist() == [1, 1, 0, 1]
    assert "Optimal" not in [rival.title for rival in rivals_on(results.deals)]


def test_the_export_has_every_toss_and_a_summary_with_names_as_plain_text(room, capsys):
    room.rounds.latest.reveal()
    room.store.database.flush()
    assert printed(capsys).splitlines() == [
        "round,student,tosses,finished,reward,loss,regret,pseudo_regret,best_share",
        "1,'=1+1,2,1,2,0,0,0,1",
        "1,[red]x,2,1,1,0.166667,1,1,0.5",
        "1,李明,2,1,0,0,2,2,0",
        '1,"Ada, Countess",1,0,1,0,0,0,1',
    ]
    tosses = printed(capsys, "tosses").splitlines()
    assert len(tosses) == 1 + 7
    assert [tosses[0], *tosses[3:5]] == [
        "round,student,toss,position,coin,outcome,reward,loss,mean,best",
        "1,[red]x,1,1,2,1,1,0,1,1",
        "1,[red]x,2,2,1,0,0,0.166667,0,0",
    ]
    assert "\n    1  [red]x  " in printed(capsys, "--format", "table")


def test_the_export_keeps_the_coins_secret_until_the_reveal(room, capsys):
    tosses = json.loads(printed(capsys, "tosses", "--format", "json"))["tosses"]
    assert {(row["mean"], row["best"]) for row in tosses} == {(None, None)}
    summary = csv.DictReader(printed(capsys).splitlines())
    assert {row["regret"] + row["pseudo_regret"] + row["best_share"] for row in summary} == {""}


def test_the_consoles_files_are_what_the_command_prints(room, capsys, tmp_path):
    write_tables(room.tables, room.roster, tmp_path)
    for table in ("summary", "tosses"):
        assert (tmp_path / f"{table}.csv").read_text("utf-8") == "\ufeff" + printed(capsys, table)


def refusal(capsys, *words):
    with pytest.raises(SystemExit) as caught:
        main(list(map(str, words)))
    assert caught.value.code == 2
    return capsys.readouterr().err


def test_the_systemd_recipe_exports_from_the_folder_that_it_serves_from():
    recipe = (Path(__file__).parents[4] / "docs/classroom.md").read_text()
    (served,) = re.findall(r"Environment=BANDIT_TUI_HOME=(\S+)", recipe)
    assert re.findall(r"BANDIT_TUI_HOME=(\S+) \S+ export", recipe) == [served]


def test_exporting_a_class_that_was_never_served_says_so(capsys):
    assert "No class has been served" in refusal(capsys, "export")
    with open_class(ServeOptions("monday", "127.0.0.1", 0)):
        assert "Did you mean monday?" in refusal(capsys, "export", "--class", "mondya")


def test_a_port_in_use_gets_a_clear_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in refusal(capsys, "serve", "--headless", "--port", port)


def test_one_class_has_one_server(capsys):
    with open_class(ServeOptions("default", "127.0.0.1", 0)):
        assert "Another server" in refusal(capsys, "serve", "--headless", "--port", 0)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "add --headless"),
        (["--headless", "--port", "70000"], "port must be a whole number"),
        (["--headless", "--class", "../up"], "A class's name"),
        (["--headless", "--join-code", " "], "join code must be"),
        (["--headless", "--teacher-keys", "absent.pub"], "Can't read the teacher's keys"),
        (["--headless", "--teacher-keys", __file__], "holds no public key"),
        (["--headless", "--host", "x" * 70], "Can't listen on"),
    ],
)
def test_a_mistake_in_serve_gets_one_message(capsys, flags, message):
    assert message in refusal(capsys, "serve", *flags)


@posix_only
def test_each_class_gets_a_random_code_and_all_share_one_private_host_key(home):
    with (
        open_class(ServeOptions("a", "127.0.0.1", 0)) as first,
        open_class(ServeOptions("b", "127.0.0.1", 0)) as second,
    ):
        assert first.server.room.roster.join_code != second.server.room.roster.join_code
        assert first.server.address.fingerprint == second.server.address.fingerprint
    assert stat.S_IMODE((home / "classes/host.key").stat().st_mode) == 0o600
    assert stat.S_IMODE((home / "classes/a").stat().st_mode) == 0o700


def test_a_damaged_host_key_is_left_as_it_is(home, capsys):
    (home / "classes").mkdir(parents=True)
    (home / "classes/host.key").write_text("half a key")
    assert "is damaged" in refusal(capsys, "serve", "--headless", "--port", 0)
    assert (home / "classes/host.key").read_text() == "half a key"


def test_the_join_command_never_tells_students_to_type_the_any_address():
    assert reachable_host("127.0.0.1") == "localhost"
    assert reachable_host("0.0.0.0") not in ("0.0.0.0", "127.0.0.1", "")
