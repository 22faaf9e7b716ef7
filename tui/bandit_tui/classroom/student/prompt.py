"""A page with one question, for someone who is not in the class yet; and the one for a code."""

from collections.abc import Awaitable, Callable

from bandit_engine.core import BanditError
from bandit_tui.classroom.remote import RemoteApp
from bandit_tui.features.common.coin import draw_coin
from bandit_tui.store.history import History
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.keys import Key, key
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import hue

Login = tuple[str | None, str]  # a name, or None if one is still to be asked for, and a valid code

LONGEST_CODE = 32
GO_ON = key("enter", "submit", "go on", button="Join", main=True)
LEAVE = key("ctrl+c", "app.quit", "leave", button="")


class PromptApp(RemoteApp):
    """An app of one prompt, which ends with an `answer` unless it is quit."""

    def __init__(self, page: "PromptPage", history: History, options: TerminalOptions) -> None:
        super().__init__(history, options, lambda _: page)
        self.routes = {}
        self.answer: Login | None = None

    def allows(self, action: str) -> bool:
        return action in ("quit", "repaint")


class PromptPage(Page):
    """A page with one field. A subclass calls `ask`, and defines `check` for what is typed."""

    app: PromptApp
    KEYS = (GO_ON,)
    checking = False

    def ask(self, question: str, about: str, field: Field, mistake: str = "") -> None:
        self.question, self.about, self.fields, self.mistake = question, about, [field], mistake

    async def check(self, typed: str) -> Login | None:
        """Return the login that was typed, or None after asking something else instead."""
        raise NotImplementedError

    def live_keys(self) -> list[Key]:
        return [*self.own_keys(), *([] if self.app.in_browser else [LEAVE])]

    def own_keys(self) -> list[Key]:
        return [GO_ON]

    def announcement(self) -> str:
        return self.mistake or f"{self.question} {self.about}"

    def draw(self, canvas: Canvas) -> None:
        """Draw the prompt. On a touch screen it keeps to the top, clear of the keyboard."""
        body, roomy = canvas.middle(min(canvas.width - 2, 52)), canvas.height >= 20
        top = roomy * (1 if self.touch else (canvas.height - 16) // 2)
        if roomy and canvas.in_browser:
            for number, place in enumerate(body.part(0, top, 20, 3).columns(3)):
                draw_coin(place, hue(number), "HT?"[number], solid=not number)
            body.write(22, top + 1, ("bandit-tui", "muted bold"))
            top += 4
        elif roomy:
            dots = [("● ", hue(number)) for number in range(3)]
            body.write(0, top, *dots, (" bandit-tui", "muted"))
            top += 2
        top = body.paragraph(top, self.question, "bold")
        top = body.paragraph(top, self.about, "muted") + roomy
        if canvas.in_browser:  # it lays a real field over this, with a frame of its own
            self.fields[0].draw(body.part(1, top, body.width - 2, 2), 0, focused=True)
        else:
            self.fields[0].draw(body.part(0, top, None, 3).box(ink="faint"), 0, focused=True)
        news = ("Checking…", "muted") if self.checking else (self.mistake, "bad")
        body.paragraph(top + (3 if roomy or not canvas.in_browser else 2), *news)

    def on_edit(self) -> None:
        self.mistake = self.fields[0].mistake

    def action_submit(self) -> None:
        typed = " ".join(self.fields[0].value.split())
        if typed and not self.checking:
            self.checking = True
            self.later(lambda: self.check(typed), self._checked)

    def _checked(self, answer: Login | None) -> None:
        self.checking, self.app.answer = False, answer
        if answer:
            self.app.exit()

    def failed(self, error: BanditError) -> None:
        self.checking, self.mistake = False, str(error)


class CodePage(PromptPage):
    """A browser's prompt for the code that ssh asks for as a password."""

    def __init__(
        self, check: Callable[[str], Awaitable[str | None]], mistake: str, listed: bool
    ) -> None:
        self._name_of = check
        about = "Type the password on the projector, or your personal code if you have one."
        if listed:
            about = "Type the personal code that your teacher gave you."
        self.ask("What is the code?", about, Field("Code", limit=LONGEST_CODE), mistake)

    async def check(self, typed: str) -> Login:
        return await self._name_of(typed), typed
