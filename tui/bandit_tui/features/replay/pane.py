"""One player's pane in the replay: a row for each arm or, with many arms, a column."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil, inf, isfinite
from typing import NamedTuple

from bandit_engine.algorithms import Moment
from bandit_engine.environments import Words
from bandit_tui.features.replay.gauges import (
    MOST_ROWS,
    Axis,
    arm_ink,
    estimate_of,
    has_estimate,
    index_axis,
    is_dropped,
)
from bandit_tui.features.replay.toss_view import (
    NOBODY,
    WEIGHTS,
    TossView,
    index_heading,
    index_text,
    lacks_index,
)
from bandit_tui.ui.bars import BLOCKS, bar, draw_columns
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import short

LABEL_WIDTH = 7
LEAST_SHAPE = 4  # columns, for the shape of the regret
FRAME_ROWS = 4  # two borders, the headings and the regret
UNMARKED = (" ", "")


class Pane(NamedTuple):
    title: str
    view: TossView
    pseudo: bool


class Parts(NamedTuple):
    """The windows in which a pane has drawn each of the things that it shows."""

    counts: Sequence[Canvas] = ()
    indices: Sequence[Canvas] = ()
    regret: Sequence[Canvas] = ()


def _gauge(shows: str, moment: Moment, arm: int, width: int, axis: Axis, ink: str) -> list[Span]:
    index = moment.indices[arm]
    if not index > -inf or width < 3:
        return []
    if lacks_index(shows, moment, arm):
        return [("·" * width, "faint")]
    end = axis.place(index, width)
    rest = ("·" * (width - 1 - end), "faint")
    if shows == "index" and not has_estimate(shows, moment, arm):
        return [("─" * (end + 1), ink), rest]
    if shows == "index":
        mean = min(axis.place(estimate_of(moment, arm), width), end)
        return [("━" * mean + "●" + "─" * (end - mean), ink), rest]
    if shows == "draw":
        return [("·" * end, "faint"), ("◆", ink), rest]
    return [("━" * end + "●", ink), rest]


@lru_cache(maxsize=1024)
def pane_titles(titles: tuple[str, ...], width: int, digits: int) -> list[str]:
    """Cut each title to fit beside a score of so many characters, in a pane of this width."""
    return fit_apart(titles, width - digits - 5)


def _draw_frame(
    canvas: Canvas, title: str, score: str, focused: bool, footings: Sequence[str], phase: str
) -> None:
    if len(title) + len(score) + 7 > canvas.width:  # a long title gets the room of the score's noun
        score = score.partition(" ")[0]
    heading = (title, "accent bold" if focused else "bold")
    canvas.box(heading, score, "accent" if focused else "faint", bold=focused)
    draw_footing(canvas, [*footings, fit(footings[0], canvas.width - 4)], phase)


def draw_pane(canvas: Canvas, pane: Pane, focused: bool) -> Parts:
    """Draw all but the shape of its regret, whose scale depends on the other panes."""
    return _draw_choice(canvas, pane, focused)._replace(regret=[_draw_standing(canvas, pane)])


def stamp_pane(canvas: Canvas, pane: Pane, focused: bool) -> None:
    """Draw as `draw_pane` does, but reuse any pane that showed the same choice, anyone's."""
    canvas.stamp(_draw_choice, pane, focused, key=(pane.title, focused, pane.view.likeness))
    _draw_standing(canvas, pane)


def _body(canvas: Canvas, arms: int) -> Canvas:
    """Return the window for a pane's arms. In a narrow one, ▶ and the result touch the frame."""
    rows = canvas.height - 3
    margin = 1 if _in_rows(rows, arms) and canvas.width < 30 else 2
    return canvas.part(margin, 1, canvas.width - 2 * margin, rows)


def _draw_choice(canvas: Canvas, pane: Pane, focused: bool) -> Parts:
    """Draw the frame and the arms."""
    view, arms = pane.view, pane.view.coins.arms
    body, settings = _body(canvas, arms), view.settings
    footings = (view.working, ", ".join(settings), *settings[-1:])
    if not _in_rows(body.height, arms) and body.width < arms + LABEL_WIDTH:
        footings = (f"{view.shows}/pulls",)  # the columns' own labels are cut to one letter
    canvas.stamp(_draw_frame, pane.title, view.score, focused, footings, view.phase)
    if view.fault:
        inside = canvas.part(2, 1, canvas.width - 4, body.height)
        inside.paragraph(0, view.fault.partition(", with")[0] + ".", "bad")
    return draw_arms(body, pane, view.moment) if view.moment else Parts()


