"""A whole lecture on loopback, timed from the students' side. It reads /proc, so it needs Linux.

uv run python benchmarks/lecture.py [ssh|web] [--students N] [--parts PART ...]

The server and all the clients share the machine, and the teacher's console stays open. Each student
presses a key in each second, at a moment drawn at random. A key is timed to the frame that shows
its effect. Where a result follows, such as a ranking, the longest wait for that is given too.
"""

import argparse
import asyncio
import gc
import os
import random
from collections.abc import Sequence
from time import perf_counter
from typing import NamedTuple

import numpy as np

from bandit_tui.classroom.limits import Limits
from bandit_tui.ui.guard import TYPING_PAUSE_SECONDS
from lecture_clients import Client, Host, cpu_seconds, megabytes, serving


class Key(NamedTuple):
    """A key, with patterns for the text that shows its effect and for the result that follows."""

    name: str
    effect: str
    result: str = ""


TOSSES = 20
READING_SECONDS = 5  # for a personal code, and for a reveal before its replay is opened
SHAPES = (
    "mean + {} / sqrt(pulls)",
    "mean + sqrt({} * ln(t) / pulls)",
    "mean + {} * normal() / sqrt(pulls)",
    "beta(successes + {}, failures + 1)",
)
MENU = Key("m", "Welcome")
PLAYING = r"▶ 2( tosses)?/s"
WATCHING = [Key("-", r"▶ 1( toss)?/s"), Key("+", PLAYING)] * 3
STEPPING = [
    Key(name, rf"toss +{t} of")
    for name, tosses in [("right", range(2, 13)), ("left", range(11, 6, -1))]
    for t in tosses
]
HEADINGS = "median    p95    p99   most  result    CPU frames   load"


def tossing() -> list[Key]:
    """Return all of a game's tosses but the last."""
    return [Key(str(t % 3 + 1), f"{t + 1} of {TOSSES}") for t in range(1, TOSSES)]


