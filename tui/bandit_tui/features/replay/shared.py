"""What the replays in one process have in common: a class's traces, and their drawings."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from weakref import WeakSet, WeakValueDictionary, ref

from bandit_engine.algorithms import Player
from bandit_engine.running import Deal, Halt, Trace
from bandit_tui.ui.canvas import Canvas

KEPT_CELLS = 400_000  # about 10 MB

_traces: WeakValueDictionary[Hashable, Trace] = WeakValueDictionary()
_watched_twice: WeakSet[Trace] = WeakSet()
_drawings: OrderedDict[Hashable, Canvas] = OrderedDict()
_cells = 0


def trace_of(deal: Deal, who: Player, halt: Halt) -> Trace:
    """The one that another replay has open, if there is one."""
    halt.check()
    key = deal, who.identity, who.title
    if trace := _traces.get(key):
        _watched_twice.add(trace)
        return trace
    return _traces.setdefault(key, Trace.of(deal, who, halt))


def draw_once(
    canvas: Canvas, trace: Trace, key: Hashable, draw: Callable[[Canvas], object]
) -> None:
    """`key` stands for all else that the drawing depends on.

    Keeping a drawing costs a third as much as making it, so only a shared trace's are kept.
    """
    global _cells
    if trace not in _watched_twice:
        draw(canvas)
        return
    key = ref(trace), key, canvas.width, canvas.height
    if drawing := _drawings.get(key):
        _drawings.move_to_end(key)
    else:
        draw(drawing := Canvas(canvas.width, canvas.height))
        _drawings[key] = drawing
        _cells += drawing.width * drawing.height + 1
        while _cells > KEPT_CELLS:
            _, oldest = _drawings.popitem(last=False)
            _cells -= oldest.width * oldest.height + 1
    canvas.paste(drawing)
