"""Driving the app through Textual's pilot, or as a touch screen would."""

import asyncio
import os
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import textual.app
import textual.pilot

from bandit_tui.app.app import BanditApp
from bandit_tui.store.history import History
from bandit_tui.terminal.host import TerminalHost
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui import rows
from bandit_tui.ui.palette import ASCII

SIZES = [(80, 24), (160, 48)]
PHONE = 40, 36
PAGES_OWN = tuple(f"bandit_tui.{name}" for name in ("ui", "features", "classroom.student"))
PAGES_OWN += ("bandit_tui.classroom.teacher", "bandit_tui.classroom.console")
SNAPSHOTS = Path(__file__).parent / "snapshots"
# The screens whose snapshots also hold their inks.
INKED = {"play", "reveal", "replay", "zoom-ucb", "review", "menu", "lab", "lesson-curves"}
INKED |= {"tree-four-in-a-row", "classroom-results"}
STILL = TerminalOptions(motion=False)


async def until_delivered(*_):
    """In place of the pilot's 40 ms of sleep after a key. `Driver.settle` waits for the work."""
    for _ in range(10):  # a message takes a few turns of the loop to reach the app's queue
        await asyncio.sleep(0)


textual.app.wait_for_idle = textual.pilot.wait_for_idle = until_delivered


def state_of(value, depth=5):
    """A copy of what a page keeps, down through its own objects, to compare with a later one."""
    if depth and isinstance(value, list | set):
        return [state_of(each, depth - 1) for each in value]
    if depth and isinstance(value, dict):
        return {name: state_of(each, depth - 1) for name, each in value.items() if name != "app"}
    if depth and type(value).__module__.startswith(PAGES_OWN) and hasattr(value, "__dict__"):
        return state_of(vars(value), depth - 1)
    return value if isinstance(value, int | str | None) else id(value)


def check_drawing(app):
    """From now on, a page that changes anything as it draws crashes the app."""
    draw = app.draw

    def checked():
        before = state_of(vars(app.page))
        frame = draw()
        app.page.announcement(), app.page.key_names()  # only a browser's frame would ask for these
        assert state_of(vars(app.page)) == before, f"{type(app.page).__name__} changed as it drew"
        return frame

    app.draw = checked


def inks_of(canvas):
    """A line for each row that has any: the column at which each ink that can be seen begins."""
    for y, row in enumerate(canvas.rows, 1):
        changes, current = [], ""
        for x, (cell, ink) in enumerate(zip(row[0], rows.inks_of(row), strict=True), 1):
            if ink != current and (cell.strip() or "reverse" in ink + current):
                changes.append(f"{x}:{'+'.join(ink.split()) or 'plain'}")
                current = ink
        if changes:
            yield f"{y:>2}| {' '.join(changes)}"


class Driver:
    def __init__(self, app, pilot=None):
        self.app, self.pilot = app, pilot

    @property
    def page(self):
        return self.app.page

    @property
    def canvas(self):
        if self.app.crash:
            raise self.app.crash
        return self.app.frame.canvas

    @property
    def lines(self):
        return ["".join(cells).rstrip() for cells, _ in self.canvas.rows]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def prose(self):
        """The text without frames or line breaks, for finding a sentence that wraps."""
        return " ".join(self.text.replace("│", " ").replace("║", " ").split())

    async def press(self, *keys):
        """Press keys, and wait for the work that they start."""
        if self.pilot:
            for key in keys:
                await self.pilot.press(key)
                with suppress(TimeoutError):  # the next key may be meant to interrupt it
                    await asyncio.wait_for(self.app.settled(), 1)
        else:
            for key in keys:
                self.app.press(key)
        await self.settle()

    async def settle(self):
        async with asyncio.timeout(120):
            if self.pilot:
                await self.pilot.pause()
            await self.app.settled()

    async def tap(self, label):
        """Follow the link whose label has these words. It may be behind More, or further down."""

        def find(label):
            return next((each.action for each in self.canvas.links if label in each.label), None)

        if not find(label) and any(label in each.button for each in self.page.live_keys()):
            self.app.activate(find("More"))
        for _ in range(100):
            if action := find(label):
                self.app.activate(action)
                await self.settle()
                return
            self.app.scroll(1)
        raise AssertionError(f"No link says {label!r} on:\n{self.text}")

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
        for id, value in enumerate(values):
            if value is not None:
                self.app.set_field(id, value)
        await self.press("enter")

    def check_snapshot(self, name):
        """Compare with tests/snapshots. UPDATE_SNAPSHOTS=1 rewrites them, for you to look over."""
        assert self.text.translate(ASCII).isascii(), "a glyph has no stand-in for --ascii"
        width, height = self.app.size
        path = SNAPSHOTS / f"{name}-{width}x{height}.txt"
        inks = ["", "row| column:ink", *inks_of(self.canvas)]
        shown = "\n".join([self.text, *(inks if name in INKED and width == 80 else []), ""])
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(shown, encoding="utf-8")
        assert shown == path.read_text(encoding="utf-8")


@asynccontextmanager
async def driving(app, size=(80, 24)):
    check_drawing(app)
    async with TerminalHost(app).run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
    if app.crash:
        raise app.crash


class Phone:
    """A painter that keeps its frames."""

    touch = True

    def __init__(self):
        self.frames = []

    def paint(self, frame):
        self.frames.append(frame)

    def forget(self):
        self.frames.clear()


@asynccontextmanager
async def touching(app, size=PHONE):
    """The app on a touch screen, with no terminal."""
    check_drawing(app)
    with app.attached(Phone(), size):
        driver = Driver(app)
        await driver.settle()
        yield driver


@asynccontextmanager
async def running(
    opening=BanditApp.resume_or_deal, size=(80, 24), options=STILL, players=(), touch=False
):
    """The app on the test's own data folder, opened on the page that `opening(app)` gives."""
    with closing(History.of_user()) as history:
        app = BanditApp(history, options, opening, players)
        async with (touching if touch else driving)(app, size) as driver:
            yield driver
