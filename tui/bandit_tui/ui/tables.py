"""Rows of text in aligned columns, and a list with a cursor."""

from collections.abc import Callable, Sequence

from bandit_tui.ui.canvas import Canvas, Span, fit, width_of


def draw_table(
    canvas: Canvas,
    header: Sequence[str],
    rows: Sequence[Sequence[Span]],
    left: Sequence[int] = (0,),
    optional: Sequence[int] = (),
) -> int:
    """Columns are aligned right, except those in `left`.

    Short of room, the `optional` columns go, in that order, and then the first is cut. Returns
    the row after the table.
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
    touch: bool = False,
) -> None:
    """A click on item i runs `pick(i)`. For fingers, a long list has links that run `move`."""
    paged = touch and count > canvas.height // pitch
    room = max(canvas.height // pitch - paged, 1)
    shown = window(cursor, count, room)
    for y, item in enumerate(shown):
        line = canvas.part(0, y * pitch, None, pitch)
        if item == cursor:
            line.write(0, 0, ("▶", "accent bold"))
        draw_item(inside := line.part(2, 0, line.width - 4), item)
        line.link(f"pick({item})", inside.words())
    if paged:
        middle = shown.start + room // 2
        turns = ((shown.start, "↑", "earlier", -room), (count - shown.stop, "↓", "later", room))
        halves = canvas.part(0, room * pitch, None, pitch).columns(2)
        for half, (hidden, arrow, word, by) in zip(halves, turns, strict=True):
            if hidden:
                half.centre(0, (f"{arrow} {hidden} {word}", "accent bold"))
                half.link(f"move({middle + by - cursor})", f"{hidden} {word}")
        return
    if shown.start:
        canvas.right(0, ("↑", "muted"))
    if shown.stop < count:
        canvas.right((len(shown) - 1) * pitch, ("↓", "muted"))
