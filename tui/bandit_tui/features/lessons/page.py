"""A lesson, step by step: read and predict, try the experiment, then read the answer."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from bandit_engine.algorithms import player
from bandit_engine.core import BanditError, at
from bandit_engine.running import Reveal
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.lessons import catalogue
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.experiments.base import Findings
from bandit_tui.features.lessons.game import LessonGame, game_for, interrupted_step
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.runner import known_findings, run_experiment
from bandit_tui.features.lessons.scrolling import ScrollingPage
from bandit_tui.features.lessons.text import plain
from bandit_tui.features.lessons.view import Phase, StepView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import BACK, MENU, Key, digit_keys, key, keymap
from bandit_tui.ui.page import draw_title

GLANCE_SECONDS = 0.25  # how often a waiting page asks for a preview


class LessonPage(ScrollingPage):
    app: GameApp
    ABOUT = (
        "Each step asks for a prediction, then runs a real experiment to settle it. A wrong "
        "prediction costs nothing, and teaches the most. Turn the knobs: the picture and the "
        "numbers in the answer follow. In a chart, each line is named with its last value."
    )
    KEYS = keymap(
        key("enter,space", "on", "go on", "Go on", main=True),
        *digit_keys("predict"),
        key("down,j", "move(1)", "choose", "Choose a prediction or a knob", "↑↓", button=""),
        key("up,k", "move(-1)"),
        key("tab", "move(1)"),
        key("right", "turn(1)", "turn", "Turn the knob", "←→", button=""),
        key("left", "turn(-1)"),
        key("w", "watch", "watch", "Watch one game in the replay"),
        key("r,backspace", "previous", "reread", "Go to the page before"),
        BACK,
        replace(MENU, button=""),  # so that a phone has one row of buttons
    )

    def __init__(self, lesson: Lesson, done: Callable[[], None]) -> None:
        """Open a lesson. `done` is called after its last step."""
        self.lesson, self.done = lesson, done
        self.views = [StepView(Attempt(step)) for step in lesson.steps]
        self.number = 0

    @property
    def view(self) -> StepView:
        return self.views[self.number]

    @property
    def attempt(self) -> Attempt:
        return self.view.attempt

    def on_open(self) -> None:
        history = self.app.history
        done = len(catalogue.predictions(history, self.lesson))
        pending = catalogue.pending(history, self.lesson)
        for number, view in enumerate(self.views):
            view.touch, view.attempt.repeated = self.touch, number < done
            view.cursor = view.attempt.prediction = pending.get(number)
        if (step := interrupted_step(history, self.lesson)) is None:
            self._open(done % len(self.views))
            return
        self._open(step)
        if self.attempt.prediction is not None:
            self._experiment()

    def allows(self, action: str) -> bool:
        asking, knobs = self.view.phase is Phase.QUESTION, len(self.attempt.step.knobs)
        undecided = asking and self.attempt.prediction is None
        return {
            "predict": undecided,
            "move": undecided or (not asking and knobs > 1),
            "turn": not asking and knobs > 0,
            "watch": not asking and self.attempt.replay is not None,
            "previous": not asking or self.number > 0,
        }.get(action, True)

    def live_keys(self) -> list[Key]:
        digits = f"1-{len(self.attempt.step.choices)}"
        predict = key("", "", "predict", "Make your prediction", digits)
        onward, *others = super().live_keys()
        if self.allows("predict"):
            return [predict, replace(onward, button=""), *others]
        last = self.number + 1 == len(self.views)
        words = ["go on", "the answer", "finish" if last else "next step"][self.view.phase.value]
        return [replace(onward, label=words, button=words), *others]

    def announcement(self) -> str:
        result = self.attempt.result
        if result is None or self.view.phase is not Phase.ANSWER:
            return ""
        return f"{self.view.judge(self.attempt)[0]}. {plain(result.answer)}"

    def draw_from(self, canvas: Canvas, scroll: int | None) -> int:
        canvas = canvas.middle(170, 40)
        place = f"{self.number + 1} of {len(self.views)}"
        corner = place if self.narrow else f"step {place}"
        detail = "" if self.narrow else self.lesson.title
        draw_title(canvas, self.attempt.step.title, detail, (corner, "muted"))
        return self.view.draw(canvas.part(0, 1), scroll)

    def _turn_to(self, phase: Phase) -> None:
        self.view.phase, self.scroll = phase, None

    def _open(self, number: int) -> None:
        """Go to a step, and start its experiment while the learner makes a prediction."""
        self.number, self.scroll = number, None
        self._catch_up()

    def _catch_up(self) -> None:
        """Show the experiment for the knobs' setting: at once if it is known, or else run it."""
        view, attempt = self.view, self.attempt
        self.work.cancel()
        view.failure, view.preview = "", None
        try:
            while (setting := attempt.wanted) is not None:
                if (findings := known_findings(attempt.experiment(setting))) is None:
                    self.later(lambda: self._run(view), lambda _: None)
                    return
                attempt.take(setting, findings)
        except BanditError as error:
            self.failed(error)

    async def _run(self, view: StepView) -> None:
        attempt = view.attempt
        while (setting := attempt.wanted) is not None:
            previews: list[Findings] = []
            task = asyncio.create_task(run_experiment(attempt.experiment(setting), previews.append))
            try:
                while not task.done():
                    await asyncio.wait([task], timeout=GLANCE_SECONDS)
                    preview = previews[-1] if previews and not task.done() else None
                    if preview and preview is not view.preview:
                        await self.app.frame_turn()
                        view.preview = preview
                        self.redraw()
            finally:
                task.cancel()
            with at(f"{attempt.step.place}: experiment"):
                findings = task.result()
            await self.app.frame_turn()  # a whole class may have been waiting for this
            attempt.take(setting, findings)
            view.preview = None

    def failed(self, error: BanditError) -> None:
        self.view.failure = str(error)

    def action_on(self) -> None:
        view, attempt = self.view, self.attempt
        if view.phase is Phase.QUESTION:
            self._experiment()
        elif view.failure:
            self._catch_up()
        elif view.phase is Phase.EXPERIMENT:
            if attempt.right is not None:
                self._turn_to(Phase.ANSWER)
                catalogue.finish_step(self.app.history, self.lesson, self.number, attempt.mark)
        elif self.number + 1 < len(self.views):
            self._open(self.number + 1)
        else:
            self.app.pop()
            self.done()

    def _experiment(self) -> None:
        view, attempt = self.view, self.attempt
        if attempt.prediction is None:
            if view.cursor is None:
                how = "tap one" if self.touch else f"press 1 to {len(attempt.step.choices)}"
                self.action_scroll(1_000)  # to the choices
                raise BanditError(f"Make a prediction first: {how}. A guess is fine.")
            attempt.prediction = view.cursor
            catalogue.predict(self.app.history, self.lesson, self.number, view.cursor)
        if not attempt.game_to_play:
            self._turn_to(Phase.EXPERIMENT)
            return
        saved_game = game_for(self.app.history, self.lesson, self.number, attempt)
        if saved_game.game.over:
            self._played(saved_game.game.reveal())
        else:
            self.app.push(LessonGame(saved_game, self._played))

    def _played(self, reveal: Reveal) -> None:
        self.attempt.game = reveal
        self._turn_to(Phase.EXPERIMENT)
        self._catch_up()

    def action_predict(self, choice: int) -> None:
        if choice < len(self.attempt.step.choices):
            self.view.cursor = choice
            self._experiment()

    def action_move(self, by: int) -> None:
        view, step = self.view, self.attempt.step
        if view.phase is not Phase.QUESTION:
            view.knob = (view.knob + by) % len(step.knobs)
            return
        self.scroll = None
        if view.cursor is None:
            view.cursor = 0 if by > 0 else len(step.choices) - 1
        else:
            view.cursor = (view.cursor + by) % len(step.choices)

    def action_turn(self, by: int) -> None:
        self.action_set(self.view.knob, self.attempt.setting[self.view.knob] + by)

    def action_set(self, knob: int, position: int) -> None:
        self.view.knob = knob
        self.attempt.turn(knob, position)
        self._catch_up()

    def action_previous(self) -> None:
        if self.view.phase is Phase.QUESTION:
            self._open(self.number - 1)
        else:
            self._turn_to(Phase(self.view.phase.value - 1))

    def action_watch(self) -> None:
        if replay := self.attempt.replay:
            seat = Seat(replay.choices) if replay.choices else None
            self.app.open("replay", replay.deal, [*map(player, replay.algorithms)], seat)
