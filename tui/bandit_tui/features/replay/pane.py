"""One player's pane in the replay: a row for each arm or, with many arms, a column."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf, isfinite

from bandit_engine.algorithms import Moment
from bandit_tui.features.replay.toss_view import WEIGHT, TossView, index_heading, index_text
from bandit_tui.ui.bars import BLOCKS, bar, draw_columns
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import HUES, hue
from bandit_tui.ui.wording import short

LABEL_WIDTH = 7
FRAME_ROWS = 4  # two borders, the headings and the regret


@dataclass(frozen=True)
class Pane:
    title: str
    view: TossView
    pseudo: bool
    regret_shape: Sequence[float]  # from 0 to 1, oldest first
    best: Sequence[int]

    @property
    def shows(self) -> str:
        """What kind of number its indices are."""
        return self.view.trace.algorithm.shows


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


def pane_titles(views: Sequence[TossView], width: int) -> list[str]:
    """Each to fit beside its score, in a pane of this width."""
    score = max(len(view.score.partition(" ")[0]) for view in views)
    return fit_apart([view.trace.title for view in views], width - score - 5)


def draw_pane(canvas: Canvas, pane: Pane, focused: bool) -> None:
    view = pane.view
    title, score, moment = pane.title, view.score, view.moment
    if len(title) + len(score) + 7 > canvas.width:  # a long title gets the room of the score's noun
        score = score.partition(" ")[0]
    heading = (title, "accent bold" if focused else "bold")
    inside = canvas.box(heading, score, "accent" if focused else "faint", bold=focused)
    body = inside.part(0, 0, None, inside.height - 1)
    footings = [view.working, ", ".join(view.settings), *view.settings[-1:]]
    if moment and len(moment.pulls) <= min(body.height - 1, HUES):
        margins = 1 if canvas.width < 30 else 2  # ▶ and the result may touch a narrow frame
        _draw_rows(canvas.part(margins, 1, canvas.width - 2 * margins, body.height), pane, moment)
    elif moment:
        _draw_columns(body, pane, moment)
        if body.width < len(moment.pulls) + LABEL_WIDTH:
            footings = [f"{pane.shows}/pulls"]  # spells out i and p
    draw_footing(canvas, footings, view.phase)
    measure = "pseudo" if pane.pseudo else "regret"
    end = inside.write(0, inside.height - 1, (measure, "muted"), f" {view.regret(pane.pseudo)}")
    room = min(inside.width - max(end, 12) - 1, len(pane.regret_shape))
    shape = [
        pane.regret_shape[ceil((i + 1) * len(pane.regret_shape) / room) - 1] for i in range(room)
    ]
    spark = "".join(BLOCKS[1 + round(7 * share)] for share in shape)
    inside.write(max(end, 12) + 1, inside.height - 1, (spark, "faint"))


def draw_footing(frame: Canvas, lefts: Sequence[str], right: str, ink: str = "muted") -> None:
    """Words on a frame's lower edge: `right`, and the first of `lefts` that fits whole."""
    y = frame.height - 1
    room = (frame.right(y, (f" {right} ", ink), margin=1) if right else frame.width - 1) - 1
    texts = [text for left in lefts if left for text in (f" {left} ", left)]
    if fitting := [text for text in texts if width_of(text) <= room]:
        frame.write(1, y, (fitting[0], "muted"))


def draw_key(canvas: Canvas, arm_word: str) -> None:
    """How to read a pane, for a place that no pane has taken."""
    meanings = {
        "▶": f"the {arm_word} just chosen",
        "█": "pulls before that",
        "●": "a mean or a chance",
    }
    meanings |= {"─": "an optimist's bonus", "◆": "a draw from a belief"}
    inside = canvas.middle(24, len(meanings))
    for y, (mark, meaning) in enumerate(meanings.items()):
        inside.write(0, y, mark, (f" {meaning}", "muted"))


