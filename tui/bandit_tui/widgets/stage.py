"""The replay's layout: a status line, the panes or one close-up, the chart, and the reason why."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from bandit_engine.instance import Instance
from bandit_engine.traces import Floats, Trace
from bandit_tui.widgets.canvas import Canvas, Span, rows_for, width_of
from bandit_tui.widgets.chart import Series, draw_chart
from bandit_tui.widgets.closeup import draw_closeup
from bandit_tui.widgets.coin import arm_name, reworded, scored, symbol
from bandit_tui.widgets.marks import short
from bandit_tui.widgets.palette import HUES, hue
from bandit_tui.widgets.pane import FRAME_ROWS, Pane, draw_key, draw_pane

PANE_WIDTH, WIDE_PANE_WIDTH = 26, 31
COLUMNS_PANE_HEIGHT = 7
LEAST_CHART = 4
CURVE_POINTS = 400

Times = NDArray[np.int64]


class Position(Protocol):
    traces: Sequence[Trace]
    t: int
    horizon: int
    goal: float
    playing: bool
    speed: float


@dataclass
class Stage:
    coins: Instance
    position: Position
    pinned: bool  # the first pane is a person's, and is always in view
    note: str = ""
    waiting: str = "The algorithms are getting ready…"
    focus: int = 0
    zoomed: bool = False
    pseudo: bool = False
    page: int = 0
    per_page: int = 1  # panes beside the pinned one, as last drawn
    _drawn: tuple[object, Canvas] | None = None

    def __post_init__(self) -> None:
        self.focus = int(self.pinned)

    @property
    def measure(self) -> str:
        return "pseudo-regret" if self.pseudo else "regret"

    def turn(self, by: int) -> None:
        """Focus the first pane of the next or the previous page."""
        others = len(self.position.traces) - self.pinned
        if others > 0:
            self.page = (self.page + by) % ceil(others / self.per_page)
            self.focus = self.pinned + self.page * self.per_page

    def draw(self, canvas: Canvas) -> None:
        """A change of speed or a pause alters only the status line, so the rest is kept."""
        position = self.position
        shown = position.traces, position.t, self.note, self.waiting
        view = shown, self.focus, self.zoomed, self.pseudo, canvas.width, canvas.height
        if self._drawn is None or self._drawn[0] != view:
            self._drawn = view, Canvas(canvas.width, canvas.height)
            self._draw_scene(self._drawn[1])
        canvas.paste(self._drawn[1])
        self._draw_status(canvas)

    def _draw_scene(self, canvas: Canvas) -> None:
        traces, t = self.position.traces, self.position.t
        if not traces or not t:
            canvas.middle(min(len(self.waiting), 70), 4).paragraph(0, self.waiting, "muted")
            return
        stride = ceil(t / CURVE_POINTS)
        times = np.append(np.arange(0, t, stride), t)
        curves = [self._curve(trace, times) for trace in traces]
        noted = min(rows_for(self.note, canvas.width), 2 if canvas.height < 30 else 4)
        body = canvas.part(0, 1, None, canvas.height - 3 - noted)
        canvas.part(0, canvas.height - 2 - noted, None, noted).paragraph(0, self.note, "muted")
        if self.zoomed:
            used, shown = self._draw_zoom(body, traces[self.focus]), list(range(len(traces)))
        else:
            used, shown = self._draw_panes(body, curves)
        self._draw_chart(body.part(0, used), times, curves, shown)
        corner = f"{len(traces) - len(shown)} more: press ]" * (len(shown) < len(traces))
        reason = self._reason(traces[self.focus])
        foot = canvas.part(0, canvas.height - 2)
        foot.paragraph(0, reason)
        if len(reason) < 2 * foot.width - len(corner) - 12:
            foot.part(foot.right(1, (corner, "muted")), 1).link("turn(1)")
        foot.write(0, 0, (traces[self.focus].title, "accent bold"))

    def _curve(self, trace: Trace, times: Times) -> Floats:
        running = trace.pseudo_regret if self.pseudo else trace.regret
        return np.append(0, running[times[1 : np.searchsorted(times, trace.played, "right")] - 1])

    def _draw_status(self, canvas: Canvas) -> None:
        position, coins = self.position, self.coins
        t, words = max(position.t, 1), coins.words
        if position.traces and position.t < int(position.goal) and not position.playing:
            state = "▶▶ catching up"
        elif position.playing:
            state = f"▶ {position.speed:,g} a second"
        else:
            state = "the end" if t == position.horizon else f"paused · {position.speed:,g} a second"
        room = canvas.right(0, (state, "accent")) - 1
        canvas.part(room, 0, None, 1).link("toggle_play")
        digits = len(f"{position.horizon:,}")
        spans: list[Span] = [("Replay", "bold"), (f" · {words.pull} ", "muted")]
        spans += [(f"{t:>{digits},}", "bold"), (f" of {position.horizon:,} · ", "muted")]
        means, best = coins.means_at(t), coins.best_at(t)
        listed: list[Span] = [(f"{words.arm}s", "muted")]
        for arm, mean in enumerate(means[:HUES]):
            listed += [(f" {short(mean) if mean >= 0 else '−'}", f"{hue(arm)} bold")]
            listed += [(f"×{coins.values[arm]:g}" * coins.valued, "muted")]
            listed += [("★" if arm in best else " ", "accent")]
        if coins.arms > HUES or width_of(*spans, *listed) > room:
            listed = [
                (f"{words.arm} {best[0] + 1} is best, ", "muted"),
                short(means[best[0]] * coins.values[best[0]]),
                ("★", "accent"),
            ]
        end = canvas.part(0, 0, room, 1).write(0, 0, *spans, *listed) + 3
        track = canvas.part(end, 0, room - end - 2, 1)
        if track.width >= 20:
            done = round(track.width * t / position.horizon)
            track.write(0, 0, ("━" * done, "accent"), ("─" * (track.width - done), "faint"))
            for x in range(0, track.width, 2):
                track.part(x, 0, 2).link(f"jump({(x + 1) / track.width})")

    def _draw_panes(self, canvas: Canvas, curves: Sequence[Floats]) -> tuple[int, list[int]]:
        """Returns the rows used, and which traces are in view."""
        traces, arms = self.position.traces, self.coins.arms
        wide = WIDE_PANE_WIDTH if canvas.width >= 4 * WIDE_PANE_WIDTH else PANE_WIDTH
        across = max(canvas.width // wide, 3)
        room = canvas.height - max(LEAST_CHART, canvas.height // 4)
        height = arms + FRAME_ROWS
        needed = ceil(len(traces) / across)
        if (
            arms > HUES
            or height * min(needed, 2) > max(room, canvas.height - LEAST_CHART)
            or (height * needed > room >= COLUMNS_PANE_HEIGHT * needed)
        ):
            height = min(max(room // needed, COLUMNS_PANE_HEIGHT), 9)
        rows = min(needed, max(room // height, 2))
        if rows == needed:
            across = max(ceil(len(traces) / rows), 2)

        self.per_page = rows * across - self.pinned
        if self.focus >= self.pinned:
            self.page = (self.focus - self.pinned) // self.per_page
        first = self.pinned + self.page * self.per_page
        first = max(min(first, len(traces) - self.per_page), self.pinned)
        shown = [0] * self.pinned + list(range(first, min(first + self.per_page, len(traces))))
        low, high = min(curve.min() for curve in curves), max(curve.max() for curve in curves)
        best = self.coins.best_at(self.position.t)
        places = canvas.grid(across, rows, height, gap=0)
        for place, entry in zip(places, shown, strict=False):
            shape = (curves[entry][1:] - low) / (high - low or 1)
            draw_pane(place, self._pane(traces[entry], shape.tolist(), best), entry == self.focus)
            place.link(f"click_pane({entry})")
        if len(places) > len(shown) and height == arms + FRAME_ROWS:
            draw_key(places[len(shown)], self.coins.words.arm)
        return rows * height, shown

    def _pane(self, trace: Trace, shape: Sequence[float], best: Sequence[int]) -> Pane:
        words, t = self.coins.words, min(self.position.t, trace.played)
        running = trace.pseudo_regret if self.pseudo else trace.regret
        stopped = "stopped" if t < self.position.t else ""
        moment = None if stopped else trace.moment(t)
        return Pane(
            title=trace.title,
            score=scored(trace.total_reward[t - 1] if t else 0, words),
            shows=trace.algorithm.shows,
            phase=stopped or (trace.algorithm.phase(moment) if moment else ""),
            moment=moment,
            pulls=trace.pulls(t),
            outcome=symbol(words, trace.outcomes[t - 1], not any(self.coins.shapes))
            if moment
            else "",
            measure="pseudo" if self.pseudo else "regret",
            regret=running[t - 1] if t else 0,
            regret_shape=shape,
            best=best,
            arm_word=words.arm,
        )

    def _draw_zoom(self, canvas: Canvas, trace: Trace) -> int:
        coins, t = self.coins, min(self.position.t, trace.played)
        height = canvas.height if canvas.height < 32 else canvas.height * 7 // 10
        if trace.algorithm.shows != "draw" and canvas.height >= 32:  # bars need less than curves
            height = min(height, 4 * coins.arms + 8)
        frame = canvas.part(0, 0, None, height)
        frame.link("zoom")
        score = scored(trace.total_reward[t - 1] if t else 0, coins.words)
        inside = frame.box((trace.title, "accent bold"), score, "accent", bold=True)
        settings = ", ".join(
            f"{k} = {v if isinstance(v, str) else format(v, 'g')}"
            for k, v in trace.settings.items()
        )
        top = inside.paragraph(
            0, trace.algorithm.formula + f", with {settings}" * bool(settings), "bold"
        )
        top = inside.paragraph(top, trace.algorithm.summary, "muted")
        if t:
            regret, pseudo = short(trace.regret[t - 1], 1), short(trace.pseudo_regret[t - 1], 1)
            frame.right(height - 1, f" regret {regret} · pseudo-regret {pseudo} ", margin=1)
            names = [arm_name(coins.words, coins.names, arm) for arm in range(coins.arms)]
            shows, truths = trace.algorithm.shows, coins.means_at(t)
            draw_closeup(inside.part(0, top), shows, trace.moment(t), names, truths, trace.pulls(t))
        return height

    def _draw_chart(
        self, canvas: Canvas, times: Times, curves: Sequence[Floats], shown: list[int]
    ) -> None:
        if canvas.height < LEAST_CHART:
            return
        traces = self.position.traces
        on_top = [0] * self.pinned + [self.focus]
        series = []
        for entry in reversed(dict.fromkeys([self.focus, *on_top, *shown, *range(len(traces))])):
            ink = "accent bold" if entry == self.focus else "bold" if entry in on_top else "faint"
            curve = curves[entry]
            label = f"{short(curve[-1], 1):>4} {traces[entry].title}"
            series.append(Series(label, times[: len(curve)], curve, ink))
        if framed := canvas.height >= 10:
            canvas = canvas.box(f"Everyone's {self.measure}")
        horizon = self.position.horizon
        draw_chart(
            canvas, series, (0, horizon), (0, 2), label_width=24 if canvas.width > 100 else 20
        )
        if not framed:  # in whichever top corner the lines and their names leave free
            early = 3 * self.position.t < horizon
            canvas.write(
                canvas.width - len(self.measure) if early else 7, 0, (self.measure, "muted")
            )

    def _reason(self, trace: Trace) -> str:
        if self.position.t > trace.played:
            return f"{trace.title} stopped after {trace.played:,}."
        coins, moment = self.coins, trace.moment(self.position.t)
        name = (
            coins.names[moment.choice] if coins.names else f"{coins.words.arm} {moment.choice + 1}"
        )
        why = reworded(trace.algorithm.explain(moment), coins.words)
        return f"{trace.title} {coins.words.chose} {name}: {why}"
