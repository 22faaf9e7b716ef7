"""The flags that choose a problem."""

import pytest

from bandit_engine import BanditError
from bandit_tui.cli.options import ProblemFlags


@pytest.mark.parametrize(
    ("name", "arms", "expected"),
    [
        ("adversary", None, 3),
        ("Adversary", 5, 5),
        ("adversary:coins=4", 4, 4),
        ("testbed", None, 10),
        ("testbed:offset=4", 6, 6),
    ],
)
def test_coins_sets_the_size_of_the_adversary_and_the_testbed(name, arms, expected):
    assert ProblemFlags(instance=name, arms=arms).build().arms == expected


def test_a_named_instance_keeps_its_constants_beside_coins():
    assert ProblemFlags(instance="testbed:offset=4", arms=2).build().means == (4, 4)


def test_label_reads_a_table_of_examples(tmp_path):
    (table := tmp_path / "pets.csv").write_text("legs,kind\n4,cat\n2,hen\n4,cat\n0,eel\n")
    instance = ProblemFlags(instance=str(table), label="kind").build()
    assert dict(zip(instance.names, instance.means, strict=True)) == {
        "cat": 0.5,
        "hen": 0.25,
        "eel": 0.25,
    }


@pytest.mark.parametrize(
    ("coins", "message"),
    [
        (ProblemFlags(label="kind"), "--instance FILE.csv"),
        (ProblemFlags(instance="testbed", label="kind"), "built in"),
        (ProblemFlags(instance="adversary:coins=4", arms=5), "--coins says 5"),
        (ProblemFlags(instance="adversary", arms=51), "from 2 to 50"),
    ],
)
def test_flags_that_disagree_are_refused(coins, message):
    with pytest.raises(BanditError, match=message):
        coins.build()
