import pytest

from bandit_engine import ALGORITHMS
from bandit_engine.isolation import Halt
from bandit_engine.workers import cores

pytest.register_assert_rewrite("driving")


def pytest_sessionstart(session):
    """Compile each algorithm once, or every worker and every command under test would."""
    if session.config.option.numprocesses and not hasattr(session.config, "workerinput"):
        from bandit_engine.compiled import compile_apart, uncompiled

        if missing := uncompiled(ALGORITHMS):
            print(f"Compiling {len(missing)} algorithms. This happens only once.")
            compile_apart(missing, cores(), Halt())


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("BANDIT_TUI_HOME", str(folder))
    monkeypatch.setenv("TZ", "UTC")
    return folder
