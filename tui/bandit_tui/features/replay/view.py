"""The replay's layout: a status line, the panes or one close-up, the chart, and the reason why."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bandit_engine.environments import Instance
from bandit_engine.running import Trace
from bandit_tui.features.common.goals.look import Points
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.replay.gauges import Axis
from bandit_tui.features.replay.pane import (
    FRAME_ROWS,
    Pane,
    draw_key,
    draw_regret_shape,
    pane_titles,
    stamp_pane,
)
from bandit_tui.features.replay.pane_grid import LEAST_CHART, PaneGrid
from bandit_tui.features.replay.playback import Playback
from bandit_tui.features.replay.presentation import draw_large_pane, headline_scale
from bandit_tui.features.replay.status import draw_status
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.features.replay.zoom import draw_zoom, wanted_rows
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.text import Span, fit, rows_for, width_of, wrap_text
from bandit_tui.ui.wording import short

CURVE_POINTS = 400
NARROW = 66
FRAMED_CHART = 10  # rows

Times = NDArray[np.int64]


@dataclass
class ReplayView:
    coins: Instance
    playback: Playback
    pinned: bool  # the first pane is a person's, and is always in view
    note: str = ""
    waiting: str = "The algorithms are getting ready…"
    focus: int = 0
    zoomed: bool = False
    presenting: bool = False  # a few large panes, for a projector
    pseudo: bool = False
    anchor: int = 0  # the latest unpinned pane to have had the focus; its page is in view
    live: bool = True  # False when it is drawn for a file

    def __post_init__(self) -> None:
        self.focus_on(int(self.pinned))

    def focus_on(self, pane: int) -> None:
        self.focus = pane
        if pane >= self.pinned:
            self.anchor = pane

    def grid(self, width: int, height: int) -> PaneGrid:
        """Return the panes' layout on a canvas of this size."""
        room = height - sum(self._margins(width, height))
        layout = PaneGrid.presenting if self.presenting else PaneGrid.fitting
        return layout(width, room, len(self.playback.traces), self.pinned, self.coins.arms)

    def in_view(self, grid: PaneGrid) -> list[int]:
        return grid.shown_with(self.anchor if grid.pinned else self.focus)

    def _margins(self, width: int, height: int) -> tuple[int, int, int]:
        """Return the rows of the status, of the note and of the reason."""
        noted = min(rows_for(self.note, width), 2 if height < 30 else 4)
        if width >= NARROW:
            return 1, noted * (height > 14), 2
        return 2, noted * (height > 20), 2 if height < 18 else 3 if height < 24 else 4

    def draw(self, canvas: Canvas, touch: bool = False) -> None:
        traces, t, asking = self.playback.traces, self.playback.t, self.playback.asking
        top, noted, foot = self._margins(canvas.width, canvas.height)
        status = canvas.part(0, 0, None, top)
        draw_status(status, self.coins, self.playback, self.live, not touch)
        if not traces or not t:
            canvas.middle(min(len(self.waiting), 70), 4).paragraph(0, self.waiting, "muted")
            return
        body = canvas.part(0, top, None, canvas.height - top - noted - foot)
        canvas.part(0, top + body.height, None, noted).paragraph(0, self.note, "muted")
        if self.zoomed:
            view, shown = TossView(traces[self.focus], t, asking), list(range(len(traces)))
            used = self._draw_zoom(body, view)
        else:
            grid = self.grid(canvas.width, canvas.height)
            used, shown = grid.down * grid.pane_height, self.in_view(grid)
            view = self._draw_panes(body, grid, shown)
        self.draw_regrets(body.part(0, used), shown)
        self._draw_foot(canvas.part(0, canvas.height - foot), view, len(shown), touch)

    @property
    def _times(self) -> Times:
        """The pulls at which the curves are drawn."""
        t, made = self.playback.t, self.playback.t - self.playback.asking
        gap = ceil(t / CURVE_POINTS)
        times = np.arange(0, made + gap, gap)
        times[-1] = made
        return times

    def draw_regrets(self, canvas: Canvas, shown: Sequence[int]) -> None:
        """Chart the `shown` players, or everyone if there is room."""
        if canvas.height >= LEAST_CHART:
            roomy = canvas.height >= FRAMED_CHART and canvas.width >= NARROW and not self.presenting
            charted = [*shown, *range(len(self.playback.traces))] if roomy else shown
            order = tuple(dict.fromkeys([self.focus, *[0] * self.pinned, *charted]))
            canvas.extra(partial(self._draw_chart, times=self._times, order=order))

    def _draw_foot(self, canvas: Canvas, view: TossView, shown: int, touch: bool) -> None:
        reason, hidden = view.reason, len(self.playback.traces) - shown
        if view.asking and not view.stopped and not touch:
            reason += " Press w to see."
        title = view.trace.title
        if rows_for(reason, canvas.width) > canvas.height:
            reason, title = reason.replace(title, fit(title, 9), 1), fit(title, 9)
        lines: list[list[Span]] = [[line] for line in wrap_text(reason, canvas.width)]
        first = str(lines[0][0])
        lines[0] = [(first[: len(title)], "accent bold"), first[len(title) :]]
        rows, last, room = canvas.lines(0, lines), canvas.height - 1, canvas.width
        corner = f"{hidden} more players" if touch else f"{hidden} more: press ]"
        fits = rows <= last or len(reason) < canvas.height * canvas.width - len(corner) - 12
        if hidden and self.live and fits:
            room = canvas.right(last, (corner, "muted")) - 1
            if not touch:
                canvas.part(room + 1, last).link("turn(1)", "More panes")
        if rows <= last and not view.stopped:
            asides = [view.formula] if view.asking and not self.zoomed else []
            asides += [f"Counts are from before this {self.coins.words.pull}."]
            asides += ["Tap a pane for more." * (touch and not self.zoomed), ""]
            room = room if rows == last else canvas.width
            canvas.write(0, rows, (next(a for a in asides if width_of(a) <= room), "muted"))

    def _curve(self, trace: Trace, times: Times) -> Points:
        if trace.played < self.playback.t:
            times = np.append(times[times < trace.played], trace.played)
        return goal_look(trace.deal.goal).curve(trace, times, self.pseudo)

    def _draw_panes(self, canvas: Canvas, grid: PaneGrid, shown: Sequence[int]) -> TossView:
        """Draw the `shown` panes, and return the view of the one in focus."""
        places = canvas.grid(grid.across, grid.down, grid.pane_height, gap=0)
        width = min(place.width for place in places)
        panes = self.panes(shown, width)
        for place, entry, pane in zip(places, shown, panes, strict=False):
            focused = entry == self.focus
            if self.presenting:
                names = [each.view.trace.title for each in panes]
                scale = headline_scale(names, width, place.height, self.coins.arms)
                key = pane.view.key, pane.pseudo, focused, scale
                place.stamp(draw_large_pane, pane, focused, scale, key=key)
            else:
                stamp_pane(place, pane, focused)
            place.link(f"click_pane({entry})", pane.view.trace.title)
        if not self.presenting and panes[0].view.goal.shows_regret:
            self._draw_regret_shapes(places, panes)
        if len(places) > len(shown) and grid.pane_height == self.coins.arms + FRAME_ROWS:
            draw_key(places[len(shown)], self.coins.words)
        return panes[shown.index(self.focus)].view

    def panes(self, shown: Sequence[int], width: int) -> list[Pane]:
        """Return the `shown` panes, with titles that fit this width."""
        traces, t, asking = self.playback.traces, self.playback.t, self.playback.asking
        views = {entry: TossView(traces[entry], t, asking) for entry in shown}
        digits = max(len(view.score.partition(" ")[0]) for view in views.values())
        titles = pane_titles(tuple([trace.title for trace in traces]), width, digits)
        return [Pane(titles[entry], view, self.pseudo) for entry, view in views.items()]

    def _draw_regret_shapes(self, places: Sequence[Canvas], panes: Sequence[Pane]) -> None:
        """Add the shape of its regret to each pane that has room, all on one scale."""
        gap = ceil(self.playback.t / CURVE_POINTS)
        curves = [pane.view.regrets(self.pseudo)[::-gap][::-1].tolist() for pane in panes]
        regrets = [0.0, *chain.from_iterable(curves)]
        axis = Axis.around([min(regrets), max(regrets)])
        for place, pane, curve in zip(places, panes, curves, strict=False):
            draw_regret_shape(place, pane, curve, axis)

    def _draw_zoom(self, canvas: Canvas, view: TossView) -> int:
        """Draw the zoomed pane, and return the rows used."""
        height = canvas.height
        if height >= 32:
            height = min(height * 7 // 10, wanted_rows(view) or height)
        frame = canvas.part(0, 0, None, height)
        frame.link("zoom", "Zoom out")
        frame.stamp(draw_zoom, view, key=view.key)
        return height

    def _draw_chart(self, canvas: Canvas, times: Times, order: Sequence[int]) -> None:
        """Draw the chart of regret, with the first in `order` on top."""
        traces = self.playback.traces
        names = [traces[entry].title for entry in order]
        curves = {entry: self._curve(traces[entry], times) for entry in order}
        goal = goal_look(traces[0].deal.goal)
        caption, span = (
            goal.caption(self.coins, self.pseudo),
            goal.span(self.playback.horizon, self.playback.t),
        )
        totals = [f"{short(curves[entry][1][-1], caption.digits):>4} " for entry in order]
        most = canvas.width * 3 // 8 if canvas.width < NARROW else max(canvas.width // 4, 20)
        label_width = min(max(map(width_of, names)) + 7, most)
        titles = fit_apart(names, label_width - max(map(len, totals)))
        series = []
        for entry, total, title in zip(order, totals, titles, strict=True):
            ink = (
                "accent bold" if entry == self.focus else "bold" if entry < self.pinned else "faint"
            )
            series.append(Line(total + title, *curves[entry], ink))
        if target := goal.target(traces[0], self.playback.t):
            series.insert(1, Line(target[0], *target[1], "muted", dashed=True))
        words = self.coins.words
        if framed := canvas.height >= FRAMED_CHART and canvas.width >= NARROW:
            whose = "Everyone's" if len(order) == len(traces) else "Their"
            canvas = canvas.box(f"{whose} {caption.title}", (caption.advice, "muted"))
        draw_chart(canvas, series[::-1], (0, span), (0, caption.least_top), label_width=label_width)
        axis = canvas.part(canvas.width - label_width, canvas.height - 1)
        axis.write(0, 0, (words.pulls, "muted"))
        if not framed:  # in whichever top corner the lines and their names leave free
            corners = [(x, text) for text in caption.forms for x in (7, canvas.width - len(text))]
            for x, text in corners:
                if not canvas.part(x - 1, 0, len(text) + 2, 1).words():
                    canvas.write(x, 0, (text, "muted"))
                    break
