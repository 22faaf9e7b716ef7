"""What 0.1.0 stored opens whole, and damage costs only what it touched."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bandit_engine import Beta, Change, Instance, Span, Table
from bandit_tui.cli import main
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History
from bandit_tui.store.instances import (
    instance_from_json,
    instance_from_version_1,
    instance_to_json,
)
from bandit_tui.terminal.options import TerminalOptions
from driving import running

RELEASED = Path(__file__).parents[2] / "fixtures/0.1.0"
PRINTED = [
    game | {"named": None, "sure": None}  # which only a search for the best coin has
    for game in json.loads((RELEASED / "printed/history.json").read_text())["games"]
]
OWN, ADAS = "history.sqlite3", "classes/default/students/1.sqlite3"


@pytest.fixture(autouse=True)
def released(home):
    shutil.copytree(RELEASED / "home", home)


def alter(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute(statement)


def printed(capsys):
    main(["history", "--format", "json"])
    out, err = capsys.readouterr()
    return json.loads(out)["games"], err


def test_an_old_history_prints_as_it_did(capsys):
    assert printed(capsys) == (PRINTED, "")
    assert printed(capsys) == (PRINTED, "")  # now from version 2


@pytest.mark.parametrize(("file", "count"), [(OWN, 15), (ADAS, 4)])
def test_every_old_game_falls_again_as_it_fell(home, file, count):
    with closing(History(home / file)) as history:
        assert (len(history.games()), history.trouble) == (count, None)
        for saved in history.games():
            game = SavedGame.reopen(history, saved).game
            assert (game.reveal() if game.over else game).outcomes == pytest.approx(saved.results)
        assert history.database.read("PRAGMA journal_mode") == [("delete",)]


def test_a_shuffled_class_game_takes_the_classs_numbers(home):
    tosses = json.loads((RELEASED / "printed/tosses.json").read_text())["tosses"]
    hers = [toss for toss in tosses if (toss["round"], toss["student"]) == (3, "Ada")]
    assert any(toss["coin"] != toss["position"] for toss in hers)
    with closing(History(home / ADAS)) as history:
        saved = history.game(3)
        assert (history.recall("rounds filed"), history.recall("lesson epsilon")) == ("3", "1")
    assert saved.tossed == [toss["coin"] - 1 for toss in hers]
    assert [saved.outline.means[coin] for coin in saved.tossed] == [t["mean"] for t in hers]
    assert saved.outline.names == ("Socks", "Boots", "Sandals")


def test_a_shuffle_that_is_not_its_own_inverse_is_undone(home):
    # Coins 0, 1 and 2 have means 0.1, 0.2 and 0.3. She saw coin 1, then 2, then 0.
    old = {"means": [0.2, 0.3, 0.1], "changes": [{"at": 3, "means": [0.5, 0.6, 0.4]}]}
    text = json.dumps(old | {"tapes": [1, 2, 0]})
    expected = Instance([0.1, 0.2, 0.3], changes=[Change(3, [0.4, 0.5, 0.6])])
    assert instance_from_version_1(text) == expected
    alter(home / ADAS, f"UPDATE games SET instance = '{text}', choices = '12311111' WHERE id = 3")
    with closing(History(home / ADAS)) as history:
        assert history.game(3).choices == "23122222"


async def test_old_unfinished_games_the_match_lessons_and_settings_carry_on():
    async with running(options=TerminalOptions()) as app:
        assert "Toss 8 of 20" in app.text
        assert (app.app.theme, app.app.motion) == ("light", False)
        await app.press("m", "t")
        assert "Toss 4 of 20" in app.text
        await app.press("m", "v")
        assert all(
            text in app.text for text in ("Game 2 of 3", "Toss 5 of 20", "Heads so far: you 9,")
        )
        recall = app.app.history.recall
        assert (recall("lesson explore"), recall("lesson beliefs")) == ("101", "0")


def test_the_stored_form_of_an_instance_stays_as_it_is():
    instance = Instance(
        [0.25, 0, 0],
        values=[2, 1, 1],
        shapes=[None, Beta(2, 6), Table([0, 1], [0.5, 0.5])],
        spans=[Span(3, 9), Span(), Span()],
        delay=4,
    )
    stored = {
        "kind": "arms",
        "arms": [
            {"kind": "coin", "mean": 0.25, "pays": 2, "arrives": 3, "leaves": 9},
            {"kind": "beta", "a": 2, "b": 6},
            {"kind": "table", "rewards": [0, 1], "probabilities": [0.5, 0.5]},
        ],
        "delay": 4,
        "words": {"score": "points"},
    }
    assert json.loads(instance_to_json(instance)) == stored
    assert instance_from_json(json.dumps(stored)) == instance


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize(
    "damage",
    [
        "instance = '{'",
        "instance = '[]'",
        "instance = CAST(x'ff' AS TEXT)",
        "choices = '1x1'",
        "choices = replace(choices, '2', '7')",
        "choices = x'3131'",
        "outcomes = '[1]'",
        "outcomes = replace(outcomes, '0', '0.5')",
        "started = 'yesterday'",
        "horizon = 5",
        "arms = 4",
        "seed = -1",
        "score = 'ten'",
        "loss = 9e999",
        "marks = x'00'",
    ],
)
def test_a_damaged_row_costs_that_game_only(home, capsys, damage, migrated):
    if migrated:
        History.of_user().close()
    alter(home / OWN, f"UPDATE games SET {damage} WHERE id = 2")
    assert printed(capsys) == ([PRINTED[0], *PRINTED[2:]], "Game 2 is damaged, and left out.\n")


async def test_the_app_names_a_damaged_game_and_plays_on_without_it(home):
    alter(home / OWN, "UPDATE games SET outcomes = '?' WHERE id IN (12, 15)")
    async with running() as app:
        assert "Game 15 is damaged" in app.prose
        assert "Toss 1 of 20" in app.text
        await app.press("m", "h")
        assert "Game 12 is damaged" in app.prose
        assert "13 games" in app.text
        await app.press("m", "v")
        assert "Game 1 of 3" in app.text


@pytest.mark.parametrize("note", ["{", "7", '["ucb", 3, 1]'])
async def test_a_damaged_note_of_a_match_costs_the_match_only(home, note, capsys):
    alter(home / OWN, f"UPDATE settings SET value = '{note}' WHERE name = 'match'")
    assert printed(capsys) == (PRINTED, "")
    async with running() as app:
        await app.press("m", "v")
        assert "Choose an opponent" in app.text


@pytest.mark.parametrize("change", [{"opponent": "nobody"}, {"games": 0}, {"earlier": 1}])
async def test_a_damaged_match_is_named(home, change):
    with closing(History(home / OWN)) as history:
        history.note(history.latest(lambda game: game.mode == "versus").key, **change)
    async with running() as app:
        await app.press("m", "v")
        assert "is damaged" in app.prose
        assert "Choose an opponent" in app.text


async def test_a_damaged_setting_is_named_and_reset(home):
    alter(home / OWN, "UPDATE settings SET value = x'ff' WHERE name = 'theme'")
    async with running(options=TerminalOptions()) as app:
        assert "The saved theme was damaged" in app.prose
        assert (app.app.theme, app.app.motion) == ("dark", False)


async def test_history_grades_old_games_away_from_the_event_loop(home, monkeypatch):
    alter(home / OWN, "UPDATE games SET loss = NULL")
    monkeypatch.delattr(
        "bandit_tui.features.history.summary.review"
    )  # a worker process has its own
    async with running() as app:
        await app.press("m", "h")
        assert app.app.history.game(1).loss == pytest.approx(PRINTED[0]["loss"])
        assert "cost 3.77 heads a game" in app.text  # of 4.578, 2.924, 3.242 and 4.328
