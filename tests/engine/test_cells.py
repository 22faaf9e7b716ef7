"""The one reader of cells, and long sheets that are read as they come."""

from itertools import chain, islice, repeat

import pytest

from bandit_engine import BanditError
from bandit_engine.analysis import read_games
from bandit_engine.environments.files.cells import read_count, read_number, read_reward
from bandit_engine.environments.files.columns import NumberColumn
from bandit_engine.environments.files.sheets import stream_sheet
from bandit_engine.environments.files.tables import instance_from_table


@pytest.mark.parametrize(
    ("cell", "mark", "number"),
    [
        ("$1,234.50", None, 1234.5),
        ("1.234,50 €", None, 1234.5),
        ("1 234", None, 1234),
        ("-£3", None, -3),
        ("($1,234.50)", None, -1234.5),
        ("$ (12.00)", ".", -12),
        ("$-", None, 0),
        ("- €", ",", 0),
        ("0,7 %", None, 0.007),
        ("1,234", ".", 1234),
        ("1,234", ",", 1.234),
        ("1.234", ",", 1234),
        ("1.234", None, 1.234),
    ],
)
def test_a_number_is_read_as_people_write_it(cell, mark, number):
    assert read_number(cell, mark) == number


def test_only_a_count_or_the_cells_around_it_settle_a_comma_before_three_digits():
    assert read_count("1,234") == read_count("1.234") == 1234
    assert instance_from_table('name,mean,value\nA,0.5,"1,234"\nB,0.2,4\n').values == (1234, 4)
    with pytest.raises(BanditError, match=r"could be 1234 or 1\.234"):
        read_number("1,234")


@pytest.mark.parametrize(
    ("good", "bad"), [("yes", "no"), ("Won", "lost"), ("TRUE", "False"), ('"1,000"', "0.0")]
)
def test_a_log_and_a_file_of_games_agree_on_outcomes(tmp_path, good, bad):
    assert instance_from_table(f"arm,reward\nA,{good}\nB,{bad}\n").means == (1, 0)
    (tmp_path / "games.csv").write_text(f"name,game,arm,reward\nAda,1,A,{good}\nAda,1,B,{bad}\n")
    assert read_games(tmp_path / "games.csv").people["Ada"][0].outcomes == [1, 0]


def test_an_endless_sheet_gives_its_rewards_and_lines_as_it_goes():
    rows = chain(["Our test\n", "\n", "page;spent\n", "a;True\n", "\n"], repeat("b;12,50 €\n"))
    sheet = stream_sheet(rows)
    spent = NumberColumn("spent", sheet.place_of("Spent"), ",", read_reward)
    (block,) = islice(sheet.blocks(), 1)
    spent.take(block)
    assert (block.lines[:2], spent.numbers[:2].tolist()) == ([4, 6], [1, 12.5])
