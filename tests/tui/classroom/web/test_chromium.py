"""The real command in a real Chromium: on a phone by touch, and on a laptop by keyboard."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from terminal import BANDIT_TUI

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium")
pytestmark = pytest.mark.skipif(
    not CHROMIUM, reason="needs Chromium: apt install chromium, or set CHROMIUM to its path"
)
expect.set_options(timeout=30_000)

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
MEANS = "0.13,0.57,0.91"
KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(url) { super(url); window.latestSocket = this; }
}"""
# A test acts at once, so the page is told that each screen has long been showing.
UNHURRIED = """{
    let now = 0;
    Object.defineProperty(performance, "now", { value: () => now += 5000, configurable: true });
}"""
WAKE_IN_A_HURRY = """() => {
    const usual = setTimeout;
    window.setTimeout = (call, wait, ...values) => usual(call, wait / 50, ...values);
    document.dispatchEvent(new Event("visibilitychange"));
    window.setTimeout = usual;
}"""
SMALL_TARGETS = """[...document.querySelectorAll("#screen :is(button, input)")]
    .filter((each) => Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.ariaLabel)"""


class Window:
    """A student's browser, with a note of all that it asked for and was sent."""

    def __init__(self, context):
        context.add_init_script(KEEP_SOCKETS)
        context.add_init_script(UNHURRIED)
        self.context, self.page = context, context.new_page()
        self.asked, self.received, self.errors = [], [], []
        self.page.on("request", lambda request: self.asked.append(request.url))
        self.page.on("websocket", self._note_socket)
        self.page.on("pageerror", lambda error: self.errors.append(error))

    def _note_socket(self, socket):
        self.asked.append(socket.url)
        socket.on("framereceived", lambda frame: self.received.append(frame))

    @property
    def text(self):
        return self.page.locator("#rows").inner_text()

    def see(self, text):
        expect(self.page.locator("#screen:not([inert]) #rows")).to_contain_text(text)

    def tap(self, label, then):
        self.page.get_by_role("button", name=re.compile(label, re.IGNORECASE)).last.tap()
        self.see(then)
        assert self.page.evaluate(SMALL_TARGETS) == []

    def press(self, key, then):
        self.page.keyboard.press(key)
        self.see(then)

    def answer(self, label, text, then):
        expect(self.page.get_by_role("textbox", name=label)).to_be_focused()
        self.page.keyboard.type(text)
        self.press("Enter", then)

    def signed_in(self):
        """The code leaves the address bar once the cookie is set."""
        expect(self.page).not_to_have_url(re.compile("#"))


@pytest.fixture(scope="module")
def chromium():
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def window(chromium):
    opened = []

    def open_window(url, device, **options):
        opened.append(Window(stack.enter_context(chromium.new_context(**device, **options))))
        opened[-1].page.goto(url)
        return opened[-1]

    with ExitStack() as stack:
        yield open_window
    assert [error for each in opened for error in each.errors] == []


def serve(hall, port="0", *flags):
    """Returns the link that the QR code holds."""
    hall.serve("--web", "--web-port", port, "--address", "127.0.0.1", *flags)
    return re.findall(r"Browsers: +(\S+)", hall.announced)[0]


def test_a_phone_joins_a_class_list_by_its_personal_code_and_hands_in_a_formula(hall, window):
    (path := hall.folder / "class.csv").write_text("name\nAda King\n")
    ada = window(serve(hall, "0", "--roster", path), PHONE)
    code = subprocess.check_output([BANDIT_TUI, "export", "codes"], text=True).split(",")[-1]
    ada.page.get_by_role("textbox", name="Code").fill(code.strip().lower())
    ada.tap("Join", "Welcome, Ada King")
    teacher = hall.teacher()
    teacher.send("f")
    teacher.see("Problem")
    teacher.send("\r")
    ada.see("not handed in")
    expect(ada.page.get_by_role("textbox")).not_to_be_focused()  # the keyboard would hide the list
    ada.tap("a noisy mean", "It loses")
    ada.page.get_by_role("textbox").fill("mean + 1 / pulls")
    ada.tap("^hand in", "✓ handed in")
    ada.page.reload()
    expect(ada.page.get_by_role("textbox")).to_have_value("mean + 1 / pulls")


