"""`plot`, and results as a notebook meets them."""

import subprocess
import sys

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from pytest import approx

from bandit_engine import BanditError, Instance, Results, adversary, plot, simulate

SURE = Instance([0, 1])


@pytest.fixture
def axes():
    return Figure().add_subplot()


def legend(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def test_the_legend_has_titles_and_the_figure_is_pyplots():
    axes = plot(simulate(SURE, ["ucb:c=0.5", "thompson"], 20, 2))
    assert legend(axes) == ["UCB (c=0.5)", "Thompson"]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Pulls", "Pseudo-regret")
    assert axes.figure is pyplot.gcf()  # which is what a notebook shows
    pyplot.close(axes.figure)


def test_the_words_can_be_the_users_own(axes):
    (result,) = simulate(SURE, "ucb", 20, 2)
    plot(result, title="Mine", labels="Line", xlabel="Days", ylabel="Loss", ax=axes)
    words = [axes.get_title("left"), *legend(axes), axes.get_xlabel(), axes.get_ylabel()]
    assert words == ["Mine", "Line", "Days", "Loss"]


def test_a_band_is_two_standard_errors(axes):
    results = simulate(Instance([0.4, 0.6]), "ucb", 100, 10)
    (band,), reward = plot(results, "reward", ax=axes).collections, results[0].reward
    assert band.get_paths()[0].vertices[:, 1].max() == approx(reward.mean + 2 * reward.se)


def test_a_sweep_is_one_line_for_each_of_its_other_settings(axes):
    sweep = "eg3:epsilon=1/0.1,initial=0/5"
    results = simulate(SURE, [sweep, "greedy"], 20, 2)
    plot(results, against="epsilon", ax=axes)
    assert legend(axes) == ["ε-greedy", "ε-greedy (initial=5)", "Greedy"]
    assert axes.get_xscale() == "log"
    _, optimist, level = (line.get_xydata().tolist() for line in axes.lines)
    assert optimist == [[0.1, results[3].pseudo_regret.mean], [1, results[1].pseudo_regret.mean]]
    assert level == [[0.1, 1], [1, 1]]  # greedy tries the worse arm once


def test_a_sweep_through_zero_has_an_even_axis(axes):
    plot(simulate(SURE, "eg3:epsilon=0/0.5", 20, 2), against="epsilon", ax=axes)
    assert axes.get_xscale() == "linear"


def test_a_second_plot_on_the_same_axes_takes_new_colours(axes):
    for algorithm in ("ucb", "greedy"):
        plot(simulate(SURE, algorithm, 20, 2), ax=axes)
    assert legend(axes) == ["UCB", "Greedy"]
    assert len({line.get_color() for line in axes.lines}) == 2


def test_regret_against_an_adversary_is_labelled_so(axes):
    results = simulate(adversary(), "greedy", 20, 2)
    assert plot(results, ax=axes).get_ylabel() == "Regret against the best arm in hindsight"
    assert "in hindsight" in results._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"measure": "step-reward"}, "steps=True"),
        ({"measure": "regrets"}, "Did you mean regret"),
        ({"measure": "reward", "bounds": True}, "on regret"),
        ({"labels": ["One", "Two"]}, "1, not 2"),
        ({"against": "c"}, "No algorithm here"),
        ({"results": []}, "what simulate returns"),
    ],
)
def test_a_mistake_is_named(axes, arguments, message):
    with pytest.raises(BanditError, match=message):
        plot(**{"results": simulate(SURE, "greedy", 5, 2), "ax": axes} | arguments)


def test_slices_and_sums_of_results_are_results():
    results = simulate(SURE, ["greedy", "ucb"], 5, 2)
    swapped = results[1:] + results[:1]
    assert isinstance(swapped, Results)
    assert [row["algorithm"] for row in swapped.rows()] == ["ucb", "greedy"]
    assert repr(results[0]) == "<Result of greedy: horizon=5, runs=2, pseudo_regret=1>"


def test_importing_plot_loads_neither_matplotlib_nor_numpy():
    script = "import sys; from bandit_engine import plot; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"matplotlib", "numpy"}.isdisjoint(loaded)


def test_a_long_title_is_broken_between_its_parts(axes):
    start = "10 fresh coins a run, from Beta(1, 50) · 30 runs of 2,000 pulls"
    plot(simulate(SURE, "ucb", 20, 2), ax=axes, title=f"{start} · seed 0")
    assert axes.get_title("left") == f"{start}\nseed 0"
