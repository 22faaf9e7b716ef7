"""A step's knobs. A click on value i of knob k runs the action `set(k, i)`."""

from collections.abc import Sequence

from bandit_tui.features.lessons.lesson import Knob, Setting
from bandit_tui.ui.buttons import THUMB_COLUMNS
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.text import fit, width_of


def draw_knobs(
    canvas: Canvas, knobs: Sequence[Knob], setting: Setting, focus: int, touch: bool
) -> int:
    """Draw the knobs, and return the rows used. Short of room, values go under their label."""
    indent = max((width_of(knob.label) for knob in knobs), default=0) + (1 if touch else 4)
    y, room = 0, canvas.width + (not touch)  # a terminal's last value needs no gap after it
    for number, knob in enumerate(knobs):
        focused = touch or number == focus
        pointer = "" if touch else "▶ " if focused else "  "
        canvas.write(0, y, (pointer, "accent bold"), (knob.label, "bold"))
        widths = [max(width_of(value) + 3 - touch, THUMB_COLUMNS * touch) for value in knob.shown]
        x = indent
        if x + sum(widths) > room:
            x, y = 0, y + 1
        if touch and (spare := min(canvas.width - x, 72) - sum(widths)) > 0:
            widths = [width + spare // len(widths) for width in widths]
        for place, (value, width) in enumerate(zip(knob.shown, widths, strict=True)):
            if x and x + width > room:
                x, y = 0, y + 1 + touch
            cell = canvas.part(x, y, width - 1 + touch, 1 + touch)
            value = fit(value, canvas.width - 2)
            picked, ink = place == setting[number], "accent bold" if focused else "bold"
            if touch and canvas.in_browser:
                cell.paragraph(0, value, ink if picked else "muted", centred=True)
            elif picked:
                cell.centre(0, (f"[{value}]", ink if touch else f"{ink} reverse"))
            else:
                cell.centre(0, (value, "muted"))
            look = "" if not touch else "picked" if picked else "option"
            cell.link(f"set({number}, {place})", f"{knob.label}: {value}", look)
            x += width
        y += 1 + touch
    return y
