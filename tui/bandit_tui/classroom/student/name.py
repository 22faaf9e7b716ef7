"""Asking a newcomer for their name, which ssh and shells can't be trusted to carry."""

from textual import events
from textual.binding import Binding
from textual.driver import Driver

from bandit_engine.core import BanditError
from bandit_tui.classroom.admission import Admission, NameTaken, WrongCode
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.classroom.room.codes import INVISIBLE, LONGEST_NAME
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.canvas import Canvas, fit
from bandit_tui.ui.page import Page, key, keymap

GO_ON = key("enter", "submit", "go on")
ANOTHER = key("escape", "another_name", "another name", shown="esc")
LEAVE = key("ctrl+c", "app.quit", "leave")


class NameApp(RemoteApp):
    """It ends with `answer`, a name and code that have passed the check, unless it is quit."""

    places = ()

    def __init__(
        self,
        admission: Admission,
        join_code: str,
        history: History,
        options: TerminalOptions,
        driver_class: type[Driver] | None = None,
    ) -> None:
        super().__init__(history, options, lambda _: NamePage(admission, join_code), driver_class)
        self.answer: tuple[str, str] | None = None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action in ("quit", "repaint")


class NamePage(Page):
    app: NameApp
    BINDINGS = keymap(GO_ON, ANOTHER)

    def __init__(self, admission: Admission, join_code: str) -> None:
        super().__init__()
        self.admission, self.join_code = admission, join_code
        self.typed = self.mistake = ""
        self.taken = ""  # the name whose personal code is being asked for
        self.checking = False

    def live_keys(self) -> list[Binding]:
        return [GO_ON, ANOTHER, LEAVE] if self.taken else [GO_ON, LEAVE]

    def draw(self, canvas: Canvas) -> None:
        title, about = "What is your name?", "Write it as your teacher knows it, in any script."
        if self.taken:
            title = f"{self.taken} is in the class already"
            about = "If that is you, type your personal code. Your teacher can replace a lost one."
        inside = canvas.middle(60, 12).box(title, ink="accent")
        inside.paragraph(1, about, "muted")
        field = inside.part(0, 4, None, 3).box(ink="faint")
        field.write(0, 0, (fit(self.typed, field.width - 1), "bold"), (" ", "reverse"))
        inside.paragraph(7, *(("Checking…", "muted") if self.checking else (self.mistake, "bad")))

    def on_key(self, event: events.Key) -> None:
        if event.key == "backspace":
            self._retype(self.typed[:-1])
        elif letter := _letters(event.character or ""):
            event.stop()
            self._retype(self.typed + letter)

    def on_paste(self, event: events.Paste) -> None:
        self._retype(self.typed + _letters(event.text))

    def _retype(self, text: str) -> None:
        if not self.checking:
            too_long = len(text) > LONGEST_NAME
            self.typed = text[:LONGEST_NAME]
            self.mistake = f"There is room for {LONGEST_NAME} characters." if too_long else ""
            self.redraw()

    def action_submit(self) -> None:
        typed = " ".join(self.typed.split())
        if self.checking or not typed:
            return
        name, code = (self.taken, typed) if self.taken else (typed, self.join_code)

        def finish(_: object) -> None:
            self.app.answer = name, code
            self.app.exit()

        self.checking = True
        self.later(lambda: self.admission.check(name, code), finish)

    def failed(self, error: BanditError) -> None:
        self.checking = False
        if not isinstance(error, NameTaken | WrongCode):
            self.mistake = str(error)
        elif self.taken:
            self.typed, self.mistake = "", "That is not the personal code of this name."
        else:
            self.taken, self.typed = " ".join(self.typed.split()), ""

    def action_another_name(self) -> None:
        if self.taken and not self.checking:
            self.taken = self.typed = self.mistake = ""


def _letters(text: str) -> str:
    return "".join(each for each in text if each.isprintable() or ord(each) in INVISIBLE)
