"""One algorithm's view of every arm, large, against the true means."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, inf, isfinite, isnan

from bandit_engine.algorithms import Moment, beta_belief, count_text
from bandit_tui.features.replay.gauges import (
    MOST_ROWS,
    Axis,
    arm_ink,
    bell_of,
    has_estimate,
    index_axis,
    is_dropped,
    is_linear,
    reach,
)
from bandit_tui.features.replay.toss_view import index_text
from bandit_tui.features.replay.workings import Column, aligned, what_was_seen, what_was_worked_out
from bandit_tui.ui.bars import bar, draw_belief, draw_columns
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import tick, ticks
from bandit_tui.ui.text import Span, fit, width_of
from bandit_tui.ui.wording import short

TRUTH = ("★", "accent bold")
LEAST_PLOT = 12


def draw_closeup(
    canvas: Canvas,
    shows: str,
    moment: Moment,
    names: Sequence[str],
    truths: Sequence[float | None],
    pulls: Sequence[int],
    counted: str = "heads/tosses",
    terms: Mapping[str, Sequence[float]] | None = None,
    outcome: str = "",
    bounded: bool = True,
) -> None:
    """Draw one choice close up. `pulls` are those made before it, and a truth may be None."""
    closeup, arms = Closeup(shows, moment, truths, bounded), len(names)
    plot = canvas.part(0, 0, None, canvas.height - 1)
    seen = what_was_seen(moment, pulls, counted)
    worked = what_was_worked_out(shows, moment, terms or {}, outcome)
    beside = canvas.width - width_of(aligned(seen + worked)[0]) - 10
    if arms > plot.height - 2:
        band = closeup.draw_columns(plot)
    elif beside < LEAST_PLOT + 4 and 2 * arms <= plot.height - 2:
        band = closeup.draw_stacked(plot, names, seen + worked)
    elif beside < LEAST_PLOT and 2 * arms < canvas.height:  # the plots matter more than their key
        closeup.draw_stacked(canvas, names, seen + worked)
        return
    else:
        band = closeup.draw_rows(plot, names, seen, worked)
    canvas.centre(canvas.height - 1, *closeup.key(band, brief=canvas.width < 60))


def _draw_aligned(canvas: Canvas, y: int, line: str, ink: str) -> None:
    """Write a line of `aligned` at the right, so that a browser too keeps each word's column."""
    x = canvas.width - width_of(line)
    for word in line.split(" "):
        x = canvas.write(x, y, (word, ink), side="right") + 1


