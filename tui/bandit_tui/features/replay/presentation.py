"""A pane for a projector: a name, a score and a few bars that read from the back row."""

from collections.abc import Sequence
from math import inf, isfinite

from bandit_engine.algorithms import Moment
from bandit_tui.features.common.coin import arm_name
from bandit_tui.features.replay.gauges import arm_ink, index_axis, reach
from bandit_tui.features.replay.pane import Pane, draw_arms, draw_footing
from bandit_tui.features.replay.toss_view import index_heading, index_text, lacks_index
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import short

LARGE_PANE_WIDTH = 38
LETTER_ROWS = 3  # of large type at its smallest


def headline(title: str, width: int) -> str:
    """Return as much of a title as large type can fit, or else all of it."""
    name = title.partition(" (")[0].replace("ε", "e").upper()
    first, *others = name.replace(",", "").split() or [""]
    last = others[-1] if others else first
    initials = f"{first[0]}." if others else ""
    shorter = [initials + last] if len(last) > 1 else []
    shorter += [f"{initials}{last[:cut]}." for cut in range(len(last) - 2, 3, -1) if last.isalpha()]
    shorter.append("".join(word[0] for word in name.replace("-", " ").split()))
    return next((each for each in [name, *shorter] if large_width(each, 1) <= width), title)


def headline_scale(titles: Sequence[str], width: int, height: int, arms: int) -> int:
    """Return one size for all the names that can be large at all."""
    widths = [large_width(headline(title, width - 2), 1) for title in titles]
    widest = max((each for each in widths if each <= width - 2), default=inf)
    spare = height - 3 - LETTER_ROWS * min(arms, 5)
    return max(min(int((width - 2) // widest), spare // (3 * LETTER_ROWS), 3), 1)


def wanted_height(arms: int, height: int) -> int:
    """Return the rows for the panes. A tall screen keeps some for the chart."""
    return height if height < 30 + 2 * arms else height * 4 // 5


def draw_large_pane(canvas: Canvas, pane: Pane, focused: bool, scale: int) -> None:
    view, moment = pane.view, pane.view.moment
    ink = "accent" if focused else ""
    title = view.trace.title
    name = headline(title, canvas.width - 2)
    heading = "" if name == title.upper() else title
    canvas.box((heading, f"{ink} bold"), ink=ink or "faint", bold=focused)
    regret = f"{'pseudo-' if pane.pseudo else ''}regret {view.regret_with_unit(pane.pseudo)}"
    draw_footing(
        canvas,
        [view.working],
        " · ".join(filter(None, [view.aside, view.standing or regret])),
        "bold",
    )
    padding = 1 + (canvas.height >= 26)
    inside = canvas.part(1, padding, canvas.width - 2, canvas.height - 1 - padding)
    draw_large(inside, 0, name, scale, ink)
    number, _, noun = view.score.replace(",", "").partition(" ")
    size = scale + (inside.height >= 30 and scale == 1)
    top = LETTER_ROWS * (scale + size)
    draw_large(inside, LETTER_ROWS * scale, number, size, ink)
    beside = (inside.width + min(large_width(number, size), inside.width)) // 2 + 2
    inside.write(int(beside), top - 2, (noun, f"{ink} bold"))
    body = inside.part(1, top, inside.width - 2)
    if view.fault:
        body.paragraph(1, view.fault, "bad bold")
    elif moment and (body.height - 1) // len(moment.pulls) >= LETTER_ROWS:
        _draw_bars(body, pane, moment)
    elif moment:
        draw_arms(body, pane, moment)


def _draw_bars(canvas: Canvas, pane: Pane, moment: Moment) -> None:
    """Draw each arm's thick bar over its name and counts, and its index in large type."""
    view, shows, arms, coins = pane.view, pane.view.shows, len(moment.pulls), pane.view.coins
    each = min((canvas.height - 1) // arms, 7)
    numbers = [
        short(index)
        if isfinite(index) and not lacks_index(shows, moment, arm)
        else index_text(shows, moment, arm)
        for arm, index in enumerate(moment.indices)
    ]
    scale = 2 if each >= 6 and canvas.width >= 60 else 1
    widths = [large_width(number, scale) for number in ["-0.00"[coins.bounded :], *numbers]]
    number_width = min(int(max(width for width in widths if isfinite(width))), canvas.width // 2)
    width, axis = canvas.width - number_width - 2, index_axis(shows, moment, coins.bounded)
    canvas.write(0, 0, (fit(view.count_headings[0], width), "muted"))
    canvas.part(width + 2, 0).centre(0, (index_heading(shows, moment), "muted"))
    thickness = max(each - 2, 2)
    for arm, index in enumerate(moment.indices):
        top, ink, chosen = 1 + arm * each, arm_ink(arm, arms), arm == moment.choice
        end = round(axis.share(index) * width)
        solid = round(axis.share(reach(shows, moment, arm)[0]) * width) if shows == "index" else end
        stub = "▌" if index > -inf else ""
        line = ("█" * min(solid, end) + "░" * (end - solid) or stub, ink)
        if lacks_index(shows, moment, arm):
            line = "", ink
        for y in range(thickness):
            canvas.write(0, top + y, line)
        mark = f" {view.marks[arm][0]}" if arm in view.marks else ""
        outcome = view.outcome if chosen else ""
        after = f": {view.record(arm)}{mark} {outcome}".rstrip()
        name = fit(arm_name(coins.words, coins.names, arm), width - width_of(after) - 2)
        label = f"{'▶' if chosen else ' '} {name}{after}"
        label += " " * (width - width_of(label))
        canvas.write(0, top + thickness, (label, "bold reverse" if chosen else f"{ink} bold"))
        number = canvas.part(width + 2, top + max(thickness + 1 - LETTER_ROWS * scale, 0) // 2)
        draw_large(number, 0, numbers[arm], scale, "" if chosen else ink)
