"""A client's input, handed to its app at a pace that leaves time for everyone else."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, groupby, islice
from time import monotonic

from textual import events
from textual.message import Message

from bandit_tui.classroom.limits import Limits
from bandit_tui.terminal.internals import ESCAPE_SECONDS, Keyboard

KEY_BYTES = 200  # each key that is heard earns back this much of the allowance
RESIZE_BYTES, RESIZE_SECONDS = 10, 0.15
ESCAPE_LOOKS = 6
SHARE = 0.1  # of the server's time, for one client's keys
CREDIT_SECONDS = 2  # so that a burst of them isn't held up
REPEATS = 3


def _wanted(event: Message) -> bool:
    """Not a resize, which would get round the limit on size, nor a mere move of the mouse."""
    heard = isinstance(event, events.Key | events.MouseEvent | events.Paste)
    return heard and not isinstance(event, events.MouseMove)


def _thinned(heard: list[Message]) -> list[Message]:
    """Fewer repeats of a held key, such as an arrow, which would run on after it is let go."""
    kept: list[Message] = []
    for held, run in groupby(
        heard, lambda e: isinstance(e, events.Key) and not e.is_printable and e.key
    ):
        kept += islice(run, REPEATS if held else None)
    return kept


class Inbox:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._allowance = limits.flood_bytes
        self._packets: list[bytes] = []  # kept apart, or quick typing would look like a paste
        self._size: tuple[int, int] | None = None
        self._arrived = asyncio.Event()
        self._paid_off = 0.0  # when the client's share will have covered what it has used
        self._held_up = False

    @property
    def flooded(self) -> bool:
        return self._allowance < 0

    def put(self, data: bytes) -> None:
        self._allowance -= len(data)
        if not self.flooded:
            self._packets.append(data)
            self._arrived.set()

    def resize(self, columns: int, rows: int) -> None:
        self._allowance -= RESIZE_BYTES
        self._size = self._limits.clamp(columns, rows)
        self._arrived.set()

    def charge(self, seconds: float) -> None:
        """Count time that the app spent on a key."""
        self._paid_off = max(self._paid_off, monotonic()) + seconds / SHARE

    async def deliver(self, post: Callable[[Message], object], idle_seconds: float | None) -> None:
        """Returns when the client has sent nothing for `idle_seconds`."""
        keyboard, looks, most = Keyboard(), 0, self._limits.keys_at_once
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(ESCAPE_SECONDS if looks else idle_seconds):
                    await self._arrived.wait()
            if not (looks or self._arrived.is_set()):
                return
            self._arrived.clear()
            if size := self._size:
                self._size = None
                await self._pass(post, events.Resize.from_dimensions(size, None), RESIZE_SECONDS)
            packets, self._packets = self._packets, []
            if any(b"\x1b" in packet or packet.endswith((b"[", b"O")) for packet in packets):
                looks = ESCAPE_LOOKS  # it may be a key, or the start of a sequence
            elif looks and not packets:
                looks -= 1
            heard = list(islice(chain.from_iterable(map(keyboard.feed, packets or [b""])), most))
            if len(heard) == most:  # the rest is dropped unread, perhaps in mid-sequence
                keyboard = Keyboard()
            for event in filter(_wanted, _thinned(heard) if self._held_up else heard):
                await self._pass(post, event, 1 / self._limits.keys_a_second)

    async def _pass(self, post: Callable[[Message], object], event: Message, gap: float) -> None:
        self._allowance = min(self._allowance + KEY_BYTES, self._limits.flood_bytes)
        post(event)
        await asyncio.sleep(gap)
        owed = self._paid_off - CREDIT_SECONDS - monotonic()
        self._held_up = owed > 0
        if self._held_up:
            await asyncio.sleep(owed)
