"""The foot of every page: a line of keys, two on a narrow screen, or buttons for fingers."""

from collections.abc import Sequence
from functools import lru_cache

from bandit_tui.ui.canvas import Canvas, width_of
from bandit_tui.ui.keys import Key, key

BUTTON_ROWS = 3
TALL = 28  # from this height there is room for a second row of buttons
MORE = key("", "app.commands", "more…")


def _wrap(widths: Sequence[int], room: int, gap: int) -> list[list[int]]:
    """The places, among `widths`, of those on each line."""
    lines: list[list[int]] = []
    used = room
    for place, width in enumerate(widths):
        if not lines or used + gap + width > room:
            lines.append([])
            used = -gap
        lines[-1].append(place)
        used += gap + width
    return lines


def draw_keys(canvas: Canvas, keys: Sequence[Key]) -> None:
    """As many as fit, from the first; help is always among them."""
    shown = [each for each in keys if each.label]

    def widths() -> list[int]:
        return [width_of(each.shown, each.label) + 1 for each in shown]

    while len(lines := _wrap(widths(), canvas.width, 2)) > canvas.height and len(shown) > 1:
        shown.pop(-2 if shown[-1].action == "app.help" else -1)
    for y, line in enumerate(lines, canvas.height - len(lines)):
        words = sum(widths()[place] for place in line)
        gap = 3 if words + 3 * (len(line) - 1) <= canvas.width else 2
        x = (canvas.width - words - gap * (len(line) - 1)) // 2 if canvas.width > 100 else 0
        for each in (shown[place] for place in line):
            end = canvas.write(x, y, (each.shown, "accent bold"), (f" {each.label}", "muted"))
            if each.action:
                canvas.part(x, y, end - x, 1).link(each.action, each.help or each.label)
            x = end + gap


def _button_widths(keys: Sequence[Key]) -> list[int]:
    return [max(width_of(each.button) + 2, 6) for each in keys]


@lru_cache(maxsize=256)
def button_rows(keys: tuple[Key, ...], width: int, height: int) -> int:
    """The rows to set aside for these keys' buttons, on a screen of this size."""
    lines = _wrap(_button_widths([each for each in keys if each.button]), width, 0)
    return BUTTON_ROWS * min(len(lines), 2 if height >= TALL else 1)


def draw_buttons(canvas: Canvas, keys: Sequence[Key]) -> None:
    """The way back comes first. Those that don't fit are behind a button for the commands."""
    shown = [each for each in keys if each.button and each.action]
    shown.sort(key=lambda each: each.action != "back")
    most = canvas.height // BUTTON_ROWS
    while len(lines := _wrap(_button_widths(shown), canvas.width, 0)) > most and len(shown) > 1:
        shown[-2 if shown[-1] is MORE else -1 :] = [MORE]
    widths = _button_widths(shown)
    for row, line in enumerate(lines, most - len(lines)):
        spare, x = canvas.width - sum(widths[place] for place in line), 0
        for number, place in enumerate(line):
            each, width = shown[place], widths[place] + (spare + number) // len(line)
            button = canvas.part(x, row * BUTTON_ROWS, width, BUTTON_ROWS)
            button.box()
            button.centre(1, (each.button, "accent bold"))
            button.link(each.action, each.button)
            x += width
