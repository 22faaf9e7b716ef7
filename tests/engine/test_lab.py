"""Many runs: their statistics, and that it never matters where they ran."""

import subprocess
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from distributed import LocalCluster
from pytest import approx
from scipy import stats

from bandit_engine import BanditError, Deal, Experiment, Instance, hard, simulate, trace
from bandit_engine.running import experiment
from bandit_engine.running.process import Halt, Halted, isolated
from compiling import bytes_of, compile_now

COINS = Instance([0.2, 0.5, 0.7])
PAIR = ["ucb", "thompson"]


def numbers(results):
    return [(each.algorithm, each.horizon, bytes_of(each.totals)) for each in results]


def test_the_statistics_are_those_of_the_single_runs(monkeypatch):
    monkeypatch.setattr(experiment, "CHUNK_PULLS", 1000)  # so that several batches are merged
    (result,) = simulate(COINS, "thompson", 300, 11, seed=4)
    runs = [trace(Deal(COINS, 300, 4, run), "thompson") for run in range(11)]
    samples = {
        "reward": [run.total_reward for run in runs],
        "regret": [run.regret for run in runs],
        "pseudo_regret": [run.pseudo_regret for run in runs],
        "best_share": [np.cumsum(run.choices == 2) / np.arange(1, 301) for run in runs],
    }
    for measure, rows in samples.items():
        at_times = np.array(rows)[:, np.array(result.times) - 1]
        assert result.curve(measure).means == approx(at_times.mean(axis=0))
        assert result.curve(measure).errors == approx(stats.sem(at_times))
    assert result.finals("regret").tolist() == [run.regret[-1] for run in runs]
    assert result.pulls == approx(np.mean([run.pulls(300) for run in runs], axis=0))


def test_one_worker_two_workers_and_a_cluster_give_the_same_bytes():
    plan = Experiment(Instance.uniform(4), PAIR, [50, 5000], 250, seed=1)
    alone = numbers(plan.run(workers=1))
    assert numbers(plan.run(workers=2)) == alone
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert numbers(plan.run(scheduler=cluster.scheduler_address)) == alone


def test_the_lab_gives_the_same_bytes_without_numba():
    plain, fast = (Experiment(COINS, PAIR, 2000, 10, compiled=flag).run() for flag in (False, True))
    assert numbers(plain) == numbers(fast)


def test_a_run_is_the_same_however_many_there_are():
    few, many = (simulate(COINS, "thompson", 5000, runs)[0] for runs in (90, 200))
    assert few.finals("reward").tolist() == many.finals("reward")[:90].tolist()


def test_other_algorithms_and_horizons_change_nothing():
    crowd = simulate(COINS, ["ucb:c=1/2", "thompson"], [100, 200], 20)
    assert numbers(crowd[-1:]) == numbers(simulate(COINS, "thompson", 200, 20))


def test_hard_is_made_anew_for_each_horizon():
    results = simulate(hard, "ucb", [500, 2000], 2)
    assert [result.instance.means[-1] for result in results] == approx([0.6, 0.55])


def test_one_run_has_no_standard_error():
    (result,) = simulate(COINS, "ucb", 20, 1)
    assert result.regret.se is None


def test_results_sharpen_as_runs_arrive():
    compile_now("ucb")  # or the first update would only name the kernel that it waits for
    updates = list(Experiment(COINS, "ucb", 399_997, 4).stream(workers=2))
    assert [(each.done, each.results[0].runs) for each in updates] == [
        (runs / 4, runs) for runs in (1, 2, 3, 4)
    ]


def test_a_halt_stops_a_billion_pulls_in_mid_run():
    halt = Halt()
    threading.Timer(0.1, halt.set).start()
    with pytest.raises(Halted):
        list(Experiment(COINS, "thompson", 10**9, 100).stream(halt=halt))


@pytest.mark.parametrize(("horizon", "runs"), [(10**7, 1), (20, 300_000)])
def test_memory_grows_neither_with_the_horizon_nor_with_the_runs(horizon, runs):
    tracemalloc.start()
    try:
        Experiment(COINS, "ucb", horizon, runs, keep=100).run(workers=1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 6_000_000  # every pull would take 80 MB, and every run 7 MB


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"runs": 0}, "number of runs"),
        ({"horizon": 2.5}, "horizon"),
        ({"instance": hard, "horizon": "20"}, "horizon"),
        ({"instance": [0.2, 0.5]}, r"Instance\(\["),
        ({"algorithms": []}, "Algorithms"),
        ({"algorithms": "optimal", "horizon": 1000}, "too many to solve"),
        ({"workers": 0}, "workers"),
        ({"scheduler": "nonsense://"}, "Dask scheduler"),
    ],
)
def test_an_impossible_experiment_gets_a_message(changes, message):
    with pytest.raises(BanditError, match=message):
        simulate(**{"instance": COINS, "algorithms": "ucb", "horizon": 20, "runs": 2} | changes)


def test_a_request_larger_than_a_pipe_reaches_a_child_that_starts_slowly():
    assert isolated(len, bytes(1_000_000)) == 1_000_000


def test_only_the_runs_that_are_asked_for_are_kept():
    (result,) = Experiment(Instance([0.2, 0.8]), "ucb", 5, 500, keep=10).run()
    assert (result.runs, len(result.finals("reward"))) == (500, 10)


LOSING_THE_SCHEDULER = """
import subprocess, sys, threading
from bandit_engine import *
serve = (
    "from distributed import LocalCluster as L; import sys;"
    "c = L(n_workers=1, processes=False, protocol='tcp', host='127.0.0.1', dashboard_address=None);"
    "print(c.scheduler_address, flush=True); sys.stdin.read()"
)
pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
with subprocess.Popen([sys.executable, "-c", serve], **pipes) as cluster:
    address = cluster.stdout.readline().strip()
    try:
        for _ in Experiment(i1(), "ucb", 1000, 10**6).stream(scheduler=address):
            cluster.kill()
    except BanditError as error:
        print(error)
"""


def test_a_scheduler_that_is_lost_gets_a_message_and_no_traceback():
    command = [sys.executable, "-c", LOSING_THE_SCHEDULER]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "was lost" in done.stdout
    assert "Traceback" not in done.stderr
