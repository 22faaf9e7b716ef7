"""The child process that runs experiments for everyone."""

import asyncio
import subprocess
import sys

import pytest

from bandit_engine.core.errors import BanditError
from bandit_engine.running import WorkerProcess
from bandit_tui.features.lessons.experiments.beliefs import Beliefs
from bandit_tui.features.lessons.runner import ExperimentRunner


def belief(heads):
    return Beliefs(((heads, 0),), seed=0)


@pytest.fixture
def runner():
    yield (runner := ExperimentRunner())
    runner.close()


@pytest.fixture
def sent(monkeypatch):
    asked, stream = [], WorkerProcess.stream

    def noting(process, function, experiment):
        asked.append(experiment)
        return stream(process, function, experiment)

    monkeypatch.setattr(WorkerProcess, "stream", noting)
    return asked


async def test_a_class_that_asks_the_same_thing_has_it_run_once(runner, sent):
    answers = await asyncio.gather(*(runner.findings(belief(3)) for _ in range(30)))
    assert [answer.facts["coin1.mean"] for answer in answers] == [0.8] * 30
    assert sent == [belief(3)]


async def test_a_cancelled_request_leaves_the_queue_and_mixes_up_no_answers(runner, sent):
    begun, queued = (asyncio.create_task(runner.findings(belief(heads))) for heads in (0, 1))
    while not sent:
        await asyncio.sleep(0.001)
    queued.cancel()
    await asyncio.sleep(0)
    begun.cancel()
    assert (await runner.findings(belief(2))).facts["coin1.mean"] == 0.75
    assert runner.known(belief(0)).facts["coin1.mean"] == 0.5
    assert belief(1) not in sent


async def test_only_so_many_answers_are_remembered(runner, monkeypatch):
    monkeypatch.setattr("bandit_tui.features.lessons.runner.REMEMBERED", 2)
    for heads in range(3):
        await runner.findings(belief(heads))
    assert [runner.known(belief(heads)) is not None for heads in range(3)] == [False, True, True]


async def test_a_child_that_dies_is_reported_and_replaced(runner):
    await runner.findings(belief(0))
    runner._process._process.kill()
    with pytest.raises(BanditError, match="ended early"):
        await runner.findings(belief(2))
    assert (await runner.findings(belief(2))).facts["coin1.mean"] == 0.75


async def test_the_child_leaves_when_its_parent_hangs_up(runner):
    await runner.findings(belief(0))
    process = runner._process._process
    process.stdin.close()
    assert process.wait(timeout=60) is not None


def test_numba_is_never_loaded_in_the_process_that_draws():
    program = """
import asyncio, sys
from bandit_tui.features.lessons.contents import catalogue
from bandit_tui.features.lessons.runner import RUNNER
step = catalogue.entries()[2].steps[0]
found = asyncio.run(RUNNER.findings(step.experiments[step.start]))
print(found.facts["runs"], "numba" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "10000 False\n"
