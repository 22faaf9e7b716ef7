"""A grid of characters to draw on. Text is always plain: nothing here reads markup or escapes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from rich.cells import cell_len

from bandit_engine.core import UNSAFE
from bandit_tui.ui.figures import BoardFigure, Cover, Figure, Panel, Paragraph, Placed, Scroll
from bandit_tui.ui.rows import Row, cut, letter_of, overlay, reinked
from bandit_tui.ui.stamps import Stamps
from bandit_tui.ui.text import Span, fit, laid_out, unwrapped, width_of, wrap_text


class Link(NamedTuple):
    """A rectangle that runs an action when it is clicked."""

    columns: range
    rows: range
    action: str
    label: str  # in plain words, for a screen reader
    look: str = ""  # to a browser: "item", "option", "picked", or one of `Canvas.button`'s


@dataclass(frozen=True)
class FieldArea:
    """A rectangle that shows one of the page's text fields."""

    columns: range
    rows: range
    id: int
    label: str
    value: str  # empty if it is secret
    focused: bool
    secret: bool
    limit: int
    hint: str


@lru_cache(maxsize=1024)
def _moved(links: tuple[Link, ...], columns: range, rows: range) -> list[Link]:
    """Return the links as they lie in a window that has these columns and rows."""
    moved = [
        Link(columns[across.start : across.stop], rows[down.start : down.stop], *rest)
        for across, down, *rest in links
    ]
    return [link for link in moved if link.columns and link.rows]


_stamps: "Stamps[Canvas]" = Stamps(2_000_000)  # about 20 MB: a screenful for each of a large class


@dataclass
class Extras:
    """The windows of a frame that can wait, when a server is crowded."""

    earlier: "Canvas | None" = None  # the page's last frame, if this one is hurried
    areas: set[tuple[range, range]] = field(default_factory=set)
    put_off: bool = False


