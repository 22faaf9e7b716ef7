"""The lab: many runs, with curves that sharpen as they arrive."""

import asyncio
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from time import monotonic

from bandit_engine import bounds
from bandit_engine.algorithms import Player, lab_line_up, player
from bandit_engine.core import BanditError, check_whole
from bandit_engine.environments import NAMES, Instance, i1, load_instance
from bandit_engine.running import Curve, Deal, Experiment, Halt, Progress
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.lineup import lineup_for
from bandit_tui.features.common.reading import means_read, read_means, read_whole, with_waits
from bandit_tui.ui.canvas import Canvas, Span, rows_for
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.wording import counted, short

MEASURES = {
    "pseudo_regret": "pseudo-regret",
    "regret": "regret",
    "best_share": "share of pulls on the best arm",
}
FRAME_SECONDS = 0.1


@dataclass(frozen=True)
class LabSetup:
    name: str  # what was typed for the instance
    instance: Instance
    players: Sequence[Player]
    horizon: int
    runs: int
    seed: int = 0

    @property
    def deal(self) -> Deal:
        return Deal(self.instance, self.horizon, self.seed)

    @property
    def from_file(self) -> bool:
        return not is_numbers(self.name) and self.name.lower() not in NAMES


def is_numbers(text: str) -> bool:
    return not text.strip("0123456789.,; ")


def read_instance(text: str, horizon: int) -> Instance:
    """A number of uniform coins, a list of means, a name or a file."""
    if text.isdecimal():
        return Instance.uniform(read_whole("Coins", text))
    if is_numbers(text):
        return Instance(read_means(text))
    return load_instance(text, horizon)


def with_error(curve: Curve) -> str:
    digits = 2 if abs(curve.mean) < 100 else 1
    return short(curve.mean, digits) + ("" if curve.se is None else f" ± {short(curve.se, digits)}")


