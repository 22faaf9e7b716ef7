"""Many apps in one process: what goes wrong with stock Textual and AsyncSSH, and mustn't here."""

import asyncio
import re
import sys
import weakref
from queue import Queue
from threading import Event
from types import SimpleNamespace

import pyte
import pytest
from textual import events
from textual.drivers.headless_driver import HeadlessDriver

from bandit_tui.classroom import frames, log, server
from bandit_tui.classroom import inbox as inboxes
from bandit_tui.classroom.frames import FrameBudget
from bandit_tui.classroom.hosting import keep_console
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.ssh.terminal_inbox import TerminalInbox
from bandit_tui.classroom.student.lobby import LobbyPage
from bandit_tui.classroom.teacher.overview import OverviewPage
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.painter import TerminalPainter
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.guard import InputGuard
from bandit_tui.ui.palette import DARK, LIGHT


async def test_a_class_that_connects_at_once_from_one_address_all_gets_in(served):
    connections = await asyncio.gather(*(served.connect(f"s{n}") for n in range(110)))
    assert not any(connection.is_closed() for connection in connections)
    assert len(served.logins) == 110


async def test_each_client_gets_its_own_colours_whatever_the_servers_are(served, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("TERM", "dumb")
    terminals = {
        "true": ({"env": {"COLORTERM": "truecolor"}}, {"38;2"}),
        "many": ({}, {"38;5"}),
        "few": ({"term_type": "linux"}, {"3"}),
        "none": ({"env": {"NO_COLOR": "1"}}, set()),
    }
    for name, (options, expected) in terminals.items():
        client = await served.join(name, **options)
        await client.press("p", "Toss 1 of 20")
        await client.press("s", "Set up a game")
        found = re.findall(r"\x1b\[(?:\d;)*(?:(38;[25])|(3)[0-7]\D)", client.received.decode())
        assert {"".join(groups) for groups in found} == expected, name
        assert client.received.isascii() == (name == "few")


async def test_a_finished_app_is_freed(served, monkeypatch):
    monkeypatch.setattr(server, "FEWEST_TO_SWEEP", 1)
    client = await served.join("Ada")
    app = weakref.ref(served.app_of("Ada"))
    await client.press("s", "Set up a game")
    await client.press("\x1b[B", "▶ Tosses")
    await client.press("\x1b[27u", "Welcome")
    await client.press("w", "Thompson")
    client.channel.get_connection().abort()
    await served.until(lambda: app() is None)


async def test_apps_that_overlap_leave_standard_output_alone(served):
    before = sys.stdout, sys.stderr
    clients = [await served.join("Ada"), await served.join("Grace")]
    assert (sys.stdout, sys.stderr) == before
    for client in clients:
        client.send("q")
        await client.farewell()
    assert (sys.stdout, sys.stderr) == before


async def test_a_crash_is_logged_without_locals_and_ends_one_session_politely(
    served, monkeypatch, caplog, capfd
):
    def fail(page):
        code = page.student.code
        raise RuntimeError(len(code))

    monkeypatch.setattr(LobbyPage, "action_open", fail)
    ada, grace = await served.join("Ada"), await served.join("Grace")
    code = ada.personal_code
    ada.send("\r")
    assert (await ada.farewell()).startswith("Sorry")
    assert b"RuntimeError" not in ada.received
    assert "RuntimeError: 6" in caplog.text
    assert code not in caplog.text + "".join(capfd.readouterr())
    await grace.press("?", "Help")


async def test_a_console_that_crashes_is_reopened_and_the_class_goes_on(
    served, monkeypatch, caplog
):
    opened = []

    def draw(page, canvas):
        opened.append(page.app)
        if page.app is opened[0]:
            raise RuntimeError("a slip")
        page.app.exit()

    monkeypatch.setattr(OverviewPage, "draw", draw)
    ada = await served.join("Ada")
    await keep_console(served.server, TerminalOptions(), HeadlessDriver)
    assert len(set(opened)) == 2
    assert "a slip" in caplog.text
    await ada.press("p", "Toss 1 of 20")


def test_a_log_that_is_stuck_keeps_a_bounded_backlog_and_says_what_it_left_out(monkeypatch):
    monkeypatch.setattr(log, "WAITING_LINES", 2)
    reached, reading, written = Event(), Event(), Queue()
    outlet = log.Outlet(lambda text: (reached.set(), reading.wait(), written.put(text)))
    outlet.write("a")
    reached.wait()
    for text in "bcde":
        outlet.write(text)
    reading.set()
    assert [written.get() for _ in range(3)] == ["a", "b", "c"]
    outlet.write("f")
    outlet.close()
    assert written.get() == "(2 lines were left out here.)\nf"


def fed_to(feed):
    """Stand in for an app."""
    return SimpleNamespace(feed=feed, guard=InputGuard())


async def heard(*chunks, until):
    """The events that an app would get, up to the key `until`."""
    inbox, events_heard = TerminalInbox(Limits(keys_a_second=1e6)), []
    delivering = asyncio.create_task(inbox.deliver(fed_to(events_heard.append), None))
    for chunk in chunks:
        inbox.put(chunk)
        await asyncio.sleep(0)
        while inbox._packets:
            await asyncio.sleep(0.001)
    async with asyncio.timeout(60):
        while until not in [getattr(event, "key", None) for event in events_heard]:
            await asyncio.sleep(0.005)
    delivering.cancel()
    return [event.key if isinstance(event, events.Key) else event for event in events_heard]


async def test_a_long_run_of_keys_is_cut_short():
    assert await heard(b"\x1b[C" * 2000, b"z", until="z") == ["right"] * 64 + ["z"]


async def test_keys_that_wait_their_turn_together_are_not_taken_for_a_paste():
    inbox, pressed = TerminalInbox(Limits(keys_a_second=1e6)), []
    for typed in "123123123123":
        inbox.put(typed.encode())
    await inbox.deliver(fed_to(pressed.append), idle_seconds=0)
    assert "".join(event.key for event in pressed) == "123123123123"


async def test_a_marked_paste_tosses_nothing():
    paste, _ = await heard(b"\x1b[200~" + b"1" * 2000 + b"\x1b[201~z", until="z")
    assert paste.text == "1" * 2000


@pytest.mark.parametrize(
    "nonsense", [b"\x1b[48;400;600;0;0t", b"\x1b[99999999u", b"\xe9", b"\x1b[<35;5;5M"]
)
async def test_a_resize_in_band_an_impossible_key_and_a_bad_byte_are_ignored(nonsense):
    assert await heard(nonsense + b"z", until="z") == ["z"]


async def test_a_lone_escape_and_a_character_in_two_packets_both_arrive():
    assert await heard(b"\xc3", b"\xa9", b"\x1b", until="escape") == ["é", "escape"]


async def test_costly_keys_get_a_tenth_of_the_time_and_a_held_one_does_not_pile_up(monkeypatch):
    inbox, waits, pressed = TerminalInbox(Limits()), [], []

    async def sleep(seconds):
        waits.append(seconds)

    def press(event):
        pressed.append(event.key)
        inbox.charge(0.1)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    monkeypatch.setattr(inboxes, "monotonic", lambda: sum(waits))
    inbox.put(b"1" * 40)
    await inbox.deliver(fed_to(press), idle_seconds=0)
    assert waits[:2] == [1 / 40] * 2
    assert sum(waits) == pytest.approx(40 * 0.1 * 10 - inboxes.CREDIT_SECONDS)
    inbox.put(b"\x1b[C" * 20 + b"2" * 5)
    await inbox.deliver(fed_to(press), idle_seconds=0)
    assert pressed[40:] == ["right"] * 3 + ["2"] * 5


async def test_frames_take_turns_and_wait_while_the_process_is_busy(monkeypatch):
    clock = {"now": 0.0, "used": 0.0}
    monkeypatch.setattr(frames, "monotonic", lambda: clock["now"])
    monkeypatch.setattr(frames, "process_time", lambda: clock["used"])
    budget, drawn = FrameBudget(), []

    async def animate(name):
        for _ in range(2):
            await asyncio.sleep(0)
            await budget.turn()
            drawn.append(name)
            clock["now"] += 0.007
            clock["used"] += 0.007

    both = asyncio.gather(animate("a"), animate("b"))
    while not drawn:
        await asyncio.sleep(0)
    await asyncio.sleep(0.03)
    assert drawn == ["a"]
    while not both.done():
        clock["now"] += 0.003
        await asyncio.sleep(0.005)
    assert drawn == ["a", "b", "a", "b"]


def test_the_painter_sends_only_changed_rows_and_the_terminal_ends_up_with_the_canvas():
    def picture(middle):
        canvas = Canvas(12, 3)
        for y, text in enumerate(["top", middle, "end"]):
            canvas.write(1, y, (text, "accent reverse"), "  ", ("x", "hue0 bold"))
        return canvas

    def sent(middle, palette=DARK):
        written.clear()
        painter.paint(Frame(picture(middle), palette))
        return "".join(written)

    written = []
    painter, screen = TerminalPainter(written.append, TerminalOptions()), pyte.Screen(12, 3)
    first, second = sent("李明"), sent("mid")
    pyte.Stream(screen).feed(first + second)
    assert screen.display == [" top  x     ", " mid  x     ", " end  x     "]
    assert [cell.reverse for cell in map(screen.buffer[1].get, range(5))] == [0, 1, 1, 1, 0]
    assert (screen.buffer[1][6].fg, screen.buffer[1][6].bold) == (DARK.hues[0][1:], True)
    assert "top" not in second
    assert sent("mid") == ""
    assert "top" in sent("mid", LIGHT)


async def test_a_resize_to_the_same_size_repaints_and_the_mouse_works(served):
    client = await served.join("Ada")
    await client.press("\r", "Play")
    client.screen.reset()
    client.channel.change_terminal_size(80, 24)
    await client.see("? help")
    y, line = next((y, line) for y, line in enumerate(client.screen.display, 1) if "Versus" in line)
    at = f"\x1b[<0;{line.index('Versus') + 1};{y}"
    await client.press(f"{at}M{at}m", "Choose an opponent")
