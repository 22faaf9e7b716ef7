"""Rows of text in aligned columns, and a list with a cursor."""

from collections.abc import Callable, Sequence

from bandit_tui.ui.canvas import Canvas, Span, fit, width_of


def draw_table(
    canvas: Canvas,
    header: Sequence[str],
    rows: Sequence[Sequence[Span]],
    left: Sequence[int] = (0,),
) -> int:
    """Columns are aligned right, except those in `left`; the first gives way when room is short.

    Returns the row after the table.
    """
    lines = ([[(title, "muted") for title in header]] if header else []) + list(rows)
    widths = [max(map(width_of, column)) for column in zip(*lines, strict=True)]
    gap = 3 if sum(widths) + 3 * len(widths) <= canvas.width else 2
    if widths:
        widths[0] = min(widths[0], max(canvas.width - sum(widths[1:]) - gap * (len(widths) - 1), 8))
    for y, line in enumerate(lines):
        x = 0
        for column, (cell, width) in enumerate(zip(line, widths, strict=True)):
            text, ink = (cell, "") if isinstance(cell, str) else cell
            text = fit(text, width)
            canvas.write(x if column in left else x + width - width_of(text), y, (text, ink))
            x += width + gap
    return len(lines)


def window(cursor: int, count: int, room: int) -> range:
    """The items to show so that the cursor stays in view."""
    first = min(max(cursor - room // 2, 0), max(count - room, 0))
    return range(first, min(first + room, count))


def draw_list(
    canvas: Canvas,
    count: int,
    cursor: int,
    draw_item: Callable[[Canvas, int], None],
    pitch: int = 1,
) -> None:
    """A click on item i runs the action `pick(i)`."""
    shown = window(cursor, count, canvas.height // pitch)
    for y, item in enumerate(shown):
        line = canvas.part(0, y * pitch, None, 1)
        line.link(f"pick({item})")
        if item == cursor:
            line.write(0, 0, ("▶", "accent bold"))
        draw_item(line.part(2, 0, line.width - 4), item)
    if shown.start:
        canvas.right(0, ("↑", "muted"))
    if shown.stop < count:
        canvas.right((len(shown) - 1) * pitch, ("↓", "muted"))
