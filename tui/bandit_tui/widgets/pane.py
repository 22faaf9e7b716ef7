"""One player's pane in the replay: a row for each arm or, with many arms, a column."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf, isfinite

from bandit_engine.algorithms.entry import Moment
from bandit_tui.widgets.canvas import Canvas, Span, fit
from bandit_tui.widgets.marks import BLOCKS, bar, draw_columns, short
from bandit_tui.widgets.palette import HUES, hue

LABEL_WIDTH = 7
FRAME_ROWS = 4  # two borders, the headings and the regret


@dataclass(frozen=True)
class Pane:
    title: str
    score: str
    shows: str  # what kind of number its indices are
    phase: str
    moment: Moment | None  # None once a person has stopped
    pulls: Sequence[int]
    outcome: str
    measure: str
    regret: float
    regret_shape: Sequence[float]  # from 0 to 1, oldest first
    best: Sequence[int]
    arm_word: str


def arm_ink(arm: int, arms: int) -> str:
    """Past nine, colours would repeat and so mislead."""
    return hue(arm) if arms <= HUES else hue(0)


def scale(shows: str, moment: Moment) -> tuple[float, float]:
    """The range of a gauge for these indices."""
    finite = [index for index in moment.indices if isfinite(index)] or [0.0]
    if shows == "chance":
        return 0, 1
    if shows in ("value", "score"):
        spread = max(max(finite) - min(finite), 0.25, abs(max(finite)) * 1e-9)
        return max(finite) - 1.25 * spread, max(finite)
    return 0, max(*finite, *moment.values)


def index_text(shows: str, index: float) -> str:
    return f"{index:.0%}" if shows == "chance" and isfinite(index) else short(index)


def gauge(pane: Pane, moment: Moment, arm: int, width: int, low: float, high: float) -> list[Span]:
    index, ink = moment.indices[arm], hue(arm)
    if not index > -inf or width < 3:
        return [" " * width]

    def place(number: float) -> int:
        return round(min(max((number - low) / (high - low), 0), 1) * (width - 1))

    end = place(index)
    rest = ("·" * (width - 1 - end), "faint")
    if pane.shows == "index":
        mean = min(place(moment.mean_of(arm) * moment.values[arm]), end)
        return [("━" * mean + "●" + "─" * (end - mean), ink), rest]
    if pane.shows == "draw":
        return [("·" * end, "faint"), ("◆", ink), rest]
    return [("━" * end + "●", ink), rest]


def draw_pane(canvas: Canvas, pane: Pane, focused: bool) -> None:
    title = (pane.title, "accent bold" if focused else "bold")
    # A long title gets the room that the score's noun would take.
    fits = len(pane.title) + len(pane.score) + 7 <= canvas.width
    score = pane.score if fits else pane.score.partition(" ")[0]
    inside = canvas.box(title, score, "accent" if focused else "faint", bold=focused)
    if pane.phase:
        canvas.right(canvas.height - 1, (f" {pane.phase} ", "muted"), margin=1)
    body = inside.part(0, 0, None, inside.height - 1)
    if len(pane.pulls) <= min(body.height - 1, HUES):
        _draw_rows(body, pane)
    else:
        _draw_columns(body, pane)
        if body.width < len(pane.pulls) + LABEL_WIDTH and len(pane.phase) < 11:
            canvas.write(
                1, canvas.height - 1, (f"{pane.shows}/pulls", "muted")
            )  # spells out i and p
    end = inside.write(0, inside.height - 1, (pane.measure, "muted"), f" {short(pane.regret, 1)}")
    room = min(inside.width - max(end, 12) - 1, len(pane.regret_shape))
    shape = [
        pane.regret_shape[ceil((i + 1) * len(pane.regret_shape) / room) - 1] for i in range(room)
    ]
    spark = "".join(BLOCKS[1 + round(7 * share)] for share in shape)
    inside.write(max(end, 12) + 1, inside.height - 1, (spark, "faint"))


def draw_key(canvas: Canvas, arm_word: str) -> None:
    """How to read a pane, for a place that no pane has taken."""
    meanings = {"▶": f"the {arm_word} just chosen", "█": "pulls so far", "●": "a mean or a chance"}
    meanings |= {"─": "an optimist's bonus", "◆": "a draw from a belief"}
    inside = canvas.middle(24, len(meanings))
    for y, (mark, meaning) in enumerate(meanings.items()):
        inside.write(0, y, mark, (f" {meaning}", "muted"))


def _draw_rows(canvas: Canvas, pane: Pane) -> None:
    moment, total = pane.moment, max(sum(pane.pulls), 8)
    digits = max(len(str(moment.horizon)), 2) if moment else 2
    spare = canvas.width - 5 - digits - 7
    bar_width = (spare + 1) // 2
    canvas.write(0, 0, (fit(pane.arm_word, 4).ljust(5) + "pulls", "muted"))
    paid = (
        moment is not None and set(moment.values) != {1} and pane.shows in ("mean", "index", "draw")
    )
    canvas.right(0, ("pay×" * paid + pane.shows, "muted"))
    low, high = scale(pane.shows, moment) if moment else (0, 1)
    for arm, pulls in enumerate(pane.pulls):
        chosen = moment is not None and arm == moment.choice
        ink = hue(arm)
        lead = f"▶{arm + 1} {pane.outcome} " if chosen else f" {arm + 1}   "
        spans: list[Span] = [
            (lead, f"{ink} bold" if chosen else ink),
            f"{pulls:>{digits}} ",
            (bar(pulls / total, bar_width), ink),
            " ",
        ]
        if moment:
            spans += gauge(pane, moment, arm, spare - bar_width, low, high)
        canvas.write(0, arm + 1, *spans)
        if moment:
            text = index_text(pane.shows, moment.indices[arm])
            canvas.right(arm + 1, (f" {text}", "bold" if chosen else "muted"))


def _draw_columns(canvas: Canvas, pane: Pane) -> None:
    arms, moment = len(pane.pulls), pane.moment
    label = LABEL_WIDTH if canvas.width >= arms + LABEL_WIDTH else 2
    room = max(canvas.width - label, 1)
    group, each = ceil(arms / room), min(max(room // arms, 1), 4)
    groups = [range(start, min(start + group, arms)) for start in range(0, arms, group)]
    upper = (canvas.height - 1) // 2
    chosen = moment.choice if moment else -1

    def columns(y: int, height: int, name: str, shares: Sequence[float]) -> None:
        canvas.write(0, y + height - 1, (name if label > 2 else name[0], "muted"))
        cells, inks = [], []
        for members in groups:
            ink = "accent" if chosen in members and arms > HUES else arm_ink(members[0], arms)
            share = max(shares[arm] for arm in members)
            cells += [share] * max(each - 1, 1) + [0] * (each > 1)
            inks += [ink if name == "pulls" or chosen in members else "faint"] * each
        draw_columns(canvas.part(label, y, None, height), cells, inks)

    if moment:
        low = scale(pane.shows, moment)[0]
        high = max([index for index in moment.indices if isfinite(index)] + [low + 1e-9])
        shares = [
            min((index - low) / (high - low), 1) if index > low else 0 for index in moment.indices
        ]
        columns(0, upper, pane.shows, shares)
    most = max(*pane.pulls, 1) * 1.15  # leaves a gap under the indices
    columns(upper, canvas.height - 1 - upper, "pulls", [pulls / most for pulls in pane.pulls])

    def under(arm: int) -> int:
        return label + arm // group * each + (each - 1) // 3

    foot = canvas.height - 1
    if arms <= HUES:
        canvas.write(0, foot, (pane.outcome, "bold"))
        for arm in range(arms):
            canvas.write(
                under(arm), foot, (str(arm + 1), hue(arm) + " bold reverse" * (arm == chosen))
            )
        return
    for arm in pane.best[:HUES]:
        canvas.write(under(arm), foot, ("★", "muted"))
    if moment:
        note, x = f"{chosen + 1} {pane.outcome}", under(chosen)
        spans: list[Span] = [" ", (note, "bold"), ("▲", "accent")]
        if x > len(note):
            canvas.write(x - len(note) - 1, foot, *spans)
        else:
            canvas.write(x, foot, *spans[::-1])
