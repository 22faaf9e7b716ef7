"""The lab: many runs, with curves that sharpen as they arrive."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import monotonic

from bandit_engine import bounds
from bandit_engine.algorithms import EXAMPLE, Player, lab_line_up, player
from bandit_engine.core import STEP_MEASURES, STOPPING_MEASURES, BanditError, check_whole
from bandit_engine.environments import i1
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import plural
from bandit_tui.features.common.formula import WORDS, FormulaPage, is_formula
from bandit_tui.features.common.lineup import lineup_for
from bandit_tui.features.common.reading import read_whole
from bandit_tui.features.lab.setup import LabSetup, setup_form
from bandit_tui.features.lab.trials import Trial, trials_for
from bandit_tui.features.lab.view import LabView, measures_for
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.form import FormPage
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.text import Span
from bandit_tui.ui.wording import counted


class LabPage(Page):
    ABOUT = (
        "One game is mostly luck, so the lab plays thousands. Each curve is a mean over runs, and "
        "± is its standard error. A given run is the same problem for every algorithm. For CSV, "
        "JSON or a figure to hand in, use: bandit-tui simulate"
    )
    LEAST_SIZE = 70, 20
    KEYS = keymap(
        key("c", "cancel", "cancel", "Stop, and keep the runs so far"),
        key("r", "run", "run", "Run it again"),
        key("s", "settings", "set up", "Instance, horizon, runs and goal"),
        key("a", "pick", "algorithms", "Choose algorithms"),
        key("f", "formula", "formula", "Type a formula, and see its curve as you type"),
        key("p", "measure", "measure", "Change what is charted"),
        key("l", "log", "log time", "Linear or log time"),
        key("b", "bounds", "bounds", "Show or hide the bounds"),
        key("w,enter", "watch", "watch", "Watch one run in the replay"),
    )

    def __init__(self, plan: LabSetup) -> None:
        self.plan, self.view = plan, LabView(next(iter(measures_for(plan))))
        self.trials: list[Trial] = []
        self._known: dict[str, Trial] = {}  # by name: this set-up's trials, in view or done
        self.began = self.seconds = 0.0
        self.left_out: list[str] = []

    @property
    def running(self) -> bool:
        return any(trial.running for trial in self.trials)

    def allows(self, action: str) -> bool:
        return action != ("run" if self.running else "cancel")

    def on_open(self) -> None:
        try:
            self.action_run()
        except BanditError as error:
            self.failed(error)

    def _adopt(self, plan: LabSetup, afresh: bool = True, measure: str = "") -> None:
        """Run a new set-up, keeping the trials that are done or under way unless `afresh`."""
        players, left_out = lineup_for(plan.deal, plan.players)
        if not players:
            raise BanditError(" ".join(left_out))
        measure, measures = measure or self.view.measure, measures_for(plan)
        if measure not in measures or plan.goal != self.plan.goal:
            measure = next(iter(measures))
        wanted = trials_for(plan, players, steps=measure in STEP_MEASURES)
        names = {trial.name for trial in wanted}
        for name, trial in list(self._known.items()):
            needed = trial.running and name in names
            if afresh or not (needed or trial.progress.done == 1):
                self.work.cancel(name)
                del self._known[name]
        if measure != self.view.measure and measure in STOPPING_MEASURES:
            self.view.log_time = True  # as the cap may be far past most stops
        self.plan, self.left_out, self.view.measure = plan, left_out, measure
        self.trials = [self._known.setdefault(trial.name, trial) for trial in wanted]
        for trial in self.trials:
            if trial in wanted:
                self.began = monotonic()
                self.work.start(partial(trial.follow, self._progressed), trial.name)

    def _progressed(self) -> None:
        self.seconds = monotonic() - self.began
        if self.is_active or isinstance(self.app.page, LabFormulaPage):
            self.app.redraw()

    def choose(self, players: Sequence[Player]) -> None:
        """Change the players. A formula's old curve stays until its new one arrives."""
        before = self.trials
        self._adopt(replace(self.plan, players=players), afresh=False)
        if before and len(before) == len(self.trials) and before[-1] not in self.trials:
            self.trials[-1].earlier = [r for r in before[-1].results if is_formula(r.player)]

    def draw(self, canvas: Canvas) -> None:
        plan, instance = self.plan, self.plan.instance
        arms = counted(instance.arms, instance.words.arm, plural(instance.words.arm))
        name = (
            f"{instance.arms:,} uniform coins" if plan.name.isdecimal() else f"{plan.name}, {arms}"
        )
        pulls = "at most " * bool(plan.goal.delta) + counted(plan.horizon, "pull")
        detail = f"{name} · {counted(plan.runs, 'run')} of {pulls}"
        draw_title(canvas, "Lab", detail, *self._status())
        faults = [trial.fault for trial in self.trials if trial.fault]
        if results := [result for trial in self.trials for result in trial.results]:
            self.view.draw(canvas.part(0, 1), plan, results, faults + self.left_out)
            return
        waiting = "Starting…" if self.running else "No runs yet. Press r to run."
        if self.running and any(trial.progress.compiling for trial in self.trials):
            waiting = "Compiling the algorithms. This happens only once."
        waiting = " ".join(faults) or waiting
        canvas.middle(min(len(waiting), 70), 5).paragraph(1, waiting, "muted")

    def _status(self) -> list[Span]:
        shares = [t.progress.done for t in self.trials if not t.fault for _ in t.experiment.players]
        done = sum(shares) / max(len(shares), 1)
        if self.running:
            filled = round(12 * done)
            return [("━" * filled, "accent"), ("─" * (12 - filled), "faint"), f" {done:>4.0%}"]
        ending = f"done in {self.seconds:.1f} s" if done == 1 else f"stopped at {done:.0%}"
        return [(ending, "accent")]

    def action_run(self) -> None:
        self._adopt(self.plan)

    def action_cancel(self) -> None:
        self.work.close()
        for trial in self.trials:
            trial.running = False

    def action_log(self) -> None:
        self.view.log_time = not self.view.log_time

    def action_bounds(self) -> None:
        if reason := bounds.objection(self.plan.instance, self.plan.goal):
            raise BanditError(f"No bound applies: {reason}.")
        self.view.show_bounds = not self.view.show_bounds

    def action_measure(self) -> None:
        """Show the next measure. Going to or from a curve of each pull takes a new run."""
        measures, now = list(measures_for(self.plan)), self.view.measure
        then = measures[(measures.index(now) + 1) % len(measures)]
        if (then in STEP_MEASURES) == (now in STEP_MEASURES):
            self.view.measure = then
        else:
            self._adopt(self.plan, afresh=False, measure=then)

    def action_pick(self) -> None:
        self.app.open("picker", self.plan.deal, self.plan.players, self.choose)

    def action_formula(self) -> None:
        self.app.push(LabFormulaPage(self))

    def action_settings(self) -> None:
        def adopt(plan: LabSetup) -> None:
            self._adopt(plan)
            self.app.pop()

        self.app.push(setup_form(self.plan, adopt, self.say))

    def action_watch(self) -> None:
        plan = self.plan

        def watch(run: str) -> None:
            check_whole("The run", number := read_whole("The run", run), 1, plan.runs)
            deal = replace(plan.deal, run=number - 1)
            self.app.switch(self.app.page_at("replay", deal, plan.players))

        self.app.push(FormPage("Watch one run", [Field("Run", "1", f"1 to {plan.runs:,}")], watch))


