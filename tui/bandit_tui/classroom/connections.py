"""The server's places for connections, whatever they are made with."""

from typing import Protocol

from bandit_engine.core import BanditError
from bandit_tui.classroom.limits import Limits


class Connection(Protocol):
    def drop(self) -> None: ...


class Connections:
    """The students who are in, and the connections that have yet to log in.

    A newcomer always gets a place to log in from. Those that have yet to speak and those at the
    prompt are two queues, and the stalest of the longer one is dropped to make room. So a flood of
    either kind costs a class neither its handshakes nor its typing.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._silent: dict[Connection, None] = {}  # the stalest first
        self._prompted: dict[Connection, None] = {}
        self._students: set[Connection] = set()

    def arrive(self, connection: Connection) -> None:
        if len(self._silent) + len(self._prompted) >= self._limits.logins:
            longer = max(self._silent, self._prompted, key=len)
            stalest = next(iter(longer))
            self.leave(stalest)
            stalest.drop()
        self._silent[connection] = None

    def prompt(self, connection: Connection) -> None:
        """Note that a connection is being asked for a code, for the first time or again."""
        if connection in self._silent or connection in self._prompted:
            self.leave(connection)
            self._prompted[connection] = None

    def seat_student(self, connection: Connection) -> None:
        if len(self._students) >= self._limits.connections:
            raise BanditError("The class is full. Try again in a while.")
        self.leave(connection)
        self._students.add(connection)

    def leave(self, connection: Connection) -> None:
        """Free the place of a connection that has closed, or is the teacher's."""
        self._silent.pop(connection, None)
        self._prompted.pop(connection, None)
        self._students.discard(connection)