class LabPage(Page):
    ABOUT = (
        "One game is mostly luck, so the lab plays thousands. Each curve is a mean over runs, and "
        "± is its standard error. Every algorithm meets the same luck in a given run. For CSV, "
        "JSON or a figure to hand in, use: bandit-tui simulate"
    )
    LEAST_SIZE = 70, 20
    KEYS = keymap(
        key("c", "cancel", "cancel", "Stop, and keep the runs so far"),
        key("r", "run", "run", "Run it again"),
        key("s", "settings", "set up", "Instance, horizon and runs"),
        key("a", "pick", "algorithms", "Choose algorithms"),
        key("l", "log", "log time", "Linear or log time"),
        key("b", "bounds", "bounds", "Show or hide the bounds"),
        key("p", "measure", "measure", "Change what is charted"),
        key("w,enter", "watch", "watch", "Watch one run in the replay"),
    )

    def __init__(self, plan: LabSetup) -> None:
        self.plan = plan
        self.progress = Progress([], 0)
        self.running = self.log_time = self.show_bounds = False
        self.measure = next(iter(MEASURES))
        self.seconds = 0.0
        self.left_out: list[str] = []

    def allows(self, action: str) -> bool:
        return action != ("run" if self.running else "cancel")

    def on_open(self) -> None:
        try:
            self.action_run()
        except BanditError as error:
            self.failed(error)

    def _adopt(self, plan: LabSetup) -> None:
        players, left_out = lineup_for(plan.deal, plan.players)
        if not players:
            raise BanditError(" ".join(left_out))
        experiment = Experiment(plan.instance, players, plan.horizon, plan.runs, plan.seed)
        self.plan, self.left_out = plan, left_out
        self.progress, self.running = Progress([], 0), True
        self.later(lambda: self._follow(experiment), lambda _: setattr(self, "running", False))

    async def _follow(self, experiment: Experiment) -> None:
        """The worker only posts its latest progress, so a slow screen skips frames."""
        latest, began = self.progress, monotonic()

        def work(halt: Halt) -> None:
            nonlocal latest
            with closing(experiment.stream(halt=halt)) as stream:
                for progress in stream:
                    latest = progress

        task = asyncio.ensure_future(in_thread(work))
        try:
            while not task.done():
                await asyncio.wait([task], timeout=FRAME_SECONDS)
                self.progress, self.seconds = latest, monotonic() - began
                self.redraw()
            task.result()
        finally:
            task.cancel()

    def failed(self, error: BanditError) -> None:
        super().failed(error)
        self.running = False

    def draw(self, canvas: Canvas) -> None:
        plan, results = self.plan, self.progress.results
        name = f"{plan.instance.arms:,} uniform coins" if plan.instance.fresh else plan.name
        detail = f"{name} · {counted(plan.horizon, 'pull')} · {counted(plan.runs, 'run')}"
        draw_title(canvas, "Lab", detail, *self._status())
        if not results:
            waiting = "Starting…" if self.running else "No runs yet. Press r to run."
            if self.running and self.progress.compiling:
                waiting = "Compiling the algorithms. This happens only once."
            canvas.centre(canvas.height // 2, (waiting, "muted"))
            return
        overlays = self._overlays()
        highest = max(result.curve(self.measure).means.max() for result in results)
        near = [each for each in overlays if each.in_reach(highest)]
        notes = self.left_out + [
            f"{each.label}{'' if each in near else ', off the chart'}: {each.meaning}"
            for each in overlays
        ]
        if plan.from_file:
            notes.append(f"Means: {means_read(plan.instance)}")
        notes = notes if canvas.height > 30 else notes[:1]
        foot = sum(rows_for(note, canvas.width) for note in notes)
        rows = min(len(results) + 1, canvas.height // 3)
        chart = canvas.part(0, 1, None, canvas.height - rows - foot - 1)
        series = [Line(o.label, o.times, o.values, "muted", dashed=True) for o in near]
        titles = fit_apart([r.player.title for r in results], min((canvas.width - 4) // 3, 40))
        series += [
            Line(titles[row], result.times, result.curve(self.measure).means, hue(row))
            for row, result in enumerate(results)
        ]
        corner = ("pulls, log scale" if self.log_time else "pulls", "muted")
        inside = chart.box(f"Mean {MEASURES[self.measure]}", corner)
        draw_chart(inside, series, (0, plan.horizon), log_x=self.log_time)
        self._draw_table(canvas.part(2, 1 + chart.height, canvas.width - 4, rows), titles)
        y = canvas.height - foot
        for note in notes:
            y = canvas.paragraph(y, note, "muted")

    def _status(self) -> list[Span]:
        done = self.progress.done
        if self.running:
            filled = round(12 * done)
            return [("━" * filled, "accent"), ("─" * (12 - filled), "faint"), f" {done:>4.0%}"]
        return [
            (f"done in {self.seconds:.1f} s" if done == 1 else f"stopped at {done:.0%}", "accent")
        ]

    def _overlays(self) -> list[bounds.Overlay]:
        if not self.show_bounds or self.measure == "best_share":
            return []
        plan, results = self.plan, self.progress.results
        names = [result.player.name for result in results]
        return bounds.overlays(plan.instance, plan.horizon, names, results[0].times)

    def _draw_table(self, canvas: Canvas, titles: Sequence[str]) -> None:
        ranked = sorted(
            enumerate(self.progress.results), key=lambda pair: pair[1].pseudo_regret.mean
        )
        rows: list[list[Span]] = [
            [
                (titles[row], f"{hue(row)} bold"),
                with_error(result.pseudo_regret),
                with_error(result.regret),
                f"{result.best_share.mean:.0%}",
                f"{result.runs:,}",
                *[with_error(result.reward)] * (canvas.width > 100),
            ]
            for row, result in ranked
        ]
        header = ["", "pseudo-regret", "regret", "best arm", "runs", "reward"][: len(rows[0])]
        if len(rows) >= canvas.height:
            header[0] = f"best {canvas.height - 1} of {len(rows)}"
        draw_table(canvas, header, rows)

    def action_run(self) -> None:
        self._adopt(self.plan)

    def action_cancel(self) -> None:
        self.work.cancel()
        self.running = False

    def action_log(self) -> None:
        self.log_time = not self.log_time

    def action_bounds(self) -> None:
        if reason := bounds.objection(self.plan.instance):
            raise BanditError(f"No bound applies: {reason}.")
        self.show_bounds = not self.show_bounds

    def action_measure(self) -> None:
        measures = list(MEASURES)
        self.measure = measures[(measures.index(self.measure) + 1) % len(measures)]

    def action_pick(self) -> None:
        def adopt(players: Sequence[Player]) -> None:
            self._adopt(replace(self.plan, players=players))

        self.app.open("picker", self.plan.deal, self.plan.players, adopt)

    def action_settings(self) -> None:
        plan = self.plan

        def adopt(name: str, horizon: str, runs: str, seed: str, delay: str, batch: str) -> None:
            length = read_whole("Horizon", horizon)
            instance = read_instance(name, length)
            if name != plan.name and length == plan.horizon:
                length = instance.horizon or length
            instance = with_waits(instance, delay, batch)
            numbers = read_whole("Runs", runs), read_whole("Seed", seed)
            self._adopt(LabSetup(name, instance, plan.players, length, *numbers))
            self.app.pop()

        delay, batch = plan.instance.delay, plan.instance.batch
        fields = [
            Field("Instance", plan.name),
            Field("Horizon", str(plan.horizon), "pulls in a run; a new instance may set it"),
            Field("Runs", str(plan.runs), "more runs, smaller errors"),
            Field("Seed", str(plan.seed), "fixes all the luck"),
            Field("Delay", str(delay or ""), "rewards come this many pulls late"),
            Field("Batch", str(batch) * (batch > 1), "rewards come this many at a time"),
        ]
        about = (
            "The instance is i1, hard, a scenario such as keywords, a file, means such as "
            "0.2,0.5,0.7, or a number of coins to draw afresh for each run."
        )
        self.app.push(FormPage("Set up the lab", fields, adopt, about))

    def action_watch(self) -> None:
        plan = self.plan

        def watch(run: str) -> None:
            check_whole("The run", number := read_whole("The run", run), 1, plan.runs)
            deal = replace(plan.deal, run=number - 1)
            self.app.switch(self.app.page_at("replay", deal, plan.players))

        self.app.push(FormPage("Watch one run", [Field("Run", "1", f"1 to {plan.runs:,}")], watch))


def open_lab(app: GameApp) -> Page:
    return LabPage(
        LabSetup("i1", i1(), app.players or [*map(player, lab_line_up(i1()))], 100_000, 100)
    )
