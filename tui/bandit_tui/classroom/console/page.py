"""What the console's pages share."""

from collections.abc import Callable

from bandit_engine.core import BanditError
from bandit_tui.classroom.address import Address
from bandit_tui.classroom.room.export import write_tables
from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.saving import ClassApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.text import Span, fit, width_of

HIDE_NAMES = key("h", "hide", "names", "Hide or show names")
EXPORT = key("e", "export", "export", "Save the class as CSV")
TALL = 40  # rows, from which a projector has room for type twice as large


def fit_name(name: str, width: int) -> str:
    """Shorten a name to the width, but keep what tells namesakes apart: the id in brackets."""
    start, bracket, end = name.rpartition(" (")
    if not bracket or width_of((name, "")) <= width:
        return fit(name, width)
    id = end.removesuffix(")")
    id = f"…{id[-4:]}" if id[-4:].isdigit() and len(id) > 5 else fit(id, width // 2)
    return f"{fit(start, width - width_of((id, '')) - 3)} ({id})"


class Console(ClassApp):
    """What a teacher's page may ask of its app."""

    address: Address


class ConsolePage(Page):
    """A teacher's page, which is redrawn as the room changes."""

    app: Console
    LEAST_SIZE = 70, 20

    def catch_up(self) -> None:
        """Take in the room's changes. It is called before each frame."""

    @property
    def room(self) -> Room:
        return self.app.room

    @property
    def roster(self) -> Roster:
        return self.app.room.roster

    def allows(self, action: str) -> bool:
        return action != "app.menu"

    def action_hide(self) -> None:
        self.roster.hide_names(not self.roster.anonymous)

    def action_export(self) -> None:
        room, folder = self.room, self.room.store.folder
        self.later(
            lambda: in_thread(lambda _: write_tables(room.tables, room.roster, folder)),
            lambda files: self.say(f"Saved {', '.join(files)} in {folder}"),
            "export",
        )


class HallPage(ConsolePage):
    """A page that stays up while the class joins or plays, and so has the keys that manage it."""

    KEYS = keymap(
        key("s", "manage('roster')", "students", "Reset a code; remove; undo"),
        key("l", "lock", "lock", "Lock or unlock the door"),
        key("w", "manage('homework')", "homework", "Who has done the lessons"),
        EXPORT,
        HIDE_NAMES,
        key("d", "app.next_theme", "theme", "Change to the next theme"),
    )

    def allows(self, action: str) -> bool:
        needs = {"lock": not self.roster.listed, "export": bool(self.roster.everyone)}
        return needs.get(action, super().allows(action))

    def attendance(self) -> list[Span]:
        """Return, for the title's corner, how many are here and who can get in."""
        door: Span = ("door locked", "bad bold") if self.roster.locked else ("door open", "muted")
        if self.roster.listed:
            door = f"{len(self.roster.listed)} on the list", "muted"
        unsaved: list[Span] = [("not saving", "bad bold"), " · "] if self.room.trouble else []
        here = f"{len(self.roster.present)} here", "accent bold"
        return [*unsaved, here, (" · ", "muted"), door]

    def action_manage(self, route: str) -> None:
        if not self.roster.everyone:
            raise BanditError("Nobody has joined yet.")
        self.app.open(route)

    def action_lock(self) -> None:
        self.roster.lock(not self.roster.locked)


class ConfirmPage(Page):
    ABOUT = "Students would notice this at once, so it asks first."
    KEYS = keymap(
        key("y", "agree", "yes", "Go ahead"),
        key("n", "back", "no", "Leave things as they are"),
    )

    def __init__(self, question: str, detail: str, then: Callable[[], object]) -> None:
        self.question, self.detail, self.then = question, detail, then

    def allows(self, action: str) -> bool:
        return action != "app.menu"

    def draw(self, canvas: Canvas) -> None:
        inside = canvas.middle(62, 8).box(self.question, ink="accent")
        inside.paragraph(1, self.detail)
        yes = inside.write(0, 4, ("y", "accent bold"), " yes")
        no = inside.write(yes + 4, 4, ("n", "accent bold"), " no")
        inside.part(0, 4, yes, 1).link("agree", "Yes")
        inside.part(yes + 4, 4, no - yes - 4, 1).link("back", "No")

    def action_agree(self) -> None:
        self.app.pop()
        self.then()
