"""Deciding whether a key or a tap was meant for the screen that would get it.

A toss or an answer can't be taken back, so all input passes here, from browsers and terminals.
A *screen* is one stay of one page on top. Each has a number, and a later one has a higher number.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count
from math import inf
from time import monotonic

WAIT_SECONDS = 0.5  # a page whose answer is later than this says that it is waiting
DOUBLE_TAP_SECONDS = 0.5
HELD_KEY_SECONDS = 0.6  # longer than a keyboard waits before it repeats
REACTION_SECONDS = 0.6  # to stop a finger that is already on its way
BUSY_SECONDS = 3  # someone who gave input this recently is in the middle of something
PAUSE_SECONDS, TYPING_PAUSE_SECONDS = 1, 2  # such a person has looked up once they pause this long

TOO_SOON = "The page has just changed, so that was ignored. Wait a moment, then go on."
WAITED = "Keys pressed while the page was waiting were ignored."

_numbers = count(1)  # shared by all apps, since a connection passes from one to the next


class Gesture(Enum):
    KEY = auto()
    TYPING = auto()  # a key or a paste that goes into a field
    TAP = auto()  # or a click
    FILLING = auto()  # a click on a field, or the new value of a browser's field


@dataclass(frozen=True)
class Seen:
    """What a person had before them when they acted."""

    screen: int
    age: float  # the seconds for which that screen had been showing
    waiting: bool = False  # whether an earlier key or tap was long overdue for its answer


class InputGuard:
    """The judge of input. It counts unless meant for another screen, or made during a wait.

    Keys may run ahead into a screen that the person opened, but not into one that came by itself.
    """

    def __init__(self) -> None:
        self.screen = 0  # the latest drawn
        self.waiting = False
        self._shown, self._shown_at = 0, 0.0
        self._told: Seen | None = None
        self._answering = False
        self._last, self._last_at = Gesture.KEY, -inf  # the latest input that counted
        self._unasked = 0  # the latest screen that came by itself
        self._deaf_until = 0.0  # the age of that screen at which input counts again
        self._pause = 0.0  # how long each stray input puts that off
        self._held_key, self._held_at = "", -inf

    def note_new_screen(self) -> None:
        first, self.screen = not self.screen, next(_numbers)
        if first:
            self._unasked = self.screen
        elif not self._answering:
            self._unasked, self._deaf_until, self._pause = self.screen, REACTION_SECONDS, 0
            if monotonic() - self._last_at < BUSY_SECONDS:
                self._await_pause(self._last)

    def note_shown(self, screen: int) -> None:
        self.waiting = False
        if screen != self._shown:
            self._shown, self._shown_at = screen, monotonic()

    def ignore_held(self, key: str) -> None:
        """Ignore this key until it has been let go."""
        self._held_key, self._held_at = key, monotonic()

    @property
    def showing(self) -> Seen:
        """What has been painted by now."""
        return Seen(self._shown, monotonic() - self._shown_at, self.waiting)

    @contextmanager
    def told(self, seen: Seen) -> Iterator[None]:
        """Judge the input given inside by what was `seen`, since it took time to get here."""
        self._told = seen
        try:
            yield
        finally:
            self._told = None

    @contextmanager
    def answering(self, gesture: Gesture) -> Iterator[None]:
        """Count a screen that opens inside as one that the person asked for."""
        self._answering, self._last, self._last_at = True, gesture, monotonic()
        try:
            yield
        finally:
            self._answering = False

    def objection(self, gesture: Gesture, key: str = "") -> str | None:
        """Return None if the input counts. Otherwise return what to say, which may be nothing."""
        seen = self._told or self.showing
        if gesture is Gesture.FILLING:
            return None if seen.screen == self.screen else ""
        if seen.screen < self._unasked:
            if self._deaf_until:
                self._await_pause(gesture)
            return ""
        if seen.screen == self._unasked and seen.age < self._deaf_until:
            self._deaf_until = max(self._deaf_until, seen.age + self._pause)
            return TOO_SOON if self._pause else ""
        if gesture is Gesture.TAP:
            steady = seen.screen == self.screen and seen.age >= DOUBLE_TAP_SECONDS
            return None if steady and not seen.waiting else ""
        if key == self._held_key and monotonic() - self._held_at < HELD_KEY_SECONDS:
            self.ignore_held(key)
            return ""
        self._held_at = -inf  # a keyboard repeats only the latest key
        return WAITED if seen.waiting and gesture is Gesture.KEY else None

    def _await_pause(self, gesture: Gesture) -> None:
        typing = gesture in (Gesture.TYPING, Gesture.FILLING)
        self._pause = max(self._pause, TYPING_PAUSE_SECONDS if typing else PAUSE_SECONDS)
        self._deaf_until = max(self._deaf_until, self._pause)
