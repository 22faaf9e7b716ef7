"""How a step looks. A small terminal shows one phase at a time; a large one keeps all in view."""

from dataclasses import dataclass
from enum import Enum

from bandit_tui.features.common.coin import disc
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.experiments.base import Findings
from bandit_tui.features.lessons.text import draw_knob, draw_lines, spans, wrapped
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of

WIDE, TALL = 136, 36  # from this size, the words stand beside the experiment
LINE = 88  # longer lines are hard to read


VERDICTS: dict[bool | None, Span] = {
    True: ("✓ Right", "good bold"),
    False: ("× Not so", "bad bold"),
    None: ("Luck has a say, so your guess isn't marked", "accent bold"),
}


class Phase(Enum):
    QUESTION, EXPERIMENT, ANSWER = range(3)


@dataclass
class StepView:
    attempt: Attempt
    phase: Phase = Phase.QUESTION
    cursor: int | None = None  # among the choices
    knob: int = 0
    preview: Findings | None = None  # of the experiment that is running
    problem: str = ""

    def draw(self, canvas: Canvas) -> None:
        if canvas.width >= WIDE and canvas.height >= TALL:
            words = canvas.part(0, 1, min(canvas.width * 2 // 5, 68))
            y = self._draw_question(words) + 1
            comment = self._comment(words.width, self.phase)
            look = self._comment(words.width, Phase.EXPERIMENT)[:-1]
            if self.phase is Phase.ANSWER and y + len(look) + len(comment) < words.height:
                y = draw_lines(words, y, look) + 1
            draw_lines(words, y, comment)
            self._draw_experiment(canvas.part(words.width + 3, 1, None, canvas.height - 2))
        elif self.phase is Phase.QUESTION:
            page = canvas.middle(min(canvas.width - 2, LINE))
            height = self._draw_question(Canvas(page.width, 0))
            self._draw_question(page.part(0, (page.height - height + 1) // 3), page.height)
        else:
            # Room for the longer comment, so that the picture stays put when the answer comes.
            width = min(canvas.width - 2, 110)
            rows = max(6, *(len(self._comment(width, phase)) for phase in Phase))
            gap = int(canvas.height - rows >= 14)
            top = canvas.height - rows - gap - (canvas.height > 26)
            self._draw_experiment(canvas.part(0, 0, None, top))
            draw_lines(canvas.part(1, 0), top + gap, self._comment(width, self.phase))

    def _draw_question(self, canvas: Canvas, room: int = 1_000) -> int:
        """Returns the row after it. If room is short, the text gives way to the choices."""
        step, attempt = self.attempt.step, self.attempt
        asked = wrapped(step.question, canvas.width, spaced=False, ink="accent bold")
        room -= len(asked) + len(step.choices) + 1
        text = wrapped(step.text, canvas.width)
        if len(text) > room:
            text = wrapped(step.text, canvas.width, spaced=False)[: max(room, 0)]
        y = draw_lines(canvas, 0, text)
        y = draw_lines(canvas, y + 1, asked) + (len(text) < room)
        for number, choice in enumerate(step.choices):
            row = canvas.part(0, y + number, None, 1)
            chosen, settled = number == self.cursor, attempt.prediction is not None
            ink = "bold" if chosen else "muted" * settled
            label = (f"{number + 1}  ", "muted" if settled else "accent bold")
            pointer = ("▶ " if chosen else "  ", "accent bold")
            row.write(0, 0, pointer, label, *spans(choice.text, ink))
            row.link(f"predict({number})", f"Predict: {row.part(5, 0).words()}")
        return y + len(step.choices)

    def _comment(self, width: int, phase: Phase) -> list[list[Span]]:
        attempt = self.attempt
        if phase is Phase.QUESTION or attempt.outcome is None or attempt.right is None:
            return []
        if phase is Phase.EXPERIMENT:
            prompt: list[Span] = [("Then press ", "muted"), ("enter", "accent bold")]
            return [*wrapped(attempt.outcome.look, width), [*prompt, (" for the answer.", "muted")]]
        if attempt.outcome.setting != attempt.step.start:
            lead = "As the knobs first stood"
        else:
            lead = "This time" if attempt.step.guess else "The answer"
        verdict = [VERDICTS[attempt.mark], (f". {lead}: ", "muted")]
        choice = spans(attempt.step.choices[attempt.right].text, "bold")
        head = [verdict + choice] if width_of(*verdict, *choice) <= width else [verdict, choice]
        return [*head, *wrapped(attempt.outcome.answer, width)]

    def _draw_experiment(self, canvas: Canvas) -> None:
        attempt, knobs = self.attempt, list(self.attempt.step.knobs.values())
        frame = canvas.part(0, 0, None, canvas.height - len(knobs))
        if self.phase is Phase.QUESTION:
            inside = frame.box("The experiment").middle(frame.width, 13)
            for y, line in enumerate(disc(11, 1, False, "?")):
                inside.centre(y, (line, "faint"))
            inside.centre(12, ("It comes after your prediction.", "muted"))
            return
        self._draw_findings(frame)
        indent = max((width_of(knob.label) for knob in knobs), default=0) + 1
        for number, knob in enumerate(knobs):
            row, at = canvas.part(1, frame.height + number), attempt.setting[number]
            label = knob.label + " " * (indent - width_of(knob.label))
            draw_knob(row, number, label, knob.shown, at, number == self.knob)

    def _draw_findings(self, frame: Canvas) -> None:
        outcome, waiting = self.attempt.outcome, self.attempt.wanted is not None
        if self.problem:
            inside = frame.box("The experiment failed", ink="bad")
            inside.paragraph(1, self.problem)
        elif not (findings := self.preview or (outcome and outcome.findings)):
            inside = frame.box("The experiment")
            inside.centre(inside.height // 2, ("Running…", "muted"))
        else:
            setting, room = findings.setting, frame.width - width_of(findings.title) - 8
            setting = fit(
                setting if width_of(setting) <= room else setting.partition(" · ")[0], room
            )
            corner = ("running…", "accent") if waiting else (setting, "muted")
            inside = frame.box(findings.title, corner)
            margin = int(inside.height > 16)
            findings.figure.draw(inside.part(0, margin, None, inside.height - margin))
