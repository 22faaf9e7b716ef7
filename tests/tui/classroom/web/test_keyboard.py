"""Every key that a student's page tells of, pressed in a laptop's Chromium."""

import asyncio
import os
import re
import shutil

import pytest
from playwright.async_api import async_playwright

from bandit_engine import Deal, Instance
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.hosting import WebOptions
from bandit_tui.features.lessons.catalogue import lessons
from bandit_tui.features.lessons.ending import EndingPage

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt install chromium")

KEYCAPS = {
    **{"←": "ArrowLeft", "→": "ArrowRight", "↑": "ArrowUp", "↓": "ArrowDown"},
    **{way: f"Arrow{way.title()}" for way in ("left", "right", "up", "down")},
    **{"esc": "Escape", "pgup": "PageUp", "pgdn": "PageDown", "del": "Delete"},
    **{"pageup": "PageUp", "pagedown": "PageDown"},
}


def keycaps(shown):
    """Return the keys that words like `esc`, `1-3` and `↑↓` stand for, by a browser's names."""
    if shown.startswith("shift+"):
        return [f"Shift+{cap}" for cap in keycaps(shown.removeprefix("shift+"))]
    shown = re.sub(r"1-(\d)", lambda digits: " ".join("123456789"[: int(digits[1])]), shown)
    words = re.findall(r"\w+|[^\s,]", shown.lower()) if len(shown) > 1 else [shown]
    return [KEYCAPS.get(each, each.title() if len(each) > 1 else each) for each in words]


class Laptop:
    def __init__(self, page, app):
        self.page, self.app, self.tried, self.dead = page, app, set(), []

    @property
    def drawn(self):
        return [self.app.frame.screen, sorted(self.app.frame.keys)]

    async def try_keys(self):
        """Press each, and note those that don't reach the page. Nothing is carried out."""
        app, name = self.app, type(self.app.page).__name__
        keys = tuple(key for key in app.page.live_keys() if key.label or key.help)
        if (keys, name) in self.tried:
            return
        self.tried.add((keys, name))
        async with asyncio.timeout(30):
            while await self.page.evaluate("[shown.screen, shown.keys]") != self.drawn:
                pass
        actions, caps = [], [cap for key in keys for cap in keycaps(key.shown)]
        app.run_action = actions.append
        press, shifted = self.page.keyboard.press, [cap for cap in caps if "Shift" in cap]
        await asyncio.gather(*(press(cap) for cap in caps if cap not in shifted))
        for cap in shifted:
            await press(cap)
        await self.all_heard()
        unheard = [key.shown for key in keys if key.action not in ("", *actions)]
        if unheard or len(actions) != len(caps):
            self.dead.append((name, unheard, caps, actions))
        del app.run_action

    async def all_heard(self):
        """A turn of the wheel goes last, and messages keep their order."""
        heard = asyncio.Event()
        self.app.scroll = lambda _: heard.set()
        await self.page.evaluate("dispatchEvent(new WheelEvent('wheel', {deltaY: 100}))")
        await asyncio.wait_for(heard.wait(), 30)

    async def tour(self, *keys):
        """Try the keys of the page that is showing, and of those that these keys lead through."""
        await self.app.settled()
        await self.try_keys()
        for key in keys:
            self.app.press(key)
            await self.app.settled()
            await self.try_keys()


NOTE_SCREENS = """window.shown = {};
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
            Object.assign(shown, JSON.parse(data));
        });
    }
}"""


async def test_every_key_that_a_page_tells_of_works_in_a_browser(unstarted):
    served = await unstarted.start(WebOptions(0))
    room = served.room
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(executable_path=CHROMIUM)
        page = await chromium.new_page(reduced_motion="reduce")
        await page.add_init_script(NOTE_SCREENS)
        await page.goto(served.server.address.web.link(room.roster.join_code))
        await page.get_by_role("textbox").fill("Ada")
        await page.keyboard.press("Enter")
        await page.get_by_text("Welcome").wait_for()
        laptop = Laptop(page, app := served.app_of("Ada"))

        await laptop.tour("enter", "z", "escape", "question_mark", "escape", "ctrl+p", "escape")
        for route in [name for name in app.places if name != "round"]:
            app.action_visit(route)
            await laptop.tour(*([] if app.page.fields else ["enter"]))
        for route, keys in (("tree", "a"), ("watch", "w"), ("versus", "1" * 20)):
            app.action_visit(route)
            await laptop.tour(*keys)
        app.action_visit("learn")
        await laptop.tour("down", "enter", "1")

        app.go(EndingPage(lessons()[0], "The next", lambda: None))
        await laptop.tour()
        room.rounds.start(Round(Deal(Instance([0.2, 0.5, 0.7]), 2, seed=1)))
        await laptop.tour("1", "2")
        room.rounds.latest.reveal()
        await laptop.tour("r", "escape", "l", "escape", "a", "escape", "enter", "a", "f")
        app.action_visit("history")
        await laptop.tour()
        room.questions.start(Question(Wording.of_step(lessons()[0], 0)))
        await laptop.tour()
        room.questions.latest.end()
        room.designs.start(Design("3", 20))
        await laptop.tour()
        await page.get_by_role("textbox").fill("mean")
        await page.keyboard.press("Tab")
        await served.until(lambda: app.page.handed_in == "mean")
        room.designs.latest.reveal()
        await laptop.tour()
    assert not laptop.dead, "\n".join(map(str, laptop.dead))
    print(sorted({name for _, name in laptop.tried}))
