"""The reveal's first view: the true chances, as large as the screen allows."""

from collections.abc import Callable, Sequence
from math import ceil

from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.truth import Case
from bandit_tui.features.common.coin import arm_name, chance_of, plural
from bandit_tui.features.common.kinds.truth import percent
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.lettering import draw_large, large_width
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import fit, rows_for, width_of
from bandit_tui.ui.wording import short

BEST = " ★ best"
LARGE_BEST = 25  # columns for the word in large type, with its margins
LARGEST = 6

Writer = Callable[[float], str]


def draw_chances(canvas: Canvas, round: Round) -> None:
    coins, cases = round.deal.coins, round.truth.cases
    words, own = coins.words, () if round.names_differ else coins.names
    names = [arm_name(words, own, arm) for arm in range(coins.arms)]
    write: Writer
    if coins.binary and not coins.valued:
        title, write = f"The true {chance_of(words)}", percent
    else:
        title, write = f"The true means, in {words.score} a {words.pull}", short
    inside = canvas.box(title, (cases[0].label if len(cases) == 1 else "", "muted"))
    note = "" if own else f"Your own screen says which of your {plural(words.arm)} is which."
    moral, working = round.truth.moral
    inside = _above_note(inside, f"{working} {note}" if moral else note)
    if moral:
        large = moral.removesuffix(f" {words.score}").upper()
        if inside.height >= 3 * len(cases) + 9 and large_width(large, 1) <= inside.width:
            draw_large(inside, inside.height - 4, large, 1, "accent")
            inside = inside.part(0, 0, None, inside.height - 5)
        else:
            inside.centre(inside.height - 1, (moral, "accent bold"))
            inside = inside.part(0, 0, None, inside.height - 1)
    if len(cases) == 1:
        _draw_bars(inside, cases[0], names, write, whole=coins.bounded and not coins.valued)
    else:
        _draw_table(inside, cases, names, write)


def _above_note(canvas: Canvas, note: str) -> Canvas:
    top = canvas.height - rows_for(note, canvas.width)
    canvas.middle(width_of(note)).paragraph(top, note, "muted")
    return canvas.part(0, 0, None, top)


def _figure(worth: float | None, write: Writer) -> str:
    return "-" if worth is None else write(worth)


def _widest(cases: Sequence[Case], write: Writer) -> int:
    """Return the width of the widest figure in large type. A very long one is written plainly."""
    figures = [_figure(worth, write) for case in cases for worth in case.worths]
    return int(min(max(large_width(figure, 1) for figure in figures), large_width("-00.00", 1)))


def _draw_bars(
    canvas: Canvas, case: Case, names: Sequence[str], write: Writer, whole: bool
) -> None:
    """Draw a figure and a bar for each coin. If `whole`, a full bar is 1."""
    digits, beside = _widest([case], write), max(map(width_of, names)) + len(BEST)

    def scale_for(across: int) -> int:
        wide = (canvas.width // across - beside - 4) // (digits + 1)
        return min(max(wide, 1), canvas.height // ceil(len(names) / across) // 3, LARGEST)

    across = max((1, 2, 3), key=scale_for)
    scale, down = max(scale_for(across), 1), ceil(len(names) / across)
    pitch = min(canvas.height // down, 4 * scale)
    body = canvas.middle(canvas.width - 2, pitch * (down - 1) + ceil(2.5 * scale))
    worths = [worth or 0.0 for worth in case.worths]
    low, high = (0.0, 1.0) if whole else (min(0, 1.1 * min(worths)), max(0, *worths))
    longest = max(large_width(name.upper(), 1) for name in names) + LARGE_BEST
    for arm, place in enumerate(body.grid(across, down, pitch, 3)[: len(names)]):
        ink, figure = hue(arm), _figure(case.worths[arm], write)
        draw_large(place.part(0, 0, digits * scale), 0, figure, scale, ink)
        side, name = place.part((digits + 1) * scale + 1, 0), names[arm]
        best, top = BEST if arm in case.best else "", 1 + (scale > 1)
        if scale >= 3 and longest <= side.width:
            width = int(large_width(name.upper(), 1))
            draw_large(side.part(0, 0, width), 0, name.upper(), 1, ink)
            if best:
                draw_large(side.part(width, 0, LARGE_BEST), 0, "BEST", 1, "accent")
            top = 4
        else:
            name = fit(name, side.width - len(best))
            side.write(0, 0, (name, f"{ink} bold"), (best, "accent bold"))
        filled = bar((worths[arm] - low) / (high - low or 1), side.width).rstrip()
        for y in range(top, 5 * scale // 2):
            side.write(0, y, (filled, ink), ("░" * (side.width - len(filled)), "faint"))


def _draw_table(canvas: Canvas, cases: Sequence[Case], names: Sequence[str], write: Writer) -> None:
    """Draw a row for each case, with its best coin lit."""
    if len(cases) > canvas.height - 1:
        kept = canvas.height - 2
        canvas.write(0, kept + 1, (f"and {len(cases) - kept} more", "muted"))
        canvas, cases = canvas.part(0, 0, None, kept + 1), cases[:kept]
    labels = [text for case in cases for text in (case.label, f"★ {names[case.best[0]]}")]
    indent = min(max(map(width_of, labels)) + 2, canvas.width // 4)
    column = (canvas.width - indent) // len(names)
    room = (canvas.height - 2) // len(cases)
    scale = max(min((column - 3) // _widest(cases, write), room // 3, LARGEST), 0)
    pitch = min(room, 3 * scale + 1) if scale else 1 + (room >= 2)
    top = 1 + (room >= 1)
    canvas = canvas.middle(canvas.width, top + pitch * len(cases))
    places = canvas.part(indent, 0).columns(len(names))
    for arm, place in enumerate(places):
        label = names[arm] if column > 7 else str(arm + 1)
        place.centre(0, (fit(label, place.width), f"{hue(arm)} bold"))
    for row, case in enumerate(cases):
        y = top + row * pitch
        canvas.write(0, y + max(scale - 1, 0), (fit(case.label, indent - 1), "bold"))
        if scale:
            canvas.write(0, y + scale, (fit(f"★ {names[case.best[0]]}", indent), "accent"))
        for arm, place in enumerate(places):
            figure, best = _figure(case.worths[arm], write), arm in case.best
            if scale:
                draw_large(place, y, figure, scale, hue(arm) if best else "faint")
            else:
                place.centre(y, (f"{figure}★", f"{hue(arm)} bold") if best else f"{figure} ")
