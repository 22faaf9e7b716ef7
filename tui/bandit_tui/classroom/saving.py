"""Shown means saved: a class's screens wait for the disk, and pause while it refuses."""

import asyncio

from bandit_tui.app.app import BanditApp
from bandit_tui.classroom.room.room import Room
from bandit_tui.ui.app import WORK_UNSEEN
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.frame import Frame
from bandit_tui.ui.lettering import draw_large

PAUSE_CHECK_SECONDS = 0.25
PAUSED = "The class is paused"


class ClassApp(BanditApp):
    """An app whose every frame waits until the class's changes so far are on disk.

    Changes that the disk refuses stay in memory, unseen, and the server tries them again. Until
    that works the app shows only that it is paused, and can only be quit.
    """

    room: Room
    paused = False
    _resuming: asyncio.TimerHandle | None = None

    def why_paused(self) -> list[str]:
        """Return the paragraphs under the heading of the paused screen."""
        return [
            "The server can't save just now.",
            "All that you have seen is safe. Stay here, and you will carry on where you left off.",
        ]

    def can_run(self, action: str) -> bool:
        return super().can_run(action) and (not self.paused or action in WORK_UNSEEN)

    def before_frame(self) -> None:
        super().before_frame()
        self.hold_frame(self.room.store.synced())
        self.paused = self.room.store.behind  # after the hold, or a failure could slip between
        if self.paused:
            self.held_frames.close()
            self._look_again_soon()

    def after_commit(self) -> None:
        if self.running and self.room.store.behind:
            self.held_frames.close()
            self.redraw()
        super().after_commit()

    def _look_again_soon(self) -> None:
        if self._resuming:
            self._resuming.cancel()
        self._resuming = asyncio.get_running_loop().call_later(PAUSE_CHECK_SECONDS, self._resume)

    def _resume(self) -> None:
        if self.running and self.room.store.behind:
            self._look_again_soon()
        elif self.running:
            self.redraw()

    def draw(self) -> Frame:
        if not self.paused:
            return super().draw()
        canvas, paragraphs = Canvas(*self.size), self.why_paused()
        body = canvas.middle(min(canvas.width - 4, 76))
        top = max(canvas.height // 2 - 5, 0)
        if top >= 10 and canvas.width >= 100:  # on a projector, for the hall to read
            draw_large(body, top - 7, "PAUSED", 2, "accent")
        y = body.paragraph(top, PAUSED, "accent bold")
        for paragraph in paragraphs:
            y = body.paragraph(y + 1, paragraph)
        return Frame(canvas, self.palette, self.ascii, frozenset(), f"{PAUSED}. {paragraphs[0]}")
