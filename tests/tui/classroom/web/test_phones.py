"""Every student's page on phones of five sizes, in Chromium.

With PHONE_PICTURES set to a folder, it saves a picture of each there; PHONE_COLOURS may be "dark".
"""

import asyncio
import os
import re
import shutil
from functools import partial
from itertools import count
from pathlib import Path

import pytest
from playwright.async_api import async_playwright, expect

from bandit_engine import Deal, Instance
from bandit_tui.classroom.activities.designs.design import Design
from bandit_tui.classroom.activities.questions.question import Question, Wording
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.hosting import WebOptions
from bandit_tui.classroom.session import STOPPED
from bandit_tui.classroom.student.app import OPEN_TO_STUDENTS
from bandit_tui.features.lessons.catalogue import lessons
from bandit_tui.ui.canvas import Canvas

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium: apt install chromium")

SIZES = {  # pixels, and the columns and rows that they give
    (390, 844): (40, 38),
    (390, 664): (40, 30),
    (320, 568): (40, 25),
    (844, 390): (94, 17),
    (844, 290): (94, 13),
}
FLAWS = Path(__file__).with_name("flaws.js").read_text(encoding="utf-8").rstrip(";\n")
PICTURES = os.environ.get("PHONE_PICTURES")
AWAIT_MARKS = """window.marks = {};
window.WebSocket = class extends WebSocket {
    constructor(url) {
        super(url);
        this.addEventListener("message", ({ data }) => {
            const { mark } = JSON.parse(data);
            if (mark) setTimeout(() => marks[mark]?.() ?? (marks[mark] ??= true));
        });
    }
}"""
MARKED = "(mark) => marks[mark] || new Promise((done) => marks[mark] = done)"


class Phone:
    def __init__(self, served, page):
        self.served, self.page = served, page
        self.flaws, self.cut, self.met, self.marks = [], set(), set(), count(1)

    @property
    def browser(self):
        (browser,) = self.served.web.browsers.values()
        return browser

    @property
    def app(self):
        return self.browser.session.app

    async def settle(self):
        """Return once the browser shows what the app has come to."""
        if not getattr(getattr(self.app.page, "playback", None), "playing", False):
            await asyncio.wait_for(self.app.settled(), 120)
        self.browser.painter.tell(mark=(mark := next(self.marks)))
        await asyncio.wait_for(self.page.evaluate(MARKED, mark), 30)

    async def resize(self, width, height):
        await self.page.set_viewport_size({"width": width, "height": height})
        async with asyncio.timeout(30):
            while self.app.size != SIZES[width, height]:
                await asyncio.sleep(0.002)

    async def look(self, name):
        """Note the flaws of the page that is showing, at each size."""
        self.met.add(type(self.app.page))
        await self.settle()
        wanted = None
        for width, height in SIZES:
            self.cut.clear()
            await self.resize(width, height)
            await self.settle()
            flaws = await self.page.evaluate(FLAWS)
            offered, page = self.app.frame.canvas.actions(), self.app.page
            mains = [each.action for each in page.live_keys() if each.main and each.button][:1]
            if wanted is None:  # what the digits choose is a page's main thing
                wanted = offered & {page.action_for(digit) for digit in "123456789"}
            flaws += [f"{action} is missing" for action in {*wanted, *mains} - offered]
            flaws += [f"“{text}” is cut" for text in self.cut]
            self.flaws += [f"{name} at {width}×{height}: {flaw}" for flaw in flaws]
            if PICTURES:
                await self.page.screenshot(path=f"{PICTURES}/{name}-{width}x{height}.png")

    async def do(self, *keys):
        for key in keys:
            self.app.press(key)
            await self.settle()

    async def explore(self, name):
        """Look at this page, and at each new kind of page that one of its buttons lays over it."""
        app = self.app
        await self.look(name)
        page = app.page
        for action in [each.action for each in page.live_keys() if each.button]:
            if action and action != "back" and not action.startswith("app.") and app.page is page:
                pages = list(app.pages)
                with pytest.MonkeyPatch.context() as patch:  # it stays, for its next button
                    for leaving in ("go", "switch", "pop"):
                        patch.setattr(app, leaving, lambda *_: None)
                    app.run_action(action)
                if type(app.page) not in self.met:
                    await self.explore(type(app.page).__name__)
                while len(app.pages) > len(pages):
                    app.pop()