def test_a_phone_plays_a_round_beside_openssh_through_every_interruption(hall, window):
    link = serve(hall)
    assert "plain HTTP" in hall.announced
    teacher, grace = hall.teacher(), hall.student("Grace", hall.code)
    ada = window(link, PHONE)
    ada.page.get_by_role("textbox", name="Your name").tap()
    keyboard = ada.context.new_cdp_session(ada.page)
    for word in ("A", "Ad", "Adz"):  # a phone's keyboard composes a word, and then corrects it
        caret = {"selectionStart": len(word), "selectionEnd": len(word)}
        keyboard.send("Input.imeSetComposition", {"text": word, **caret})
        expect(ada.page.get_by_role("textbox")).to_have_value(word)
    keyboard.send("Input.insertText", {"text": "Ada"})
    ada.tap("Join", "Welcome")
    ada.signed_in()
    hall.start_round(teacher, "6", MEANS)
    ada.see("1 of 6")
    grace.see("Toss 1 of 6")
    grace.look()
    grace.send("123123")

    ada.tap("coin 1", "2 of 6")
    expect(ada.page.locator("[aria-live]")).to_have_text(re.compile("Coin 1: (heads|tails)"))
    ada.page.reload()
    ada.see("2 of 6")
    ada.tap("coin 2", "3 of 6")

    with ada.page.expect_websocket():
        ada.page.evaluate("latestSocket.close(1000)")
    ada.tap("coin 3", "4 of 6")

    ada.page.set_viewport_size({"width": 844, "height": 390})
    expect(ada.page.locator("#screen")).to_have_css("width", "844px")
    ada.tap("coin 3", "5 of 6")
    ada.page.set_viewport_size(PHONE["viewport"])

    hall.process.kill()
    hall.process.wait()
    expect(ada.page.get_by_role("status")).to_have_text("Reconnecting…")
    serve(hall, re.findall(r":(\d+)/", link)[0])
    ada.see("5 of 6")
    ada.tap("coin 3", "6 of 6")
    ada.tap("coin 3", "Waiting for your teacher")
    assert not re.search(r"0\.13|0\.57|0\.91|13%|57%|91%|\d{12}", "".join(ada.received))

    hall.teacher().send("r")
    ada.see("91%")
    assert "91%" in "".join(ada.received)
    ada.tap("^replay", "Its counts")
    ada.tap("^skip", "tossed coin")
    ada.tap("^back", "91%")
    ada.tap("^review", "Review")

    tossed = [(row["student"], row["position"]) for row in hall.exported("tosses")]
    assert "".join(coin for name, coin in tossed if name == "Ada") == "123333"
    site = link.partition("#")[0].removeprefix("http")
    assert {re.sub("^(http|ws)|[#?].*", "", url) for url in ada.asked} == {
        site + path for path in ("", "socket", "cookie")
    }
    assert not re.search(f"{hall.code}|Traceback", hall.log.read_text())


def test_a_laptop_plays_by_keyboard_and_moves_to_ssh_and_back(hall, window):
    address = serve(hall).partition("#")[0]
    terminal = hall.student("Ada", hall.code)
    code = re.findall(r"personal code\D*?([A-Z0-9]{6})", terminal.text)[0]
    terminal.send("p1")
    terminal.see("Toss 2 of 20")

    ada = window(address, LAPTOP, color_scheme="light")
    ada.answer("Code", "guess", "Wrong code")
    ada.page.keyboard.press("ControlOrMeta+a")
    ada.answer("Code", code.lower(), "Toss 2 of 20")
    terminal.see("another window")
    ada.press("2", "Toss 3 of 20")
    ada.page.keyboard.press("ArrowRight")
    ada.press("Enter", "Toss 4 of 20")
    ada.page.get_by_role("button", name="coin 3").focus()
    ada.press("Enter", "Toss 5 of 20")
    ada.press("?", "Help")
    ada.press("Escape", "Toss 5 of 20")
    assert not re.search("[\u2500-\u259f\u2800-\u28ff]", ada.text), "a glyph was left to the font"

    expect(ada.page.locator("html")).to_have_css("background-color", "rgb(251, 250, 246)")
    ada.page.emulate_media(color_scheme="dark")
    expect(ada.page.locator("html")).to_have_css("background-color", "rgb(18, 21, 28)")

    hall.student("join", code, see="Toss 5 of 20")
    expect(ada.page.get_by_role("alert")).to_contain_text("another window")
    ada.page.get_by_role("button", name="Connect again").click()
    ada.see("Toss 5 of 20")
    ada.press("s", "Set up a game")
    ada.page.get_by_role("textbox", name="Tosses").fill("7")
    ada.press("Enter", "Toss 1 of 7")

    ada.page.keyboard.press("q")
    expect(ada.page.get_by_role("alert")).to_contain_text(code)
    ada.page.get_by_role("button", name="Sign out").click()
    ada.see("What is the code?")
    assert ada.context.cookies() == []


