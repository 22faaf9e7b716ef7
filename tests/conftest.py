import os
from pathlib import Path

import pytest

from bandit_engine import ALGORITHMS
from compiling import compile_now

pytest.register_assert_rewrite("driving")
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).parents[1] / ".kernel_cache")


def pytest_sessionstart(session):
    """Compile each algorithm once, or every worker and every command under test would."""
    if session.config.option.numprocesses and not hasattr(session.config, "workerinput"):
        compile_now(*ALGORITHMS)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("BANDIT_TUI_HOME", str(folder))
    monkeypatch.setenv("TZ", "UTC")
    return folder
