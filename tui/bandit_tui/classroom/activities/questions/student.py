"""The question that the teacher has put to the hall, on a student's screen."""

from bandit_tui.classroom.activities.questions.question import Question
from bandit_tui.classroom.activities.stage_page import StagePage
from bandit_tui.classroom.room.student import Student
from bandit_tui.features.lessons.text import plain, wrapped
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, digit_keys, key, keymap
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.palette import hue

WIDTH = 88


class VotePage(StagePage):
    ACTIVITY = Question
    ABOUT = (
        "Your teacher has put this question to everyone. You can change your answer until it "
        "closes. The projector shows only how many chose each. Afterwards you are back where you "
        "were."
    )
    KEYS = keymap(
        *digit_keys("vote"),
        key("down", "move(1)"),
        key("up", "move(-1)"),
        key("r", "read", "background", "Read what the question is about, or go back to it"),
    )

    def __init__(self, question: Question, student: Student, history: History) -> None:
        self.question, self.student = question, student
        self.wording, self.reading = question.wording, False

    @property
    def choice(self) -> int | None:
        vote = self.question.votes.get(self.student)
        return vote.choice if vote else None

    def allows(self, action: str) -> bool:
        if action in ("vote", "move"):
            return self.question.open and not self.reading
        return action != "read" or bool(self.wording.background)

    def live_keys(self) -> list[Key]:
        answer = key("", "", "answer", "Give your answer", f"1-{len(self.wording.choices)}")
        return [answer] * self.allows("vote") + super().live_keys()

    def _status(self) -> tuple[str, str]:
        question, choice = self.question, self.choice
        if question.open and choice is None:
            count = len(self.wording.choices)
            keys = f"1 to {count}" if count > 2 else "1 or 2"
            return "Tap your answer." if self.touch else f"Press {keys}.", "accent"
        if question.open and choice is not None:
            return f"You chose {choice + 1}. You can change it.", "good"
        if question.right is None:
            return "Closed. Watch the projector.", "accent"
        if choice is None or self.wording.guess:
            return f"It came out as choice {question.right + 1}.", "accent"
        if choice == question.right:
            return "✓ You were right.", "good bold"
        return f"× Not so: it is choice {question.right + 1}.", "bad bold"

    def announcement(self) -> str:
        fresh = self.question.open and self.choice is None
        return plain(self.wording.question) if fresh else self._status()[0]

    def draw(self, canvas: Canvas) -> None:
        """Draw the question, after its background if there is room for that."""
        canvas, wording = canvas.middle(WIDTH), self.wording
        text = wrapped(wording.background, canvas.width, spaced=False) if wording.background else []
        if self.reading:
            draw_title(canvas, "Question", wording.title)
            canvas.part(0, 1).scroll(len(text) + 1, lambda whole: whole.lines(1, text), 0)
            return
        asked = wrapped(wording.question, canvas.width, spaced=False, ink="accent bold")
        choices = [wrapped(each, canvas.width - 9, spaced=False) for each in wording.choices]
        height = len(asked) + 1 + sum(map(len, choices))
        boxed = self.touch or height + 2 * len(choices) + 3 <= canvas.height
        height += 2 * len(choices) * boxed
        if text and height + len(text) + 4 <= canvas.height:
            asked, height = [*text, [], *asked], height + len(text) + 1
        gap = int(height + 3 <= canvas.height)
        canvas = canvas if self.touch else canvas.middle(WIDTH, height + 3 + gap)
        draw_title(canvas, "Question", wording.title)

        def draw_whole(whole: Canvas) -> None:
            y = whole.lines(0, asked) + 1
            for number, lines in enumerate(choices):
                button = whole.part(0, y, None, len(lines) + 2 * boxed)
                self._draw_mark(button, number, boxed).lines(0, lines)
                y += button.height

        body = canvas.part(0, 1 + gap, None, canvas.height - 2 - gap)
        body.scroll(height, draw_whole, 0 if canvas.in_browser else height)
        canvas.centre(min(height + 1 + gap, canvas.height - 1), self._status())

    def _draw_mark(self, button: Canvas, number: int, boxed: bool) -> Canvas:
        """Draw a choice's frame and number, and return the window for its words."""
        chosen, right, ink = number == self.choice, number == self.question.right, hue(number)
        inside = button.box(ink=ink if chosen else "faint", bold=chosen) if boxed else button
        mark = ("✓", "good bold") if right else ("●" if chosen else "○", f"{ink} bold")
        inside.write(0, 0, mark, (f" {number + 1}", f"{ink} bold"))
        if self.question.open:
            words = plain(self.wording.choices[number])
            button.link(f"vote({number})", f"Answer {number + 1}: {words}")
        return inside.part(5, 0)

    def action_vote(self, choice: int) -> None:
        self.question.vote(self.student, choice)

    def action_move(self, by: int) -> None:
        start = -1 if by > 0 else 0
        at = start if self.choice is None else self.choice
        self.action_vote((at + by) % len(self.wording.choices))

    def action_read(self) -> None:
        self.reading = not self.reading

    def action_back(self) -> None:
        if self.reading:
            self.reading = False
        else:
            self.app.back()
