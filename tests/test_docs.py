"""The manual's commands and examples run as they are printed."""

import asyncio
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from bandit_tui.cli import main
from bandit_tui.terminal.host import TerminalHost
from driving import Driver
from terminal import BANDIT_TUI, Terminal

ROOT = Path(__file__).parent.parent
README, MANUAL = ROOT / "README.md", sorted(ROOT.glob("docs/*.md"))
PAGES = [README, *MANUAL]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(*pages):
    return sorted(
        {
            line.removeprefix("uv run ").partition("  #")[0].strip()
            for page in pages
            for block in blocks(page, "sh")
            for line in block.replace("\\\n", " ").splitlines()
            if line.removeprefix("uv run ").startswith("bandit-tui")
        }
    )


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", commands(*MANUAL))
def test_a_command_prints_its_result_or_opens_its_screen(command, monkeypatch, capsys):
    async def look(app):
        async with TerminalHost(app).run_test(size=(120, 40)) as pilot:
            await pilot.pause()
            await (driver := Driver(app)).see("? help")
            return driver.text

    for stream in (sys.stdin, sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setattr(TerminalHost, "run", lambda host: print(asyncio.run(look(host.guest))))
    main(shlex.split(command)[1:])
    assert "".join(capsys.readouterr()).strip()


@pytest.mark.parametrize("command", commands(README))
def test_a_command_in_the_readme_runs_in_a_real_terminal(command):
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
