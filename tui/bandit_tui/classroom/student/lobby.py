"""Where a student lands: what the class is doing, their personal code, and then the menu."""

from bandit_tui.classroom.activities.table import Classroom
from bandit_tui.classroom.room.activity import Activity
from bandit_tui.classroom.room.codes import NOTED
from bandit_tui.classroom.room.student import Student
from bandit_tui.classroom.student.browser_options import BrowserOptions
from bandit_tui.classroom.student.sign_out import SignOutPage
from bandit_tui.features.common.sections import GAP, PagePart, draw_sections, least_rows
from bandit_tui.features.menu.page import MenuPage
from bandit_tui.features.menu.suggestion import suggest
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import HELP, QUIT, Key, key, keymap
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.text import fit, rows_for, width_of

GO_ON = key("enter", "open", "I've noted it", "Go on to the menu", main=True)
SIGN_OUT = key("z", "sign_out", "sign out", "Leave this browser to someone else")
WAITING = "No round yet. When one starts, it opens here."


class LobbyPage(MenuPage):
    ABOUT = (
        "When your teacher starts a round, it opens here by itself, whatever you are doing. Until "
        "then, play or take a lesson. Keep your personal code: it is the password for your "
        "name, and brings you back to the same toss if your connection drops. It works with ssh "
        "and in any browser. If a drop garbles a terminal, type reset and press Enter."
    )
    KEYS = keymap(SIGN_OUT)

    def __init__(self, room: Classroom, student: Student) -> None:
        self.room, self.student = room, student

    def on_open(self) -> None:
        """Put the cursor on an activity that needs the student, or else on the suggestion."""
        self.suggestion = suggest(self.app.history, self.app.places)
        waiting = (each.NOUN for each in self._on_menu if each.needs(self.student))
        self.cursor = list(self.app.places).index(next(waiting, self.suggestion.place))

    @property
    def _on_menu(self) -> list[Activity]:
        """The current activities, except one so new that the app has yet to offer it."""
        return [each for each in self.room.current if each.NOUN in self.app.routes]

    @property
    def code(self) -> str:
        return self.room.roster.shown_code(self.student)

    @property
    def code_is_new(self) -> bool:
        """Whether there is a personal code that the student has yet to note."""
        return self.code not in ("", self.app.history.recall(NOTED))

    def allows(self, action: str) -> bool:
        if action == "sign_out":
            return isinstance(self.app.options, BrowserOptions)
        return super().allows(action) and not (action == "move" and self.code_is_new)

    def live_keys(self) -> list[Key]:
        if self.code_is_new:
            return [GO_ON, *[SIGN_OUT] * self.allows("sign_out"), HELP, QUIT]
        return sorted(super().live_keys(), key=lambda each: not each.main)

    def _status(self) -> str:
        """Say where the most pressing activity stands, and what the student could do next."""
        activity = max(
            self._on_menu,
            key=lambda each: (each.holds_hall, each.needs(self.student), each.announced),
            default=None,
        )
        news = activity.status(self.student) if activity else WAITING
        if self.code_is_new:
            return news
        if activity and activity.needs(self.student):
            place = self.app.places[activity.NOUN]
            return f"{news} {'Open' if self.touch else f'Press {place.key} for'} {place.title}."
        return f"{news} Meanwhile, try {self.app.places[self.suggestion.place].title}."

    def announcement(self) -> str:
        code = f" Your personal code is {self.code}. Write it down." * self.code_is_new
        return f"You're in. {self._status()}{code}"

    def heading(self, width: int) -> list[PagePart]:
        news = "You're in. ", "good bold"
        name = ("Welcome, ", "muted"), (fit(self.student.name, width - 9), "bold")
        lines = [[news, *name]] if width_of(news, *name) <= width else [[news], [*name]]

        def welcome(canvas: Canvas) -> None:
            for y, line in enumerate(lines):
                canvas.centre(y, *line)

        def code(canvas: Canvas) -> None:
            canvas.centre(0, ("Your personal code is ", "muted"), self.code)

        small_code = [PagePart(code, 1)] * bool(self.code and not self.code_is_new)
        return [
            PagePart(welcome, len(lines)),
            *small_code,
            GAP,
            _centred(self._status(), width, "accent"),
        ]

    def draw(self, canvas: Canvas) -> None:
        if not self.code_is_new:
            super().draw(canvas)
            return
        canvas = canvas.middle(70)
        card = PagePart(self._draw_code, 5, 9 if canvas.width >= 64 else 6)
        why = "Write it down. From now on, it is your password."
        sections = [*self.heading(canvas.width), GAP, card, _centred(why, canvas.width, "")]
        if not self.touch:
            sections += [GAP, _centred("Then press Enter.", canvas.width, "accent bold")]
        rows = least_rows(sections)
        canvas.scroll(rows, lambda whole: draw_sections(whole, sections, centred=True), 0)

    def _draw_code(self, canvas: Canvas) -> None:
        inside = canvas.box("Your personal code", (self.code, "accent bold"))
        draw_large(inside, min(inside.height % 3, 1), self.code, inside.height // 3, "accent")

    def action_open(self) -> None:
        if self.code_is_new:
            self.app.history.remember(NOTED, self.code)
        else:
            super().action_open()

    def action_pick(self, item: int) -> None:
        """Open a place by its letter, even while a new code is shown instead of the menu."""
        self.cursor = item
        super().action_open()

    def action_sign_out(self) -> None:
        options = self.app.options
        assert isinstance(options, BrowserOptions)
        self.app.push(SignOutPage(self.student.name, self.code, options.sign_out))


def _centred(text: str, width: int, ink: str) -> PagePart:
    return PagePart(lambda canvas: canvas.paragraph(0, text, ink, True), rows_for(text, width))
