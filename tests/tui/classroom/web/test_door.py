"""The web door's rules, tried on its socket without a browser."""

import asyncio
import json
import logging
import re
import ssl
import subprocess

import aiohttp
import numpy as np
import pytest
import zxingcpp

from bandit_engine.core import BanditError
from bandit_engine.environments import Instance
from bandit_engine.running import Deal
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.address import WebAddress
from bandit_tui.classroom.hosting import ServeOptions, WebOptions, open_class
from bandit_tui.classroom.web.painter import BrowserPainter
from bandit_tui.cli.serve import serve
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.palette import DARK
from programs import needs

CODE = "JOIN42"


class Tab:
    """Does with a socket what the page's script does."""

    def __init__(self, socket):
        self.socket, self.rows, self.figures, self.latest = socket, {}, {}, {}

    @property
    def text(self):
        rows = ("".join("".join(run[0]) for run in row) for row in self.rows.values())
        return "\n".join([*rows, *map(str, self.figures.values())])

    async def send(self, *message):
        await self.socket.send_json(message)

    async def until(self, holds):
        while not holds():
            message = await self.socket.receive(30)
            assert message.type is aiohttp.WSMsgType.TEXT, (self.text, self.latest)
            news = message.json()
            self.rows = ({} if "size" in news else self.rows) | news.get("rows", {})
            if "figures" in news:
                self.figures = {i: new or self.figures[i] for i, new in enumerate(news["figures"])}
            self.latest |= news

    async def see(self, text):
        await self.until(lambda: text in self.text)

    async def answer(self, typed, then):
        await self.send("type", 0, typed)
        await self.send("key", "enter")
        await self.see(then)

    async def farewell(self):
        await self.until(lambda: "farewell" in self.latest)
        return self.latest["farewell"]

    def vanish(self):
        self.socket._response.connection.transport.abort()

    async def closed(self):
        async with asyncio.timeout(30):
            async for _ in self.socket:
                pass


class Site:
    def __init__(self, served, http):
        self.served, self.http = served, http

    async def start(self, options=None, **limits):
        await self.served.start(options or WebOptions(0), **limits)
        self.room, self.port = self.served.room, self.served.web._sock.getsockname()[1]
        self.origin = self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def socket(self, cookie="", window="", **options):
        options = {"origin": self.origin, "headers": {"Cookie": cookie}, **options}
        return Tab(await self.http.ws_connect(f"{self.url}/socket?window={window}", **options))

    async def open(self, code=CODE, cookie="", size=(80, 24), **options):
        tab = await self.socket(cookie, **options)
        await tab.send("hello", *size, False, True, False, code)
        return tab

    async def join(self, name, **options):
        tab = await self.open(**options)
        await tab.see("What is your name?")
        await tab.answer(name, "Welcome")
        return tab

    async def set_cookie(self, tab, origin=None):
        headers = {"Origin": origin or self.origin, "Ticket": tab.latest["ticket"]}
        async with self.http.put(f"{self.url}/cookie", headers=headers) as response:
            return response.headers.get("Set-Cookie", "")

    async def cookie(self, tab):
        return (await self.set_cookie(tab)).partition(";")[0]


@pytest.fixture
async def unopened(unstarted):
    async with aiohttp.ClientSession(cookie_jar=aiohttp.DummyCookieJar()) as http:
        yield Site(unstarted, http)


@pytest.fixture
async def site(unopened):
    return await unopened.start()


async def test_without_the_flag_there_is_no_web_door(served):
    assert (served.web, served.server.address.web) == (None, None)
    with pytest.raises(BanditError, match="need --web"):
        serve(headless=True, web_port=0)


def test_a_scanner_reads_the_link_from_the_qr_code():
    modules = np.array(WebAddress("http://10.1.20.30:8080/").qr("K7MPX2"))
    picture = np.where(modules, 0, 255).astype(np.uint8).repeat(4, 0).repeat(4, 1)
    assert zxingcpp.read_barcode(picture).text == "http://10.1.20.30:8080/#K7MPX2"


