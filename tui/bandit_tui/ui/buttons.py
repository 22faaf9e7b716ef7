"""A touch screen's buttons: a main one and a row of others, or a rail when it is on its side."""

from collections.abc import Sequence

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key
from bandit_tui.ui.text import width_of

THUMB_ROWS, THUMB_COLUMNS = 2, 6  # the least that a finger can hit
RAIL = 12  # columns
MOST_OTHERS = 5
MORE = key("", "app.commands", button="More")


def on_its_side(width: int, height: int) -> bool:
    return width >= 70 and height < 24


def button_rows(keys: Sequence[Key], width: int, height: int) -> int:
    """Return the rows that these keys' buttons take at the foot of a screen of this size."""
    if on_its_side(width, height):
        return 0
    if height < 28 or not any(each.main for each in keys):
        return THUMB_ROWS
    return 2 * THUMB_ROWS + (height >= 34)


def draw_buttons(canvas: Canvas, keys: Sequence[Key]) -> None:
    """Draw the first main key's button, and as many others as fit. More leads to the rest."""
    others = [each for each in keys if each.button and each.action]
    others.sort(key=lambda each: each.action != "back")
    main = next((each for each in others if each.main), None)
    others = [each for each in others if each is not main]
    if canvas.width <= RAIL:
        _draw_rail(canvas, main, others)
        return
    row = canvas.part(0, canvas.height - THUMB_ROWS)
    if main and canvas.height > THUMB_ROWS:
        _draw_button(canvas.part(0, 0, None, canvas.height - THUMB_ROWS), main, "main")
    elif main:
        width = max(_width(main) + 1, canvas.width // 3) if others else canvas.width
        _draw_button(row.part(canvas.width - width, 0), main, "main")
        row = row.part(0, 0, canvas.width - width)
    _draw_row(row, others)


def _width(each: Key) -> int:
    return max(width_of(each.button) + 1, THUMB_COLUMNS)


def _first(keys: list[Key], count: int) -> list[Key]:
    return keys if len(keys) <= count else [*keys[: count - 1], MORE]


def _draw_row(canvas: Canvas, keys: list[Key]) -> None:
    choices = (_first(keys, count) for count in range(MOST_OTHERS, 0, -1))
    shown = next((each for each in choices if sum(map(_width, each)) <= canvas.width), [MORE])
    spare, x = canvas.width - sum(map(_width, shown)), 0
    for number, each in enumerate(shown):
        width = _width(each) + (spare + number) // len(shown)
        _draw_button(canvas.part(x, 0, width), each, "bar")
        x += width


def _draw_rail(canvas: Canvas, main: Key | None, others: list[Key]) -> None:
    room = canvas.height - (THUMB_ROWS + 1 if main else 0)
    for number, each in enumerate(_first(others, min(room // THUMB_ROWS, MOST_OTHERS))):
        _draw_button(canvas.part(0, number * THUMB_ROWS, None, THUMB_ROWS), each, "bar")
    if main:
        _draw_button(canvas.part(0, room), main, "main")


def _draw_button(canvas: Canvas, each: Key, look: str) -> None:
    canvas.button(each.action, each.button, look)
