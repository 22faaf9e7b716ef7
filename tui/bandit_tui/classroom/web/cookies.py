"""How a browser is known again: after a locked screen, a reload or a restart of the server."""

import asyncio
import hmac
import secrets

from aiohttp import web

from bandit_tui.classroom.room.room import Room
from bandit_tui.classroom.room.student import Student

KEPT_SECONDS = 180 * 24 * 60 * 60  # a term
TICKET_SECONDS = 120


class Cookies:
    """A class's cookies. Each is signed with the personal code, so resetting that signs it out.

    Only an HTTP response can set a cookie. So the socket hands out a ticket to be traded for one.
    """

    def __init__(self, room: Room) -> None:
        self._roster = room.roster
        self._key = room.store.recall("cookie key") or secrets.token_hex(32)
        room.store.remember("cookie key", self._key)
        self._name = f"bandit-{self._sign('name')[:8]}"  # classes on one host keep theirs apart
        self._tickets: dict[str, str] = {}

    def _sign(self, text: str) -> str:
        return hmac.new(self._key.encode(), text.encode(), "sha256").hexdigest()

    def _cookie(self, student: Student) -> str:
        return f"{student.id}.{self._sign(f'{student.id} {student.code}')}"

    def holder(self, request: web.BaseRequest) -> Student | None:
        cookie = request.cookies.get(self._name, "")
        number = cookie.partition(".")[0]
        student = next((each for each in self._roster.everyone if str(each.id) == number), None)
        genuine = (
            student and cookie.isascii() and hmac.compare_digest(cookie, self._cookie(student))
        )
        return student if genuine else None

    def ticket(self, student: Student) -> str:
        ticket = secrets.token_urlsafe()
        self._tickets[ticket] = self._cookie(student)
        asyncio.get_running_loop().call_later(TICKET_SECONDS, self._tickets.pop, ticket, None)
        return ticket

    def is_unspent(self, ticket: str) -> bool:
        return ticket in self._tickets

    def redeem(self, ticket: str, response: web.Response, secure: bool) -> None:
        """Trade a ticket for its cookie. With no path, that goes only to the page's own folder."""
        if cookie := self._tickets.pop(ticket, None):
            response.set_cookie(
                self._name,
                cookie,
                max_age=KEPT_SECONDS,
                path="",
                secure=secure,
                httponly=True,
                samesite="Strict",
            )

    def forget(self, response: web.Response) -> None:
        response.del_cookie(self._name, path="")
