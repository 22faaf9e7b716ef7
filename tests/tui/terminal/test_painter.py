"""What a student's terminal shows, as a terminal emulator reads the server's escapes."""

import pyte
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.painter import TerminalPainter
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.palette import DARK, TERMINAL

# Each ink's foreground, background, boldness and reversal, as pyte names them.
LOOKS = {
    DARK: {
        "": ("e4e7ee", "12151c", False, False),
        "muted": ("98a1b3", "12151c", False, False),
        "hue0 bold": ("56b4e9", "12151c", True, False),
        "bold": ("e4e7ee", "12151c", True, False),
        "accent reverse": ("f5d66b", "12151c", False, True),
        "#ffffff on #000000": ("ffffff", "000000", False, False),
    },
    TERMINAL: {
        "": ("default", "default", False, False),
        "bad": ("red", "default", False, False),
        "accent": ("default", "default", True, False),
        "hue0 bold": ("cyan", "default", True, False),
    },
}


@pytest.mark.parametrize("palette", LOOKS, ids=lambda palette: palette.name)
@settings(derandomize=True, max_examples=50, deadline=None)
@given(data=st.data())
def test_every_cell_has_its_own_ink_whichever_came_before_it(palette, data):
    looks, screen = LOOKS[palette], pyte.Screen(9, 1)
    painter = TerminalPainter(pyte.Stream(screen).feed, TerminalOptions())
    for _ in range(2):
        inks = data.draw(st.lists(st.sampled_from(list(looks)), min_size=8, max_size=8))
        (canvas := Canvas(8, 1)).paint(0, 0, "50% s━●é", inks)
        painter.paint(Frame(canvas, palette))
        cells = [screen.buffer[0][x] for x in range(8)]
        assert "".join(cell.data for cell in cells) == "50% s━●é"
        assert [(c.fg, c.bg, c.bold, c.reverse) for c in cells] == [looks[ink] for ink in inks]
