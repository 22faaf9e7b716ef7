"""Driving the app through Textual's pilot."""

import asyncio
import os
from contextlib import asynccontextmanager, closing
from pathlib import Path

from textual.widgets import Input

from bandit_tui.app.app import BanditApp
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.palette import ASCII

SIZES = [(80, 24), (160, 48)]
SNAPSHOTS = Path(__file__).parent / "snapshots"
STILL = TerminalOptions(motion=False)


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def page(self):
        return self.app.screen

    @property
    def lines(self):
        """What the page shows, with its text fields."""
        rows = [list(characters) for characters, _ in self.page.picture.canvas.rows]
        for field in self.page.query(Input):
            x, y, width, _ = field.region
            rows[y][x : x + width] = field.value[:width].ljust(width, "_")
        return ["".join(row).rstrip() for row in rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The text without frames or line breaks, for finding a sentence that wraps."""
        return " ".join(self.text.replace("│", " ").replace("║", " ").split())

    async def press(self, *keys):
        """Press keys, and wait for the work that they start."""
        await self.pilot.press(*keys)
        await self.settle()

    async def settle(self):
        async with asyncio.timeout(120):
            await self.pilot.pause()
            while self.app.held_frames.waiting or any(
                not worker.is_finished for worker in self.app.workers
            ):
                await asyncio.sleep(0.002)
            await self.pilot.pause()

    async def see(self, text):
        """Wait until the text is on screen, while work goes on."""
        for _ in range(12_000):
            if text in self.prose:
                return
            await asyncio.sleep(0.01)
        raise AssertionError(f"{text!r} never appeared on:\n{self.text}")

    async def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.settle()

    async def fill(self, *values):
        """Set a form's fields from the top (None leaves one as it is), and accept it."""
        for field, value in zip(self.page.query(Input), values, strict=False):
            if value is not None:
                field.value = value
        await self.press("enter")

    def check_snapshot(self, name):
        """Compare with tests/snapshots. UPDATE_SNAPSHOTS=1 rewrites them, for you to look over."""
        assert self.text.translate(ASCII).isascii(), "a glyph has no stand-in for --ascii"
        width, height = self.app.size
        path = SNAPSHOTS / f"{name}-{width}x{height}.txt"
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(self.text + "\n", encoding="utf-8")
        assert self.text + "\n" == path.read_text(encoding="utf-8")


@asynccontextmanager
async def driving(app, size=(80, 24)):
    async with app.run_test(size=size) as pilot:
        driver = Driver(pilot)
        await driver.settle()
        yield driver


@asynccontextmanager
async def running(opening=BanditApp.resume_or_deal, size=(80, 24), options=STILL, players=()):
    """The app on the test's own data folder, opened on the page that `opening(app)` gives."""
    with closing(History.of_user()) as history:
        async with driving(BanditApp(history, options, opening, players), size) as driver:
            yield driver