def _draw_rows(canvas: Canvas, pane: Pane, moment: Moment) -> None:
    """Read from left to right: what it had seen, what it made of that, and how the toss fell."""
    view, arms = pane.view, range(len(moment.pulls))
    records = [moment.record_of(arm) for arm in arms]
    numbers = [index_text(pane.shows, moment, arm) for arm in arms]
    weights = view.terms.get(WEIGHT) if pane.shows == "chance" else None
    if weights:
        extras = [f" {WEIGHT} {short(weight)}" for weight in weights]
    else:
        extras = [f" ×{value:g}" if moment.valued else "" for value in moment.values]
    digits = len(str(min(moment.horizon, max(moment.t, 99))))
    record_width = max(2 * digits + 1, *map(len, records))
    extra_width, number_width = max(map(len, extras)), max(4, *map(len, numbers))
    spare = canvas.width - record_width - extra_width - number_width - 8
    bar_width = spare // 2 if spare >= 6 else max(spare, 0)

    room = canvas.right(0, (index_heading(pane.shows, moment), "muted"), margin=2) - 2
    *fuller, shortest = view.count_headings
    heading = next((each for each in fuller if width_of(each) <= room), fit(shortest, room))
    canvas.write(min(3, room + 1 - width_of(heading)), 0, (heading, "muted"))
    low, high = scale(pane.shows, moment)
    total = max(sum(moment.pulls), 8)
    for arm in arms:
        chosen, ink = arm == moment.choice, hue(arm)
        canvas.write(
            0,
            arm + 1,
            (f"▶{arm + 1} ", f"{ink} bold") if chosen else (f" {arm + 1} ", ink),
            records[arm].rjust(record_width),
            (extras[arm].ljust(extra_width + 1), "muted"),
            (bar(moment.pulls[arm] / total, bar_width) + " ", ink),
            *gauge(pane, moment, arm, spare - bar_width, low, high),
        )
        number = (f"{numbers[arm]} ", "bold" if chosen else "muted")
        result = (view.outcome, f"{ink} bold") if chosen else " "
        canvas.write(canvas.width - len(numbers[arm]) - 2, arm + 1, number, result)


def _draw_columns(canvas: Canvas, pane: Pane, moment: Moment) -> None:
    arms, outcome = len(moment.pulls), pane.view.outcome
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
            ink = "accent" if chosen in members and arms > HUES else arm_ink(members[0], arms)
            share = max(shares[arm] for arm in members)
            cells += [share] * max(each - 1, 1) + [0] * (each > 1)
            inks += [ink if name == "pulls" or chosen in members else "faint"] * each
        draw_columns(canvas.part(label, y, None, height), cells, inks)

    low = scale(pane.shows, moment)[0]
    high = max([index for index in moment.indices if isfinite(index)] + [low + 1e-9])
    shares = [min((i - low) / (high - low), 1) if i > low else 0 for i in moment.indices]
    columns(0, upper, pane.shows, shares)
    most = max(*moment.pulls, 1) * 1.15  # leaves a gap under the indices
    columns(upper, canvas.height - 1 - upper, "pulls", [pulls / most for pulls in moment.pulls])

    def under(arm: int) -> int:
        return label + arm // group * each + (each - 1) // 3

    foot = canvas.height - 1
    if arms <= HUES:
        canvas.write(0, foot, (outcome, "bold"))
        for arm in range(arms):
            canvas.write(
                under(arm), foot, (str(arm + 1), hue(arm) + " bold reverse" * (arm == chosen))
            )
        return
    for arm in pane.best[:HUES]:
        canvas.write(under(arm), foot, ("★", "muted"))
    if pane.view.decided:
        note, x = f"{chosen + 1} {outcome}", under(chosen)
        spans: list[Span] = [" ", (note, "bold"), ("▲", "accent")]
        if x > len(note):
            canvas.write(x - len(note) - 1, foot, *spans)
        else:
            canvas.write(x, foot, *spans[::-1])
