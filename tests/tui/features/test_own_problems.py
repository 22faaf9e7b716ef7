"""A problem of one's own, and coins from a prior, as a person meets them."""

import re
import shutil
from pathlib import Path

import pytest

from bandit_engine import BanditError, Instance, load_problem
from bandit_engine.environments.kinds.registry import KINDS
from bandit_tui.cli.options import ProblemFlags
from bandit_tui.features.common.kinds.looks import LOOKS
from bandit_tui.features.common.resuming import resumed_or_begun
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History
from driving import running
from games import playing, revealed

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_every_kind_has_a_look():
    assert {kind.name for kind in KINDS} == set(LOOKS)


async def test_a_class_is_played_revealed_and_replayed():
    source = f"{EXAMPLES}/poisson.py:Poisson"
    game = playing(instance=ProblemFlags(instance=source).build(), source=source, tosses=3)
    async with running(game) as app:
        assert "Poisson: 3 pulls" in app.text
        await app.press("1", "2", "4")
        await app.see("UCB")
        assert "luck?" not in app.text
        await app.press("enter")
        await app.see("Replay")


async def test_a_game_on_a_class_states_its_aim_and_shows_counts_as_whole_numbers():
    source = f"{EXAMPLES}/poisson.py:Poisson"
    async with running(playing("1233", instance=load_problem(source), source=source)) as app:
        assert "Get as many points as you can." in app.prose
        assert re.search(r"result( +\d+){4}$", app.text, re.MULTILINE)
        assert len(re.findall(r"last \d+ ", app.text)) == 3


async def test_the_end_of_a_game_on_a_class_has_no_words_cut_off_or_run_together():
    source = f"{EXAMPLES}/faulty.py:Faulty"
    game = revealed("12212221222212222222", instance=load_problem(source), source=source, seed=3)
    async with running(game) as app:
        assert re.search(r"1st of 5  +9 heads", app.text)
        await app.press("r")
        counts = re.findall(r"(?:best|good|inaccuracy|mistake|blunder): (\d+)", app.text)
        assert (len(counts), sum(map(int, counts))) == (5, 20)
        await app.press("m", "h")
        assert app.lines[4].endswith("chosen seed")


def test_a_saved_game_goes_on_without_its_code(tmp_path):
    file = Path(shutil.copy(EXAMPLES / "poisson.py", tmp_path))
    source, history = f"{file}:Poisson", History(tmp_path / "history.sqlite3")
    first = SavedGame.new(history, load_problem(source), 4, source=source)
    first.toss(1)
    file.write_text("raise SystemExit")
    later = SavedGame.reopen(history, history.games()[0])
    for arm in (0, 1, 3):
        later.toss(arm)
        first.game.toss(arm)
    assert later.game.reveal() == first.game.reveal()
    with pytest.raises(BanditError, match="loads no code"):
        later.again()


async def test_the_same_command_resumes_a_game_unless_its_class_has_changed(tmp_path):
    file = Path(shutil.copy(EXAMPLES / "poisson.py", tmp_path))
    source = f"{file}:Poisson"

    def command(app):
        game = SavedGame.new(app.history, load_problem(source), 4, source=source)
        return resumed_or_begun(app, game)

    async with running(command) as app:
        await app.press("1")
    async with running(command) as app:
        assert "Pull 2 of 4" in app.text and "Press n for a new one" in app.text
        await app.press("n")
        assert "Pull 1 of 4" in app.text
        await app.press("1")
    file.write_text(file.read_text().replace("uniform(1, 4", "uniform(10, 40"))
    async with running(command) as app:
        assert "Pull 1 of 4" in app.text


def test_a_game_on_a_prior_keeps_it_and_is_not_graded_as_uniform():
    game = SavedGame.new(History(None), ProblemFlags(arms=4, prior="1,50").build(), 1, seed=7)
    game.toss(0)
    assert game.command == "bandit-tui --seed 7 --prior 1,50 --coins 4 --tosses 1"
    assert "not from Beta(1, 50)" in game.ungradable()
    assert game.history.deal_of(game.history.games()[0]).instance == Instance.uniform(4, (1, 50))
    assert game.again().game.told == {"prior": (1, 50)}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"prior": "1"}, "two numbers"),
        ({"prior": "a,b"}, "two numbers"),
        ({"prior": "0,5"}, "Each number of a prior"),
        ({"prior": "1,2", "means": "0.1,0.2"}, "Leave out --means"),
        ({"instance": "faulty.py"}, "Name the class too"),
        ({"instance": "lost.py:Own"}, "There is no file lost.py"),
    ],
)
def test_a_mistake_in_the_flags_is_named(flags, message):
    with pytest.raises(BanditError, match=message):
        ProblemFlags(**flags).build()
