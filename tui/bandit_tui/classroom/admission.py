"""Who may come in: the rules for names and codes, whatever a student connects with."""

import asyncio
import logging
from collections import deque
from time import monotonic

from bandit_engine.core import BanditError
from bandit_tui.classroom.limits import Limits
from bandit_tui.classroom.room.codes import check_name, same_code
from bandit_tui.classroom.room.roster import Roster
from bandit_tui.classroom.room.student import Student

RECENT_SECONDS = 60

log = logging.getLogger(__name__)


class WrongCode(BanditError):
    """A refusal that is the same for any name, so a stranger can't learn who is in the class."""


class NameTaken(BanditError):
    """A refusal of the join code for a name that has a personal code."""


def log_refusal(name: str, address: str, error: BanditError) -> None:
    log.info("Refused %.40r from %s: %s", name, address, str(error).partition(".")[0])


class Admission:
    """The checks on a name and a code. A door calls `check` on what is typed, and then `admit`."""

    def __init__(self, roster: Roster, limits: Limits) -> None:
        self._roster, self._limits = roster, limits
        self._wrong: deque[float] = deque(maxlen=limits.guesses)

    @property
    def _recent_guesses(self) -> int:
        return sum(monotonic() - when < RECENT_SECONDS for when in self._wrong)

    @property
    def delay(self) -> float:
        """How long each code waits to be checked, which grows with recent wrong codes.

        A right code waits too, or silence would tell a guesser as much as a refusal. Checks wait
        side by side and never for long, so no number of wrong codes can lock a class out.
        """
        limits = self._limits
        return min(self._recent_guesses * limits.wrong_code_seconds, limits.longest_check_seconds)

    async def check(self, name: str | None, code: str) -> str | None:
        """Return the name that this code opens, or None if a name must be asked for next.

        With no name, the join code leads on to that question, and a personal code answers it.
        """
        await asyncio.sleep(self.delay)
        try:
            if name is None and same_code(code, self._roster.join_code):
                return None
            name = self._holder_of(code) if name is None else name
            self._judge(name, code)
        except WrongCode:
            self._wrong.append(monotonic())
            await asyncio.sleep(self.delay)
            raise
        return name

    def admit(self, name: str, code: str) -> Student:
        """Let in someone whom `check` has passed, once their personal code can be shown.

        A new name is taken, and a one-time code spent.
        """
        student = self._judge(name, code) or self._roster.enrol(name)
        if student.reset:
            self._roster.spend_code(student)
        return student

    def _holder_of(self, code: str) -> str:
        # A guess without a name is a guess at every student's code at once, so few are heard.
        if self._recent_guesses >= self._limits.guesses:
            raise WrongCode("Give the join code for now. You will be asked for your own next.")
        student = self._roster.holder_of(code)
        return student.name if student else ""

    def _judge(self, name: str, code: str) -> Student | None:
        """Return the student whom this code lets in, or None if it may take this new name."""
        roster = self._roster
        known = roster.named(name, code)
        own_code = known is not None and same_code(code, known.code)
        if not (own_code or same_code(code, roster.join_code)):
            raise WrongCode(
                "Wrong code. Give the password on the projector, or your personal code."
            )
        if roster.keeps_out(known):
            raise BanditError(
                "Only those on the class list get in. Give your name as it is there, or connect "
                "again with your personal code."
            )
        if known is None:
            check_name(name, roster.join_code)
            if roster.locked or len(roster.everyone) >= self._limits.names:
                raise BanditError("The class is taking no new names. Ask your teacher.")
        elif known.removed:
            raise BanditError("The teacher has removed this name from the class.")
        elif not own_code:
            raise NameTaken(
                "That name is taken. If it is yours, give your personal code, or ask your teacher "
                "for a new one. If not, use another name."
            )
        return known
