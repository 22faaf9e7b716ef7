"""The compiled lab where its cache can't be written, and after an edit."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import bandit_engine
from bandit_engine import Deal, i1, trace

SCRIPT = """
from bandit_engine import Experiment, i1
*first, last = Experiment(i1(), "random", 500, 1).stream()
print([name for each in first for name in each.compiling], last.results[0].reward.mean)
"""


@pytest.fixture
def install(tmp_path):
    copy = tmp_path / "bandit_engine"
    source = Path(bandit_engine.__file__).parent
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("__pycache__"))
    return copy


def run(install, script, **settings):
    environment = os.environ | settings
    environment.pop("NUMBA_CACHE_DIR", None)
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=install.parent, env=environment, text=True).strip()


def test_a_read_only_install_says_that_it_compiles_and_works(install):
    # A file where each cache folder would go refuses even the superuser.
    blocker = install / "__pycache__"
    blocker.touch()
    printed = run(install, SCRIPT, HOME=str(blocker), XDG_CACHE_HOME=str(blocker))
    assert printed == f"['random'] {trace(Deal(i1(), 500, 0), 'random').total_reward[-1]}"


def test_the_cache_serves_another_process_until_a_rule_is_edited(install, compiled):
    script = "from bandit_engine.compiled import uncompiled; print(uncompiled(['ucb']))"
    compiled("ucb")
    assert run(Path(bandit_engine.__file__).parent, script) == "[]"
    (install / "__pycache__").mkdir()
    for file in Path(bandit_engine.__file__).parent.glob("__pycache__/*.ucb_*.nb?"):
        shutil.copy(file, install / "__pycache__")
    with (install / "algorithms/ucb.py").open("a") as rule:
        rule.write("# edited\n")
    assert run(install, script) == "['ucb']"
