"""Every screen at both sizes. To accept a change: UPDATE_SNAPSHOTS=1 uv run pytest -k snapshot"""

import sqlite3
from contextlib import closing

import pytest

from bandit_engine import Deal, Instance, i1, load_instance
from bandit_engine.algorithms.players import player
from bandit_tui.features.history.page import open_history
from bandit_tui.features.lab.page import LabPage
from bandit_tui.features.lab.setup import LabSetup
from bandit_tui.features.replay.page import ReplayPage
from bandit_tui.features.versus.match import Match
from bandit_tui.features.versus.page import MatchRevealPage
from driving import SIZES, running
from games import CHOICES, playing, revealed, save_games, saved_game

STEPS = ["enter", *["shift+right"] * 5]


def many_arms(app):
    return ReplayPage(Deal(i1(), 2000, 1))


def history(app):
    save_games(app.history, "thompson", 8)
    app.history.database.flush()
    with closing(sqlite3.connect(app.history.path)) as connection, connection:
        connection.execute("UPDATE games SET started = '2027-01-02T10:00:00Z'")
    return open_history(app)


def match(app):
    game = Match(player("ucb"), 3)
    for seed in range(3):
        played = saved_game(app.history, CHOICES, seed=seed)
        game.add_game(played)
    return MatchRevealPage(played, game)


def lab(app):
    players = [player("ucb"), player("thompson")]
    return LabPage(LabSetup("0.2,0.5,0.7", Instance([0.2, 0.5, 0.7]), players, 1000, 100))


SCREENS = {
    "play": (playing("123332"), []),
    "beliefs": (playing("123332"), ["b"]),
    "nine-coins": (playing("1995", instance=Instance.uniform(9)), []),
    "scenario": (playing("1223", instance=load_instance("keywords")), []),
    "help": (playing(), ["?"]),
    "commands": (playing(), ["ctrl+p"]),
    "menu": (playing(), ["m"]),
    "set-up": (playing(), ["s"]),
    "scenarios": (playing(), ["m", "c"]),
    "opponents": (playing(), ["m", "v"]),
    "reveal": (revealed(), []),
    "ranking": (revealed(), ["a"]),
    "replay": (revealed(), STEPS),
    "zoom-ucb": (revealed(), [*STEPS, "enter"]),
    "zoom-thompson": (revealed(), [*STEPS, "tab", "enter"]),
    "which-next": (revealed(), [*STEPS, "w"]),
    "picker": (revealed(), ["enter", "a"]),
    "many-arms": (many_arms, ["shift+right"] * 4),
    "many-arms-zoom": (many_arms, ["shift+right"] * 4 + ["enter"]),
    "review": (revealed(), ["r"]),
    "luck": (revealed(), ["l"]),
    "match": (match, []),
    "history": (history, []),
    "lab": (lab, ["b"]),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_snapshot(name):
    opening, keys = SCREENS[name]
    async with running(opening) as app:
        if name == "lab":
            app.page.seconds = 0  # the one thing on a screen that depends on the clock
        await app.press(*keys)
        for size in SIZES:
            await app.pilot.resize_terminal(*size)
            await app.settle()
            app.check_snapshot(name)
