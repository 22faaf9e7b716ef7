"""Reading a terminal's bytes as keys, clicks and pastes."""

from codecs import getincrementaldecoder
from collections.abc import Iterator
from functools import lru_cache
from time import monotonic

from textual import events
from textual._xterm_parser import XTermParser  # Textual has no public parser
from textual.message import Message

from bandit_tui.terminal.typed_input import Pasted, Splitter

ESCAPE_SECONDS = 0.03  # how often to ask whether a lone Esc has waited long enough
LONGEST_SEQUENCE = 32  # Textual's parser spells out a longer one as keys
FOCUS_IN = "\x1b[I"


class Keyboard:
    """Turns a terminal's bytes into Textual's events. Bytes that make no sense are ignored."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._decode = getincrementaldecoder(encoding)(errors="ignore").decode
        self._splitter, self._parser = Splitter(), XTermParser()

    @property
    def undecided(self) -> bool:
        """Whether feeding it no bytes, after a pause, may yield an event."""
        return self._splitter.undecided

    def feed(self, data: bytes) -> Iterator[Message]:
        """Yield the events in these bytes.

        Feed it no bytes now and then: only a pause tells Esc from the start of a sequence.
        """
        for piece in self._splitter.split(self._decode(data), monotonic()):
            if isinstance(piece, Pasted):
                yield events.Paste(piece.text)
            elif piece == "\x1b":
                yield events.Key("escape", piece)
            elif len(piece) <= LONGEST_SEQUENCE:
                key = _key_of(piece)
                yield from [events.Key(*key)] if key else self._parse(piece)

    def _parse(self, piece: str) -> list[Message]:
        try:
            heard = list(self._parser.feed(piece))
            if not heard:
                # The parser holds on to an unknown sequence, and would later spell it out as keys.
                # A known one makes it do so now, when they can be thrown away.
                list(self._parser.feed(FOCUS_IN))
        except (ValueError, OverflowError, ZeroDivisionError):  # an impossible key code or size
            self._parser = XTermParser()
            return []
        return heard


@lru_cache(maxsize=512)
def _key_of(piece: str) -> tuple[str, str | None] | None:
    """Return the name and the character of the key that a piece stands for, if it is one."""
    match Keyboard()._parse(piece):
        case [events.Key() as event]:
            return event.key, event.character
    return None
