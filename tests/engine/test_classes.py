"""A student's own class, in the lab and in a replay."""

import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import suppress
from math import hypot
from textwrap import dedent

import numpy as np
import psutil
import pytest
from pytest import approx
from scipy import stats

from bandit_engine import BanditError, Deal, Experiment, Instance, hard, i1, simulate, trace
from bandit_engine.algorithms.classes import load_players
from bandit_engine.algorithms.own.rule import hidden_order
from bandit_engine.core.chance import ORDER, stream_key
from bandit_engine.running import experiment
from bandit_engine.running.process import Halt, Halted
from programs import needs

COINS = Instance([0.2, 0.5, 0.7])
TEMPLATE = """\
{top}
class Mine:
    def __init__(self, num_arms, horizon):
        self.arms, self.t = num_arms, 0

    def give_pull(self):
        self.t += 1
        return {pull}

    def get_reward(self, *, arm_index, reward):
        {learn}
"""


@pytest.fixture
def write(tmp_path):
    def write(pull="0", top="", learn="pass"):
        path = tmp_path / "mine.py"
        path.write_text(TEMPLATE.format(top=top, pull=pull, learn=learn))
        return f"{path}:Mine"

    return write


@pytest.fixture
def example(request):
    return f"{request.config.rootpath / 'examples/my_ucb.py'}:MyUCB"


def test_the_example_class_agrees_with_ucb(example):
    own, built_in = (each.pseudo_regret for each in simulate(COINS, [example, "ucb"], 500, 200))
    assert abs(own.mean - built_in.mean) < hypot(own.se, built_in.se)


def test_a_replay_shows_the_classs_indices_and_is_the_labs_run(example):
    played = trace(Deal(COINS, 50, 3, run=1), *load_players(example))
    last = played.moment(50)
    pulls = np.array(last.pulls)
    assert last.indices == approx(last.successes / pulls + np.sqrt(2 * np.log(50) / pulls))
    assert simulate(COINS, example, 50, 2, seed=3)[0].finals("regret")[1] == played.regret[-1]


@pytest.mark.parametrize("instance", [hard(100), i1()], ids=["hard", "i1"])
def test_always_pulling_the_last_arm_is_as_good_as_a_blind_guess(write, instance):
    lost = simulate(instance, write("self.arms - 1"), 100, 200, workers=1)[0].pseudo_regret
    guesses = 100 * (max(instance.means) - np.array(instance.means))
    assert abs(lost.mean - guesses.mean()) < 3 * guesses.std() / np.sqrt(200)


def test_every_order_of_the_arms_is_as_likely():
    orders = Counter(tuple(hidden_order(4, stream_key(0, run, ORDER))) for run in range(2400))
    assert len(orders) == 24
    assert stats.chisquare(list(orders.values())).pvalue > 0.01


def test_two_classes_meet_one_order_and_are_told_of_arms_by_their_own_numbers(write):
    deal = Deal(Instance([0, 0, 0, 1, 0, 0]), 8, 1)
    text = write(
        "self.t - 1 if self.t <= 6 else self.paid",
        learn="if reward: self.paid = arm_index\n\n"
        "    def indices(self): return range(self.arms)\n\n"
        "class Other(Mine): pass",
    )
    mine, other = trace(deal, text), trace(deal, text.replace(":Mine", ":Other"))
    opening = mine.choices[:6].tolist()
    assert sorted(opening) == list(range(6)) != opening
    assert mine.choices.tolist() == other.choices.tolist() == [*opening, 3, 3]
    assert mine.indices[0][opening].tolist() == list(range(6))


