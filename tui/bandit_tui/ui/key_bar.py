"""The foot of every page: a line of keys, or two on a narrow screen."""

from collections.abc import Sequence

from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key
from bandit_tui.ui.text import width_of


def _wrap(widths: Sequence[int], room: int, gap: int) -> list[list[int]]:
    """Break items of these widths into lines, and return their places on each."""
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
    """Draw as many keys as fit, from the first. Help is always among them."""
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
