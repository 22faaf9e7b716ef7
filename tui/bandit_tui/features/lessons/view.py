"""How a step looks. A small screen shows one phase at a time; a large one keeps all in view."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from bandit_tui.features.common.coin import draw_coin
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.experiments.base import Findings
from bandit_tui.features.lessons.figures.charts import NARROW
from bandit_tui.features.lessons.knobs import draw_knobs
from bandit_tui.features.lessons.scrolling import draw_scrolled, scrolled_lines
from bandit_tui.features.lessons.text import Lines, wrapped
from bandit_tui.ui.buttons import THUMB_ROWS
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.text import Span, fit, width_of

WIDE, TALL = 136, 36  # from this size, the question stays beside the experiment
LONG, LOW = 80, 20  # a screen so wide and low, like a phone on its side, has two columns
LINE = 88  # longer lines are hard to read
PICTURE_ROWS, NARROW_PICTURE_ROWS = 8, 11  # the fewest

VERDICTS: dict[bool | None, tuple[str, str]] = {
    True: ("✓ Right", "good bold"),
    False: ("× Not so", "bad bold"),
    None: ("Luck has a say, so your guess isn't marked", "accent bold"),
}
PROMPT: list[Span] = [
    ("Then press ", "muted"),
    ("enter", "accent bold"),
    (" for the answer.", "muted"),
]
REPEATED = "You had seen the answer, so this isn't marked", "accent bold"


def verdict_on(attempt: Attempt) -> tuple[str, str]:
    """Return what is said of a prediction, and its ink."""
    return REPEATED if attempt.repeated and not attempt.step.guess else VERDICTS[attempt.mark]


class Phase(Enum):
    QUESTION, EXPERIMENT, ANSWER = range(3)


@dataclass
class StepView:
    attempt: Attempt
    touch: bool = False
    phase: Phase = Phase.QUESTION
    cursor: int | None = None  # among the choices
    knob: int = 0
    preview: Findings | None = None  # of the experiment that is running
    failure: str = ""  # why the experiment couldn't be run
    judge: Callable[[Attempt], tuple[str, str]] = verdict_on  # a projector judges the hall

    def draw(self, canvas: Canvas, scroll: int | None = None) -> int:
        """Draw the step, and return the first row shown. With no `scroll`, new words are shown."""
        if canvas.width >= WIDE and canvas.height >= TALL:
            return self._draw_all(canvas, scroll)
        sideways = canvas.width >= LONG and canvas.height < LOW
        if self.phase is Phase.QUESTION:
            return (self._ask_beside if sideways else self._ask_below)(canvas, scroll)
        return (self._show_beside if sideways else self._show_above)(canvas, scroll)

    def _draw_all(self, canvas: Canvas, scroll: int | None) -> int:
        words = canvas.part(0, 1, min(canvas.width * 2 // 5, 68))
        y = words.lines(0, wrapped(self.attempt.step.text, words.width)) + 1
        y += self._draw_question(words.part(0, y)) + 1
        comment = self._comment(words.width, self.phase)
        look = [line for line in self._comment(words.width, Phase.EXPERIMENT) if line != PROMPT]
        if self.phase is Phase.ANSWER and y + len(look) + len(comment) < words.height:
            y = words.lines(y, look) + 1
        self._draw_experiment(canvas.part(words.width + 3, 1, None, canvas.height - 2))
        return scrolled_lines(words.part(0, y), comment, scroll or 0)

    def _ask_beside(self, canvas: Canvas, scroll: int | None) -> int:
        left = canvas.width * 4 // 7
        self._draw_question(canvas.part(left + 3, 1))
        text = wrapped(self.attempt.step.text, left)
        return scrolled_lines(canvas.part(0, 1, left), text, scroll or 0)

    def _ask_below(self, canvas: Canvas, scroll: int | None) -> int:
        page = canvas.middle(min(canvas.width - 2 * (canvas.width >= NARROW), LINE))
        asked = self._draw_question(Canvas(page.width, 0))
        text = wrapped(self.attempt.step.text, page.width)
        height = len(text) + 1 + asked

        def draw(whole: Canvas) -> None:
            top = whole.lines((whole.height - height + 2) // 3, text)
            self._draw_question(whole.part(0, top + 1))

        if scroll is None:
            scroll = 0 if self.cursor is None else height
        return draw_scrolled(page, height, draw, scroll)

    def _show_beside(self, canvas: Canvas, scroll: int | None) -> int:
        left = canvas.width * 5 // 9
        self._draw_experiment(canvas.part(0, 0, left))
        words = canvas.part(left + 2, 0)
        comment = self._comment(words.width, self.phase)
        return scrolled_lines(words, comment, scroll or 0)

    def _show_above(self, canvas: Canvas, scroll: int | None) -> int:
        """Draw the picture above room for the longer comment, so that it never moves."""
        margin = int(canvas.width >= NARROW)
        width = min(canvas.width - 2 * margin, 110)
        comment = self._comment(width, self.phase)
        rows = max(len(self._comment(width, phase)) for phase in Phase)
        rows = max(rows, 6 if margin else 10)  # a guess at it, until the experiment ends
        least = PICTURE_ROWS if margin else NARROW_PICTURE_ROWS
        least += self._draw_knobs(Canvas(canvas.width, 0))
        gap = int(not self.touch and (canvas.height - rows >= 14 or not margin))
        top = max(canvas.height - rows - gap - margin * (canvas.height > 26), least)

        def draw(whole: Canvas) -> None:
            self._draw_experiment(whole.part(0, 0, None, top))
            whole.part(margin, 0).lines(top + gap, comment)

        if scroll is None:
            scroll = top + gap if self.phase is Phase.ANSWER else 0
        return draw_scrolled(canvas, top + gap + len(comment), draw, scroll)

    def _draw_question(self, canvas: Canvas) -> int:
        """Draw the question and its choices, and return the row after them."""
        step, settled = self.attempt.step, self.attempt.prediction is not None
        y = canvas.lines(0, wrapped(step.question, canvas.width, False, "accent bold"))
        for number, choice in enumerate(step.choices):
            y += number == 0 and not self.touch
            chosen = number == self.cursor
            lines = wrapped(
                choice.text, canvas.width - 5, False, "bold" if chosen else "muted" * settled
            )
            label = (str(number + 1), "muted" if settled else "accent bold")
            canvas.write(0, y, ("▶ " if chosen else "  ", "accent bold"), label)
            words = canvas.part(5, y, None, len(lines))
            for down, line in enumerate(lines):
                words.write(0, down, *line, side="left")
            rows = max(len(lines), THUMB_ROWS * self.touch)
            row = canvas.part(0, y, None, rows)
            row.link(f"predict({number})", f"Predict: {words.words()}", "item")
            y += rows
        return y

    def _comment(self, width: int, phase: Phase) -> Lines:
        attempt = self.attempt
        if phase is Phase.QUESTION or attempt.result is None or attempt.right is None:
            return []
        if phase is Phase.EXPERIMENT:
            return [*wrapped(attempt.result.look, width), *([] if self.touch else [PROMPT])]
        if attempt.result.setting != attempt.step.start:
            lead = "As the knobs first stood"
        else:
            lead = "This time" if attempt.step.guess else "The answer"
        verdict, ink = self.judge(attempt)
        *above, last = wrapped(verdict, width, ink=ink)
        head = [*above, [*last, (f". {lead}: ", "muted")]]
        if width_of(*head[-1]) > width + 1:
            head[-1:] = [[*last, (".", "muted")], [(f"{lead}: ", "muted")]]
        right = attempt.step.choices[attempt.right].text
        stop = "." if right[-1].isascii() and right[-1] not in ".?!" else ""
        choice = wrapped(right + stop, width, False, "bold")
        if len(choice) == 1 and width_of(*head[-1], *choice[0]) <= width:
            head[-1], choice = head[-1] + choice[0], []
        return [*head, *choice, *wrapped(attempt.result.answer, width)]

    def _draw_knobs(self, canvas: Canvas) -> int:
        knobs = list(self.attempt.step.knobs.values())
        canvas = canvas.part(canvas.width >= NARROW, 0)
        return draw_knobs(canvas, knobs, self.attempt.setting, self.knob, self.touch)

    def _draw_experiment(self, canvas: Canvas) -> None:
        frame = canvas.part(0, 0, None, canvas.height - self._draw_knobs(Canvas(canvas.width, 0)))
        if self.phase is Phase.QUESTION:
            frame.stamp(_draw_sealed)
            return
        self._draw_knobs(canvas.part(0, frame.height))
        result, waiting = self.attempt.result, self.attempt.wanted is not None
        if self.failure:
            frame.box("The experiment failed", ink="bad").paragraph(1, self.failure)
        elif findings := self.preview or (result and result.findings):
            frame.stamp(_draw_findings, findings, waiting)
        else:
            inside = frame.box("The experiment")
            inside.centre(inside.height // 2, ("Running…", "muted"))


def _draw_sealed(frame: Canvas) -> None:
    inside = frame.box("The experiment").middle(frame.width, 13)
    draw_coin(inside.part(0, 0, None, 11), "faint", "?")
    inside.centre(12, ("It comes after your prediction.", "muted"))


def _draw_findings(frame: Canvas, findings: Findings, waiting: bool) -> None:
    """Draw the findings in a frame. A narrow one has no sides, and the setting at its foot."""
    setting, narrow = findings.setting, frame.width < NARROW
    room = frame.width - 4 if narrow else frame.width - width_of(findings.title) - 8
    setting = fit(setting if width_of(setting) <= room else setting.partition(" · ")[0], room)
    corner = ("running…", "accent") if waiting else (setting, "muted")
    if narrow:
        for y in 0, frame.height - 1:
            frame.write(0, y, ("─" * frame.width, "faint"))
        frame.write(0, 0, (fit(findings.title, frame.width), "bold"), " ")
        frame.right(frame.height - 1, " " if corner[0] else "", corner)
        inside = frame.part(0, 1, None, frame.height - 2)
    else:
        inside = frame.box(findings.title, corner)
    findings.figure.draw(inside.part(0, inside.height > 16))