@dataclass(frozen=True)
class Closeup:
    """One choice, close up. Each way of drawing it returns the marks of its beliefs or bonuses."""

    shows: str
    moment: Moment
    truths: Sequence[float | None]
    bounded: bool

    def truth(self, arm: int) -> float | None:
        mean = self.truths[arm]
        return None if mean is None else mean * self.moment.values[arm]

    def ink(self, arm: int) -> str:
        return "muted" if is_dropped(self.moment, arm) else arm_ink(arm, len(self.truths))

    def extremes(self, arms: Sequence[int]) -> list[float]:
        """Return the numbers that an axis for these arms must reach."""
        numbers = [truth for arm in arms if (truth := self.truth(arm)) is not None]
        for arm in arms:
            if self.moment.pulls[arm] or self.shows in ("draw", "mean", "index"):
                numbers += reach(self.shows, self.moment, arm)
            if self.shows == "draw":
                numbers.append(self.moment.indices[arm])
        return [*numbers, 0] if self.bounded else numbers

    @cached_property
    def axis(self) -> Axis:
        numbers = self.extremes(range(len(self.truths)))
        return Axis.around([*numbers, *self.moment.values] if self.bounded else numbers)

    def key(self, band: str, brief: bool) -> list[Span]:
        entries: list[tuple[Span, str]] = []
        if any(truth is not None for truth in self.truths):
            entries.append((TRUTH, "truth" if brief else "true mean"))
        if self.shows == "draw":
            entries += [(band, "belief"), ("◆", "draw")]
        elif is_linear(self.moment):
            entries.append(("●", "estimate"))
        else:
            entries.append(("●", "mean" if brief else "mean seen"))
        if self.shows == "index":
            entries.append((band, "bonus" if brief else "bonus, up to the index"))
        gap = "  " if brief else "   "
        return [span for mark, words in entries for span in (gap, mark, (f" {words}", "muted"))][1:]

    def _band(self, curves: bool) -> str:
        return "──┤" if self.shows == "index" else "▂▅▂" if curves else "─●─"

    def _label(self, arm: int, name: str) -> tuple[Span, Span]:
        pointer = "▶ " if arm == self.moment.choice else "  "
        return (pointer, "accent"), (name, f"{self.ink(arm)} bold")

    def draw_rows(
        self, canvas: Canvas, names: Sequence[str], left: Sequence[Column], right: Sequence[Column]
    ) -> str:
        """Draw a row for each arm, with the plot between its counts and what was made of them."""
        shows, moment, arms = self.shows, self.moment, len(names)
        each = min((canvas.height - 2) // arms, 8 if shows == "draw" else 4)
        canvas, curves = canvas.middle(canvas.width, each * arms + 2), shows == "draw" and each > 1
        seen = aligned(left)
        worked = aligned(right, canvas.width - width_of(seen[0]) - 8)
        spare = canvas.width - width_of(seen[0], worked[0]) - 6
        if max(map(width_of, names)) > spare < 8:
            names = [str(arm + 1) for arm in range(arms)]
        name_width = min(max(map(width_of, names)), max(spare - 2 * LEAST_PLOT, min(spare, 12)))
        x, width = name_width + width_of(seen[0]) + 6, spare - name_width - 2
        bars = shows not in ("index", "draw", "mean") and width >= 2 * LEAST_PLOT + 12
        width -= 12 if bars else 0
        canvas.write(name_width + 4, 0, (seen[0], "muted"))
        _draw_aligned(canvas, 0, worked[0], "muted")
        for arm, name in enumerate(names):
            top, index = 1 + arm * each, moment.indices[arm]
            y = each - 1 if curves else each // 2
            canvas.write(0, top + y, *self._label(arm, fit(name, name_width)))
            canvas.write(name_width + 4, top + y, seen[arm + 1])
            _draw_aligned(canvas, top + y, worked[arm + 1], "bold" * (arm == moment.choice))
            if width >= LEAST_PLOT:
                self._draw_arm(canvas.part(x, top, width, y + 1), arm)
            if bars and isfinite(index):
                share = index_axis(shows, moment, self.bounded).share(index)
                canvas.write(x + width + 2, top + y, (bar(share, 10), self.ink(arm)))
        if width >= LEAST_PLOT:
            self._draw_ticks(canvas.part(x - 2, canvas.height - 1, width + 4), width)
        return self._band(curves)

    def draw_stacked(self, canvas: Canvas, names: Sequence[str], columns: Sequence[Column]) -> str:
        """Draw each arm's plot under its numbers, for a narrow screen."""
        each = min(max((canvas.height - 2) // len(names), 2), 6 if self.shows == "draw" else 4)
        canvas = canvas.middle(canvas.width, each * len(names) + 2)
        lines, width = aligned(columns, canvas.width - 4), canvas.width - 4
        beside = max(map(width_of, names)) + 3 + width_of(lines[0]) <= canvas.width
        named_above = not beside and each > 2
        rows = min(each - 1 - named_above, each if self.shows == "draw" else 2)
        _draw_aligned(canvas, 0, lines[0], "muted")
        for arm, name in enumerate(names):
            top = 1 + arm * each
            canvas.write(0, top, *self._label(arm, name if beside or named_above else str(arm + 1)))
            top += named_above
            _draw_aligned(canvas, top, lines[arm + 1], "bold" * (arm == self.moment.choice))
            self._draw_arm(canvas.part(2, top + 1, width, rows), arm)
        self._draw_ticks(canvas.part(0, 1 + each * len(names)), width)
        return self._band(rows > 1)

    def _draw_arm(self, canvas: Canvas, arm: int) -> None:
        """Draw an arm's gauge, with a belief's curve or the true mean above if there is room."""
        shows, moment, ink, y = self.shows, self.moment, self.ink(arm), canvas.height - 1
        if not moment.present[arm]:
            canvas.write(0, y, ("not here", "muted"))
            return

        def at(number: float) -> int:
            return self.axis.place(number, canvas.width)

        canvas.write(0, y, ("·" * canvas.width, "faint"))
        index, (mean, start, end) = moment.indices[arm], reach(shows, moment, arm)
        if curve := shows == "draw" and y > 0:
            self._draw_belief(canvas.part(0, 0, None, y), arm)
        else:
            first, last = sorted([at(start), at(end)])
            canvas.write(first, y, ("─" * (last - first + 1) * (end != start), ink))
            if shows == "index" and not isnan(index):
                canvas.write(at(end), y, ("┤" if isfinite(end) else "→", f"{ink} bold"))
            if has_estimate(shows, moment, arm):
                canvas.write(at(mean), y, ("●", ink))
        if (truth := self.truth(arm)) is not None:
            canvas.write(at(truth), y if curve else max(y - 1, 0), TRUTH)
        if shows == "draw" and isfinite(index):
            canvas.write(at(index), y, ("◆", f"{ink} bold"))

    def _draw_belief(self, canvas: Canvas, arm: int) -> None:
        axis, width = self.axis, canvas.width
        if bell := bell_of(self.moment, arm):
            cell = (axis.high - axis.low) / (width - 1)
            middle, spread = (bell[0] - axis.low) / cell, max(bell[1] / cell, 0.4)
            heights = [exp(-(((x - middle) / spread) ** 2) / 2) for x in range(width)]
            tall = min(1, width / 12 / spread)  # a wide belief stands low
            draw_columns(canvas, [tall * h * (h > 0.01) for h in heights], [self.ink(arm)] * width)
        else:
            a, b = beta_belief(self.moment, arm)
            curve = canvas.part(0, 0, axis.place(self.moment.values[arm], width) + 1)
            draw_belief(curve, a - 1, b - 1, self.ink(arm))

    def _draw_ticks(self, canvas: Canvas, width: int) -> None:
        """Draw the ticks of a plot of this width, two cells in from the left."""
        for number in ticks(self.axis.low, self.axis.high, width // 5):
            text = tick(number)
            canvas.write(2 + self.axis.place(number, width) - len(text) // 2, 0, (text, "muted"))

    def draw_columns(self, canvas: Canvas) -> str:
        """Draw a column for each arm or, short of room, for the most pulled."""
        shows, moment, room = self.shows, self.moment, canvas.width - 6
        there = [arm for arm, present in enumerate(moment.present) if present]
        there.sort(key=lambda arm: (arm != moment.choice, -moment.pulls[arm]))
        shown = sorted(there[: room // 2])
        each = min(room // len(shown), 7)
        counts = {"won" if self.bounded else "sum": moment.successes, "pulls": moment.pulls}
        table = {name: [count_text(row[arm]) for arm in shown] for name, row in counts.items()}
        table[shows[:5]] = [index_text(shows, moment, arm) for arm in shown]
        table = {name: row for name, row in table.items() if max(map(len, row)) < each}
        if "pulls" not in table or canvas.height < 10:
            table = {}
        height = canvas.height - 1 - len(table)
        for y, (name, row) in enumerate(table.items(), height + 1):
            canvas.write(0, y, (name.ljust(6), "muted"), "".join(cell.ljust(each) for cell in row))
        axis = Axis.around(self.extremes(shown))

        def at(number: float) -> int:
            return height - 1 - axis.place(number, height)

        for y in range(height - 1, -1, -3):
            level = axis.high - (axis.high - axis.low) * y / max(height - 1, 1)
            canvas.write(0, y, (f"{short(level):>5}", "muted"))
        free = 0
        for column, arm in enumerate(shown):
            x, (mean, start, end) = 6 + column * each, reach(shows, moment, arm)
            chosen = arm == moment.choice
            ink = "bold" if chosen and len(self.truths) > MOST_ROWS else self.ink(arm)
            for y in range(at(end), at(start) + 1) if end > start else ():
                canvas.write(x, y, ("┬" if shows == "index" and y == at(end) else "│", ink))
            if shows == "draw" and moment.indices[arm] > -inf:
                canvas.write(x, at(moment.indices[arm]), ("◆", ink))
            elif shows != "draw" and has_estimate(shows, moment, arm):
                canvas.write(x, at(mean), ("●", ink))
            if (truth := self.truth(arm)) is not None:
                canvas.write(x + 1, at(truth), TRUTH)
            if x >= free or chosen:
                number = str(arm + 1), "bold reverse" if chosen else "muted"
                free = canvas.write(x, height, number) + 1
        return "┬" if shows == "index" else "│"
