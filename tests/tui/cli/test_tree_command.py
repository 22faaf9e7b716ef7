import json

import pytest

from bandit_tui.cli import main
from terminal import BANDIT_TUI, Terminal


def test_a_search_as_json_follows_the_contract_and_counts_from_one(capsys):
    main("tree --game tic-tac-toe --moves 1,4,2,5 --playouts 200 --format json".split())  # noqa: SIM905
    data = json.loads(capsys.readouterr().out)
    assert data["best"] == 3
    assert [move["move"] for move in data["moves"]] == [3, 6, 7, 8, 9]
    assert sum(move["playouts"] for move in data["moves"]) == 200
    assert data["moves"][0]["mean"] == 1 and set(data["moves"][0]) == {"move", "playouts", "mean"}


@pytest.mark.parametrize(
    ("format", "last"), [("csv", "7,1,"), ("table", "The best move is column")]
)
def test_the_other_formats_have_a_line_for_each_move(capsys, format, last):
    main(["tree", "--playouts", "7", "--format", format])
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) >= 8 and lines[-1].startswith(last)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--moves 4,x", "A move must be a whole number, not 'x'"),
        ("--moves 0", "There is no column 0"),
        ("--moves 1,2,1,2,1,2,1 --format json", "That game is over"),
        ("--game chess", "Unknown game"),
        ("--playouts 1e9", "from 1 to 10,000,000"),
        ("--seed -1", "The seed must be"),
        ("-a exp3", "exp3 can't choose in a tree"),
        ("", "add --format table"),
    ],
)
def test_a_mistake_is_named(capsys, flags, message):
    with pytest.raises(SystemExit, match="2"):
        main(["tree", *flags.split()])
    assert message in capsys.readouterr().err


def test_a_game_is_played_in_a_real_terminal():
    flags = "--moves", "1,7,2,7", "--playouts", "100", "--seed", "1", "--no-motion"
    with Terminal(BANDIT_TUI, "tree", *flags) as terminal:
        terminal.see("Your move")
        terminal.send("3")
        terminal.see("UCT played 4")
        terminal.send("q")
        assert terminal.wait() == 0 and terminal.restored