@pytest.fixture
async def phone(unstarted, monkeypatch):
    monkeypatch.setattr("bandit_tui.classroom.inbox.RESIZE_SECONDS", 0)
    monkeypatch.setattr("bandit_tui.features.common.saved_game.fresh_seed", lambda: 7)
    served = await unstarted.start(WebOptions(0))
    async with async_playwright() as playwright:
        chromium = await playwright.chromium.launch(
            executable_path=CHROMIUM, args=["--disable-gpu"]
        )
        page = await chromium.new_page(
            viewport={"width": 390, "height": 844},
            color_scheme=os.environ.get("PHONE_COLOURS", "light"),
            reduced_motion="reduce",
            has_touch=True,
            is_mobile=True,
        )
        errors, phone = [], Phone(served, page)
        page.on("pageerror", lambda error: errors.append(error.stack))
        await page.add_init_script(AWAIT_MARKS)
        await page.goto(served.server.address.web.link(served.room.roster.join_code))
        await expect(page.get_by_role("textbox"), f"{errors}").to_be_focused(timeout=30_000)
        paint = Canvas.paint

        def paint_and_note_cuts(canvas, x, y, cells, inks):
            inside = 0 <= y < canvas.height and x >= 0
            lost = cells[max(canvas.width - x, 0) if inside else 0 :]
            if canvas.in_browser and any(map(str.isalnum, lost)):
                phone.cut.add("".join(cells).strip())
            paint(canvas, x, y, cells, inks)

        monkeypatch.setattr(Canvas, "paint", paint_and_note_cuts)
        yield phone
        await chromium.close()
    assert errors == []


async def join(phone, noted=True):
    await phone.page.get_by_role("textbox").fill("Ada Lovelace")
    await phone.page.get_by_role("button", name="Join").tap()
    await phone.page.wait_for_url(lambda url: "#" not in url)
    await phone.served.until(lambda: phone.app and phone.app.places)
    if noted:
        await phone.page.get_by_role("button", name="noted").tap()
        await phone.page.get_by_role("button", name="Learn").first.wait_for()


async def test_every_page_of_the_game_fits_every_phone(phone):
    await join(phone)
    app = phone.app
    app.action_visit("play")
    await phone.do(*"123" * 3)
    await phone.look("play-begun")
    await phone.do(*"2" * 11)
    await phone.explore("reveal")
    for route in app.places:
        app.action_visit(route)
        await phone.explore(route.replace(" ", "-"))
    for name, route, keys in [
        ("help", "play", ["question_mark"]),
        ("more", "play", ["ctrl+p"]),
        ("match", "versus", ["enter", "1"]),
        ("match-result", "versus", ["1"] * 19),
        ("best-answer", "best", ["1", "2", "3"] * 11 + ["right"]),
        ("best-reveal", None, ["enter"]),
        ("scenario", "scenarios", ["enter", "1"]),
        ("four-in-a-row", "tree", ["4", "s"]),
        ("notice", "tree", ["n"]),
        ("tic-tac-toe", "tree", ["g", "5"]),
        ("lesson-game", "learn", ["home", "enter", "1"]),
        ("lesson", "learn", ["home", "down", "enter"]),
        ("experiment", None, ["1"]),
        ("answer", None, ["enter"]),
        ("lesson-end", None, ["enter", "1", "enter"] * 2 + ["enter"]),
        ("replay", "watch", ["right", "right", "right"]),
        ("zoom", None, ["z"]),
        ("beliefs", "practice", ["1", "2", "b", "h"]),
    ]:
        if route:
            app.action_visit(route)
        await phone.do(*keys)
        await phone.look(name)

    pages = {route.load() for route in OPEN_TO_STUDENTS.values()}
    assert {page for page in pages if isinstance(page, type)} <= phone.met
    assert not phone.flaws, "\n".join(phone.flaws)


async def test_every_page_of_a_class_fits_every_phone(phone, newcomer):
    await phone.look("name")
    await join(phone, noted=False)
    room = phone.served.room
    await phone.look("code")
    await phone.do("enter")
    await phone.look("lobby")
    await phone.do("z")
    await phone.look("sign-out")
    await phone.do("escape")
    room.rounds.start(Round(Deal(Instance([0.2, 0.5, 0.7]), 6, seed=1)))
    await phone.settle()
    await phone.look("round")
    await phone.do(*"123333")
    await phone.look("round-done")
    room.rounds.latest.reveal()
    await phone.settle()
    await phone.look("round-reveal")
    await phone.do("enter")
    await phone.look("tour")
    room.questions.start(Question(Wording.of_step(lessons()[1], 0)))
    await phone.settle()
    await phone.look("question")
    room.questions.latest.end()
    room.designs.start(Design("3", 20))
    await phone.settle()
    await phone.look("design")
    await phone.page.get_by_role("textbox").fill("mean")
    await phone.page.get_by_role("button", name="hand in").last.tap()
    await phone.served.until(lambda: room.designs.latest.hand_ins)
    room.designs.latest.reveal()
    await phone.page.get_by_role("button", name="You").wait_for(timeout=60_000)
    await phone.settle()
    await phone.look("design-ranking")
    assert not phone.flaws, "\n".join(phone.flaws)