class Lecture:
    def __init__(self, host: Host, teacher: Client) -> None:
        self.host, self.teacher = host, teacher
        self.students: list[Client] = []
        self.chance = random.Random(0)

    async def measure(self, title: str, *seconds: Key) -> None:
        """Have everyone press each key in its second, and print a row under HEADINGS.

        CPU is the server's, in ms a key. Frames are those that a student gets in a second.
        """
        waits: list[float] = []
        results: list[float] = []

        async def act(client: Client, moments: Sequence[float]) -> None:
            for key, moment in zip(seconds, moments, strict=True):
                await asyncio.sleep(began + moment - perf_counter())
                pressed = perf_counter()
                waits.append(await client.press(key.name, key.effect) - pressed)
                if key.result:
                    results.append(await client.see(key.result) - pressed)

        plans = [[n + self.chance.random() for n in range(len(seconds))] for _ in self.students]
        began, used, frames = perf_counter(), cpu_seconds(self.host.pid), self.frames
        await asyncio.gather(*map(act, self.students, plans))
        times = "".join(f"{1000 * each:7.0f}" for each in np.percentile(waits, [50, 95, 99, 100]))
        result = f"{1000 * max(results):.0f}" if results else ""
        cpu = 1000 * (cpu_seconds(self.host.pid) - used) / len(waits)
        rate = (self.frames - frames) / len(self.students) / (perf_counter() - began)
        print(f"{title:33}{times}{result:>8}{cpu:7.2f}{rate:7.1f}{os.getloadavg()[0]:7.1f}")

    @property
    def frames(self) -> int:
        return sum(client.frames for client in self.students)

    async def announce(self, title: str, key: str, shown: str) -> None:
        """Have the teacher press a key, and print how long it takes to reach every screen."""
        for client in self.students:
            client.received = b""
        began, used = perf_counter(), cpu_seconds(self.host.pid)
        self.teacher.send(key)
        last = max(await asyncio.gather(*(client.see(shown) for client in self.students)))
        cpu = 1000 * (cpu_seconds(self.host.pid) - used) / len(self.students)
        print(f"{title:61}{1000 * (last - began):8.0f}{cpu:7.2f}{os.getloadavg()[0]:14.1f}")
        await asyncio.sleep(TYPING_PAUSE_SECONDS)  # keys pressed sooner would count as stray

    async def join(self, door: str, count: int) -> None:
        join, began = self.host.phone if door == "web" else self.host.terminal, perf_counter()
        self.students = await asyncio.gather(*(join(f"student{n}") for n in range(count)))
        print(f"All have joined at once in {perf_counter() - began:.1f} s")
        gc.freeze()  # or the clients' own collections would be timed
        gc.disable()
        await asyncio.sleep(READING_SECONDS)

    async def replay(self, whose: str) -> None:
        """Open it, step through tosses not yet seen, and change its speed as it plays."""
        await asyncio.sleep(READING_SECONDS)
        await self.measure(f"Opening {whose} replay", Key("enter", "Replay", "regret"))
        await self.measure("  going to its start", Key("home", r"toss +1 of"))
        await self.measure("  stepping", *STEPPING)
        await self.measure("  while all are playing", Key(" ", PLAYING), *WATCHING)

    async def tour(self) -> None:
        """Open the dearest replay: one of new coins, with the tour that comes the first time."""
        await self.measure("Opening a replay of new coins", Key("w", "Replay", "regret"))
        await asyncio.sleep(1)
        await self.measure("  leaving its tour", Key("home", r"toss +1 of"))
        await self.measure("Going to the menu", MENU)

    async def practice(self) -> None:
        await self.measure("A practice game", Key("p", f"1 of {TOSSES}"), *tossing())
        await self.measure("Finishing it together", Key("2", "You got", "You came"))
        await self.replay("its")
        await self.measure("Going back", Key("escape", "You got"))
        await self.measure("Opening its review", Key("r", "Review", "★ best"))
        await self.measure("Going to the menu", MENU)

    async def question(self) -> None:
        await self.teacher.press("a", "choose a question")
        await self.teacher.press("j", "")  # the first is a question of one's own
        await self.announce("A question is on every screen", "enter", "Press 1 to|Tap your answer")
        await self.measure("Answering it", Key("1", "You chose 1"), Key("2", "You chose 2"))
        await self.announce("It has left every screen", "escape", "Welcome")
        await self.teacher.press("escape", r"\d+ here")

    async def round(self) -> None:
        await self.teacher.press("n", "Tosses")
        await self.announce("A round is on every screen", "enter", f"1 of {TOSSES}")
        await self.measure("The round", *tossing(), Key("2", "Waiting for"))
        await self.announce("Its reveal is on every screen", "r", "by skill")
        await self.replay("the round's")
        await self.measure("Going to the menu", MENU)
        await self.teacher.press("escape", r"\d+ here")

    async def design(self) -> None:
        await self.teacher.press("f", "Problem")
        await self.announce("A design round is on every screen", "enter", "Optimal")
        for number, client in enumerate(self.students, 1001):  # no two formulas are the same
            client.fill(SHAPES[number % len(SHAPES)].format(f"0.{number}"))
            await client.see(str(number))
        await self.measure("Handing in, in its last second", Key("tab", "✓ handed in", "It loses"))
        await self.announce("Its race is on every screen", "r", "Your formula came")
        await self.measure("Going to the menu", MENU)
        await self.teacher.press("escape", r"\d+ here")

    async def lesson(self) -> None:
        await self.measure("Opening a lesson", Key("l", "The race"), Key("7", "Who loses"))
        await self.measure("Its experiment", Key("1", "Tosses", "shorter bar"))
        turns = [Key("left", "10,000"), Key("right", "100,000")] * 3
        await self.measure("Its knob and answer", *turns, Key("enter", "The answer"), MENU)


PARTS = ("tour", "practice", "question", "round", "design", "lesson")


async def lecture(door: str, count: int, parts: Sequence[str]) -> None:
    print(f"\n{count} students by {door}; {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    async with serving() as host:
        hall = Lecture(host, await host.teacher())
        before = megabytes(host.pid)
        await hall.join(door, count)
        print(f"{'In ms':34}{HEADINGS}")
        for part in parts:
            await getattr(hall, part)()
        after = megabytes(host.pid)
    print(f"Memory: {before:.0f} MB, then {after:.0f}: {(after - before) / count:.2f} a student")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("door", nargs="?", choices=["ssh", "web"])
    parser.add_argument("--students", type=int, default=Limits().connections)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    if not 1 <= options.students <= Limits().connections:
        parser.error(f"--students must be from 1 to {Limits().connections}")
    for door in [options.door] if options.door else ["ssh", "web"]:
        asyncio.run(lecture(door, options.students, options.parts))
