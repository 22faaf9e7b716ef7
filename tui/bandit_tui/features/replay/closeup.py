"""One algorithm's view of every arm, large, against the true means."""

from collections.abc import Mapping, Sequence
from math import isfinite, isnan, sqrt

from bandit_engine.algorithms import Moment, count_text
from bandit_tui.features.common.coin import arm_name
from bandit_tui.features.replay.pane import arm_ink, draw_footing, scale
from bandit_tui.features.replay.toss_view import TossView, index_heading, index_text
from bandit_tui.ui.bars import bar, draw_belief
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of
from bandit_tui.ui.palette import HUES
from bandit_tui.ui.wording import short

TRUTH = ("★", "accent bold")
LEAST_PLOT = 12

Column = tuple[str, Sequence[str]]  # a heading, and a cell for each arm


def draw_zoom(frame: Canvas, view: TossView, truths: Sequence[float | None]) -> None:
    """A close-up in a frame, under its formula."""
    trace, instance = view.trace, view.trace.deal.instance
    inside = frame.box((trace.title, "accent bold"), view.score, "accent", bold=True)
    top = inside.paragraph(0, view.formula, "bold")
    top = inside.paragraph(top, trace.algorithm.summary, "muted")
    regrets = f"regret {view.regret(False)} · pseudo-regret {view.regret(True)}"
    draw_footing(frame, [" · ".join(filter(None, [view.working, view.phase]))], regrets, ink="")
    if view.moment:
        names = [arm_name(instance.words, instance.names, arm) for arm in range(instance.arms)]
        draw_closeup(
            inside.part(0, top),
            trace.algorithm.shows,
            view.moment,
            names,
            truths,
            trace.pulls(view.t - 1),
            view.counted,
            view.terms,
            view.outcome,
        )


def draw_closeup(
    canvas: Canvas,
    shows: str,
    moment: Moment,
    names: Sequence[str],
    truths: Sequence[float | None],
    pulls: Sequence[int],
    counted: str = "heads/pulls",
    terms: Mapping[str, Sequence[float]] | None = None,
    outcome: str = "",
) -> None:
    """`truths` are None for an arm that is away. `pulls` are all those made before this one."""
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
        seen = _what_was_seen(moment, pulls, counted)
        worked = _what_was_worked_out(shows, moment, terms or {}, outcome)
        _draw_rows(plot, shows, moment, names, truths, (seen, worked), curves)
    else:
        _draw_columns(plot, shows, moment, truths)


def _what_was_seen(moment: Moment, pulls: Sequence[int], counted: str) -> list[Column]:
    """The rule's own counts, and the plain ones too where it has missed or forgotten some."""
    columns: list[Column] = [(counted, [*map(moment.record_of, range(len(pulls)))])]
    if list(pulls) != list(moment.pulls):
        columns.insert(0, ("in all", [*map(str, pulls)]))
    return columns


def _what_was_worked_out(
    shows: str, moment: Moment, terms: Mapping[str, Sequence[float]], outcome: str
) -> list[Column]:
    """The steps from the counts to the number on which the choice was made, and the result."""
    arms, values = range(len(moment.pulls)), moment.values
    columns: list[Column] = []
    if shows in ("index", "score"):
        means = [_term_text(moment.mean_of(arm)) if moment.pulls[arm] else "−" for arm in arms]
        columns.append(("mean", means))
    if shows == "index" and not all(map(isnan, moment.indices)):
        bonuses = [moment.indices[arm] / values[arm] - moment.mean_of(arm) for arm in arms]
        columns.append(("bonus", [*map(_term_text, bonuses)]))
    columns += [(name, [*map(_term_text, numbers)]) for name, numbers in terms.items()]
    if moment.valued:
        columns.append(("pay", [f"{value:g}" for value in values]))
    columns.append((index_heading(shows, moment), [index_text(shows, moment, arm) for arm in arms]))
    return [*columns, ("", [outcome if arm == moment.choice else "" for arm in arms])]


def _term_text(number: float) -> str:
    """With a decimal more than the index, so that rounding doesn't spoil a check by hand."""
    return short(number, 3)


def _lines(columns: Sequence[Column]) -> list[str]:
    """The headings, then a line for each arm, all of one width."""
    aligned = []
    for heading, cells in columns:
        width = max(1, *map(width_of, [heading, *cells]))
        aligned.append([" " * (width - width_of(cell)) + cell for cell in [heading, *cells]])
    return ["  ".join(cells) for cells in zip(*aligned, strict=True)]