async def test_back_closes_a_page_at_a_time_and_a_reload_keeps_them(phone):
    await join(phone)
    page, app = phone.page, phone.app
    button = partial(page.get_by_role, "button")

    async def comes_to(*names):
        await phone.served.until(lambda: [type(each).__name__ for each in app.pages] == [*names])
        async with asyncio.timeout(30):  # the page's policy forbids `wait_for_function`'s eval
            while await page.evaluate("history.state") != app.frame.depth:
                await asyncio.sleep(0.02)

    await button(name=re.compile("^Play")).first.tap()
    await button(name="set up").tap()
    await comes_to("PlayPage", "FormPage")
    await page.get_by_role("textbox", name="Tosses").fill("7")
    await button(name="help").tap()
    await comes_to("PlayPage", "FormPage", "HelpPage")
    await page.reload()
    await expect(page.get_by_text("Type over a value")).to_be_visible()
    await page.go_back()
    await comes_to("PlayPage", "FormPage")
    await expect(page.get_by_role("textbox", name="Tosses")).to_have_value("7")
    await button(name="back").tap()  # the page's own way back leaves no entry behind
    await comes_to("PlayPage")
    await page.go_back()
    await comes_to("LobbyPage")
    await page.go_back()
    assert page.url == "about:blank"


async def test_a_tossed_coin_flips_and_no_other(phone):
    await join(phone)
    phone.app.motion = True
    phone.app.action_visit("play")
    await phone.settle()
    await phone.page.evaluate("""() => {
        window.flipped = [];
        for (const [number, coin] of document.querySelectorAll(".is-disc div").entries()) {
            coin.animate = () => flipped.push(number + 1);
        }
    }""")
    await phone.do("2", "2", "3")
    assert await phone.page.evaluate("flipped") == [2, 2, 3]


async def test_a_list_scrolls_under_the_thumb_and_stays_there(phone):
    await join(phone)
    await phone.do("ctrl+p")
    await phone.resize(320, 568)
    await phone.settle()
    last = phone.page.locator(".is-scroll button").last
    await expect(last).not_to_be_in_viewport()
    screen = await phone.page.context.new_cdp_session(phone.page)
    for _ in range(2):
        for kind, y in [("Start", 480), *(("Move", y) for y in range(420, 40, -60)), ("End", 0)]:
            points = [{"x": 160, "y": y}] if y else []
            touch = {"type": f"touch{kind}", "touchPoints": points}
            await screen.send("Input.dispatchTouchEvent", touch)
    await expect(last).to_be_in_viewport()
    phone.app.redraw()
    await phone.settle()
    await expect(last).to_be_in_viewport()
    assert phone.app.page.cursor == 0


@pytest.mark.parametrize("left", [(320, 290), (844, 130)])  # by a keyboard
async def test_a_forms_field_and_main_button_stay_above_the_keyboard(phone, left):
    await join(phone)
    page = phone.page
    await phone.resize(left[0], {320: 568, 844: 390}[left[0]])
    phone.app.action_visit("play")
    await phone.do("s")
    field, go = page.get_by_role("textbox", name="Batch"), page.locator(".main")
    await field.tap()
    await page.set_viewport_size({"width": left[0], "height": left[1]})
    await phone.served.until(lambda: phone.app.size[1] == 13)
    await page.keyboard.type("x")
    await phone.served.until(lambda: phone.app.page.fields[-1].value.endswith("x"))
    await expect(go).to_be_in_viewport(ratio=0.99)
    await go.tap()
    await phone.served.until(lambda: phone.app.page.mistake)
    for needed in (field, page.locator(".is-paragraph .bad")):
        await expect(needed).to_be_in_viewport(ratio=0.99)


async def test_the_enter_that_ends_a_composition_in_safari_submits_nothing(phone):
    field = phone.page.get_by_role("textbox")
    await field.fill("李")
    await field.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    await field.fill("李娜")
    await field.press("Enter")
    await phone.served.until(lambda: phone.served.room.roster.present)
    assert [student.name for student in phone.served.room.roster.present] == ["李娜"]


async def test_the_page_says_what_to_try_when_the_class_cant_be_had(phone):
    await join(phone)
    page, status = phone.page, phone.page.get_by_role("status")
    await page.clock.install()

    async def says(words):
        async with asyncio.timeout(30):
            while words not in await status.inner_text():
                await page.clock.fast_forward(9000)

    await page.evaluate("""window.usual = WebSocket, window.opened = 0,
        window.WebSocket = class { constructor() { opened++ } close() {} }, 0""")  # they all hang
    await page.context.set_offline(True)
    phone.browser.drop()
    await says("Wi-Fi")
    assert await page.evaluate("opened") == 0  # Firefox would delay the one that could work
    await page.context.set_offline(False)
    await says("Private Relay")
    await page.evaluate("window.WebSocket = usual, dispatchEvent(new Event('online'))")
    await page.clock.run_for(13_000)
    await expect(status).to_have_text("", timeout=30_000)
    await page.evaluate("window.fetch = () => Promise.reject(new TypeError()), 0")  # none answers
    phone.browser.session.dismiss(STOPPED)
    await expect(status).to_contain_text("has been stopped", timeout=30_000)
