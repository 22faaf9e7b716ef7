"""A part of the class that screens follow."""

from collections.abc import Callable


class Watched:
    def __init__(self) -> None:
        self.watchers: set[Callable[[], object]] = set()  # students' apps
        self.changes = 0  # a console redraws when this has moved

    def announce(self) -> None:
        """For a change that every student must see."""
        self.changes += 1
        for watcher in self.watchers:
            watcher()