def _draw_standing(canvas: Canvas, pane: Pane) -> Canvas:
    """Draw the last line, on regret or on another goal, and return the window that has it."""
    view, arms, y = pane.view, pane.view.coins.arms, canvas.height - 2
    if not view.goal.shows_regret:
        line = canvas.part(2, y, canvas.width - 3, 1)
        line.write(0, 0, *view.goal.standing(view.trace, view.made, line.width - (line.width > 23)))
        return line
    aside, regret = view.aside, view.regret(pane.pseudo)
    unit = f" {view.coins.words.score}"
    if aside and _draw_beside_columns(_body(canvas, arms), aside, arms):
        aside = ""
    if len(regret) + width_of(unit, aside) + 10 + bool(aside) > canvas.width:
        unit = ""  # the score above has it
    measure = "pseudo" if pane.pseudo else "regret"
    end = canvas.write(2, y, (measure, "muted"), f" {regret}", (unit, "muted"))
    if aside:
        _, ink = view.marks.get(view.moment.choice if view.moment else NOBODY, UNMARKED)
        line = canvas.part(end, y, canvas.width - 1 - end, 1)
        aside = aside if len(aside) < line.width else aside.partition(" ")[2]
        line.right(0, (aside, ink), margin=len(aside) + 1 < line.width)
    return canvas.part(2, y, end - 2, 1)


def _draw_beside_columns(canvas: Canvas, aside: str, arms: int) -> bool:
    """Write an aside's words one under another, if columns of one cell leave them room."""
    words, room = aside.split(), canvas.width - LABEL_WIDTH
    if _in_rows(canvas.height, arms) or room >= 2 * arms or max(map(len, words)) > room - arms:
        return False
    for y, word in enumerate(words, canvas.height - len(words)):
        canvas.right(y, word)
    return True


def draw_regret_shape(canvas: Canvas, pane: Pane, regrets: Sequence[float], axis: Axis) -> None:
    """Add regret's shape to a drawn pane, if it has room. `regrets` begin with the oldest."""
    view = pane.view
    x = max(len(view.regret(pane.pseudo)), 4) + width_of(view.coins.words.score) + 11
    room = canvas.width - x - 2
    if room < LEAST_SHAPE or not view.coins.bounded or view.aside:
        return
    if room < len(regrets):
        regrets = [regrets[ceil((i + 1) * len(regrets) / room) - 1] for i in range(room)]
    low, scale = axis.low, 7 / (axis.high - axis.low)
    blocks = [BLOCKS[1 + round((regret - low) * scale)] for regret in regrets]
    canvas.paint(x, canvas.height - 2, blocks, ["faint"] * len(blocks))


def _in_rows(height: int, arms: int) -> bool:
    return arms < height and arms <= MOST_ROWS


def draw_arms(canvas: Canvas, pane: Pane, moment: Moment) -> Parts:
    draw = _draw_rows if _in_rows(canvas.height, len(moment.pulls)) else _draw_columns
    return draw(canvas, pane, moment)


def draw_footing(frame: Canvas, lefts: Sequence[str], right: str, ink: str = "muted") -> None:
    """Write on a frame's lower edge: `right`, and the first of `lefts` that fits whole."""
    y = frame.height - 1
    room = (frame.right(y, (f" {right} ", ink), margin=1) if right else frame.width - 1) - 1
    texts = [text for left in lefts if left for text in (f" {left} ", left)]
    if fitting := [text for text in texts if width_of(text) <= room]:
        frame.write(1, y, (fitting[0], "muted"))


def draw_key(canvas: Canvas, words: Words) -> None:
    """Draw how to read a pane, in a place that no pane has taken."""
    meanings = {
        "▶": f"the {words.arm} just chosen",
        "█": f"its {words.pulls} before that",
        "●": "a mean or a chance",
    }
    meanings |= {"─": "an optimist's bonus", "◆": "a draw from a belief"}
    inside = canvas.middle(26, len(meanings))
    for y, (mark, meaning) in enumerate(meanings.items()):
        inside.write(0, y, mark, (f" {meaning}", "muted"))


