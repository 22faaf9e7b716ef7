"""`bandit-tui reproduce`, as it is typed."""

import csv
import json

import pytest

from bandit_tui.cli import main


@pytest.fixture
def run(capsys):
    def run(flags):
        main(["reproduce", *flags.split()])
        return capsys.readouterr().out

    return run


def test_three_of_the_talks_rows_reproduce_and_the_other_two_are_explained(run):
    record = json.loads(run("--runs 30 --format json"))
    assert {row["algorithm"]: (row["published"], row["verdict"]) for row in record["results"]} == {
        "eg2:epsilon=0.03": (822, "agrees"),
        "kl-ucb": (738, "agrees"),
        "thompson": (463, "agrees"),
        "ucb": (1168, "differs"),
        "ucb:c=0.5": (1168, "agrees"),
        "softmax:schedule=warming": (720, "differs"),
        "softmax:schedule=cooling": (720, "differs"),
    }
    softmax, ucb = record["notes"]
    assert "Neither reading" in softmax
    assert "fits that reading" in ucb


def test_the_table_sets_the_talks_figure_beside_ours(run):
    printed = run("i1 --runs 10 --ascii")
    assert printed.isascii()
    (row,) = (line for line in printed.splitlines() if line.startswith("UCB "))
    assert "1,168 +- 16" in row
    assert "differs" in row


def test_the_notes_claims_hold(run):
    rows = list(csv.DictReader(run("rates --format csv").splitlines()))
    assert {row["holds"] for row in rows} == {"True"}
    shares = {"ucb-horizon": (0.64, 0.69), "thompson": (0.5, 0.5)}  # measured independently
    on_hard = [row for row in rows if row["statement"].endswith("like √(nT).")]
    assert len(on_hard) == 6
    for row in on_hard:
        low, high = shares[row["algorithm"]]
        measured, se, scale = (float(row[key]) for key in ("measured", "se", "theory"))
        assert low * scale - 4 * se < measured < high * scale + 4 * se


def test_each_claim_is_printed_with_its_verdict(run):
    printed = run("rates --runs 10")
    assert printed.count("\nHolds: ") + printed.count("\nFails: ") == 6
    assert "Holds: the fitted power of T is 0.667" in printed


@pytest.mark.parametrize(("flags", "message"), [("i2", "rates"), ("--runs 1", "from 10")])
def test_a_mistake_gets_one_message(run, capsys, flags, message):
    with pytest.raises(SystemExit) as stop:
        run(flags)
    assert stop.value.code == 2
    assert message in capsys.readouterr().err
