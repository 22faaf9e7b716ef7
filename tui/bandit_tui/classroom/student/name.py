"""Asking a newcomer for their name, which ssh and shells can't be trusted to carry."""

from bandit_engine.core import BanditError
from bandit_tui.classroom.admission import Admission, NameTaken, WrongCode
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.classroom.room.codes import LONGEST_NAME
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import Page

GO_ON = key("enter", "submit", "go on")
ANOTHER = key("escape", "another_name", "another name", shown="esc")
LEAVE = key("ctrl+c", "app.quit", "leave", button="")


class NameApp(RemoteApp):
    """It ends with `answer`, a name and code that have passed the check, unless it is quit."""

    def __init__(
        self, admission: Admission, join_code: str, history: History, options: TerminalOptions
    ) -> None:
        super().__init__(history, options, lambda _: NamePage(admission, join_code))
        self.routes = {}
        self.answer: tuple[str, str] | None = None

    def allows(self, action: str) -> bool:
        return action in ("quit", "repaint")


class NamePage(Page):
    app: NameApp
    KEYS = keymap(GO_ON, ANOTHER)

    def __init__(self, admission: Admission, join_code: str) -> None:
        self.admission, self.join_code = admission, join_code
        self.checking = False
        self._ask()

    def _ask(self, taken: str = "", mistake: str = "") -> None:
        """For a name or, if one is `taken`, for its personal code."""
        self.taken, self.mistake = taken, mistake
        self.fields = [Field("Your personal code" if taken else "Your name", limit=LONGEST_NAME)]

    def live_keys(self) -> list[Key]:
        return [GO_ON, ANOTHER, LEAVE] if self.taken else [GO_ON, LEAVE]

    def announcement(self) -> str:
        return self.mistake or self._question()[0]

    def _question(self) -> tuple[str, str]:
        if not self.taken:
            return "What is your name?", "Write it as your teacher knows it, in any script."
        about = "If that is you, type your personal code. Your teacher can replace a lost one."
        return f"{self.taken} is in the class already", about

    def draw(self, canvas: Canvas) -> None:
        title, about = self._question()
        inside = canvas.middle(60, 12 + 2 * self.narrow).box(title, ink="accent")
        roomy = inside.height >= 10
        top = max(inside.paragraph(roomy, about, "muted"), 4 if roomy else 0)
        self.fields[0].draw(inside.part(0, top, None, 3).box(ink="faint"), 0, focused=True)
        news = ("Checking…", "muted") if self.checking else (self.mistake, "bad")
        inside.paragraph(top + 3, *news)

    def on_edit(self) -> None:
        too_long = self.fields[0].overflowed
        self.mistake = f"There is room for {LONGEST_NAME} characters." if too_long else ""

    def action_submit(self) -> None:
        typed = " ".join(self.fields[0].value.split())
        if self.checking or not typed:
            return
        name, code = (self.taken, typed) if self.taken else (typed, self.join_code)
        self.checking = True
        self.later(lambda: self._check(name, code), lambda _: None)

    async def _check(self, name: str, code: str) -> None:
        try:
            await self.admission.check(name, code)
        except (NameTaken, WrongCode):
            self._ask(name, "That is not the personal code of this name." if self.taken else "")
        except BanditError as error:
            self.mistake = str(error)
        else:
            self.app.answer = name, code
            self.app.exit()
        self.checking = False

    def action_another_name(self) -> None:
        if self.taken and not self.checking:
            self._ask()