async def test_the_page_is_small_stands_alone_and_is_all_that_is_served(site):
    async with site.http.get(site.url) as response:
        page, policy = await response.read(), response.headers["Content-Security-Policy"]
    assert len(page) < 60_000
    assert not re.search(rb"""(src|href)=["'](?!data:)""", page)
    assert policy.startswith("default-src 'none'")
    assert "unsafe" not in policy
    assert f"ws://127.0.0.1:{site.port}" in policy.split()
    for path in ("teacher", "console", "page/class.js", "%2e%2e/class.sqlite3", "cookie"):
        async with site.http.get(f"{site.url}/{path}") as response:
            assert response.status == 404


@pytest.mark.parametrize("origin", [None, "null", "http://127.0.0.1:1", "https://127.0.0.1:{port}"])
async def test_a_socket_or_a_cookie_for_another_origin_is_refused(site, origin):
    origin = origin and origin.format(port=site.port)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await site.socket(origin=origin)
    assert await site.set_cookie(await site.join("Ada"), origin or "none") == ""


async def test_behind_a_proxy_the_public_origin_is_let_in_and_its_cookie_is_secure(unopened):
    site = await unopened.start(WebOptions(0, "https://Class.example:443/bandits"))
    site.origin = "https://class.example"
    cookie = await site.set_cookie(await site.join("Ada"))
    assert {"HttpOnly", "SameSite=Strict", "Secure"} < set(cookie.split("; "))
    assert "Path" not in cookie
    web = site.served.server.address.web
    assert (web.link("A B#"), web.warning) == ("https://class.example/bandits/#A%20B%23", "")


async def test_a_ticket_is_good_once_and_a_cookie_only_for_its_own_student(site):
    ada, _ = await site.join("Ada"), await site.join("Grace")
    cookie = await site.cookie(ada)
    assert await site.cookie(ada) == ""
    assert site.room.roster.named("Ada").code not in cookie
    for forged in (cookie.replace("=1.", "=2."), cookie[:-1], f"{cookie}é"):
        await (await site.open("", forged)).see("What is the code?")
    await (await site.open("", cookie)).see("Welcome, Ada")
    assert "terminal" not in ada.text
    assert "another window" in await ada.farewell()
    assert not ada.latest["retry"]


async def test_a_reset_signs_a_browser_out_and_a_removal_bars_it(site):
    roster = site.room.roster
    ada, grace = [await site.cookie(await site.join(name)) for name in ("Ada", "Grace")]
    roster.reset_code(roster.named("Ada"))
    roster.remove(roster.named("Grace"))
    assert "removed" in await (await site.open("", grace)).farewell()
    back = await site.open("", ada)
    await back.see("What is the code?")
    await back.answer(roster.named("Ada").code, "Welcome, Ada")
    await (await site.open("", await site.cookie(back))).see("Welcome, Ada")


async def test_a_window_that_loses_its_socket_keeps_its_page_and_its_place(unopened):
    site = await unopened.start(connections=1)
    ada = await site.join("Ada", window="w")
    cookie = await site.cookie(ada)
    await ada.send("key", "?")
    await ada.see("Help")
    ada.vanish()
    assert "class is full" in await (await site.open(window="w")).farewell()
    back = await site.open("", cookie, (100, 30), window="w")
    await back.until(lambda: back.latest.get("size") == [100, 30])
    assert "Help" in back.text
    again = await site.open("", cookie, window="w")  # before the server has missed the last
    await again.see("Help")
    await back.closed()
    await again.socket.close()
    await site.served.until(lambda: not site.room.roster.present)


async def test_a_page_that_is_reloaded_or_suspended_keeps_its_place(site):
    ada = await site.join("Ada", window="w")
    cookie = await site.cookie(ada)
    await ada.send("key", "?")
    await ada.see("Help")
    await ada.socket.close(code=aiohttp.WSCloseCode.GOING_AWAY)
    await asyncio.sleep(0.05)
    await (await site.open("", cookie, window="w")).see("Help")


async def test_a_campuss_cookies_dont_hide_ours(site):
    cookie = await site.cookie(await site.join("Ada"))
    campus = "; ".join(f"other{number}={'x' * 4000}" for number in range(10))
    await (await site.open("", f"{campus}; {cookie}")).see("Ada")


async def test_a_window_that_comes_back_by_itself_gives_way_to_the_device_in_use(site):
    old = await site.join("Ada", window="old")
    cookie = await site.cookie(old)
    old.vanish()
    in_use = await site.served.join("join", site.room.roster.named("Ada").code)
    back = await site.open("", cookie, window="old&unasked")
    assert "another window" in await back.farewell()
    await in_use.press("p", "Toss 1 of 20")
    await (await site.open("", cookie, window="old")).see("Welcome, Ada")
    assert "another window" in await in_use.farewell()


