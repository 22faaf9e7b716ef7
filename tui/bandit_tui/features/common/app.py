"""What a feature's page may ask of its app."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from bandit_engine.running import Halt
from bandit_tui.features.common.background import Result, in_thread
from bandit_tui.features.common.saved_game import MAX_TOSSES
from bandit_tui.store.history import History
from bandit_tui.terminal.app import TerminalApp

if TYPE_CHECKING:
    from bandit_engine.algorithms import Player


class GameApp(TerminalApp):
    history: History
    players: "Sequence[Player]"  # in place of the usual line-up, if there are any
    motion: bool
    remote = False  # whether its user is at another machine
    max_tosses = MAX_TOSSES
    max_playouts: int | None = None  # for a move in a game tree, if fewer than the engine takes

    async def compute(self, work: Callable[[Halt], Result]) -> Result:
        """Return the result of work done in a thread. A server queues its students' work."""
        return await in_thread(work)

    async def compute_ahead(self, work: Callable[[Halt], Result]) -> Result:
        """Compute a result before it is asked for. A server does so only when it is idle."""
        return await self.compute(work)
