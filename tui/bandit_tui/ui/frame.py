"""A finished picture of a page, and whatever shows it: a terminal, a browser or a file."""

from dataclasses import dataclass
from typing import Protocol

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import Palette


@dataclass(frozen=True)
class Frame:
    canvas: Canvas
    palette: Palette
    ascii: bool = False
    keys: frozenset[str] = frozenset()  # the names of those that do something now
    announcement: str = ""  # for a screen reader, when it differs from the frame before


class Painter(Protocol):
    touch: bool  # whether the screen is worked with fingers

    def paint(self, frame: Frame) -> None: ...

    def forget(self) -> None:
        """The screen may have been wiped, so the next frame must be sent whole."""