def test_a_phone_keeps_its_form_drops_stray_taps_and_signs_out_of_every_tab(hall, window):
    link = serve(hall)
    hall.start_round(hall.teacher(), "9", MEANS)
    ada = window(link.partition("#")[0], PHONE)
    page = ada.page
    for label, typed, then in (("Code", hall.code, "your name"), ("Your name", "Ada", "Join")):
        page.get_by_role("textbox", name=label).fill(typed)
        with page.expect_websocket():
            page.evaluate("latestSocket.close(4001)")
        expect(page.get_by_role("textbox", name=label)).to_have_value(typed)
        if label == "Code":
            ada.tap("Join", then)

    page.evaluate("window.now = performance.now()")
    page.evaluate("Object.defineProperty(performance, 'now', { value: () => now })")
    page.evaluate("now += 5000")
    ada.tap("Join", "1 of 9")
    coin = page.get_by_role("button", name="coin 1")
    page.evaluate("now += 200")
    coin.tap()  # the second half of a double tap
    page.evaluate("now += 1000")
    ada.tap("coin 2", "2 of 9")

    hall.process.send_signal(signal.SIGSTOP)
    try:
        coin.tap()
        expect(page.get_by_role("status")).to_have_text("Waiting…")
        page.evaluate("(coin) => [1, 2, 3].forEach(() => coin.click())", coin.element_handle())
    finally:
        hall.process.send_signal(signal.SIGCONT)
    ada.see("3 of 9")
    ada.tap("coin 3", "4 of 9")
    assert [row["position"] for row in hall.exported("tosses")] == list("213")

    other = ada.context.new_page()
    other.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("another window")
    page.get_by_role("button", name="Sign out").tap()
    expect(other.get_by_role("alert")).to_have_text("You have signed out.")
    assert "Round" not in other.locator("#rows").text_content()
    ada.see("What is the code?")

    page.goto("about:blank")
    page.goto(link)
    ada.answer("Your name", "Grace", "1 of 9")
    ada.signed_in()
    ada.tap("^menu", "Welcome, Grace")
    ada.tap("^leave this browser|^sign out", "forget Grace")
    ada.tap("sign out", "What is the code?")
    assert ada.context.cookies() == []


class EmptyPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()


def test_the_browser_holds_to_the_guards_and_mends_a_socket_that_died_unnoticed(hall, window):
    link, name = serve(hall), "<img src=x onerror=a()>"
    ada = window(link, PHONE)
    ada.answer("Your name", name, name)
    assert ada.page.locator("img").count() == 0
    ada.signed_in()
    (cookie,) = ada.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Strict")
    assert ada.page.evaluate("document.cookie") == ""
    with pytest.raises(Exception, match=r"Content Security Policy|TrustedScript"):
        ada.page.add_script_tag(content="window.ran = true")

    with HTTPServer(("127.0.0.1", 0), EmptyPage) as other_site:  # the cookie goes to any port
        Thread(target=other_site.serve_forever, args=(0.01,), daemon=True).start()
        other = ada.context.new_page()
        other.goto(f"http://127.0.0.1:{other_site.server_port}/")
        opening = """(url) => new Promise((end) => {
            const socket = new WebSocket(url);
            socket.onopen = socket.onerror = (event) => end(event.type);
        })"""
        assert other.evaluate(opening, ada.asked[1]) == "error"
        other.close()
        other_site.shutdown()
    assert "/socket" in ada.asked[1]

    ada.tap("noted it", "Learn")
    ada.tap("^play", "1 of 20")
    with ada.page.expect_websocket():  # as after a locked screen
        ada.page.evaluate("latestSocket.send = latestSocket.onmessage = () => {}")
        ada.page.evaluate(WAKE_IN_A_HURRY)
    ada.tap("coin 1", "2 of 20")


def test_the_wheel_holds_the_page(tmp_path, request):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=request.config.rootpath,
        check=True,
        capture_output=True,
    )
    (wheel,) = tmp_path.glob("*.whl")
    script = "from bandit_tui.classroom.web import site; print(site.__file__, site.PAGE)"
    environ = os.environ | {"PYTHONPATH": str(wheel)}
    said = subprocess.check_output([sys.executable, "-c", script], env=environ, text=True)
    assert said.startswith(str(wheel))
    assert "new WebSocket" in said
