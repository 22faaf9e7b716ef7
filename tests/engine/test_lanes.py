"""Runs that are played side by side add up to the same bytes as runs that are played in turn."""

from concurrent.futures import Future
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_engine import (
    ALGORITHMS,
    BanditError,
    Change,
    Deal,
    Experiment,
    Instance,
    Span,
    adversary,
    i1,
    testbed,
    trace,
)
from bandit_engine.algorithms.players import player
from bandit_engine.algorithms.search import wheel
from bandit_engine.core.best_arm import BestArm
from bandit_engine.running import experiment, jobs, pace
from bandit_engine.running.compiling import kernels, machine
from bandit_engine.running.jobs import Job, play
from bandit_engine.running.pace import Pace, kernel_for
from bandit_engine.running.results import Totals
from compiling import IN_LANES, bytes_of, compile_now

QUICK = settings(derandomize=True, deadline=None, max_examples=60, database=None)
COINS = Instance([0.2, 0.5, 0.7])
UCB_FORMULA = "index:mean + sqrt(2 * ln(t) / pulls)"
RULES = [
    *("ucb", "ucb:c=0", "sw-ucb:window=7", "ucb-tuned", "gradient", "gradient:alpha=50"),
    *("softmax", "softmax:alpha=0", "softmax:alpha=1e12,schedule=warming"),
]


@st.composite
def coins(draw):
    """Few means and values, so that ties are common, and every twist of the loop."""
    arm = st.tuples(
        st.sampled_from([0, 0.3, 0.5, 1]),
        st.sampled_from([1, 1, 1, 3]),
        st.sampled_from([Span(), Span(), Span(9), Span(1, 25)]),
    )
    arms = draw(st.lists(arm, min_size=1, max_size=19))
    means, values, spans = zip((0.5, 1, Span()), *arms, strict=True)
    changes = draw(st.sampled_from([[], [Change(12, means[::-1])]]))
    delay, batch = draw(st.sampled_from([(0, 1), (0, 1), (3, 1), (1, 4)]))
    return Instance(means, values=values, spans=spans, changes=changes, delay=delay, batch=batch)


FORMULAS = st.recursive(
    st.sampled_from(
        [
            *("mean", "pulls", "t", "failures", "variance", "arms", "0", "0.5", "1e308", "ln(t)"),
            *("uniform()", "normal()", "beta(successes + 1, failures + 1)"),
        ]
    ),
    lambda part: st.one_of(
        st.builds("({} {} {})".format, part, st.sampled_from([*"+-*/<", "**"]), part),
        st.builds("{}({})".format, st.sampled_from(["-", "sqrt", "exp"]), part),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), part, part),
        st.builds("({} if {} else {})".format, part, part, part),
    ),
    max_leaves=6,
).filter(lambda formula: len(formula) <= 200)
SIZES = {"horizon": st.integers(1, 60), "runs": st.integers(1, 20), "seed": st.integers(0, 99)}


def in_turn(job):
    """The bytes or the fault of plain Python's one loop."""
    return outcome(replace(job, pace=Pace.PLAIN, abreast=False))


def abreast(job):
    assert kernel_for(job.lanes(), Pace.WAIT).result()
    return outcome(replace(job, pace=Pace.WAIT, abreast=True))


def outcome(job):
    try:
        return bytes_of(play(job))
    except BanditError as error:
        return str(error)


def job_of(text, instance, horizon, runs, seed=0, steps=False):
    return Job(0, player(text), Deal(instance, horizon, seed, run=3), runs, Pace.PLAIN, steps)


def test_every_rule_that_has_lanes_is_tested_in_them():
    able = [name for name, entry in ALGORITHMS.items() if getattr(entry.rule, "MOST_ABREAST", 0)]
    assert sorted(able) == sorted(IN_LANES)


@settings(QUICK, max_examples=120)
@given(
    text=st.sampled_from(RULES),
    instance=coins(),
    steps=st.booleans(),
    **SIZES,
)
def test_rules_make_the_same_pulls_in_lanes(text, instance, horizon, runs, seed, steps):
    job = job_of(text, instance, horizon, runs, seed, steps)
    assert abreast(job) == in_turn(job)


@QUICK
@given(formula=FORMULAS, instance=coins(), **SIZES)
def test_a_formula_gives_the_same_pulls_or_fault_in_lanes(formula, instance, horizon, runs, seed):
    job = job_of(f"index:{formula}", instance, min(horizon, 30), runs, seed)
    assert abreast(job) == in_turn(job)


def test_the_fault_that_is_reported_is_the_first_runs_though_a_later_run_meets_its_own_sooner():
    text, pulls = "index:sqrt(2 - failures)", []
    for run in range(3, 19):
        with pytest.raises(BanditError) as fault:
            trace(Deal(COINS, 200, 0, run), text)
        pulls.append(int(str(fault.value).split("at pull ")[1].split(",")[0]))
    assert min(pulls) < pulls[0]
    assert f"at pull {pulls[0]}," in abreast(job_of(text, COINS, 200, 16))


