"""The child process that runs experiments for everyone."""

import asyncio
import subprocess
import sys
from time import sleep

import pytest

from bandit_engine.core.errors import BanditError
from bandit_engine.running import WorkerProcess
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.experiments.beliefs import Beliefs
from bandit_tui.features.lessons.figures.coins import Belief
from bandit_tui.features.lessons.runner import ExperimentRunner


def belief(heads):
    return Beliefs((Belief("Coin 1", heads, 0),), draw=True, seed=0)


@pytest.fixture
def runner():
    yield (runner := ExperimentRunner())
    runner.close()


@pytest.fixture
def sent(monkeypatch):
    """The experiment of each turn. The turns are taken here, to save starting a child."""
    asked = []

    def here(process, function, experiment):
        asked.append(experiment)
        return function(experiment)

    monkeypatch.setattr(WorkerProcess, "call", here)
    monkeypatch.setattr("bandit_tui.features.lessons.runner.PREVIEW_SECONDS", 0)
    return asked


class Endless(Beliefs):
    def previews(self):
        while True:
            sleep(0.001)
            yield self.run()


async def test_a_class_that_asks_the_same_thing_has_it_run_once(runner, sent):
    answers = await asyncio.gather(*(runner.findings(belief(3)) for _ in range(300)))
    assert [answer.facts["coin1.mean"] for answer in answers] == [0.8] * 300
    assert len({*map(id, answers)}) == 1
    assert sent == [belief(3)]


async def test_a_long_experiment_keeps_nobody_waiting_and_stops_when_nobody_wants_it(runner, sent):
    endless = Endless(**vars(belief(0)))
    waiting = asyncio.create_task(runner.findings(endless))
    while not runner.preview(endless):
        await asyncio.sleep(0.001)
    assert (await runner.findings(belief(2))).facts["coin1.mean"] == 0.75
    waiting.cancel()
    while runner.preview(endless):
        await asyncio.sleep(0.001)
    turns = sent.count(endless)
    await runner.findings(belief(1))
    assert (sent.count(endless), runner.known(endless)) == (turns, None)


async def test_learners_own_games_do_not_crowd_out_what_a_class_shares(runner, sent):
    step = catalogue.entries()[0].steps[0]
    assert "you.regret" in (await runner.findings(step.experiments[step.start])).facts
    assert runner.known(step.experiments[step.start]) is None


async def test_only_so_many_answers_are_remembered(runner, sent, monkeypatch):
    monkeypatch.setattr("bandit_tui.features.lessons.runner.REMEMBERED", 2)
    for heads in range(3):
        await runner.findings(belief(heads))
    assert [runner.known(belief(heads)) is not None for heads in range(3)] == [False, True, True]


async def test_a_child_that_dies_is_replaced_and_one_whose_parent_hangs_up_leaves(runner):
    await runner.findings(belief(0))
    runner._process._process.kill()
    with pytest.raises(BanditError, match="ended early"):
        await runner.findings(belief(2))
    assert (await runner.findings(belief(2))).facts["coin1.mean"] == 0.75
    process = runner._process._process
    process.stdin.close()
    assert process.wait(timeout=60) is not None


def test_numba_is_never_loaded_in_the_process_that_draws():
    program = """
import asyncio, sys
from bandit_tui.features.lessons.contents import catalogue
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.figures.coins import Belief
from bandit_tui.features.lessons.runner import RUNNER
step = catalogue.entries()[2].steps[0]
found = asyncio.run(RUNNER.findings(step.experiments[step.start]))
print(found.facts["runs"], "numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "10000 False\n"
