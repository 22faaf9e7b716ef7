"""A search that runs between the keys, in slices too short to hold one up."""

import asyncio
from collections.abc import Awaitable, Callable
from math import ceil
from time import monotonic

from bandit_engine.tree import Search
from bandit_tui.features.common.background import in_thread

SLICE_SECONDS, FRAME_SECONDS = 0.002, 0.06
SLICES_A_FRAME = 6  # the fewest between frames while it is behind, to spare a busy server
WATCHING_SECONDS = 2.0  # the least that a whole search takes, with motion on
MOVES_A_GAME = 10  # to estimate a game's playouts, and so whether compiling is worthwhile


async def think(
    search: Search,
    playouts: int,
    motion: bool,
    turn: Callable[[], Awaitable[None]],
    redraw: Callable[[], None],
) -> None:
    """Search in slices, each waiting for a `turn`, so that a server keeps keys first.

    With motion, every tenfold growth gets the same time, so that the first playouts are seen.
    """
    if not search.kernel:
        await in_thread(lambda _: search.prepare(MOVES_A_GAME * playouts))
    first = goal = max(search.playouts, 1)
    began = drawn = monotonic()
    slices = 0
    while search.playouts < playouts:
        await asyncio.sleep(0 if search.playouts < goal else FRAME_SECONDS)
        await turn()
        share = min((monotonic() - began) / WATCHING_SECONDS, 1) if motion else 1
        goal = min(ceil(first * playouts**share), playouts)
        search.run_for(SLICE_SECONDS, goal)
        slices += 1
        worth_drawing = search.playouts >= goal or slices >= SLICES_A_FRAME
        if worth_drawing and monotonic() - drawn >= FRAME_SECONDS:
            redraw()
            drawn, slices = monotonic(), 0