def _reach(shows: str, moment: Moment, arm: int) -> tuple[float, float, float]:
    """An arm's mean, and the two ends of the stretch that its algorithm has in mind."""
    value, mean = moment.values[arm], moment.mean_of(arm)
    if shows == "index" and moment.indices[arm] >= 0:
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
    truths: Sequence[float | None],
    columns: tuple[Sequence[Column], Sequence[Column]],  # to the left of the plot, and its right
    curves: bool,
) -> None:
    arms = len(names)
    each = min((canvas.height - 2) // arms, 8 if curves else 4)
    canvas = canvas.middle(canvas.width, each * arms + 2)
    seen, worked = map(_lines, columns)
    numbers_width = width_of(seen[0]) + width_of(worked[0])
    name_width = min(max(map(width_of, names)), 16, max(canvas.width - numbers_width - 6, 4))
    left = name_width + width_of(seen[0]) + 6
    width = canvas.width - left - width_of(worked[0]) - 2
    bars = shows not in ("index", "draw", "mean") and width >= 2 * LEAST_PLOT + 12
    width -= 12 if bars else 0
    high = scale("index", moment)[1] if shows == "index" else max(moment.values)
    canvas.write(name_width + 4, 0, (seen[0], "muted"))
    canvas.right(0, (worked[0], "muted"))

    def at(number: float) -> int:
        return left + round(min(number / high, 1) * (width - 1))

    for arm, name in enumerate(names):
        ink, chosen, index = arm_ink(arm, arms), arm == moment.choice, moment.indices[arm]
        top = 1 + arm * each
        y = top + (each - 1 if curves else each // 2)
        canvas.write(
            0, y, ("▶ " if chosen else "  ", "accent"), (fit(name, name_width), f"{ink} bold")
        )
        canvas.write(name_width + 4, y, seen[arm + 1])
        canvas.right(y, (worked[arm + 1], "bold" if chosen else ""))
        if width < LEAST_PLOT:
            continue
        if (truth := truths[arm]) is None:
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
            if shows == "index" and not isnan(index):
                canvas.write(at(end), y, ("┤" if isfinite(end) else "→", f"{ink} bold"))
            if moment.pulls[arm] and not (shows == "mean" and isnan(index)):
                canvas.write(at(mean), y, ("●", ink))
        canvas.write(at(truth * moment.values[arm]), y - (each > 1 and not curves), TRUTH)
        if shows == "draw" and isfinite(index):
            canvas.write(at(index), y, ("◆", f"{ink} bold"))
        elif bars and isfinite(index):
            low, most = scale(shows, moment)
            canvas.write(left + width + 2, y, (bar((index - low) / (most - low), 10), ink))
    if width < LEAST_PLOT:
        return
    step = 0.25 if high <= 1 else 0.5 if high <= 3 else high / 4
    step *= 2 if width * step / high < 6 else 1
    for tick in range(int(high / step + 1e-9) + 1):
        text = f"{tick * step:.3g}"
        canvas.write(at(tick * step) - len(text) // 2, canvas.height - 1, (text, "muted"))


def _draw_columns(
    canvas: Canvas, shows: str, moment: Moment, truths: Sequence[float | None]
) -> None:
    """Where there are more arms than columns, the most pulled are shown."""
    room = canvas.width - 6
    there = {arm: truth for arm, truth in enumerate(truths) if truth is not None}
    shown = sorted(sorted(there, key=lambda a: (a != moment.choice, -moment.pulls[a]))[: room // 2])
    each = min(room // len(shown), 7)
    counts = {"won": moment.successes, "pulls": moment.pulls}
    table = {name: [count_text(row[arm]) for arm in shown] for name, row in counts.items()}
    table[shows[:5]] = [index_text(shows, moment, arm) for arm in shown]
    table = {name: row for name, row in table.items() if max(map(len, row)) < each}
    if "pulls" not in table or canvas.height < 10:
        table = {}
    height = canvas.height - 1 - len(table)
    for y, (name, row) in enumerate(table.items(), height + 1):
        canvas.write(0, y, (name.ljust(6), "muted"), "".join(cell.ljust(each) for cell in row))
    reaches = {arm: _reach(shows, moment, arm) for arm in shown}
    tops = [there[arm] * moment.values[arm] for arm in shown]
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
        for y in range(at(end), at(start) + 1) if end > start else ():
            canvas.write(x, y, ("┬" if shows == "index" and y == at(end) else "│", ink))
        mark, where = ("◆", moment.indices[arm]) if shows == "draw" else ("●", mean)
        if not (shows in ("draw", "mean") and isnan(moment.indices[arm])):
            canvas.write(x, at(where), (mark, ink))
        canvas.write(x + 1, at(there[arm] * moment.values[arm]), TRUTH)
        if x >= free or chosen:
            free = (
                canvas.write(x, height, (str(arm + 1), "bold reverse" if chosen else "muted")) + 1
            )