@pytest.mark.parametrize(
    ("instance", "horizon"), [(i1(), 30_000), (testbed(), 1000), (adversary(), 1000)]
)
def test_long_runs_in_lanes_are_those_of_the_shortcut_on_any_kind_of_problem(instance, horizon):
    compile_now("ucb", instance=instance)
    job = job_of("ucb", instance, horizon, 27)
    assert abreast(job) == outcome(replace(job, pace=Pace.WAIT))


@pytest.mark.parametrize("text", ["ucb", "gradient", UCB_FORMULA])
def test_python_plays_lanes_as_their_kernel_does(text):
    job = job_of(text, COINS, 30, 19)
    lanes = job.lanes()
    while lanes.play(7):
        pass
    assert bytes_of(Totals.of(lanes)) == abreast(job)


@pytest.mark.parametrize("text", ["softmax", "gradient"])
def test_a_draw_near_an_edge_is_left_to_the_rule_with_its_luck_unspent(text, monkeypatch):
    monkeypatch.setattr(wheel, "MARGIN", 0.1)
    job = job_of(text, COINS, 30, 9)
    (lanes := job.lanes()).play(30)
    assert bytes_of(Totals.of(lanes)) == in_turn(job)


def test_a_formulas_run_does_not_depend_on_the_one_before():
    """A `beta` uses up luck even for an untried arm, and so moves the draw that breaks a tie."""
    text, late = "index:beta(successes + 1, failures + 1)", replace(COINS, delay=3)
    (result,) = Experiment(late, text, 20, 12, compiled=False).run()
    alone = [trace(Deal(late, 20, 0, run), text).pseudo_regret[-1] for run in range(12)]
    assert result.finals("pseudo_regret").tolist() == alone


def test_a_kernel_that_arrives_in_mid_job_gives_the_same_bytes(monkeypatch):
    job, looks = job_of("ucb", COINS, 300, 5), []
    expected, kernel = in_turn(job), kernel_for(job.lanes(), Pace.WAIT).result()
    coming = Future()

    def glance():
        if looks.append(None) or len(looks) == 2:
            coming.set_result(kernel)

    monkeypatch.setattr(kernels, "ordered", lambda layout, compilers: coming)
    monkeypatch.setattr(kernels, "stored", lambda layout: None)
    monkeypatch.setattr(pace.Halt, "check", lambda halt: glance())
    assert outcome(replace(job, pace=Pace.RACE, abreast=True)) == expected
    assert coming.done()


def played(monkeypatch, *arguments, workers=1, floats=8, **keywords):
    """Return an experiment's bytes, and the most runs that one of its jobs played side by side."""
    seen = []

    def noting(job, halt):
        seen.append(job.runs * job.abreast)
        return jobs.play(job, halt)

    monkeypatch.setattr(experiment, "play", noting)
    monkeypatch.setattr(experiment, "cores", lambda: workers)
    monkeypatch.setattr(machine, "vector_floats", lambda: floats)
    trial = Experiment(*arguments, **keywords)
    trial.pace = Pace.WAIT
    (result,) = trial.run(workers)
    return bytes_of(result.totals), max(seen)


@pytest.mark.parametrize("horizon", [500, 26_000])
def test_results_are_the_same_whether_or_not_the_workers_and_processor_suit_lanes(
    horizon, monkeypatch
):
    monkeypatch.setattr(experiment, "CHUNK_PULLS", 50_000)  # so that the longer runs count as long
    expected, most = played(monkeypatch, i1(), "ucb", horizon, 37)
    assert most >= 16
    assert played(monkeypatch, i1(), "ucb", horizon, 37, floats=4) == (expected, 0)
    shared, most = played(monkeypatch, i1(), "ucb", horizon, 37, workers=12)
    assert shared == expected
    assert bool(most) == (horizon == 500)  # long runs go to all the workers, one at a time


@pytest.mark.parametrize(
    ("instance", "runs"),
    [(COINS, 5), (Instance.uniform(100), 40), (replace(COINS, delay=100_000), 40)],
    ids=["few runs", "many arms", "much memory"],
)
def test_lanes_are_not_used_where_they_would_be_slower(instance, runs, monkeypatch):
    horizon = 10_000 if instance.delay else 20
    assert played(monkeypatch, instance, "ucb", horizon, runs)[1] == 0


def test_lanes_are_only_for_the_most_reward():
    assert jobs.has_lanes(player("ucb"), Deal(COINS, 20, 0))
    assert not jobs.has_lanes(player("ucb"), Deal(COINS, 20, 0, goal=BestArm()))
