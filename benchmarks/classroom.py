"""A class on loopback, timed from the students' side. It reads /proc, so it needs Linux.

uv run python benchmarks/classroom.py [SCENARIO] [--students N]
"""

import argparse
import asyncio
import os
import pty
import socket
import subprocess
import tempfile
import termios
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter, process_time

from bandit_tui.classroom.limits import Limits
from classroom_clients import (
    BANDIT_TUI,
    SIZE,
    Client,
    Host,
    cpu_seconds,
    each_second,
    megabytes,
    percentile,
    serving,
    spread,
)

TOSSES = 20


@contextmanager
def timed(title: str, host: Host) -> Iterator[None]:
    began, server, clients = perf_counter(), cpu_seconds(host.pid), process_time()
    yield
    print(
        f"{title}: {perf_counter() - began:.1f} s; CPU {cpu_seconds(host.pid) - server:.1f} s "
        f"in the server, {process_time() - clients:.1f} s in the clients; "
        f"load {os.getloadavg()[0]:.1f}"
    )


async def toss(client: Client, n: int) -> float:
    shown = f"Toss {n + 2} of" if n + 1 < TOSSES else "Waiting for"
    return await client.press(str(n % 3 + 1), until=shown)


async def steer_replay(client: Client, n: int) -> float:
    """Faster, slower, and back to the start before the end comes, so it never stops playing."""
    if n % 3 == 2:
        wait = await client.press("\x1b[H", until="paused")
        await client.press(" ", until="▶ 2 a second")
        return wait
    return await client.press("+-"[n % 3], until=f"▶ {(5, 2)[n % 3]} a second")


async def start_round(teacher: Client, students: list[Client]) -> None:
    await teacher.press("n", until="Scenario")
    await teacher.press("\r", until="finished")
    await asyncio.gather(*(client.see("Toss 1 of") for client in students))


async def whole_class(count: int) -> None:
    """Join, a round, the reveal and the replays, with the teacher's console open throughout."""
    async with serving() as host:
        teacher = await host.teacher()
        before = megabytes(host.pid)
        with timed(f"{count} join at once", host):
            students = await host.students(count)
        with timed("The round opens on every screen", host):
            await start_round(teacher, students)
        with timed("A toss a second each", host):
            print(" ", spread(await each_second(students, TOSSES, toss)))
        with timed("The reveal reaches every screen", host):
            wait = await teacher.press("r", until="The true chances")
            print(f"  The console has it after {wait:.1f} s")
            await asyncio.gather(*(client.see("Thompson") for client in [teacher, *students]))
        with timed("Every replay opens", host):
            await asyncio.gather(*(client.press("\r", until="▶ 2 a second") for client in students))
        with timed("Every replay playing, and no keys", host):
            for client in students:
                client.received = b""
            await asyncio.sleep(4)
            frames = sum(client.received.count(b"Replay") for client in students) / 4
            print(f"  {frames:.0f} frames a second in all, of the {2 * count} wanted")
        await asyncio.gather(*(steer_replay(client, 2) for client in students))
        with timed("Every replay playing, a key a second each", host):
            print(" ", spread(await each_second(students, 18, steer_replay)))
        after = megabytes(host.pid)
        print(
            f"Memory: {before:.0f} MB, then {after:.0f}: {(after - before) / count:.2f} a student"
        )


async def nuisance(count: int) -> None:
    """A round, while one student holds a key down in the costliest replay and one keeps pasting."""
    async with serving() as host:
        teacher, students = await host.teacher(), await host.students(count + 2)
        await start_round(teacher, students)
        leaner, paster = students.pop(), students.pop()
        leaner.channel.change_terminal_size(9_999, 9_999)
        for client in (leaner, paster):
            await client.press("m", until="Welcome")
        await leaner.press("w", until="Thompson")

        async def repeat(client: Client, keys: bytes, seconds: float) -> None:
            while True:
                client.channel.write(keys)
                await asyncio.sleep(seconds)

        pests = asyncio.gather(repeat(leaner, b"\t", 0.02), repeat(paster, b"d" * 2000, 1))
        with timed("A toss a second each, beside the two", host):
            print(" ", spread(await each_second(students, TOSSES, toss)))
        pests.cancel()
        with suppress(asyncio.CancelledError):
            await pests


async def idle(count: int) -> None:
    """A class and its teacher join a server whose places for logging in are all held."""
    for held in (0, Limits().logins):
        async with serving() as host:
            with ExitStack() as stack:
                for _ in range(held):
                    stack.enter_context(socket.create_connection(("127.0.0.1", host.port)))
                with timed(f"{count} join at once, past {held} idle sockets", host):
                    await asyncio.gather(host.teacher(), host.students(count))


async def churn(count: int) -> None:
    """1,000 connections under new names, a class at a time. Each plays a toss and drops."""
    async with serving() as host:
        for wave in range(1000 // count):
            students = await host.students(count, prefix=f"wave{wave}-")
            await asyncio.gather(*(client.press("p", until="Toss 1 of") for client in students))
            await asyncio.gather(*(toss(client, 0) for client in students))
            await asyncio.gather(*(client.leave() for client in students))
            await asyncio.sleep(2)
            print(f"After {(wave + 1) * count:,} connections: {megabytes(host.pid):.0f} MB")


async def capacity(count: int) -> None:
    """Larger and larger classes at a toss a second, until p95 passes 100 ms."""
    for size in range(count, Limits().connections + 1, 25):
        async with serving() as host:
            teacher, students = await host.teacher(), await host.students(size)
            await start_round(teacher, students)
            waits = await each_second(students, TOSSES - 1, toss)
        print(f"{size} students: {spread(waits)}; load {os.getloadavg()[0]:.1f}")
        if percentile(waits, 0.95) > 100:
            return


async def baseline(count: int) -> None:
    """A process for each student, as sshd would give them, without even the cost of SSH."""
    with ExitStack() as stack:
        home = stack.enter_context(tempfile.TemporaryDirectory())
        began, started = perf_counter(), []
        for n in range(count):
            ours, theirs = pty.openpty()
            termios.tcsetwinsize(ours, SIZE[::-1])
            environ = os.environ | {"BANDIT_TUI_HOME": f"{home}/{n}", "TERM": "xterm-256color"}
            process = subprocess.Popen(
                BANDIT_TUI, stdin=theirs, stdout=theirs, stderr=theirs, env=environ
            )
            os.close(theirs)
            stack.callback(os.close, ours)
            stack.callback(process.wait)
            stack.callback(process.kill)
            started.append((process.pid, ours))
        for _, terminal in started:
            shown = b""
            while b"Toss 1 of" not in shown:
                shown += os.read(terminal, 1 << 16)
        seconds = perf_counter() - began
        await asyncio.sleep(10)  # each goes on to load what the end of a game needs
        own = sum(megabytes(pid, "Pss") for pid, _ in started) / count
        print(f"{count} processes: all on screen in {seconds:.1f} s; {own:.0f} MB each (PSS)")


SCENARIOS = {
    "class": whole_class,
    "nuisance": nuisance,
    "idle": idle,
    "churn": churn,
    "capacity": capacity,
    "baseline": baseline,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", choices=SCENARIOS, default="class")
    parser.add_argument("--students", type=int, default=100)
    options = parser.parse_args()
    if not 1 <= options.students <= Limits().connections:
        parser.error(f"--students must be from 1 to {Limits().connections}")
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f} before starting")
    asyncio.run(SCENARIOS[options.scenario](options.students))