def _draw_rows(canvas: Canvas, pane: Pane, moment: Moment) -> Parts:
    """Draw a row for each arm: what was seen, what was made of that, and how the toss fell."""
    view, shows, arms = pane.view, pane.view.shows, range(len(moment.pulls))
    bounded, label = view.coins.bounded, len(str(len(arms)))
    records = [view.record(arm) for arm in arms]
    numbers = [index_text(shows, moment, arm) for arm in arms]
    digits = len(str(min(moment.horizon, max(moment.t, 99))))
    record_width = max(2 * digits + 1 if bounded else digits + 6, *map(len, records))
    number_width = max(4 if bounded or shows == "chance" else 5, *map(len, numbers))
    spare = canvas.width - record_width - number_width - label - 7
    extras = [f" ×{value:g}" for value in moment.values] if moment.valued else [""] * len(arms)
    for name in WEIGHTS if shows == "chance" else ():
        if weights := view.terms.get(name):
            extras = [f" {name} {short(weight)}" for weight in weights]
    if (extra_width := max(map(len, extras))) > spare + 2:
        extras, extra_width = [""] * len(arms), 0
    spare -= extra_width
    bar_width = spare // 2 if spare >= 6 else max(spare, 0)

    start = canvas.right(0, (index_heading(shows, moment), "muted"), margin=2)
    room = start - 2
    *fuller, shortest = view.count_headings
    heading = next((each for each in fuller if width_of(each) <= room), fit(shortest, room))
    canvas.write(min(3, room + 1 - width_of(heading)), 0, (heading, "muted"))
    axis, total = index_axis(shows, moment, bounded), max(sum(moment.pulls), 8)
    for arm in arms:
        chosen, ink = arm == moment.choice, "faint" if is_dropped(moment, arm) else hue(arm)
        counts = (
            (f"▶{arm + 1:>{label}}", f"{ink} bold") if chosen else (f" {arm + 1:>{label}}", ink),
            view.marks.get(arm, UNMARKED),
            records[arm].rjust(record_width),
            (extras[arm].ljust(extra_width + 1), "muted"),
            (bar(moment.pulls[arm] / total, bar_width) + " ", ink),
        )
        canvas.write(0, arm + 1, *counts, *_gauge(shows, moment, arm, spare - bar_width, axis, ink))
        number = (f"{numbers[arm]} ", "bold" if chosen else "muted")
        result = (view.outcome, f"{ink} bold") if chosen and bounded else " "
        canvas.write(canvas.width - len(numbers[arm]) - 2, arm + 1, number, result)
    x = label + record_width + extra_width + bar_width + 4
    return Parts(
        counts=[canvas.part(0, 0, start, 1), canvas.part(1, 1, x - 1)],
        indices=[canvas.part(start, 0, None, 1), canvas.part(x, 1), canvas.part(0, 1, label + 1)],
    )


def _draw_columns(canvas: Canvas, pane: Pane, moment: Moment) -> Parts:
    view, arms = pane.view, len(moment.pulls)
    coins = view.coins
    outcome = view.outcome if coins.bounded else ""
    label = LABEL_WIDTH if canvas.width >= arms + LABEL_WIDTH else 2
    room = max(canvas.width - label, 1)
    group, each = ceil(arms / room), min(max(room // arms, 1), 4)
    groups = [range(start, min(start + group, arms)) for start in range(0, arms, group)]
    upper = (canvas.height - 1) // 2
    chosen = moment.choice

    def columns(y: int, height: int, name: str, shares: Sequence[float]) -> None:
        canvas.write(0, y + height - 1, (name if label > 2 else name[0], "muted"))
        cells, inks = [], []
        for members in groups:
            ink = "accent" if chosen in members and arms > MOST_ROWS else arm_ink(members[0], arms)
            share = max(shares[arm] for arm in members)
            cells += [share] * max(each - 1, 1) + ([0] if each > 1 else [])
            inks += [ink if name == "pulls" or chosen in members else "faint"] * each
        draw_columns(canvas.part(label, y, None, height), cells, inks)

    low = index_axis(pane.view.shows, moment, coins.bounded).low
    high = max([index for index in moment.indices if isfinite(index)] + [low + 1e-9])
    shares = [min((i - low) / (high - low), 1) if i > low else 0 for i in moment.indices]
    columns(0, upper, pane.view.shows, shares)
    most = max(*moment.pulls, 1) * 1.15  # leaves a gap under the indices
    columns(upper, canvas.height - 1 - upper, "pulls", [pulls / most for pulls in moment.pulls])

    def under(arm: int) -> int:
        return label + arm // group * each + (each - 1) // 3

    foot = canvas.height - 1
    parts = Parts([canvas.part(0, upper)], [canvas.part(0, 0, None, upper), canvas.part(0, foot)])
    if arms <= MOST_ROWS and each > 1:
        canvas.write(0, foot, (outcome, "bold"))
        for arm in range(arms):
            ink = f"{hue(arm)} bold reverse" if arm == chosen else hue(arm)
            canvas.write(under(arm), foot, view.marks.get(arm, (str(arm + 1), ink)))
        return parts
    for arm, mark in view.marks.items():
        canvas.write(under(arm), foot, mark)
    for arm in coins.best_at(view.t)[:MOST_ROWS]:
        canvas.write(under(arm), foot, ("★", "muted"))
    if view.decided:
        note, x = f"{chosen + 1} {outcome}".rstrip(), under(chosen)
        spans: list[Span] = [" ", (note, "bold"), ("▲", "accent")]
        if x > len(note):
            canvas.write(x - len(note) - 1, foot, *spans)
        else:
            canvas.write(x, foot, *spans[::-1])
    return parts