class LabFormulaPage(FormulaPage):
    """The lab's last formula, or a new one, in a field under the chart. Each edit is run."""

    LEAST_SIZE = LabPage.LEAST_SIZE

    def __init__(self, lab: LabPage) -> None:
        self.lab, self.before = lab, lab.plan.players
        edited = [who for who in self.before if is_formula(who)][-1:]
        self.others = [who for who in self.before if who not in edited]
        text = str(edited[0].settings["formula"]) if edited else EXAMPLE
        super().__init__(text, lambda _: self.app.pop())

    def on_open(self) -> None:
        self.on_edit()

    def on_edit(self) -> None:
        super().on_edit()
        if self.player:
            self.lab.choose([*self.others, self.player])

    def draw(self, canvas: Canvas) -> None:
        self.lab.draw(canvas.part(0, 0, None, canvas.height - 4))
        foot = canvas.part(0, canvas.height - 4)
        foot.write(0, 0, ("Formula", "accent bold"))
        self.draw_typing(foot.part(8, 0))
        if not self.mistake:
            foot.part(9, 0).paragraph(1, WORDS, "muted")

    def action_back(self) -> None:
        self.lab.choose(self.before)
        super().action_back()


def open_lab(app: GameApp) -> Page:
    players = app.players or [*map(player, lab_line_up(i1()))]
    return LabPage(LabSetup("i1", i1(), players, 100_000, 100))
