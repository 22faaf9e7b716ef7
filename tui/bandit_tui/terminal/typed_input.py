"""Cutting a terminal's input into keys, whole escape sequences and pastes.

A toss can't be taken back, so no digit of a sequence or of a paste may pass for a key.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

ESC = "\x1b"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
ESCAPE_WAIT = 0.1  # an Esc that nothing follows for this long was the key
SEQUENCE_WAIT = 5  # a link may stall this long in mid-sequence
MOST_BUNCHED, MOST_REPEATED = 8, 40  # keys that a slow link might deliver together
LONG_PASTE, PASTE_WAIT = 256, 0.5  # the rest of a long paste may come in a later read

UNFINISHED = re.compile(r"\x1b(\[(M.{0,2}|\[|[0-?]{0,64}\$?)|O\d?)?", re.DOTALL)
SEQUENCE = re.compile(r"\x1b(\[(M...|\[[A-E]|[0-?]*\$?[@-~]?)|O\d?[A-Za-z]?)", re.DOTALL)
TAIL = re.compile(r"\[([0-?]+\$?[@-~]|[A-Z].*|\[[A-E])|O\d?[A-Sa-y]", re.DOTALL)
TEXT = re.compile(r"[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]+")


@dataclass(frozen=True)
class Pasted:
    text: str


def looks_pasted(text: str) -> bool:
    """Return whether text that came at once is too much for fingers, or is writing with digits."""
    text = text.rstrip("\r\n")
    if len(set(text)) == 1:
        return len(text) > MOST_REPEATED
    writing = len(text) > 3 and re.search(r"\d", text) and re.search(r"\W", text)
    return len(text) > MOST_BUNCHED or bool(writing)


class Splitter:
    def __init__(self) -> None:
        self._held = ""  # the start of a sequence or of a marked paste
        self._passed = 0  # how much of it has been passed on as keys, for want of the rest
        self._heard_at = self._pasting_until = 0.0

    @property
    def undecided(self) -> bool:
        """Whether it holds the start of something, which a pause may show to be a key."""
        return bool(self._held)

    def split(self, text: str, now: float) -> Iterator[str | Pasted]:
        """Yield each key's character, each whole sequence and each paste. `now` is in seconds."""
        silence = now - self._heard_at
        if (silence > ESCAPE_WAIT and not text) or silence > SEQUENCE_WAIT:
            yield from self._give_up(silence)
        if not text:
            return
        text, passed = self._held + text, self._passed
        self._held, self._passed, self._heard_at = "", 0, now
        at = 0
        while at < len(text):
            in_paste = text.startswith(PASTE_START, at)
            end = text.find(PASTE_END, at) if in_paste else -1
            if (in_paste and end < 0) or UNFINISHED.fullmatch(text, at):
                self._held, self._passed = text[at:], passed
                return
            if in_paste:
                yield Pasted(text[at + len(PASTE_START) : end])
                at = end + len(PASTE_END)
            elif passed:  # the rest of a sequence is no use now, and anything else is keys
                tail = (match := SEQUENCE.match(text)) and TAIL.fullmatch(match[0], 1)
                at = tail.end() if tail else passed
            elif match := SEQUENCE.match(text, at):
                yield match[0]
                at = match.end()
            elif match := TEXT.match(text, at):
                yield from self._keys_or_paste(match[0], now)
                at = match.end()
            else:
                yield text[at]
                at += 1
            passed = 0

    def _give_up(self, silence: float) -> Iterator[str]:
        """Yield as keys a held Esc, and a `[` or `O` after it. A sequence's tail may yet come."""
        if self._held == ESC or (self._passed and len(self._held) == 2):
            keys, self._passed = self._held[self._passed :], len(self._held)
            yield from keys
        if silence > SEQUENCE_WAIT:
            self._held, self._passed = "", 0

    def _keys_or_paste(self, text: str, now: float) -> Iterator[str | Pasted]:
        """Yield text as keys or as a paste. Tab and a last Enter stay keys, as a form needs."""
        if now >= self._pasting_until and not looks_pasted(text):
            yield from text
            return
        if len(text) >= LONG_PASTE:
            self._pasting_until = now + PASTE_WAIT
        body = text.rstrip("\r\n")
        for part in filter(None, re.split("(\t)", body)):
            yield part if part == "\t" else Pasted(part)
        if body and body != text:
            yield "\r"
