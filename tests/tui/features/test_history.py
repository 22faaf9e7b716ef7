import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

from bandit_engine import Change, Deal, Instance, Span, load_instance
from bandit_engine.environments.files.instance_files import SCENARIOS
from bandit_tui.cli import main
from bandit_tui.features.common.resuming import unfinished
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.history.likeness import likeness
from bandit_tui.features.history.summary import comparable, graded_games
from bandit_tui.store.history import History
from bandit_tui.store.instances import instance_from_json, instance_to_json
from driving import running
from games import CHOICES, playing, save_games, saved_game
from programs import posix_only


@pytest.fixture
def history():
    with closing(History.of_user()) as opened:
        yield opened


ODD = Instance([0.1, 0.9], spans=[Span(2, 9), Span()], changes=[Change(5, [0.9, 0.1])], batch=2)


@pytest.mark.parametrize("instance", [Instance.uniform(3), ODD, *map(load_instance, SCENARIOS)])
def test_an_instance_comes_back_from_the_store_whole(instance):
    assert instance_from_json(instance_to_json(instance)) == instance


async def test_an_interrupted_game_resumes_at_the_same_toss():
    async with running() as app:
        await app.press(*"1223")
        before = app.page.game.outcomes
    async with running() as app:
        assert "Toss 5 of 20" in app.text
        assert "your unfinished game" in app.text
        assert app.page.game.outcomes == before


async def test_play_and_practice_each_resume_their_own_game():
    async with running() as app:
        await app.press(*"11mt1mp")
        assert ("Toss 3 of 20" in app.text, "Practice" in app.text) == (True, False)
        await app.press(*"mt")
        assert ("Toss 2 of 20" in app.text, "Practice" in app.text) == (True, True)


HOLD_A_GAME = """
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History
history = History.of_user()
game = SavedGame.new(history)
while True:
    game.toss(1)
    history.database.flush()
    print(flush=True)
    input()
"""


def test_a_game_is_taken_over_only_once_its_player_has_gone_and_as_they_left_it(history):
    command = [sys.executable, "-c", HOLD_A_GAME]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as other:
        other.stdout.readline()
        listed = history.games()[0]
        assert (unfinished(history), history.claim(listed)) == (None, None)
        other.stdin.write(b"\n")
        other.stdout.readline()
        other.kill()
    assert (listed.choices, history.claim(listed).choices) == ("2", "22")


def test_two_copies_that_begin_games_at_once_keep_both(history):
    with closing(History.of_user()) as other:
        games = saved_game(history, "1"), saved_game(other, "2")
        games[0].toss(2)
    history.database.flush()
    assert sorted(game.choices for game in history.games()) == ["13", "2"]
    assert [game.id for game in history.games()] == [2, 1]


def test_a_game_keeps_the_run_of_its_deal(history):
    deal = Deal(Instance.uniform(3), 2, seed=5, run=9)
    SavedGame(history, deal, choices=[0, 1]).save()
    history.database.flush()
    with closing(History.of_user()) as later:
        assert later.deal_of(later.games()[0]) == deal


def test_games_with_hints_or_known_luck_are_marked_and_left_out(history):
    save_games(history, "greedy", 2)
    saved_game(history, CHOICES)
    saved_game(history, CHOICES, means=[0.1, 0.2, 0.3], seed=None)
    saved_game(history, CHOICES, seed=None).mark("hints")
    games = graded_games(history)
    assert [game.marks for game in games] == ["hints", "chosen coins", "chosen seed", "", ""]
    assert [game.id for game in comparable(games)] == [1, 2]
    assert likeness(games).startswith("Too few games")


async def test_history_names_the_likest_rule_and_opens_any_game(history):
    save_games(history, "wsls", 10)
    history.database.flush()
    async with running() as app:
        await app.press("m", "h")
        assert "You play most like Win-stay" in app.text
        assert "Thompson" in app.text  # one of the levels on the chart
        await app.press("end", "w")
        assert (app.page.deal.seed, "Replay" in app.text) == (0, True)
        await app.press("escape", "up", "r")
        assert (app.page.deal.seed, "Perfect play expects" in app.text) == (1, True)


def test_an_export_has_every_toss_and_keeps_an_unfinished_game_secret(history, capsys):
    saved_game(history, "221", means=[0, 1], tosses=3)
    saved_game(history, "1", means=[0.25, 0.75], seed=4242)
    history.database.flush()
    main(["history", "--format", "json"])
    done, open_game = json.loads(capsys.readouterr().out)["games"]
    assert (done["choices"], done["outcomes"], done["means"]) == ([2, 2, 1], [1, 1, 0], [0, 1])
    assert (open_game["seed"], open_game["means"]) == (None, None)
    main(["history", "--format", "csv"])
    assert ",7,0.0 1.0,2 2 1,1 1 0,2.0," in capsys.readouterr().out


def newer(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 99")


def garbage(path):
    path.write_bytes(b"not a database" * 100)


def torn(path):
    with closing(History(path)) as history:
        save_games(history, "random", 40)
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * 4096 + data[8192:])


@pytest.mark.parametrize(
    ("spoil", "cause"), [(newer, "newer bandit-tui"), (garbage, "damaged"), (torn, "damaged")]
)
async def test_a_bad_database_is_named_and_left_alone_and_the_game_goes_on(spoil, cause, home):
    home.mkdir()
    path = home / "history.sqlite3"
    spoil(path)
    before = path.read_bytes()
    async with running(playing(tosses=2)) as app:
        assert cause in app.prose
        await app.press("1", "2")
        assert "You got" in app.text
    assert path.read_bytes() == before
    with pytest.raises(SystemExit, match="2"):
        main(["history"])


async def test_a_folder_that_cannot_be_written_is_named_and_the_game_goes_on(home):
    home.write_text("a file where the folder should be")
    async with running() as app:
        assert "folder can't be made" in app.prose
        await app.press("1")
        assert "Toss 2 of 20" in app.text


@posix_only
def test_a_full_disk_is_named_and_a_later_save_makes_up_for_it(history):
    import resource

    game = saved_game(history, "1")
    history.database.flush()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1, limits[1]))
    try:
        game.toss(1)
        history.database.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert "disk is full" in history.trouble
    history.remember("theme", "light")
    history.database.flush()
    assert history.trouble is None
    with closing(History.of_user()) as later:
        assert later.games()[0].choices == "12"


async def test_a_save_that_fails_is_told_of_without_another_key(home):
    async with running() as app:
        with closing(sqlite3.connect(home / "history.sqlite3")) as other:
            other.execute("DROP TABLE games")
        await app.press("1")
        assert "games aren't being saved" in app.prose


def test_a_new_game_after_chosen_coins_has_hidden_coins_again(history):
    again = saved_game(history, instance=replace(Instance([0.2, 0.9]), delay=1), tosses=9).again()
    assert (again.marks, again.game.arms, again.game.horizon, again.game.delay) == ([], 2, 9, 1)


def test_someone_who_never_looks_at_the_results_is_like_no_rule(history):
    for seed in range(6):
        made = SavedGame(history, Deal(Instance.uniform(3), 20, seed))
        for choice in [0, 0, 1, 1, 2, 2] + [0] * 14:
            made.toss(choice)
    assert likeness(history.games()).startswith("None of the usual rules")
