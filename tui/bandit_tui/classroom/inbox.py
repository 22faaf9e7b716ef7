"""A client's input, handed to its app at a pace that leaves time for everyone else."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby, islice
from time import monotonic

from bandit_tui.app.app import BanditApp
from bandit_tui.classroom.limits import Limits
from bandit_tui.ui.guard import InputGuard, Seen

KEY_BYTES = 200  # each key that is heard earns back this much of the allowance
RESIZE_BYTES, RESIZE_SECONDS = 10, 0.15
SHARE = 0.1  # of the server's time, for one client's keys
CREDIT_SECONDS = 2  # so that a burst of them isn't held up
REPEATS = 3
PILE, PILE_SECONDS = 3, 0.01  # no finger presses a key this often in so short a time


@dataclass(frozen=True)
class Input:
    """A key, a click or some text."""

    give: Callable[[BanditApp], object]
    held: str = ""  # the name of a key that may be held down, such as an arrow
    seen: Seen | None = None  # if the client says what it was showing


@dataclass(frozen=True)
class Packet:
    data: bytes
    seen: Seen  # what had been painted when it came


def _piles_marked(packets: list[Packet]) -> list[Packet]:
    """Mark as waiting the repeats of a key that were pressed one by one but came all at once.

    A terminal can't say that its link has stalled, but that is what a stall leaves behind.
    """
    marked: list[Packet] = []
    for data, run in groupby(packets, lambda each: each.data):
        first, *repeats = run
        piled = len(data) == 1 and len(repeats) + 1 >= PILE
        if piled and repeats[-1].seen.age - first.seen.age < PILE_SECONDS:
            repeats = [Packet(data, replace(each.seen, waiting=True)) for each in repeats]
        marked += [first, *repeats]
    return marked


def _tied(heard: Input, painted: Seen) -> Input:
    """Tie an input to what the client says it showed, or else to what had been painted."""
    seen = heard.seen or painted
    # Either end may be the one to know that the page was waiting.
    return replace(heard, seen=replace(seen, waiting=seen.waiting or painted.waiting))


def _thinned(heard: list[Input]) -> list[Input]:
    """Drop most repeats of a held key, which would run on after it is let go."""
    kept: list[Input] = []
    for held, run in groupby(heard, lambda each: each.held):
        kept += islice(run, REPEATS if held else None)
    return kept


class Inbox(ABC):
    """A client's waiting packets. Each kind of client reads its own, when their turn comes."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.size = limits.clamp(0, 0)
        self._allowance = limits.flood_bytes
        self._packets: list[Packet] = []  # kept apart, or quick typing would look like a paste
        self._guard = InputGuard()  # that of the app being delivered to
        self._resized = False
        self._arrived = asyncio.Event()
        self._paid_off = 0.0  # the time until which its SHARE of the server is spent
        self._held_up = False

    @abstractmethod
    def read(self, packets: list[bytes]) -> list[Input]:
        """Return at most `limits.keys_at_once` inputs, and drop the rest."""

    @property
    def patience(self) -> float | None:
        """How soon to `read` again even if nothing more arrives."""
        return None

    @property
    def flooded(self) -> bool:
        return self._allowance < 0

    def put(self, data: bytes) -> None:
        self._allowance -= len(data) or 1
        if not self.flooded:
            self._packets.append(Packet(data, self._guard.showing))
            self._arrived.set()

    def resize(self, columns: int, rows: int) -> None:
        self._allowance -= RESIZE_BYTES
        self.size, self._resized = self.limits.clamp(columns, rows), True
        self._arrived.set()

    def charge(self, seconds: float) -> None:
        """Count time that the app spent on a key."""
        self._paid_off = max(self._paid_off, monotonic()) + seconds / SHARE

    async def deliver(self, app: BanditApp, idle_seconds: float | None) -> None:
        """Pass input to the app until the client has sent nothing for `idle_seconds`."""
        self._guard = app.guard
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(self.patience or idle_seconds):
                    await self._arrived.wait()
            if not (self.patience or self._arrived.is_set()):
                return
            self._arrived.clear()
            if self._resized:
                self._resized = False
                app.resize(*self.size)
                await self._rest(RESIZE_SECONDS)
            heard = self._take()
            for each in _thinned(heard) if self._held_up else heard:
                with app.guard.told(each.seen or app.guard.showing):
                    each.give(app)
                await self._rest(1 / self.limits.keys_a_second)

    def _take(self) -> list[Input]:
        """Read the packets that have come, and tie each input to what was showing then."""
        packets, self._packets = _piles_marked(self._packets), []
        if not packets:
            return self.read([])
        heard: list[Input] = []
        for _, run in groupby(packets, lambda each: (each.seen.screen, each.seen.waiting)):
            if len(heard) < self.limits.keys_at_once:
                alike = list(run)
                inputs = self.read([each.data for each in alike])
                heard += [_tied(each, alike[0].seen) for each in inputs]
        return heard

    async def _rest(self, gap: float) -> None:
        self._allowance = min(self._allowance + KEY_BYTES, self.limits.flood_bytes)
        await asyncio.sleep(gap)
        owed = self._paid_off - CREDIT_SECONDS - monotonic()
        self._held_up = owed > 0
        if self._held_up:
            await asyncio.sleep(owed)
