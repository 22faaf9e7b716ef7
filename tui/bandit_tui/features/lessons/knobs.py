"""A step's knobs. A click on value i of knob k runs the action `set(k, i)`."""

from collections.abc import Sequence

from bandit_tui.features.lessons.lesson import Knob, Setting
from bandit_tui.ui.canvas import Canvas, fit, width_of

THUMB = 6  # the fewest columns of a value on a touch screen


def draw_knobs(
    canvas: Canvas, knobs: Sequence[Knob], setting: Setting, focus: int, touch: bool
) -> int:
    """Returns the rows that they take. Short of room, a knob's values go under its label."""
    indent = max((width_of(knob.label) for knob in knobs), default=0) + (1 if touch else 4)
    y = 0
    for number, knob in enumerate(knobs):
        focused = touch or number == focus
        pointer = "" if touch else "▶ " if focused else "  "
        canvas.write(0, y, (pointer, "accent bold"), (knob.label, "bold"))
        widths = [max(width_of(value) + 3, THUMB * touch) for value in knob.shown]
        x = indent
        if x + sum(widths) > canvas.width + 1:
            x, y = 0, y + 1
        if touch and (spare := min(canvas.width - x, 72) - sum(widths)) > 0:
            widths = [width + spare // len(widths) for width in widths]
        for place, (value, width) in enumerate(zip(knob.shown, widths, strict=True)):
            if x and x + width > canvas.width + 1:
                x, y = 0, y + 1 + touch
            cell, value = canvas.part(x, y, width - 1, 1), fit(value, canvas.width - 2)
            if place == setting[number]:
                ink = "accent bold" if focused else "bold"
                cell.centre(0, (f"[{value}]", ink if touch else f"{ink} reverse"))
            else:
                cell.centre(0, (value, "muted"))
            cell.link(f"set({number}, {place})", f"{knob.label}: {value}")
            x += width
        y += 1 + touch
    return y
