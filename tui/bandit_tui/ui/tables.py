"""Rows of text in aligned columns, and a list with a cursor."""

from collections.abc import Callable, Sequence

from bandit_tui.ui.buttons import THUMB_ROWS
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.text import Span, fit, width_of

SCROLLED_ITEMS = 50  # the most that a browser gets at once


def draw_table(
    canvas: Canvas,
    header: Sequence[str],
    rows: Sequence[Sequence[Span]],
    left: Sequence[int] = (0,),
    optional: Sequence[int] = (),
) -> int:
    """Draw a table, and return the row after it.

    Columns are aligned right, except those in `left`. Short of room, the `optional` columns go, in
    that order, and then the first is cut.
    """
    lines = ([[(title, "muted") for title in header]] if header else []) + list(rows)
    widths = [max(map(width_of, column)) for column in zip(*lines, strict=True)]
    columns = list(range(len(widths)))
    for column in optional:
        if sum(widths[each] + 2 for each in columns) - 2 > canvas.width:
            columns.remove(column)
    widths = [widths[column] for column in columns]
    gap = 3 if sum(widths) + 3 * len(widths) <= canvas.width else 2
    if widths:
        if min(widths[0], 8) + sum(widths[1:]) + 2 * (len(widths) - 1) > canvas.width:
            gap = 1
        widths[0] = min(widths[0], max(canvas.width - sum(widths[1:]) - gap * (len(widths) - 1), 8))
    for y, line in enumerate(lines):
        x = 0
        for column, width in zip(columns, widths, strict=True):
            cell = line[column]
            text, ink = (cell, "") if isinstance(cell, str) else cell
            text = fit(text, width)
            if column in left:
                canvas.write(x, y, (text, ink), side="left")
            else:
                canvas.write(x + width - width_of(text), y, (text, ink), side="right")
            x += width + gap
    return len(lines)


def window(cursor: int, count: int, room: int) -> range:
    """Return the items to show so that the cursor stays in view."""
    first = min(max(cursor - room // 2, 0), max(count - room, 0))
    return range(first, min(first + room, count))


def draw_list(
    canvas: Canvas,
    count: int,
    cursor: int,
    draw_item: Callable[[Canvas, int], None],
    pitch: int = 1,
    touch: bool = False,
) -> None:
    """Draw a list that keeps its cursor in view. A click on item i runs `pick(i)`.

    A browser gets more items than fit, to scroll through, and buttons for any beyond those.
    """
    room = max(canvas.height // pitch, 1)
    shown = window(cursor, count, max(room, SCROLLED_ITEMS) if canvas.in_browser else room)

    def draw(whole: Canvas, top: int = 0) -> None:
        for y, item in enumerate(shown):
            line = whole.part(0, top + y * pitch, None, pitch)
            if item == cursor and not touch:
                line.write(0, 0, ("▶", "accent bold"))
            margin = 1 if touch else 2
            draw_item(inside := line.part(margin, 0, line.width - margin - 2), item)
            line.link(f"pick({item})", inside.words(), "item")

    if not canvas.in_browser:
        draw(canvas)
        if shown.start:
            canvas.right(0, ("↑", "muted"))
        if shown.stop < count:
            canvas.right((len(shown) - 1) * pitch, ("↓", "muted"))
        return
    top = THUMB_ROWS * bool(shown.start)
    end = top + pitch * len(shown)

    def draw_with_ends(whole: Canvas) -> None:
        whole.part(0, 0, None, top).button(f"move({shown.start - 1 - cursor})", "Earlier ones")
        draw(whole, top)
        if shown.stop < count:
            whole.part(0, end).button(f"move({shown.stop - cursor})", "Later ones")

    at = top + pitch * (cursor - shown.start)
    canvas.scroll(end + THUMB_ROWS * (shown.stop < count), draw_with_ends, 0, range(at, at + pitch))