def test_global_randomness_and_state_in_a_sibling_file_repeat_exactly(write, tmp_path, monkeypatch):
    sibling = """\
        import itertools, random
        import numpy as np
        np.random.seed(0)
        calls, own = itertools.count(), np.random.default_rng()
        def pick():
            return next(calls) + np.random.randint(9) + random.randrange(9) + own.integers(9)
    """
    (tmp_path / "sibling.py").write_text(dedent(sibling))
    text = write("sibling.pick() % self.arms", top="import sibling")
    together = simulate(COINS, text, 20, 6, workers=1)[0].finals("pseudo_regret").tolist()
    monkeypatch.setattr(experiment, "CHUNK_PULLS", 50)
    assert simulate(COINS, text, 20, 6, workers=2)[0].finals("pseudo_regret").tolist() == together
    assert len(set(together)) > 3


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"pull": "1 // (3 - self.t)"}, "mine.py, line 8, at pull 3: ZeroDivisionError"),
        ({"learn": "self.missing"}, "mine.py, line 11, at pull 1: AttributeError"),
        ({"pull": "self.t"}, r"mine.py, line 6, at pull 3: give_pull\(\) returned 3, not .* to 2"),
        ({"pull": "None"}, "returned None"),
        ({"top": "def ("}, "mine.py, line 1: SyntaxError"),
        ({"top": "import no_such_module"}, "line 1: ModuleNotFoundError"),
        ({"top": "import sys", "pull": "sys.exit(3)"}, "line 8, at pull 1: SystemExit"),
        ({"top": "import os", "pull": "os._exit(3)"}, "ended early, with status 3"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_pull(write, parts, message):
    with pytest.raises(BanditError, match=message):
        simulate(COINS, write(**parts), 10, 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(":Mine", ":Mien", "Mine"), (":Mine", "", "Name the class"), ("mine.py", "x.py", "no file")],
)
def test_a_wrong_name_gets_a_message(write, old, new, message):
    with pytest.raises(BanditError, match=message):
        simulate(COINS, write().replace(old, new), 10, 1)


def test_a_class_is_refused_arms_that_come_and_go(write, twists):
    with pytest.raises(BanditError, match="not arms that arrive or leave"):
        simulate(twists["spans"], write(), 10, 1)


def test_a_class_that_hangs_can_be_cancelled(write, tmp_path):
    sign = tmp_path / "pid"
    learn = f"pathlib.Path({str(sign)!r}).write_text(str(os.getpid())); sum(itertools.repeat(0))"
    text, halt = write(top="import itertools, os, pathlib", learn=learn), Halt()

    def cancel():
        while not (halt.is_set() or (sign.exists() and sign.read_text())):
            time.sleep(0.01)
        halt.set()

    threading.Thread(target=cancel, daemon=True).start()
    with pytest.raises(Halted):
        list(Experiment(COINS, text, 10, 1).stream(halt=halt))
    assert not psutil.pid_exists(int(sign.read_text()))


@pytest.mark.parametrize(
    "generator", ["np.random.RandomState()", "np.random.default_rng()", "random.Random()"]
)
def test_a_generator_made_without_a_seed_repeats_and_differs_between_runs(tmp_path, generator):
    (tmp_path / "dice.py").write_text(
        "import random\nimport numpy as np\n"
        "class Dice:\n"
        f"    def __init__(self, num_arms, horizon): self.chance = {generator}\n"
        "    def give_pull(self): return int(self.chance.random() < 0.5)\n"
        "    def get_reward(self, arm_index, reward): pass\n"
    )
    first, second = (
        simulate(Instance([0, 1]), f"{tmp_path}/dice.py:Dice", 200, 5)[0].finals("reward").tolist()
        for _ in range(2)
    )
    assert first == second
    assert len(set(first)) > 1


SCRIPT = """
from bandit_engine import Deal, Instance, simulate, trace
class Second:
    def __init__(self, num_arms, horizon): pass
    def give_pull(self): return 1
    def get_reward(self, arm_index, reward): pass
if {guard}:
    print(simulate(Instance([1, 1]), Second, 7, 2)[0].reward.mean)
    print(trace(Deal(Instance([1, 1]), 2, 0), Second).outcomes)
"""


@pytest.mark.parametrize(
    ("guard", "said"), [("__name__ == '__main__'", "7.0\n[1. 1.]"), ("True", "Put that under if")]
)
def test_python_takes_the_class_itself_and_an_unguarded_script_is_told_so(tmp_path, guard, said):
    (script := tmp_path / "homework.py").write_text(SCRIPT.format(guard=guard))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert said in done.stdout + done.stderr


def is_running(pid):
    """One that has ended, but that nobody has waited for yet, is not."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@needs("ps", "procps")
@pytest.mark.parametrize("ending", ["0", "os._exit(3)"])
def test_a_classs_threads_and_child_processes_end_with_its_run(write, tmp_path, ending):
    top = f"""
import os, pathlib, threading, time
threading.Thread(target=time.sleep, args=[600]).start()
if not (child := os.fork()):
    time.sleep(600)
pathlib.Path({str(tmp_path / "pids")!r}).write_text(f"{{os.getpid()}} {{child}}")
"""
    with suppress(BanditError):
        simulate(COINS, write(ending, top), 5, 1)
    pids, deadline = (tmp_path / "pids").read_text().split(), time.monotonic() + 30
    while any(map(is_running, pids)):
        assert time.monotonic() < deadline
