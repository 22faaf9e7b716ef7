"""What every page shares: its frame, its keys, notices, and work in the background."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, TypeVar

from bandit_engine.core import BanditError
from bandit_tui.ui.buttons import RAIL, button_rows, draw_buttons, on_its_side
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.field import Field
from bandit_tui.ui.key_bar import draw_keys
from bandit_tui.ui.keys import BACK, HELP, MENU, QUIT, Key, key, keymap, keys_of, name_of
from bandit_tui.ui.tables import draw_list
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.work import Work

if TYPE_CHECKING:
    from bandit_tui.ui.app import PageApp

Result = TypeVar("Result")

WIDE = 70  # a screen with fewer columns is narrow
LEAST_TOUCH_SIZE = 40, 13


class Page:
    """One screen of an app. `draw` changes nothing; an action does, or raises BanditError."""

    ABOUT = ""  # for the help
    GLOSSARY: Mapping[str, str] | None = None  # in place of the app's
    ARROWS = "Enter lists every command, to choose with the arrows."  # ends a hint on layouts
    KEYS = keymap(BACK, MENU, HELP, QUIT, key("down", "app.commands"))
    LEAST_SIZE = 40, 14

    app: "PageApp"  # these two are there from `on_open`
    work: Work
    notice = ""
    fields: Sequence[Field] = ()  # if there are any, what is typed goes into one of them
    focus = 0

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def allows(self, action: str) -> bool:
        """Return whether the action of this name works now."""
        return True

    def announcement(self) -> str:
        """Return what has just happened, for a screen reader."""
        return ""

    def on_open(self) -> None:
        """React to joining the app's stack."""

    def on_resume(self) -> None:
        """React to the closing of the page over this one."""

    def on_close(self) -> None:
        """React to being about to leave the stack, perhaps because the app has ended."""

    def on_edit(self) -> None:
        """React to typing in a field."""

    def action_for(self, name: str) -> str | None:
        """Return what the key of this name does now."""
        action = keys_of(type(self)).actions.get(name)
        return action if action and self.app.can_run(action) else None

    def key_names(self) -> frozenset[str]:
        groups = keys_of(type(self)).names_by_action.items()
        return frozenset(
            name for action, names in groups if self.app.can_run(action) for name in names
        )

    def live_keys(self) -> list[Key]:
        """Return the keys to tell of now: the page's own first."""
        described = keys_of(type(self)).described
        return [each for each in described if self.allows(name_of(each.action))]

    @property
    def touch(self) -> bool:
        return self.app.touch

    @property
    def narrow(self) -> bool:
        return self.app.size[0] - RAIL * self.sideways < WIDE

    @property
    def sideways(self) -> bool:
        """Whether it is on a phone on its side, whose buttons are in a rail at the right."""
        return self.touch and on_its_side(*self.app.size)

    @property
    def too_small(self) -> bool:
        least = LEAST_TOUCH_SIZE if self.touch else self.LEAST_SIZE
        return any(have < need for have, need in zip(self.app.size, least, strict=True))

    @property
    def is_active(self) -> bool:
        return self.app.pages[-1:] == [self]

    @property
    def body_size(self) -> tuple[int, int]:
        """The size of the canvas that `draw` gets. It stays the same as keys come and go."""
        width, height = self.app.size
        foot = 2 if self.narrow else 1
        if self.touch:
            foot = button_rows(keys_of(type(self)).described, width, height)
        return width - 2 - RAIL * self.sideways, height - foot

    def draw_whole(self, canvas: Canvas) -> None:
        if self.too_small:
            size = " by ".join(map(str, self.LEAST_SIZE))
            canvas.paragraph(0, f"Please make the window larger: at least {size}.")
            return
        body = canvas.part(1, 0, *self.body_size)
        self.draw(body)
        foot = canvas.part(1, body.height, body.width)
        if self.sideways:
            foot = canvas.part(canvas.width - RAIL, 0)
        foot.stamp(draw_buttons if self.touch else draw_keys, tuple(self.live_keys()))
        if self.notice:
            rows = min(rows_for(self.notice, body.width - 4), body.height - 2)
            frame = body.part(0, body.height - rows - 2)
            frame.clear()
            frame.box(ink="accent").paragraph(0, self.notice)
            frame.link("app.repaint", "Dismiss")

    def redraw(self) -> None:
        if self.is_active:
            self.app.redraw()

    def say(self, notice: str) -> None:
        """Show a notice until the next key."""
        self.notice = notice
        self.redraw()

    def later(
        self,
        work: Callable[[], Awaitable[Result]],
        then: Callable[[Result], object],
        group: str = "work",
    ) -> None:
        """Await `work`, hand its result to `then`, and redraw. It cancels the group's others."""

        async def finish() -> None:
            try:
                then(await work())
            except BanditError as error:
                self.failed(error)
            self.redraw()

        self.work.start(finish, group)

    def failed(self, error: BanditError) -> None:
        self.notice = str(error)

    def on_paste(self, text: str) -> None:
        if self.fields:
            self.fields[self.focus].insert(text.strip("\r\n").partition("\n")[0])
            self.on_edit()

    def on_scroll(self, by: int) -> None:
        """React to a turn of the mouse's wheel."""

    def action_back(self) -> None:
        self.app.back()


def draw_title(canvas: Canvas, title: str, detail: str = "", *corner: Span) -> None:
    """Draw a title line. Its corner is left out if the title would get under a third."""
    room = canvas.width
    if width_of(*corner) + 2 + min(width_of(title), room // 3) <= room:
        room = canvas.right(0, *corner) - 2
    end = canvas.write(0, 0, (fit(title, room), "bold"))
    if detail and room - end > 6:
        canvas.write(end, 0, (fit(f" · {detail}", room - end), "muted"))


class ListPage(Page):
    """A list with a cursor. Subclasses give `count`, `draw_item` and `action_open`."""

    KEYS = keymap(
        key("down,j", "move(1)", "", "Move in the list", "↑ ↓"),
        key("up,k", "move(-1)"),
        key("pagedown", "move(10)"),
        key("pageup", "move(-10)"),
        key("end", "move(1000000)"),
        key("home", "move(-1000000)"),
    )
    cursor = 0

    @property
    def count(self) -> int:
        raise NotImplementedError

    def draw_item(self, canvas: Canvas, item: int) -> None:
        """Draw one item, on a canvas that is one row high, or two where there is room."""
        raise NotImplementedError

    def action_open(self) -> None:
        raise NotImplementedError

    def draw_items(self, canvas: Canvas) -> None:
        pitch = 2 if self.touch or 2 * self.count <= canvas.height else 1
        draw_list(canvas, self.count, self.cursor, self.draw_item, pitch, self.touch)

    def action_move(self, by: int) -> None:
        self.cursor = max(min(self.cursor + by, self.count - 1), 0)

    def action_pick(self, item: int) -> None:
        self.cursor = item
        self.action_open()

    def on_scroll(self, by: int) -> None:
        self.app.run_action(f"move({by})")
