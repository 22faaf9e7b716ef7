"""The traces that the replays in one process have in common, as a class's round does."""

from collections.abc import Hashable
from weakref import WeakValueDictionary

from bandit_engine.algorithms import Player
from bandit_engine.running import Deal, Halt, Trace

_traces: WeakValueDictionary[Hashable, Trace] = WeakValueDictionary()


def trace_of(deal: Deal, who: Player, halt: Halt) -> Trace:
    """Return the player's trace, which is another replay's if one has it open."""
    halt.check()
    key = deal, who.identity, who.title
    return _traces.get(key) or _traces.setdefault(key, Trace.of(deal, who, halt))
