"""The inbox of a client that sends a terminal's bytes."""

from itertools import chain, islice

from textual import events
from textual.message import Message

from bandit_tui.classroom.inbox import Inbox, Input
from bandit_tui.classroom.limits import Limits
from bandit_tui.terminal.keyboard import ESCAPE_SECONDS, Keyboard

ESCAPE_LOOKS = 6


def _wanted(event: Message) -> bool:
    """Return whether an event is a key, a click or a paste. A resize would dodge the limit."""
    heard = isinstance(event, events.Key | events.MouseEvent | events.Paste)
    return heard and not isinstance(event, events.MouseMove)


def _as_input(event: Message) -> Input:
    held = event.key if isinstance(event, events.Key) and not event.is_printable else ""
    return Input(lambda app: app.feed(event), held)


class TerminalInbox(Inbox):
    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._keyboard, self._looks = Keyboard(), 0

    @property
    def patience(self) -> float | None:
        return ESCAPE_SECONDS if self._looks else None

    def read(self, packets: list[bytes]) -> list[Input]:
        most = self.limits.keys_at_once
        heard = list(islice(chain.from_iterable(map(self._keyboard.feed, packets or [b""])), most))
        if len(heard) == most:  # the rest is dropped unread, perhaps in mid-sequence
            self._keyboard = Keyboard()
        looks = ESCAPE_LOOKS if packets else max(self._looks - 1, 0)
        self._looks = looks if self._keyboard.undecided else 0
        return [_as_input(event) for event in heard if _wanted(event)]
