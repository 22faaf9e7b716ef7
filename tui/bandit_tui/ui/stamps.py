"""A store of finished drawings, which every app in the process shares."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

Drawing = TypeVar("Drawing")


class Stamps(Generic[Drawing]):
    """The drawings that were used most lately, up to a number of cells."""

    def __init__(self, most_cells: int) -> None:
        self._drawings: OrderedDict[Hashable, tuple[Drawing, int]] = OrderedDict()
        self._room = most_cells

    def drawing(self, key: Hashable, cells: int, draw: Callable[[], Drawing]) -> Drawing:
        """Return the drawing that has this key, and `draw` it if there is none."""
        if found := self._drawings.get(key):
            self._drawings.move_to_end(key)
            return found[0]
        self._drawings[key] = (drawing := draw()), cells
        self._room -= cells
        while self._room < 0:
            _, (_, freed) = self._drawings.popitem(last=False)
            self._room += freed
        return drawing
