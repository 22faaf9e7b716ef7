"""`review --file`: many people's games at once."""

import csv
import json
import shutil
import tracemalloc
from pathlib import Path
from statistics import mean

import pytest

from bandit_engine import Deal, Instance, review, trace
from bandit_engine.analysis import people as grading
from bandit_engine.analysis import read_games
from bandit_tui.cli import main

RELEASED = Path(__file__).parents[2] / "fixtures/0.1.0"
HEADER = "student,round,coin,outcome\n"


def games_of(algorithm, count, coins=3, tosses=20):
    deals = (Deal(Instance.uniform(coins), tosses, 5, run) for run in range(count))
    traces = (trace(deal, algorithm) for deal in deals)
    return [(each.choices.tolist(), [*map(int, each.outcomes)]) for each in traces]


def rows_of(name, games, row="{name},{round},{coin},{fall}\n"):
    return "".join(
        row.format(
            name=name,
            round=round,
            toss=toss,
            coin=arm + 1,
            arm=arm,
            letter="ABCD"[arm],
            fall="TH"[won],
            won=won,
        )
        for round, game in enumerate(games, 1)
        for toss, (arm, won) in enumerate(zip(*game, strict=True), 1)
    )


@pytest.fixture
def reviewed(tmp_path, capsys):
    def reviewed(text, *flags):
        (tmp_path / "games.csv").write_text(text, "utf-8")
        main(["review", "--file", str(tmp_path / "games.csv"), "--format", "json", *flags])
        return json.loads(capsys.readouterr().out)["students"]

    return reviewed


def test_each_person_gets_the_mean_of_their_games_reviews_and_their_rules_name(reviewed):
    people = {"ucb": games_of("ucb", 8), "optimal": games_of("optimal", 25)}
    people["random"] = games_of("random", 2)
    found = reviewed(HEADER + "".join(rows_of(name, games) for name, games in people.items()))
    assert [(each["student"], each["games"], each["most_like"]) for each in found] == [
        ("ucb", 8, "ucb"),
        ("optimal", 25, "optimal"),
        ("random", 2, None),
    ]
    losses = [mean(review(*game).total_loss for game in games) for games in people.values()]
    assert [each["loss"] for each in found] == pytest.approx(losses)
    assert found[1]["loss"] == 0


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Subject ID;Block;Choice;Reward\n", "{name};{round};{arm};{won}\n"),
        ("Week 2\n\nName\tGame\tArm\tResult\n", "{name}\t{round}\t{letter}\t{fall}\n"),
        ("outcome,coin,round,student\n", '{won}.0,coin {coin},{round},"{name}"\r\n'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_grades(reviewed, header, row):
    games = games_of("thompson", 5)
    assert reviewed(header + rows_of("Ada", games, row)) == reviewed(HEADER + rows_of("Ada", games))


def test_a_toss_column_puts_sorted_rows_back_in_order(reviewed):
    games = games_of("thompson", 3)
    rows = rows_of("Ada", games, "{coin},{fall},{name},{round},{toss}\n").splitlines(True)
    sorted_file = "coin,outcome,student,round,toss\n" + "".join(sorted(rows))
    (found,), (expected,) = reviewed(sorted_file), reviewed(HEADER + rows_of("Ada", games))
    assert found == pytest.approx(expected)


def test_the_size_comes_from_the_file_and_a_short_game_is_an_opening(reviewed):
    games = games_of("random", 6, coins=2, tosses=12)
    games[0] = games[0][0][:7], games[0][1][:7]
    (found,) = reviewed(HEADER + rows_of("Ada", games))
    assert found["unfinished"] == 1
    assert found["loss"] == pytest.approx(mean(review(*game, 2, 12).total_loss for game in games))


def test_games_too_large_to_solve_have_no_loss_but_are_still_fitted(reviewed):
    (found,) = reviewed(HEADER + rows_of("Ada", games_of("ucb", 3, coins=4, tosses=100)))
    assert (found["loss"], found["most_like"]) == (None, "ucb")


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("Adda,1,1,H\n", "line 102: Most games have 20 tosses, but Adda's round 1 has 1"),
        ("ADA,1,1,H\n", "Ada's round 1 has 21"),
        ("Ada,6,4,H\n", "Coin 4 is tossed only once"),
        ("Ada,6,1,0.5\n", "line 102: An outcome is H or T"),
        (",6,1,H\n", "line 102: The student is empty"),
    ],
)
def test_a_slip_is_named_rather_than_graded(reviewed, capsys, extra, message):
    with pytest.raises(SystemExit, match="2"):
        reviewed(HEADER + rows_of("Ada", games_of("ucb", 5)) + extra)
    assert message in capsys.readouterr().err


