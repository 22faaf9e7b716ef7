"""A stack of pages, the routes between them, and the frames that show the top one."""

import asyncio
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from typing import Any

from bandit_engine.core import BanditError
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.frame import Frame, Painter
from bandit_tui.ui.guard import WAIT_SECONDS, InputGuard
from bandit_tui.ui.held_frames import HeldFrames
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import DARK
from bandit_tui.ui.routes import Route
from bandit_tui.ui.work import Work


class PageStack:
    routes: Mapping[str, Route] = {}  # nothing else can be opened by name
    in_browser = False
    motion = True

    def __init__(self) -> None:
        self.pages: list[Page] = []
        self.palette, self.ascii = DARK, False
        self.size = 0, 0
        self.frame = Frame(Canvas(0, 0), self.palette)  # the latest drawn, painted or not
        self.held_frames = HeldFrames(self._paint, self.after_commit)
        self.work = Work(self._crash)
        self.ended = asyncio.Event()
        self.failure: BanditError | None = None  # why there was no first page
        self.crash: Exception | None = None
        self._painter: Painter | None = None
        self._changing = False
        self.hurried = False  # a server is crowded, and this frame leaves out what can wait
        self._drawn: Page | None = None
        self.guard = InputGuard()
        self._painted: Frame | None = None
        self._overdue: asyncio.TimerHandle | None = None  # set while a frame is held

    def first_page(self) -> Page:
        return self.home()

    def home(self) -> Page:
        raise NotImplementedError

    def after_commit(self) -> None:
        """React to the end of a commit that `hold_frame` was given."""

    async def frame_turn(self) -> None:
        """Wait until an animation may draw its next frame. Only a server makes it wait."""

    def start(self, painter: Painter, size: tuple[int, int]) -> None:
        """Open the first page. Call it on the event loop, and `stop` afterwards."""
        self._painter, self.size = painter, size
        with self.changing():
            try:
                self.push(self.first_page())
            except BanditError as error:
                self.failure = error
                self.exit()

    def stop(self) -> None:
        self.exit()
        self._close_pages(len(self.pages))
        self.work.close()
        self.held_frames.close()
        self._painter = None

    @contextmanager
    def attached(self, painter: Painter, size: tuple[int, int]) -> Iterator[None]:
        """Run the app for as long as this context lasts. A crash is raised at the end."""
        self.start(painter, size)
        try:
            yield
        finally:
            self.stop()
        if self.crash:
            raise self.crash

    async def run_on(self, painter: Painter, size: tuple[int, int]) -> None:
        with self.attached(painter, size):
            await self.ended.wait()

    async def settled(self) -> None:
        """Wait until no work is left and the last frame is painted."""
        while self.held_frames.waiting or self.work.busy or any(p.work.busy for p in self.pages):
            await asyncio.sleep(0.002)

    def exit(self) -> None:
        self.ended.set()

    def _crash(self, error: Exception) -> None:
        self.crash = self.crash or error
        self.exit()

    @property
    def running(self) -> bool:
        return bool(self.pages) and not self.ended.is_set()

    @property
    def touch(self) -> bool:
        return self._painter is not None and self._painter.touch

    @property
    def page(self) -> Page:
        return self.pages[-1]

    @property
    def places(self) -> dict[str, Route]:
        """The routes that are on the menu."""
        return {name: route for name, route in self.routes.items() if route.key}

    def page_at(self, route: str, *args: Any) -> Page:
        if route not in self.routes:
            raise BanditError("That can't be opened here.")
        make = self.routes[route].load()
        page: Page = make(*args) if isinstance(make, type) else make(self, *args)
        return page

    def open(self, route: str, *args: Any) -> None:
        self.push(self.page_at(route, *args))

    def push(self, page: Page) -> None:
        with self.changing():
            page.app, page.work = self, Work(self._crash)  # type: ignore[assignment]
            self.pages.append(page)
            page.on_open()

    def pop(self) -> None:
        with self.changing():
            self._close_pages(1)
            self.page.on_resume()

    def switch(self, page: Page) -> None:
        """Show `page` in place of the top one."""
        self._close_pages(1)
        self.push(page)

    def go(self, page: Page) -> None:
        """Show `page` in place of all the others."""
        self._close_pages(len(self.pages))
        self.push(page)

    def back(self) -> None:
        if len(self.pages) > 1:
            self.pop()
        else:
            self.go_home()

    def go_home(self) -> None:
        if type(home := self.home()) is not type(self.page):
            self.go(home)

    def _close_pages(self, count: int) -> None:
        for _ in range(count):
            self.page.on_close()
            self.pages.pop().work.close()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Draw one frame after all that is done inside. A mistake becomes a notice on it."""
        if self._changing:
            yield
            return
        self._changing = True
        try:
            try:
                yield
            except BanditError as error:
                self.page.notice = str(error)
            if self.running:
                self.before_frame()
                if self.page is not self._drawn:
                    self.guard.note_new_screen()
                self.frame, self._drawn = self.draw(), self.page
                self.held_frames.add(self.frame)
                self._time_the_wait()
                if self.frame.canvas.extras.put_off and not self.work.is_doing("extras"):
                    self.work.start(self._add_extras, "extras")
        except Exception as error:
            self._crash(error)
        finally:
            self._changing = False

    async def _add_extras(self) -> None:
        while self.running and self.frame.canvas.extras.put_off:
            await self.frame_turn()
            if self.frame.canvas.extras.put_off:
                self.redraw()

    def before_frame(self) -> None:
        """Change what the coming frame shows, or hold it, at the last moment."""

    def draw(self) -> Frame:
        page, canvas = self.page, Canvas(*self.size, self.in_browser)
        if self.hurried:
            canvas.extras.earlier = self.frame.canvas if page is self._drawn else Canvas(0, 0)
        page.draw_whole(canvas)
        canvas.extras.earlier = None  # or each frame would keep all those before it
        if page.notice:  # it may lie over any window
            canvas.extras.areas.clear()
        frame = partial(Frame, canvas, self.palette, self.ascii, screen=self.guard.screen)
        if not (self.in_browser or self.touch):  # a terminal has no use for the rest
            return frame()
        return frame(
            keys=frozenset() if page.too_small else page.key_names(),
            announcement=page.notice or page.announcement(),
            depth=len(self.pages) - 1 + bool(self.routes and self.pages[0].allows("back")),
            motion=self.motion,
        )

    def redraw(self) -> None:
        with self.changing():
            pass

    def repaint(self) -> None:
        if self._painter:
            self._painter.forget()
            self.redraw()

    def resize(self, columns: int, rows: int) -> None:
        """Take a new size and repaint, as even a resize to the same size may wipe a terminal."""
        self.size = columns, rows
        self.repaint()

    def hold_frame(self, commit: Future[None]) -> None:
        """Show nothing drawn from now on until this commit, a database's `synced()`, is done."""
        self.held_frames.wait_for(commit)

    def _paint(self, frame: Frame) -> None:
        if self._painter:
            self._painter.paint(frame)
        self._painted = frame
        self.guard.note_shown(frame.screen)
        if self._overdue:
            self._overdue.cancel()
            self._overdue = None
        self._time_the_wait()

    def _time_the_wait(self) -> None:
        if self.held_frames.waiting and self._painted is not self.frame and not self._overdue:
            self._overdue = asyncio.get_running_loop().call_later(WAIT_SECONDS, self._show_waiting)

    def _show_waiting(self) -> None:
        if self._painter:
            self.guard.waiting = True
            frame = self._painted or Frame(Canvas(*self.size), self.palette, self.ascii)
            self._painter.paint(frame.with_badge("Waiting…"))
