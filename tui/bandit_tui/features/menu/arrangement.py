"""Ways to lay out the menu's groups, for screens of different sizes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from bandit_tui.ui.canvas import Canvas

Groups = Sequence[tuple[str, Sequence[int]]]  # each heading, with its items

MARGIN = 13


@dataclass(frozen=True)
class Arrangement:
    across: int  # items on a line
    pitch: int  # rows to a line
    margin: bool  # the headings are beside the items, with a row between groups; or else above

    def height(self, groups: Groups) -> int:
        lines = sum(ceil(len(items) / self.across) for _, items in groups)
        between = len(groups) - 1 if self.margin else sum(bool(heading) for heading, _ in groups)
        return self.pitch * lines + between

    def place(self, canvas: Canvas, groups: Groups) -> Iterator[tuple[int, Canvas]]:
        """Write the headings, and give each item its window."""
        y = 0
        for heading, items in groups:
            if self.margin:
                canvas.write(0, y, (heading, "muted"))
            elif heading:
                end = canvas.write(0, y, (f"{heading} ", "muted"))
                canvas.write(end, y, ("─" * canvas.width, "faint"))
                y += 1
            lines = ceil(len(items) / self.across)
            area = canvas.part(MARGIN if self.margin else 0, y)
            yield from zip(items, area.grid(self.across, lines, self.pitch, 0), strict=False)
            y += self.pitch * lines + self.margin