class Canvas:
    """A grid of cells, or a window on one. Drawing is clipped, so nothing fails for want of room.

    One that is `in_browser` gets figures in place of the cells that a terminal needs for them.
    """

    def __init__(self, width: int, height: int, in_browser: bool = False) -> None:
        self.in_browser = in_browser
        self.figures: list[Placed] = []  # a later one lies over an earlier one
        self.extras = Extras()
        self.width, self.height = width, height
        self.rows: list[Row] = [(" " * width, letter_of("") * width)] * height
        self.links: list[Link] = []
        self.fields: list[FieldArea] = []
        self._left = self._top = 0

    @property
    def area(self) -> tuple[range, range]:
        """The window's columns and rows on the whole canvas."""
        return range(self._left, self._left + self.width), range(self._top, self._top + self.height)

    def words(self) -> str:
        """Return what is written in this window, on one line."""
        columns, rows = self.area
        cuts = [self.rows[y][0][columns.start : columns.stop] for y in rows]
        lines = [cells if isinstance(cells, str) else "".join(cells) for cells in cuts]
        for each in self.figures:
            if each.y in rows and isinstance(each.figure, Paragraph) and each.x in columns:
                lines.append("".join([text for text, _ in each.figure.spans]))
        return " ".join(" ".join(lines).split())

    def actions(self) -> set[str]:
        """Return what the links on the whole canvas do, with those inside its figures."""
        found = {link.action for link in self.links}
        for *_, figure in self.figures:
            if isinstance(figure, Scroll):
                found |= figure.canvas.actions()
            elif isinstance(figure, BoardFigure):
                found |= {move.action for move in figure.moves}
        return found

    def part(self, x: int, y: int, width: int | None = None, height: int | None = None) -> "Canvas":
        """Return a window on this canvas, to its right and bottom edges unless a size is given."""
        # A frame has dozens of windows, and calls of `min` and `max` would double their cost.
        x, y = x if x > 0 else 0, y if y > 0 else 0
        across, down = self.width - x, self.height - y
        width = across if width is None or width > across else width
        height = down if height is None or height > down else height
        part = Canvas.__new__(Canvas)
        part.rows, part.links, part.fields = self.rows, self.links, self.fields
        part.extras, part.figures, part.in_browser = self.extras, self.figures, self.in_browser
        part._left, part._top = self._left + x, self._top + y
        part.width, part.height = width if width > 0 else 0, height if height > 0 else 0
        return part

    def middle(self, width: int, height: int | None = None) -> "Canvas":
        """Return a centred window of at most this size."""
        height = self.height if height is None else height
        return self.part((self.width - width) // 2, (self.height - height) // 2, width, height)

    def columns(self, count: int, gap: int = 1) -> list["Canvas"]:
        """Return windows side by side, as equal as the width allows."""
        edges = [(self.width + gap) * i // count for i in range(count + 1)]
        return [self.part(left, 0, right - left - gap) for left, right in pairwise(edges)]

    def grid(self, across: int, down: int, height: int, gap: int) -> list["Canvas"]:
        """Return windows in reading order."""
        rows = [self.part(0, row * height, None, height) for row in range(down)]
        return [place for row in rows for place in row.columns(across, gap)]

    def paint(self, x: int, y: int, characters: Iterable[str], inks: Iterable[str]) -> None:
        """Set cells directly, to characters that are one cell wide. There is an ink for each."""
        self._put(x, y, ("".join(characters), "".join(map(letter_of, inks))))

    def _put(self, x: int, y: int, piece: Row) -> None:
        if x < 0 or x + len(piece[1]) > self.width:
            x, piece = max(x, 0), cut(piece, max(-x, 0), max(self.width - x, 0))
        if piece[1] and 0 <= y < self.height:
            overlay(self.rows, self._left + x, self._top + y, (piece,))

    def reink(self, change: Callable[[str], str]) -> None:
        """Put `change(ink)` in place of each ink in this window."""
        columns, rows = self.area
        for y in rows if self.width else ():
            self.rows[y] = reinked(self.rows[y], columns.start, columns.stop, change)

    def stamp(self, draw: Callable[..., object], *values: object, key: Hashable = None) -> None:
        """Call `draw(self, *values)` on a blank window, or reuse what it drew for equal values.

        A `key` stands for the values where they are slow to compare, or too large to be kept.
        """
        width, height = self.width, self.height

        def fresh() -> Canvas:
            draw(drawing := Canvas(width, height, self.in_browser), *values)
            return drawing

        alike = draw, width, height, self.in_browser, key or values
        self.paste(_stamps.drawing(alike, width * height + 1, fresh))

    def extra(self, draw: Callable[["Canvas"], object]) -> None:
        """Call `draw(self)`, which is costly. A hurried frame leaves the window as it was."""
        earlier, (columns, rows) = self.extras.earlier, self.area
        self.extras.areas.add((columns, rows))
        if earlier is None:
            draw(self)
            return
        self.extras.put_off = True
        if (columns, rows) in earlier.extras.areas:
            kept = [cut(earlier.rows[y], columns.start, columns.stop) for y in rows]
            overlay(self.rows, self._left, self._top, kept)
            self.figures += [each for each in earlier.figures if each.is_within(columns, rows)]

    def paste(self, whole: "Canvas") -> None:
        """Lay a canvas over this window, from its top left corner."""
        rows = whole.rows[: self.height] if self.width else []
        if whole.width > self.width:
            rows = [cut(row, 0, self.width) for row in rows]
        overlay(self.rows, self._left, self._top, rows)
        if whole.links:
            self.links += _moved(tuple(whole.links), *self.area)
        for x, y, width, height, figure in whole.figures:
            self.figures.append(Placed(self._left + x, self._top + y, width, height, figure))

    def clear(self) -> None:
        """Blank this window, and drop the links that begin in it, for something to lie over it."""
        columns, rows = self.area
        for y in range(self.height):
            self.write(0, y, " " * self.width)
        self.links[:] = [
            link
            for link in self.links
            if link.rows.start not in rows or link.columns.start not in columns
        ]
        if self.in_browser:
            self.figures[:] = [each for each in self.figures if not each.is_within(columns, rows)]
            self.figure(Cover())

    def figure(self, figure: Figure) -> None:
        """Have the browser draw a figure in this window."""
        if self.width and self.height:
            self.figures.append(Placed(self._left, self._top, self.width, self.height, figure))

    def write(self, x: int, y: int, *spans: Span, side: str = "") -> int:
        """Write spans in a line, and return the column after them.

        A browser's letters are narrower than cells. It keeps them to this `side` of theirs:
        "left", "centre" or "right".
        """
        self._put(x, y, piece := laid_out(spans, side if self.in_browser else ""))
        return x + len(piece[1])

    def right(self, y: int, *spans: Span, margin: int = 0) -> int:
        """Write against the right edge, and return the first column used."""
        x = self.width - margin - width_of(*spans)
        self.write(x, y, *spans, side="right")
        return x

    def centre(self, y: int, *spans: Span) -> None:
        self.write(max(0, (self.width - width_of(*spans)) // 2), y, *spans, side="centre")

    def paragraph(self, y: int, text: str, ink: str = "", centred: bool = False) -> int:
        """Wrap text to the width, and return the row after it."""
        lines = wrap_text(text, max(self.width, 1))
        if self.in_browser and y >= 0:
            spans = ((UNSAFE.sub(" ", text), ink),)
            self.part(0, y, None, len(lines)).figure(Paragraph(spans, centred))
            return y + len(lines)
        for row, line in enumerate(lines, y):
            self.write((self.width - cell_len(line)) // 2 if centred else 0, row, (line, ink))
        return y + len(lines)

    def lines(self, y: int, lines: Sequence[Sequence[Span]]) -> int:
        """Write prose that is already wrapped to the width, and return the row after it."""
        if self.in_browser and y >= 0:
            prose = unwrapped(tuple(map(tuple, lines)), self.width)
            self.part(0, y, None, len(lines)).figure(prose)
        else:
            for row, line in enumerate(lines, y):
                self.write(0, row, *line)
        return y + len(lines)

    def scroll(
        self,
        height: int,
        draw: Callable[["Canvas"], object],
        first: int,
        shown: range | None = None,
    ) -> None:
        """Show something `height` rows tall from its row `first`, which `draw` draws whole.

        A browser gets it all, to scroll through. It moves to the `shown` rows when they change.
        """
        if height <= self.height:
            draw(self)
            return
        draw(whole := Canvas(self.width, height, self.in_browser))
        first = max(min(first, height - self.height), 0)
        if self.in_browser:
            shown = shown or range(first, first + self.height)
            self.figure(Scroll(whole, shown.start, shown.stop))
            return
        for y, row in enumerate(whole.rows[first : first + self.height]):
            self._put(0, y, row)
        for link in whole.links:
            top, bottom = max(link.rows.start - first, 0), link.rows.stop - first
            area = self.part(link.columns.start, top, len(link.columns), bottom - top)
            area.link(link.action, link.label, link.look)

    def box(
        self, title: Span = "", corner: Span = "", ink: str = "faint", bold: bool = False
    ) -> "Canvas":
        """Draw a frame, doubled if `bold`, with text at both ends of its top. Return the inside."""
        if self.in_browser:
            self.figure(Panel(ink, bold))
        else:
            self._draw_frame(ink, bold)
        end = self.right(0, " ", corner, " ", margin=1) + 1 if width_of(corner) else self.width - 1
        if width_of(title):
            text, title_ink = (title, "bold") if isinstance(title, str) else title
            self.write(1, 0, " ", (fit(text, end - 3), title_ink), " ")
        return self.part(2, 1, self.width - 4, self.height - 2)

    def _draw_frame(self, ink: str, bold: bool) -> None:
        across, side, corners = ("═", "║", "╔╗╚╝") if bold else ("─", "│", "╭╮╰╯")
        inner, edge = across * (self.width - 2), laid_out(((side, ink),))
        self.write(0, 0, (f"{corners[0]}{inner}{corners[1]}", ink))
        for x in (0, self.width - 1) if self.width else ():
            overlay(self.rows, self._left + x, self._top + 1, [edge] * (self.height - 2))
        self.write(0, self.height - 1, (f"{corners[2]}{inner}{corners[3]}", ink))

    def link(self, action: str, label: str, look: str = "") -> None:
        """Make this whole window clickable. A later link lies over an earlier one."""
        if self.width and self.height:
            self.links.append(Link(*self.area, action, label, look))

    def button(self, action: str, label: str, look: str = "button") -> None:
        """Make this window a button. It may `look` "main" or "chosen", or be of the "bar"."""
        if not self.in_browser:
            ink = "accent bold reverse" if look in ("main", "chosen") else "accent bold"
            text = f" {label} " if width_of(label) + 2 <= self.width else fit(label, self.width)
            self.centre((self.height - 1) // 2, (text, ink))
        self.link(action, UNSAFE.sub(" ", label), look)