def test_our_own_exports_get_the_losses_that_they_show(reviewed, home, capsys):
    def printed(*words):
        main([*words])
        return capsys.readouterr().out

    shutil.copytree(RELEASED / "home", home)
    games = json.loads((RELEASED / "printed/history.json").read_text())["games"]
    losses = [game["loss"] for game in games if game["counts"] and game["loss"] is not None]
    (you,) = reviewed(printed("history", "--format", "csv"))
    assert (you["games"], you["loss"]) == (len(losses), pytest.approx(mean(losses)))

    rows = json.loads((RELEASED / "printed/summary.json").read_text())["summary"]
    (name,) = (path.name for path in (home / "classes").iterdir())
    students = reviewed(printed("export", "tosses", "--class", name))
    graded = [row for row in rows if row["loss"] is not None]
    assert {each["student"] for each in students} == {row["student"] for row in graded}
    for each in students:
        theirs = [row["loss"] for row in graded if row["student"] == each["student"]]
        assert each["loss"] == pytest.approx(mean(theirs), abs=1e-5)


def test_csv_and_json_keep_this_rule_or_that(reviewed, tmp_path, capsys):
    # Each coin once, and then the only one that never failed, as both greedy and KL-UCB would.
    game = [0, 1, 2, 0, 0, 0], [1, 0, 0, 1, 1, 1]
    (found,) = reviewed(HEADER + rows_of("Ada", [game] * 3))
    assert found["most_like"] is None and " or " in found["verdict"]
    assert found["probability"] < 0.9 and found["likeliest"] != found["runner_up"]
    command = ["review", "--file", str(tmp_path / "games.csv")]
    main(command)
    assert found["verdict"] in capsys.readouterr().out
    main([*command, "--format", "csv"])
    (row,) = csv.DictReader(capsys.readouterr().out.splitlines())
    assert all(row[key] == found[key] for key in ("verdict", "likeliest", "runner_up"))


def test_grading_people_in_batches_changes_nothing(reviewed, monkeypatch):
    text = HEADER + "".join(rows_of(name, games_of(name, 4)) for name in ("ucb", "wsls", "random"))
    together = reviewed(text)
    monkeypatch.setattr(grading, "CHUNK_CELLS", 1)
    assert reviewed(text) == [pytest.approx(each) for each in together]


def test_a_file_of_games_is_not_held_as_text(tmp_path):
    games = games_of("random", 10)
    text = HEADER + "".join(rows_of(f"Student {n}", games) for n in range(100))
    (tmp_path / "games.csv").write_text(text, "utf-8")
    tracemalloc.start()
    read_games(tmp_path / "games.csv")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 5 * len(text)


@pytest.mark.parametrize(("last", "message"), [(2, "Toss 2 is there twice"), (4, "3 is missing")])
def test_a_toss_number_that_is_repeated_or_skipped_is_named(reviewed, capsys, last, message):
    rows = "".join(f"Ada,1,1,H,{toss}\n" for toss in (1, 2, last))
    with pytest.raises(SystemExit, match="2"):
        reviewed("student,round,coin,outcome,toss\n" + rows)
    assert message in capsys.readouterr().err
