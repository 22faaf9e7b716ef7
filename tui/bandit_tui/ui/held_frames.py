"""Frames that wait for the disk, so that nobody is shown what a power cut could take back."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache

from bandit_tui.ui.frame import Frame


@lru_cache(maxsize=8)
def _on_loop(commit: Future[None], loop: asyncio.AbstractEventLoop) -> asyncio.Future[None]:
    """Return a future that all apps share, so that a commit wakes the event loop only once."""
    return asyncio.wrap_future(commit, loop=loop)


class HeldFrames:
    """An app's unshown frames. Each waits only for the commits begun before it was drawn."""

    def __init__(self, show: Callable[[Frame], None], after_commit: Callable[[], None]) -> None:
        self._show, self._after_commit = show, after_commit
        self._commits: set[Future[None]] = set()
        self._frames: dict[frozenset[Future[None]], Frame] = {}  # by what each waits for

    @property
    def waiting(self) -> bool:
        return bool(self._commits)

    def wait_for(self, commit: Future[None]) -> None:
        if not commit.done() and commit not in self._commits:
            self._commits.add(commit)
            done = _on_loop(commit, asyncio.get_running_loop())
            done.add_done_callback(lambda _: self._release(commit))

    def add(self, frame: Frame) -> None:
        if self._commits:
            self._frames[frozenset(self._commits)] = frame
        else:
            self._frames.clear()
            self._show(frame)

    def close(self) -> None:
        """Drop the frames that are held, and wait for nothing more."""
        self._commits.clear()
        self._frames.clear()

    def _release(self, commit: Future[None]) -> None:
        if commit not in self._commits:
            return
        self._commits.remove(commit)
        self._after_commit()
        ready = [commits for commits in self._frames if commits.isdisjoint(self._commits)]
        for frame in [self._frames.pop(commits) for commits in ready][-1:]:
            self._show(frame)
