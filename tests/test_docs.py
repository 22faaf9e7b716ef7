"""The manual's commands and examples run as they are printed."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from terminal import BANDIT_TUI, Terminal

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


COMMANDS = sorted(
    {
        line.removeprefix("uv run ").partition("  #")[0].strip()
        for page in PAGES
        for block in blocks(page, "sh")
        for line in block.replace("\\\n", " ").splitlines()
        if line.removeprefix("uv run ").startswith("bandit-tui")
    }
)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_prints_its_result_or_opens_its_screen(command):
    line = command.replace("bandit-tui", shlex.quote(BANDIT_TUI), 1)
    with Terminal("sh", "-c", f"exec {line}", size=(120, 40)) as terminal:
        while terminal.process.poll() is None and "? help" not in terminal.text:
            terminal.read()
        if terminal.process.poll() is None:
            terminal.send("q")
        assert terminal.wait() == 0, terminal.text


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_a_pages_python_runs_in_order(page):
    names = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(block, names)
    assert len(names) > 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
