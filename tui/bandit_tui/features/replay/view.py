"""The replay's layout: a status line, the panes or one close-up, the chart, and the reason why."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil

import numpy as np
from numpy.typing import NDArray

from bandit_engine.environments import Instance
from bandit_engine.running import Floats, Trace
from bandit_tui.features.common.coin import reworded
from bandit_tui.features.replay.closeup import draw_zoom
from bandit_tui.features.replay.pane import FRAME_ROWS, Pane, draw_key, draw_pane, pane_titles
from bandit_tui.features.replay.pane_grid import LEAST_CHART, PaneGrid
from bandit_tui.features.replay.playback import Playback
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.ui.canvas import Canvas, Span, rows_for, width_of
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.palette import HUES, hue
from bandit_tui.ui.wording import short

CURVE_POINTS = 400

Times = NDArray[np.int64]


@dataclass
class ReplayView:
    coins: Instance
    position: Playback
    pinned: bool  # the first pane is a person's, and is always in view
    note: str = ""
    waiting: str = "The algorithms are getting ready…"
    focus: int = 0
    zoomed: bool = False
    pseudo: bool = False
    anchor: int = 0  # the pane whose page is in view: the last in focus, but for a pinned one

    def __post_init__(self) -> None:
        self.focus_on(int(self.pinned))

    @property
    def measure(self) -> str:
        return "pseudo-regret" if self.pseudo else "regret"

    def focus_on(self, pane: int) -> None:
        self.focus = pane
        if pane >= self.pinned:
            self.anchor = pane

    def grid(self, width: int, height: int) -> PaneGrid:
        """The panes' layout on a canvas of this size."""
        room = height - 3 - self._note_rows(width, height)
        return PaneGrid.fitting(
            width, room, len(self.position.traces), self.pinned, self.coins.arms
        )

    def _note_rows(self, width: int, height: int) -> int:
        return min(rows_for(self.note, width), 2 if height < 30 else 4)

    def draw(self, canvas: Canvas) -> None:
        self._draw_status(canvas)
        traces, t, asking = self.position.traces, self.position.t, self.position.asking
        if not traces or not t:
            canvas.middle(min(len(self.waiting), 70), 4).paragraph(0, self.waiting, "muted")
            return
        views = [TossView(trace, t, asking) for trace in traces]
        times = np.append(np.arange(0, t - asking, ceil(t / CURVE_POINTS)), t - asking)
        curves = [self._curve(trace, times) for trace in traces]
        noted = self._note_rows(canvas.width, canvas.height)
        body = canvas.part(0, 1, None, canvas.height - 3 - noted)
        canvas.part(0, canvas.height - 2 - noted, None, noted).paragraph(0, self.note, "muted")
        if self.zoomed:
            used, shown = self._draw_zoom(body, views[self.focus]), list(range(len(traces)))
        else:
            grid = self.grid(canvas.width, canvas.height)
            used, shown = grid.down * grid.pane_height, grid.shown_with(self.anchor)
            self._draw_panes(body, grid, views, curves)
        self._draw_chart(body.part(0, used), times, curves, shown)
        self._draw_foot(canvas.part(0, canvas.height - 2), views[self.focus], len(shown))

    def _draw_foot(self, canvas: Canvas, view: TossView, shown: int) -> None:
        reason, hidden = self._reason(view), len(self.position.traces) - shown
        corner = f"{hidden} more: press ]" if hidden else ""
        rows = canvas.paragraph(0, reason)
        canvas.write(0, 0, (view.trace.title, "accent bold"))
        room = canvas.width
        if corner and len(reason) < 2 * canvas.width - len(corner) - 12:
            room = canvas.right(1, (corner, "muted"))
            canvas.part(room, 1).link("turn(1)", "More panes")
        if rows == 1 and not view.stopped:
            aside = f"Counts are from before this {self.coins.words.pull}."
            if view.asking and not self.zoomed and width_of(view.formula) < room:
                aside = view.formula
            canvas.write(0, 1, (aside, "muted"))

    def _curve(self, trace: Trace, times: Times) -> Floats:
        running = trace.pseudo_regret if self.pseudo else trace.regret
        return np.append(0, running[times[1 : np.searchsorted(times, trace.played, "right")] - 1])

    def _draw_status(self, canvas: Canvas) -> None:
        position, coins = self.position, self.coins
        t, words = max(position.t, 1), coins.words
        if position.traces and position.t < int(position.goal) and not position.playing:
            state = "▶▶ catching up"
        elif position.asking:
            state = f"before the {words.pull}"
        elif position.playing:
            state = f"▶ {position.speed:,g} a second"
        else:
            state = "the end" if t == position.horizon else f"paused · {position.speed:,g} a second"
        room = canvas.right(0, (state, "accent")) - 1
        canvas.part(room, 0, None, 1).link("toggle_play", "Play or pause")
        digits = len(f"{position.horizon:,}")
        spans: list[Span] = [("Replay", "bold"), (f" · {words.pull} ", "muted")]
        spans += [(f"{t:>{digits},}", "bold"), (f" of {position.horizon:,} · ", "muted")]
        means, best = coins.means_at(t), coins.best_at(t)
        listed: list[Span] = [(f"{words.arm}s", "muted")]
        for arm, mean in enumerate(means[:HUES]):
            listed += [(f" {'−' if mean is None else short(mean)}", f"{hue(arm)} bold")]
            listed += [(f"×{coins.values[arm]:g}" * coins.valued, "muted")]
            listed += [("★" if arm in best else " ", "accent")]
        if coins.arms > HUES or width_of(*spans, *listed) > room:
            listed = [
                (f"{words.arm} {best[0] + 1} is best, ", "muted"),
                short(coins.chances_at(t)[best[0]] * coins.values[best[0]]),
                ("★", "accent"),
            ]
        end = canvas.part(0, 0, room, 1).write(0, 0, *spans, *listed) + 3
        track = canvas.part(end, 0, room - end - 2, 1)
        if track.width >= 20:
            done = round(track.width * t / position.horizon)
            track.write(0, 0, ("━" * done, "accent"), ("─" * (track.width - done), "faint"))
            for x in range(0, track.width, 2):
                share = (x + 1) / track.width
                track.part(x, 0, 2).link(f"jump({share})", f"Jump to {share:.0%}")

    def _draw_panes(
        self, canvas: Canvas, grid: PaneGrid, views: Sequence[TossView], curves: Sequence[Floats]
    ) -> None:
        low, high = min(curve.min() for curve in curves), max(curve.max() for curve in curves)
        best, shown = self.coins.best_at(self.position.t), grid.shown_with(self.anchor)
        places = canvas.grid(grid.across, grid.down, grid.pane_height, gap=0)
        titles = pane_titles(views, min(place.width for place in places))
        for place, entry in zip(places, shown, strict=False):
            shape = (curves[entry][1:] - low) / (high - low or 1)
            pane = Pane(titles[entry], views[entry], self.pseudo, shape.tolist(), best)
            draw_pane(place, pane, entry == self.focus)
            place.link(f"click_pane({entry})", views[entry].trace.title)
        if len(places) > len(shown) and grid.pane_height == self.coins.arms + FRAME_ROWS:
            draw_key(places[len(shown)], self.coins.words.arm)

    def _draw_zoom(self, canvas: Canvas, view: TossView) -> int:
        """Returns the rows used."""
        height = canvas.height if canvas.height < 32 else canvas.height * 7 // 10
        if view.trace.algorithm.shows != "draw" and canvas.height >= 32:  # bars need less room
            height = min(height, 4 * self.coins.arms + 8)
        frame = canvas.part(0, 0, None, height)
        frame.link("zoom", "Zoom out")
        draw_zoom(frame, view, self.coins.means_at(view.t))
        return height

    def _draw_chart(
        self, canvas: Canvas, times: Times, curves: Sequence[Floats], shown: list[int]
    ) -> None:
        if canvas.height < LEAST_CHART:
            return
        traces = self.position.traces
        on_top = [0] * self.pinned + [self.focus]
        series, label_width = [], 24 if canvas.width > 100 else 20
        totals = [f"{short(curve[-1], 1):>4} " for curve in curves]
        titles = fit_apart([trace.title for trace in traces], label_width - max(map(len, totals)))
        for entry in reversed(dict.fromkeys([self.focus, *on_top, *shown, *range(len(traces))])):
            ink = "accent bold" if entry == self.focus else "bold" if entry in on_top else "faint"
            curve = curves[entry]
            label = totals[entry] + titles[entry]
            series.append(Line(label, times[: len(curve)], curve, ink))
        if framed := canvas.height >= 10:
            canvas = canvas.box(f"Everyone's {self.measure}")
        horizon = self.position.horizon
        draw_chart(canvas, series, (0, horizon), (0, 2), label_width=label_width)
        if not framed:  # in whichever top corner the lines and their names leave free
            early = 3 * self.position.t < horizon
            canvas.write(
                canvas.width - len(self.measure) if early else 7, 0, (self.measure, "muted")
            )

    def _reason(self, view: TossView) -> str:
        trace, moment, words = view.trace, view.moment, self.coins.words
        if view.stopped or not moment:
            return f"{trace.title} stopped after {trace.played:,}."
        if view.asking:
            return f"{trace.title}: which {words.arm} next? Press w to see."
        names = self.coins.names
        name = names[moment.choice] if names else f"{words.arm} {moment.choice + 1}"
        why = reworded(trace.algorithm.explain(moment), words)
        return f"{trace.title} {words.chose} {name}: {why}"
