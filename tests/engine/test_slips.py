"""Slips that are easy to make get a message, and never a wrong result."""

import numpy as np
import pytest

from bandit_engine import (
    BanditError,
    Instance,
    LabelledTable,
    adversary,
    i1,
    load_instance,
    simulate,
    testbed,
)


@pytest.mark.parametrize("maker", [testbed, adversary, i1, Instance.uniform])
def test_an_instance_without_its_brackets_is_not_taken_for_a_function_of_the_horizon(maker):
    with pytest.raises(BanditError, match=rf"{maker.__name__}\(3?\), with its brackets"):
        simulate(maker, "random", horizon=20, runs=1)


@pytest.mark.parametrize(
    "text",
    [
        "weight,colour,fruit\n150,green,apple\n60,red,plum\n170,red,apple\n",
        "length,width,species\n5.1,3.5,setosa\n7,3.2,versicolor\n",
        "pixel1,pixel2,target\n0,16,3\n12,5,7\n",
        "pixel1,pixel2,target\n" + "0,16,3\n12,5,7\n" * 150_000,
    ],
    ids=["words", "measures", "numbers", "large"],
)
def test_a_labelled_table_without_its_label_is_told_of_the_flag(tmp_path, text):
    (path := tmp_path / "examples.csv").write_text(text)
    with pytest.raises(BanditError, match="name that column with --label"):
        load_instance(path)


@pytest.mark.parametrize("rows", [list, np.array])
def test_a_labelled_table_takes_its_features_as_rows(rows):
    table = LabelledTable(rows([[1, 0.2], [1, 0.9], [1, 0.5]]), labels=rows([0, 1, 1]))
    assert (list(table.features), table.width) == ([1, 0.2, 1, 0.9, 1, 0.5], 2)


@pytest.mark.parametrize("features", [[[1, 2, 3], [4]], [[1], [2], [3], [4]], [[1, 2], 3]])
def test_rows_that_are_ragged_or_more_than_the_labels_are_refused(features):
    with pytest.raises(BanditError, match="equal rows"):
        LabelledTable(features, labels=[0, 1])


def test_n_in_a_formula_is_offered_both_of_its_usual_meanings():
    with pytest.raises(BanditError, match=r"Did you mean pulls, or arms\?"):
        simulate(Instance([0, 1]), "index:mean + sqrt(2 * ln(t) / n)", horizon=5, runs=1)


@pytest.mark.parametrize("formula", ["mean + 1/sqrt(pulls)", "beta(successes + 1, failures + 1)"])
def test_a_formula_without_its_prefix_is_told_of_it(formula):
    with pytest.raises(BanditError, match="A formula starts with index:"):
        simulate(Instance([0, 1]), formula, horizon=5, runs=1)
