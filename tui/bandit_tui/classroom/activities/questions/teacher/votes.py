"""A question before the hall: its choices, then how the votes fell, then the right answer."""

from dataclasses import replace

from bandit_tui.classroom.activities.questions.question import Question
from bandit_tui.classroom.console.joining import draw_way_in
from bandit_tui.classroom.console.page import TALL, ConsolePage
from bandit_tui.features.lessons.attempt import Attempt
from bandit_tui.features.lessons.lesson import Lesson
from bandit_tui.features.lessons.page import LessonPage
from bandit_tui.features.lessons.text import plain, wrapped
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import counted

INDENT = 6  # columns for a choice's number
LABEL = 17  # and for "100%  500 votes"


class VotesPage(ConsolePage):
    ABOUT = (
        "Enter always takes the next step: it closes the question and shows the tally; shows the "
        "right answer, or runs a lesson's experiment; and then gives the students their screens "
        "back. Until it closes they can change their answers, and the tally is hidden unless you "
        "press t."
    )
    KEYS = keymap(
        key("enter", "go_on", "go on", "Take the next step"),
        key("t", "tally", "peek", "Show or hide the tally"),
        key("escape", "back", "end now", "End the question", "esc"),
    )

    def __init__(self, question: Question) -> None:
        self.question = question
        self.lesson = question.find_lesson()
        self.peeking = False
        self.experiment: LessonPage | None = None

    @property
    def showing(self) -> bool:
        """Whether the tally is in view."""
        return self.peeking or not self.question.open

    def allows(self, action: str) -> bool:
        return self.question.open if action == "tally" else super().allows(action)

    @property
    def _next_step(self) -> str:
        question = self.question
        if question.open:
            return "close, and show the tally"
        if question.right is None and self.lesson:
            return "run the experiment"
        if question.right is None and question.wording.right is not None:
            return "show the right answer"
        return "finish"

    def live_keys(self) -> list[Key]:
        go_on, *others = super().live_keys()
        return [replace(go_on, label=self._next_step), *others]

    def catch_up(self) -> None:
        if not self.question.holds_hall:  # another console has ended it
            self.app.back()

    def draw(self, canvas: Canvas) -> None:
        question, wording = self.question, self.question.wording
        answered = sum(question.tally)
        hall = sum(not each.removed for each in {*self.roster.present, *question.votes})
        corner = f"{answered} of {hall} {'have ' if question.open else ''}answered", "accent bold"
        draw_title(canvas, f"Question {question.number}", wording.title, corner)
        if question.open:
            draw_way_in(canvas, self.app.address, self.roster)
        body = canvas.part(0, 2, None, canvas.height - 4).middle(110)
        if canvas.height >= TALL:
            draw_large(
                body, 0, f"{answered} OF {hall} IN", 2, "accent" if question.open else "faint"
            )
            body = body.part(0, 8)
        asked = wrapped(wording.question, body.width, spaced=False, ink="accent bold")
        text = wrapped(wording.background, body.width, spaced=False) if wording.background else []
        count, least = len(wording.choices), 2
        # A question may mean little without its text, so the bars shrink to make room for that.
        fits = text and len(text) + len(asked) + 2 + least * count <= body.height
        y = body.lines(body.lines(0, text) + 1 if fits else 0, asked) + 1
        pitch = min(max((body.height - y + 1) // count, least), 8)
        for choice in range(count):
            self._draw_choice(body.part(0, y + pitch * choice, None, pitch), choice)

    def _draw_choice(self, canvas: Canvas, choice: int) -> None:
        question, ink = self.question, hue(choice)
        right = choice == question.right
        verdict = "   ✓ this time" if question.wording.guess else "   ✓ right"
        words = wrapped(question.wording.choices[choice], canvas.width, False, "bold")[0]
        if canvas.height >= 4:
            draw_large(canvas.part(0, 0, INDENT - 3), 0, str(choice + 1), 1, ink)
        else:
            canvas.write(0, 0, (f" {choice + 1} ", f"{ink} bold reverse"))
        beside = canvas.height >= 4 and not self.showing  # 1 to be level with the number's middle
        end = canvas.write(INDENT, beside, *words)
        canvas.write(min(end, canvas.width - len(verdict)), beside, (verdict * right, "good bold"))
        if self.showing:
            ink = ink if right or question.right is None else "faint"
            rows = min(max(canvas.height - 2, 1), 4)
            _draw_bar(canvas.part(INDENT, 1, None, rows), question.tally, choice, ink)

    def action_tally(self) -> None:
        self.peeking = not self.peeking

    def action_go_on(self) -> None:
        question = self.question
        if question.open:
            question.close()
        elif question.right is None and self.lesson:
            self._run_experiment(self.lesson)
        elif question.right is None and question.wording.right is not None:
            question.mark(question.wording.right)
        else:
            self.app.back()

    def _run_experiment(self, lesson: Lesson) -> None:
        """Open the lesson's step, with the hall's favourite answer as its prediction."""
        question, tally = self.question, self.question.tally
        # It gets a name of its own, or it would recall the last prediction made at this step.
        name, steps = f"question {question.number}", [lesson.steps[question.wording.step]]
        lesson = replace(lesson, name=name, steps=steps, reading=())
        self.experiment = LessonPage(lesson, lambda: None)
        self.experiment.view.judge = self._judge_hall
        self.app.push(self.experiment)
        if self.experiment.is_active:  # if not, it has resumed the step's game
            self.experiment.action_predict(tally.index(max(tally)))

    def _judge_hall(self, attempt: Attempt) -> tuple[str, str]:
        """Return what the projector says of the hall's favourite answer, and its ink."""
        tally = self.question.tally
        favourite, most = tally.index(max(tally)), max(tally)
        if not most:
            return "Nobody answered", "accent bold"
        if attempt.step.guess:
            return "Luck has a say, so the hall's guesses aren't marked", "accent bold"
        if tally.count(most) > 1:
            return "The hall had no one favourite", "accent bold"
        if favourite == attempt.right:
            return "✓ The hall's favourite is right", "good bold"
        words = self.question.wording.choices[favourite].removesuffix(".")
        return f'× The hall\'s favourite, "{plain(words)}", is wrong', "bad bold"

    def on_resume(self) -> None:
        self._mark()

    def on_close(self) -> None:
        """End the question however the page is left, unless the console itself is closing."""
        self._mark()
        if self.app.running:
            self.question.end()

    def _mark(self) -> None:
        if self.experiment:
            self.question.mark(self.experiment.attempt.right)


def _draw_bar(canvas: Canvas, tally: list[int], choice: int, ink: str) -> None:
    """Draw a choice's share of the votes on a track that is all of them, and label it."""
    share = tally[choice] / max(sum(tally), 1)
    length = canvas.width - LABEL
    filled = bar(share, length).rstrip()
    for y in range(canvas.height):
        canvas.write(0, y, (filled, ink), ("░" * (length - len(filled)), "faint"))
    label = (f"{share:>4.0%}", "bold"), f"  {counted(tally[choice], 'vote')}"
    canvas.write(length + 1, (canvas.height - 1) // 2, *label)