async def test_a_dropped_socket_loses_neither_a_typed_code_nor_a_name_just_taken(site):
    first = await site.open("", window="w")
    await first.see("What is the code?")
    await first.answer(CODE, "What is your name?")
    first.vanish()
    second = await site.open("", window="w&unasked")
    await second.see("What is your name?")
    await second.answer("Ada", "Welcome")
    second.vanish()  # before it has its cookie
    third = await site.open("", window="w&unasked")
    await third.see("Welcome, Ada")
    assert await site.cookie(third)
    await (await site.open("", window="w")).see("What is the code?")


async def test_a_tap_counts_only_on_the_screen_that_the_browser_was_showing(site, guarded):
    ada = await site.join("Ada")
    lobby = ada.latest["screen"]
    site.room.rounds.start(Round(Deal(Instance([0.13, 0.57, 0.91]), 9, 7)))
    await ada.see("Toss 1 of 9")
    game = ada.latest["screen"]
    for seen in ([lobby, 9000, False], [game, 200, False], [game, 9000, True]):
        await ada.send("tap", "toss(0)", seen)
        await ada.send("key", "1", seen)
    await ada.send("key", "2", [game, 10**400, False])
    await ada.see("Toss 2 of 9")
    assert site.room.rounds.latest.entries[site.room.roster.named("Ada")].positions == [1]


async def test_wrong_codes_slow_both_doors_and_are_logged_without_the_code(unopened, caplog):
    caplog.set_level(logging.INFO, "bandit_tui")
    site = await unopened.start(wrong_code_seconds=0.01)
    tab = await site.open("GUESS1")
    await tab.see("Wrong code")
    await tab.send("type", 0, "GUESS2")
    await tab.send("key", "enter")
    await site.served.until(lambda: caplog.text.count("Refused") == 2)
    assert site.served.server.admission.delay == 0.02
    await tab.answer(CODE.lower(), "What is your name?")
    assert not re.search(f"GUESS|{CODE}", caplog.text, re.IGNORECASE)


async def test_the_rules_for_names_hold_and_none_leads_to_the_console(site):
    await site.served.join("Ada")
    tab = await site.open()
    await tab.see("What is your name?")
    await tab.answer("teacher", "kept for the server")
    site.room.roster.lock(True)
    await tab.answer("Bea", "no new names")
    await tab.answer("ada", "in the class already")
    await tab.answer(CODE, "not the personal code")
    assert "ticket" not in tab.latest


async def test_both_doors_share_the_classs_places(unopened):
    site = await unopened.start(connections=2)
    ada, _ = await site.join("Ada"), await site.served.join("Grace")
    assert "class is full" in await (await site.open()).farewell()
    await ada.socket.close()
    await site.served.until(lambda: len(site.served.web.browsers) == 0)
    await site.join("Bea")


async def test_a_message_presses_only_what_is_on_the_screen(site):
    ada = await site.join("Ada")
    site.room.rounds.start(Round(Deal(Instance([0.13, 0.57, 0.91]), 3, 7)))
    await ada.see("Toss 1 of 3")
    for action in ("toss(5)", "toss(0) ", "hint", "new_game", "app.visit('lab')", "app.quit()"):
        await ada.send("tap", action)
    for key in ("ctrl+c", "ctrl+p", "h", "n", "toss(0)", "11", ""):
        await ada.send("key", key)
    await ada.send("type", 0, "1")
    for nonsense in ("", "{", "[" * 4000, "7", '["key"]', '["key", 1]', '["key", "\\ud800"]'):
        await ada.socket.send_str(nonsense)
    await ada.send("tap", "toss(2)")
    await ada.see("Toss 2 of 3")
    assert site.room.rounds.latest.tosses_of(site.room.roster.named("Ada")) == 1


async def test_the_size_of_a_screen_is_bounded(site):
    tab = await site.open(size=(10**9, 10**9))
    await tab.until(lambda: tab.latest.get("size") == [250, 80])
    await tab.send("size", -5, 30)
    await tab.until(lambda: tab.latest["size"] == [80, 30])


