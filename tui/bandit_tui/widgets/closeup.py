"""One algorithm's view of every arm, large, against the true means."""

from collections.abc import Sequence
from math import isfinite, sqrt

from bandit_engine.algorithms.entry import Moment
from bandit_tui.widgets.canvas import Canvas, Span, fit, width_of
from bandit_tui.widgets.marks import bar, draw_belief, short
from bandit_tui.widgets.palette import HUES
from bandit_tui.widgets.pane import arm_ink, index_text, scale

TRUTH = ("★", "accent bold")


def draw_closeup(
    canvas: Canvas,
    shows: str,
    moment: Moment,
    names: Sequence[str],
    truths: Sequence[float],
    pulls: Sequence[int],
) -> None:
    """`truths` are the true means, negative for an arm that isn't there."""
    in_rows = len(names) <= canvas.height - 3
    curves = shows == "draw" and in_rows and 2 * len(names) <= canvas.height - 3
    key: list[Span] = [TRUTH, (" true mean   ", "muted")]
    if shows == "draw":
        band = "▂▅▂" if curves else "─●─" if in_rows else "│"
        key += [band, (" belief   ", "muted"), "◆", (" draw", "muted")]
    else:
        key += ["●", (" mean seen", "muted")]
    if shows == "index":
        key += ["   ──┤" if in_rows else "   ┬", (" bonus, up to the index", "muted")]
    canvas.centre(canvas.height - 1, *key)
    plot = canvas.part(0, 0, None, canvas.height - 1)
    if in_rows:
        _draw_rows(plot, shows, moment, names, truths, pulls, curves)
    else:
        _draw_columns(plot, shows, moment, truths)


def _reach(shows: str, moment: Moment, arm: int) -> tuple[float, float, float]:
    """An arm's mean, and the two ends of the stretch that its algorithm has in mind."""
    value, mean = moment.values[arm], moment.mean_of(arm)
    if shows == "index":
        return value * mean, value * mean, moment.indices[arm]
    if shows == "draw":
        middle = (moment.successes[arm] + 1) / (moment.pulls[arm] + 2)
        spread = 2 * sqrt(middle * (1 - middle) / (moment.pulls[arm] + 3))
        return value * mean, value * max(middle - spread, 0), value * min(middle + spread, 1)
    return value * mean, value * mean, value * mean


def _draw_rows(
    canvas: Canvas,
    shows: str,
    moment: Moment,
    names: Sequence[str],
    truths: Sequence[float],
    pulls: Sequence[int],
    curves: bool,
) -> None:
    arms = len(names)
    each = min((canvas.height - 2) // arms, 8 if curves else 4)
    canvas = canvas.middle(canvas.width, each * arms + 2)
    name_width = min(max(map(width_of, names)), 16)
    left, right = name_width + 10, 8 if shows in ("index", "draw", "mean") else 20
    width = canvas.width - left - right
    high = scale("index", moment)[1] if shows == "index" else max(moment.values)
    canvas.write(name_width + 3, 0, ("pulls", "muted"))
    canvas.right(0, (shows, "muted"))

    def at(number: float) -> int:
        return left + round(min(number / high, 1) * (width - 1))

    for arm, name in enumerate(names):
        ink, chosen, index = arm_ink(arm, arms), arm == moment.choice, moment.indices[arm]
        top = 1 + arm * each
        y = top + (each - 1 if curves else each // 2)
        canvas.write(
            0, y, ("▶ " if chosen else "  ", "accent"), (fit(name, name_width), f"{ink} bold")
        )
        canvas.write(name_width + 2, y, f"{pulls[arm]:>6}")
        canvas.right(y, (index_text(shows, index), "bold" if chosen else "muted"))
        if truths[arm] < 0:
            canvas.write(left, y, ("not here", "muted"))
            continue
        canvas.write(left, y, ("·" * width, "faint"))
        mean, start, end = _reach(shows, moment, arm)
        if curves:
            curve = canvas.part(left, top, at(moment.values[arm]) - left + 1, each - 1)
            draw_belief(
                curve, moment.successes[arm], moment.pulls[arm] - moment.successes[arm], ink
            )
        else:
            canvas.write(at(start), y, ("─" * (at(end) - at(start) + 1) * (end > start), ink))
            if shows == "index":
                canvas.write(at(end), y, ("┤" if isfinite(end) else "→", f"{ink} bold"))
            if moment.pulls[arm]:
                canvas.write(at(mean), y, ("●", ink))
        canvas.write(at(truths[arm] * moment.values[arm]), y - (each > 1 and not curves), TRUTH)
        if shows == "draw":
            canvas.write(at(index), y, ("◆", f"{ink} bold"))
        elif right > 8 and isfinite(index):
            low, most = scale(shows, moment)
            canvas.write(left + width + 2, y, (bar((index - low) / (most - low), 10), ink))
    step = 0.25 if high <= 1 else 0.5 if high <= 3 else high / 4
    for tick in range(int(high / step + 1e-9) + 1):
        text = f"{tick * step:.3g}"
        canvas.write(at(tick * step) - len(text) // 2, canvas.height - 1, (text, "muted"))


def _draw_columns(canvas: Canvas, shows: str, moment: Moment, truths: Sequence[float]) -> None:
    """Where there are more arms than columns, the most pulled are shown."""
    room, height = canvas.width - 6, canvas.height - 1
    there = [arm for arm, truth in enumerate(truths) if truth >= 0]
    shown = sorted(sorted(there, key=lambda a: (a != moment.choice, -moment.pulls[a]))[: room // 2])
    each = min(room // len(shown), 7)
    reaches = {arm: _reach(shows, moment, arm) for arm in shown}
    tops = [truths[arm] * moment.values[arm] for arm in shown]
    tops += [end for _, _, end in reaches.values() if isfinite(end)]
    high = max(*tops, 1e-9)

    def at(number: float) -> int:
        return round((1 - min(number / high, 1)) * (height - 1))

    for y in range(height - 1, -1, -3):
        canvas.write(0, y, (f"{short(high * (1 - y / max(height - 1, 1))):>4}", "muted"))
    free = 0
    for column, arm in enumerate(shown):
        x, (mean, start, end) = 6 + column * each, reaches[arm]
        chosen = arm == moment.choice
        ink = "bold" if chosen and len(truths) > HUES else arm_ink(arm, len(truths))
        for y in range(at(end), at(start) + 1):
            canvas.write(x, y, ("┬" if shows == "index" and y == at(end) else "│", ink))
        mark, where = ("◆", moment.indices[arm]) if shows == "draw" else ("●", mean)
        canvas.write(x, at(where), (mark, ink))
        canvas.write(x + 1, at(truths[arm] * moment.values[arm]), TRUTH)
        if x >= free or chosen:
            free = (
                canvas.write(x, height, (str(arm + 1), "bold reverse" if chosen else "muted")) + 1
            )
