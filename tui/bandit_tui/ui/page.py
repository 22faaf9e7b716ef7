"""What every screen shares: a canvas, a line of keys, notices, and work in the background."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from bandit_engine.core import BanditError
from bandit_tui.ui.canvas import Canvas, Span, fit, rows_for, width_of
from bandit_tui.ui.picture import Picture
from bandit_tui.ui.tables import draw_list

if TYPE_CHECKING:
    from bandit_tui.app.app import BanditApp

Result = TypeVar("Result")

LEAST_WIDTH, LEAST_HEIGHT = 70, 20


def key(keys: str, action: str, label: str = "", help: str = "", shown: str = "") -> Binding:
    """A label puts it in the line of keys, and help puts it in the help and the palette."""
    return Binding(
        keys, action, label, key_display=shown or keys.split(",")[0], tooltip=help, id=action
    )


def keymap(*keys: BindingType) -> list[BindingType]:
    return list(keys)


def digit_keys(action: str) -> list[BindingType]:
    """Keys 1 to 9, for `action(0)` to `action(8)`."""
    return [key(str(arm + 1), f"{action}({arm})") for arm in range(9)]


BACK = key("escape", "back", "back", "Go back", "esc")
EVERYWHERE = [
    key("m", "app.menu", "menu", "Open the menu"),
    key("question_mark,f1", "app.help", "help", "Show the help", "?"),
    key("q", "app.quit", "quit", "Quit"),
]


class Page(Screen[None]):
    """Subclasses `draw`. An action only changes state or raises BanditError; the app redraws."""

    app: "BanditApp"
    ABOUT = ""  # for the help
    AUTO_FOCUS = ""
    ALLOW_SELECT = False
    BLANK = True  # the picture covers it
    ARROWS = "Enter lists every command, to choose with the arrows."  # ends a hint on layouts
    BINDINGS = keymap(BACK, *EVERYWHERE, key("down", "app.commands"))

    def __init__(self) -> None:
        super().__init__()
        self.notice = ""
        self.too_small = False
        self.picture = Picture(self._draw_whole, lambda: self.app.palette, lambda: self.app.ascii)

    def compose(self) -> ComposeResult:
        yield self.picture

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def live_keys(self) -> list[Binding]:
        """The keys that work now: the page's own first."""
        listed = _described_keys(type(self))
        return [each for each in listed if self.check_action(each.action.partition("(")[0], ())]

    def _draw_whole(self, canvas: Canvas) -> None:
        self.too_small = canvas.width < LEAST_WIDTH or canvas.height < LEAST_HEIGHT
        if self.too_small:
            size = f"{LEAST_WIDTH} by {LEAST_HEIGHT}"
            canvas.paragraph(0, f"Please make the window larger: at least {size}.")
            return
        body = canvas.part(1, 0, canvas.width - 2, canvas.height - 1)
        self.draw(body)
        canvas.part(1, canvas.height - 1, canvas.width - 2).stamp(
            draw_keys, tuple(self.live_keys())
        )
        if self.notice:
            rows = min(rows_for(self.notice, body.width - 4), body.height - 2)
            frame = body.part(0, body.height - rows - 2)
            frame.clear()
            frame.box(ink="accent").paragraph(0, self.notice)

    def redraw(self) -> None:
        if self.picture.is_mounted and self.is_active:
            self.picture.redraw()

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

        self.run_worker(finish, group=group, exclusive=True)  # type: ignore[arg-type]

    def failed(self, error: BanditError) -> None:
        self.notice = str(error)

    def on_screen_resume(self) -> None:
        self.redraw()

    @on(Picture.Clicked)
    async def follow_link(self, click: Picture.Clicked) -> None:
        if self.is_active:
            await self.app.run_action(click.action, self)

    def action_back(self) -> None:
        self.app.back()


@cache
def _described_keys(page: type) -> list[Binding]:
    firsts: dict[str, Binding] = {}
    for cls in page.__mro__:
        for each in vars(cls).get("BINDINGS", []) if issubclass(cls, Page) else []:
            firsts.setdefault(each.key, each)
    return [each for each in firsts.values() if each.description or each.tooltip]


def draw_title(canvas: Canvas, title: str, detail: str = "", *corner: Span) -> None:
    room = canvas.right(0, *corner) - 2
    end = canvas.write(0, 0, (fit(title, room), "bold"))
    if detail:
        canvas.write(end, 0, (fit(f" · {detail}", room - end), "muted"))


def draw_keys(canvas: Canvas, keys: Sequence[Binding]) -> None:
    """As many as fit, from the first; help is always among them."""
    shown = [each for each in keys if each.description]

    def width(gap: int) -> int:
        return (
            sum(width_of(each.key_display or "", each.description) + 1 + gap for each in shown)
            - gap
        )

    while width(2) > canvas.width and len(shown) > 1:
        shown.pop(-2 if shown[-1].action == "app.help" else -1)
    gap = 3 if width(3) <= canvas.width else 2
    x = (canvas.width - width(gap)) // 2 if canvas.width > 100 else 0
    for each in shown:
        end = canvas.write(
            x, 0, (each.key_display or "", "accent bold"), (f" {each.description}", "muted")
        )
        canvas.part(x, 0, end - x).link(each.action)
        x = end + gap


class ListPage(Page):
    """A list with a cursor. Subclasses give `count`, `draw_item` and `action_open`."""

    BINDINGS = keymap(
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
        raise NotImplementedError

    def action_open(self) -> None:
        raise NotImplementedError

    def draw_items(self, canvas: Canvas) -> None:
        pitch = 2 if 2 * self.count <= canvas.height else 1
        draw_list(canvas, self.count, self.cursor, self.draw_item, pitch)

    def action_move(self, by: int) -> None:
        self.cursor = max(min(self.cursor + by, self.count - 1), 0)

    def action_pick(self, item: int) -> None:
        self.cursor = item
        self.action_open()

    async def on_mouse_scroll_down(self) -> None:
        await self.app.run_action("move(1)", self)

    async def on_mouse_scroll_up(self) -> None:
        await self.app.run_action("move(-1)", self)
