"""How many panes fit in the replay, and which are in view."""

from dataclasses import dataclass
from math import ceil

from bandit_tui.features.replay.gauges import MOST_ROWS
from bandit_tui.features.replay.pane import FRAME_ROWS
from bandit_tui.features.replay.presentation import LARGE_PANE_WIDTH, wanted_height

PANE_WIDTH, WIDE_PANE_WIDTH = 26, 31
COLUMNS_PANE_HEIGHT = 7
LEAST_CHART = 4


@dataclass(frozen=True)
class PaneGrid:
    panes: int
    pinned: bool  # the first pane is always in view
    across: int
    down: int
    pane_height: int

    @classmethod
    def fitting(cls, width: int, height: int, panes: int, pinned: bool, arms: int) -> "PaneGrid":
        """Return the grid that leaves a chart its room in this space."""
        wide = WIDE_PANE_WIDTH if width >= 4 * WIDE_PANE_WIDTH else PANE_WIDTH
        across = 3 if 66 <= width < 3 * wide else max(width // wide, 1)
        room = height - max(LEAST_CHART, height // 4)
        each = arms + FRAME_ROWS
        needed = max(ceil(panes / across), 1)
        if (
            arms > MOST_ROWS
            or each * min(needed, 2) > max(room, height - LEAST_CHART)
            or (each * needed > room >= COLUMNS_PANE_HEIGHT * needed)
        ):
            each = min(max(room // needed, COLUMNS_PANE_HEIGHT), 9)
        down = min(needed, max(room // each, min(height // each, 2), 1))
        if across == 1 and each * needed <= height:  # on a phone, the panes before the chart
            down = needed
        if down == needed:
            across = max(ceil(panes / down), min(across, 2))
        return cls(panes, pinned and across * down > 1, across, down, each)

    @classmethod
    def presenting(cls, width: int, height: int, panes: int, pinned: bool, arms: int) -> "PaneGrid":
        """Return a grid of one row of large panes."""
        across = max(min(width // LARGE_PANE_WIDTH, panes, 3), 1)
        return cls(panes, pinned and across > 1, across, 1, wanted_height(arms, height))

    @property
    def per_page(self) -> int:
        """How many panes a page has, besides the pinned one."""
        return self.across * self.down - self.pinned

    @property
    def pages(self) -> int:
        return max(ceil((self.panes - self.pinned) / self.per_page), 1)

    def page_start(self, pane: int, turn: int = 0) -> int:
        """Return the first pane of this one's page, or of the page `turn` further on."""
        page = max(pane - self.pinned, 0) // self.per_page
        return self.pinned + (page + turn) % self.pages * self.per_page

    def shown_with(self, pane: int) -> list[int]:
        """Return the panes on this one's page. The last page borrows from the one before."""
        first = max(min(self.page_start(pane), self.panes - self.per_page), self.pinned)
        pinned = [0] if self.pinned else []
        return [*pinned, *range(first, min(first + self.per_page, self.panes))]