async def test_a_flood_or_a_huge_message_ends_only_its_own_socket(site):
    ada, flo, hugo = [await site.join(name) for name in ("Ada", "Flo", "Hugo")]
    for _ in range(12):
        await flo.send("tap", "x" * 4000)
    await hugo.send("tap", "x" * 5000)
    assert "too much at once" in await flo.farewell()
    await hugo.closed()
    await ada.send("key", "p")
    await ada.see("Toss 1 of 20")


async def test_an_idle_browser_is_sent_home_though_its_pings_are_answered(unopened):
    site = await unopened.start(idle_seconds=0.1)
    tab = await site.open()
    async with asyncio.timeout(30):
        while "farewell" not in (news := await tab.socket.receive_json()):
            await tab.send("ping")
    assert "idle" in news["farewell"]


async def test_a_socket_that_answers_no_ping_is_dropped(unopened):
    site = await unopened.start(silent_seconds=0.1, away_seconds=0)
    await (await site.open(autoping=False)).closed()
    await site.served.until(lambda: not site.served.web.browsers)


async def test_connections_without_a_code_make_way(unopened):
    site = await unopened.start(logins=4)
    idle = [await asyncio.open_connection("127.0.0.1", site.port) for _ in range(10)]
    await site.join("Ada")
    assert await asyncio.wait_for(idle[0][0].read(), 30) == b""
    for _, writer in idle:
        writer.close()


async def test_a_browser_that_gives_no_code_in_time_is_told_so(unopened):
    site = await unopened.start(login_seconds=1)
    ada, late = await site.open(), await site.open("")
    assert "in time" in await late.farewell()
    await ada.see("What is your name?")
    await ada.answer("Ada", "Welcome")


async def test_clients_that_vanish_or_talk_nonsense_leave_nothing_behind(unopened, caplog):
    site = await unopened.start(away_seconds=0.05)
    for first in (b"\x16\x03\x01 not HTTP\r\n\r\n", b"GET /socket HTTP/1.1\r\n", b""):
        _, writer = await asyncio.open_connection("127.0.0.1", site.port)
        writer.write(first)
        await asyncio.sleep(0.01)
        writer.close()
    await (await site.socket()).socket.send_str("no greeting")
    ada = await site.join("Ada")
    cookie = await site.cookie(ada)
    for turns in (0, 1, 3, 10, 100):
        tab = await site.open("", cookie)
        for _ in range(turns):
            await asyncio.sleep(0)
        tab.vanish()
    await ada.socket.close()
    await site.served.until(lambda: not (site.served.web.browsers or site.room.watchers))
    assert not site.room.roster.present
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []


def test_a_slow_socket_gets_the_latest_frame_and_only_the_rows_that_differ():
    painter = BrowserPainter(touch=False, dark=True)

    def paint(*lines):
        canvas = Canvas(4, 3)
        for y, line in enumerate(lines):
            canvas.write(0, y, line)
        painter.paint(Frame(canvas, DARK))

    paint("a", "b", "c")
    assert list(json.loads(painter.message())["rows"]) == ["0", "1", "2"]
    paint("x", "y", "c")
    paint("a", "b", ("李", "accent reverse"))
    row = [[["李", ""], "accent reverse"], [[" ", " "], ""]]
    assert json.loads(painter.message()) == {"rows": {"2": row}}


@needs("openssl", "openssl")
async def test_it_serves_tls_from_a_certificate_and_names_a_bad_one(unopened, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *files], check=True, capture_output=True)
    for given, said in [
        ((certificate, None), "both in PEM"),
        ((tmp_path / "no", key), "Can't read"),
    ]:
        plan = ServeOptions("default", "127.0.0.1", 0, web=WebOptions(0, None, *given))
        with pytest.raises(BanditError, match=said), open_class(plan):
            pass
    site = await unopened.start(WebOptions(0, None, certificate, key))
    with pytest.raises(aiohttp.ClientError):
        await site.open()
    site.origin = site.url = f"https://127.0.0.1:{site.port}"
    await site.join("Ada", ssl=ssl.create_default_context(cafile=certificate))
    assert site.served.server.address.web.short == f"https://localhost:{site.port}"


@pytest.mark.parametrize(
    "url", ["example.edu", "ftp://a", "https://", "https://a/?b", "http://a:x"]
)
def test_a_web_address_that_no_link_can_be_made_of_is_refused(url):
    with pytest.raises(BanditError, match="--web-url"):
        WebAddress.parse(url)
