"""The application: its colours, its stack of pages, and the ways between them."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from importlib import import_module
from time import monotonic
from typing import TYPE_CHECKING, Any

from rich.console import COLOR_SYSTEMS
from textual import events
from textual.actions import ActionParseResult
from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.driver import Driver
from textual.message import Message
from textual.screen import Screen
from textual.theme import BUILTIN_THEMES, Theme

from bandit_engine.core import BanditError
from bandit_tui.app.places import PLACES, Place
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.saved_game import MAX_TOSSES, SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.store.history import History
from bandit_tui.terminal.host import RemoteScreen
from bandit_tui.terminal.internals import (
    run_among_others,
    send,
    set_colours,
    share_process,
    take_over_painting,
)
from bandit_tui.terminal.options import TerminalOptions
from bandit_tui.terminal.painter import Painter, TerminalPainter
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.held_frames import HeldFrames
from bandit_tui.ui.keyboards import layout_hint, respell
from bandit_tui.ui.page import Page, keymap
from bandit_tui.ui.palette import DARK, NO_COLOUR, PALETTES, TERMINAL, Palette

if TYPE_CHECKING:
    from bandit_engine.algorithms import Player

Opening = Callable[["BanditApp"], Page]

SWITCH = {"on": True, "off": False}
HELD_KEY_SECONDS = 0.6  # longer than a keyboard waits before it repeats


def theme_of(palette: Palette) -> Theme:
    """For text fields, the only stock widgets."""
    if palette is TERMINAL:
        stock = BUILTIN_THEMES["ansi-dark"]
        plain = {"ansi-background": "ansi_default", "ansi-foreground": "ansi_default"}
        for cursor in ("block-cursor", "input-cursor"):
            plain |= {f"{cursor}-{part}": "ansi_default" for part in ("foreground", "background")}
            plain[f"{cursor}-text-style"] = "reverse"
        return replace(stock, name=palette.name, variables=stock.variables | plain)
    return Theme(
        palette.name,
        primary=palette.roles["good"],
        accent=palette.roles["accent"],
        foreground=palette.foreground,
        background=palette.background,
        surface=palette.panel,
        panel=palette.panel,
        dark=palette.dark,
    )


class BanditApp(App[None]):
    TITLE = "bandit-tui"
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # see commands.py
    BINDINGS = keymap(
        Binding("ctrl+c", "quit", priority=True),
        Binding("ctrl+p", "commands", priority=True),
        Binding("ctrl+l", "repaint", priority=True),
        Binding("ctrl+z", "suspend", priority=True),
    )

    places: Sequence[Place] = PLACES
    max_tosses = MAX_TOSSES
    may_suspend = False  # only where the process is this app's alone

    def __init__(
        self,
        history: History,
        options: TerminalOptions,
        opening: Opening = lambda app: app.resume_or_deal(),
        players: "Sequence[Player]" = (),
        driver_class: type[Driver] | None = None,
    ) -> None:
        """`players` replaces the usual line-up in rankings, replays and the lab."""
        super().__init__(driver_class, ansi_color=None if options.has_themes else True)
        self.history, self.options, self.players = history, options, players
        self.motion = (
            options.motion and history.recall_as("motion", SWITCH.__getitem__) is not False
        )
        self._prefers_ascii = bool(history.recall_as("ASCII", SWITCH.__getitem__))
        self._enter_ignored_until = 0.0
        self.animation_level = "none"
        set_colours(self, options)
        self._painter = Painter(COLOR_SYSTEMS[options.colours or "standard"])
        self.held_frames = HeldFrames(self._send_frame, self._after_commit)
        take_over_painting(self, self._paint)
        for palette in PALETTES.values():
            self.register_theme(theme_of(palette))
        chosen = PALETTES.get(options.theme or "") or history.recall_as(
            "theme", PALETTES.__getitem__
        )
        self.theme = (chosen or DARK).name if options.has_themes else TERMINAL.name
        self._opening = opening
        self._problem_told: str | None = None
        self.failure: BanditError | None = None

    @property
    def palette(self) -> Palette:
        return NO_COLOUR if self.options.colours is None else PALETTES[self.theme]

    @property
    def ascii(self) -> bool:
        return self.options.ascii or self._prefers_ascii

    async def run_on(self, painter: TerminalPainter, size: tuple[int, int]) -> None:
        share_process()
        self.driver_class = lambda app, **given: RemoteScreen(app, painter.write, **given)  # type: ignore[assignment]
        await run_among_others(self, size)

    def feed(self, event: Message) -> None:
        self.post_message(event)

    def on_mount(self) -> None:
        try:
            page = self._opening(self)
        except BanditError as error:
            self.failure = error
            self.exit()
            return
        self.push_screen(page)
        self._tell_problem(page)
        self.set_timer(0.3, lambda: self.run_worker(self._load_ahead))  # type: ignore[arg-type]

    async def _load_ahead(self) -> None:
        """What the end of a game needs, loaded while the player thinks."""
        await in_thread(lambda _: import_module("bandit_tui.features.play.reveal"))

    def _paint(self, screen: Screen[Any]) -> bool:
        """False leaves it to Textual: a form has widgets of its own."""
        if screen is self.screen_stack[0]:  # the blank one under all the pages
            return True
        if not isinstance(screen, Page) or type(screen).compose is not Page.compose:
            self._painter.forget()
            self.held_frames.drop()
            return False
        screen.picture.painter = self._show
        self._show(screen.picture.current())
        return True

    def hold_frame(self, commit: Future[None]) -> None:
        """Show nothing drawn from now on until this commit, a database's `synced()`, is done."""
        self.held_frames.wait_for(commit)

    def _show(self, canvas: Canvas) -> None:
        if canvas.width:
            self.hold_frame(self.history.database.synced())
            self.held_frames.add(canvas)

    def _send_frame(self, canvas: Canvas) -> None:
        send(self, self._painter.update(canvas, self.palette, self.ascii))

    def _after_commit(self) -> None:
        for page in self.screen_stack[-1:]:
            if isinstance(page, Page) and self._tell_problem(page):
                page.redraw()

    def on_unmount(self) -> None:
        self.held_frames.close()

    def on_resize(self) -> None:
        """Even one that ends at the same size may have wiped the terminal."""
        self.action_repaint()

    def action_repaint(self) -> None:
        self._painter.forget()
        for screen in self.screen_stack[-1:]:
            screen.refresh()

    def resume_or_deal(self, mode: str | None = None) -> Page:
        """The interrupted game of this mode, or of any; failing that, a new one."""
        fresh = SavedGame.new(self.history, mode=mode or "game")
        if saved := self.history.interrupted(mode):
            if saved.mode == "versus":
                from bandit_tui.features.versus.page import resumed_match

                return resumed_match(self) or PlayPage(fresh)
            try:
                page = PlayPage(SavedGame.reopen(self.history, saved))
            except BanditError:
                return PlayPage(fresh)
            page.notice = "Welcome back: this is your unfinished game. Press n for a new one."
            return page
        return PlayPage(fresh)

    def home(self) -> Page:
        from bandit_tui.features.menu.page import MenuPage

        return MenuPage()

    def go(self, page: Page) -> None:
        """Show `page` in place of all the others."""
        while len(self.screen_stack) > 2:
            self.pop_screen()
        self.switch_screen(page)

    def back(self) -> None:
        if len(self.screen_stack) > 2:
            self.pop_screen()
        else:
            self.action_menu()

    async def frame_turn(self) -> None:
        """Awaited before each frame of an animation. A server shares out its frames here."""

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            respell(event)
        await super().on_event(event)

    def on_key(self, event: events.Key) -> None:
        """A key that no text field took comes here, and then to the bindings."""
        page = self.screen
        if not isinstance(page, Page):
            return
        if event.key == "enter" and monotonic() < self._enter_ignored_until:
            event.prevent_default()
            self.ignore_held_enter()
        elif event.key == "enter" and page.notice.endswith(Page.ARROWS):
            event.prevent_default()
            page.notice = ""
            self.action_commands()
        elif (hint := layout_hint(event)) and event.key not in page.active_bindings:
            page.say(f"{hint} {page.ARROWS}")

    def ignore_held_enter(self) -> None:
        """Or the key that made the last toss would also skip the reveal."""
        self._enter_ignored_until = monotonic() + HELD_KEY_SECONDS

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Every key and click comes here: a mistake becomes a notice, and the page is redrawn."""
        before = self.screen
        if isinstance(before, Page):
            if before.too_small and action not in ("quit", "app.quit", "repaint", "suspend"):
                return True  # nobody should spend a toss that they can't see
            before.notice = ""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except BanditError as error:
            if isinstance(self.screen, Page):
                self.screen.notice = str(error)
            return True
        finally:
            if isinstance(self.screen, Page):
                self._tell_problem(self.screen)
                if self.screen is before:
                    before.redraw()

    def _tell_problem(self, page: Page) -> bool:
        """Whether there was anything new to tell of the history."""
        news, self.history.notices = self.history.notices, []
        problem = self.history.problem
        if problem and problem != self._problem_told:
            news.append(f"{problem} You can play on, but games aren't being saved.")
        self._problem_told = problem
        if news:
            page.notice = " ".join(news)
        return bool(news)

    def action_menu(self) -> None:
        home = self.home()
        if type(self.screen) is not type(home):
            self.go(home)

    def action_help(self) -> None:
        from bandit_tui.ui.help import HelpPage

        if isinstance(self.screen, Page) and not isinstance(self.screen, HelpPage):
            self.push_screen(HelpPage(self.screen))

    def action_commands(self) -> None:
        from bandit_tui.ui.commands import CommandsPage

        if isinstance(self.screen, Page) and not isinstance(self.screen, CommandsPage):
            self.push_screen(CommandsPage(self.screen))

    def action_visit(self, place: int) -> None:
        self.go(self.places[place].open(self))

    def action_next_theme(self) -> None:
        if not self.options.has_themes:
            raise BanditError("With 16 colours or none, the terminal's own colours are used.")
        names = list(PALETTES)
        self.action_use_theme(names[(names.index(self.theme) + 1) % len(names)])

    def action_use_theme(self, name: str) -> None:
        self.theme = name
        self.history.remember("theme", name)

    def action_suspend(self) -> None:
        if not self.may_suspend:
            raise BanditError("Ctrl+Z is off in a class.")
        self.history.database.flush()  # stopped in mid-commit, it would lock other copies out
        self.action_suspend_process()

    def action_toggle_ascii(self) -> None:
        if self.options.ascii:
            raise BanditError("ASCII stays on, because of this terminal or of --ascii.")
        self._prefers_ascii = not self._prefers_ascii
        self.history.remember("ASCII", "on" if self._prefers_ascii else "off")

    def action_toggle_motion(self) -> None:
        self.motion = not self.motion
        self.history.remember("motion", "on" if self.motion else "off")
