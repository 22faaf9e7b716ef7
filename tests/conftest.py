import pytest

pytest.register_assert_rewrite("driving")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real data folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("BANDIT_TUI_HOME", str(folder))
    monkeypatch.setenv("TZ", "UTC")
    return folder
