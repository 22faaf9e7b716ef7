"""Frames that wait for the disk, so that nobody is shown what a power cut could take back."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from bandit_tui.ui.frame import Frame


class HeldFrames:
    """A frame waits only for commits begun before it was drawn, so a held key can't starve it."""

    def __init__(self, show: Callable[[Frame], None], after_commit: Callable[[], None]) -> None:
        self._show, self._after_commit = show, after_commit
        self._commits: dict[Future[None], asyncio.Future[None]] = {}
        self._frames: dict[frozenset[Future[None]], Frame] = {}  # by what each waits for

    @property
    def waiting(self) -> bool:
        return bool(self._commits)

    def wait_for(self, commit: Future[None]) -> None:
        if not commit.done() and commit not in self._commits:
            self._commits[commit] = asyncio.wrap_future(commit)
            self._commits[commit].add_done_callback(lambda _: self._release(commit))

    def add(self, frame: Frame) -> None:
        if self._commits:
            self._frames[frozenset(self._commits)] = frame
        else:
            self._frames.clear()
            self._show(frame)

    def close(self) -> None:
        while self._commits:
            self._commits.popitem()[1].cancel()

    def _release(self, commit: Future[None]) -> None:
        if self._commits.pop(commit, None) is None:
            return
        self._after_commit()
        ready = [commits for commits in self._frames if commits.isdisjoint(self._commits)]
        for frame in [self._frames.pop(commits) for commits in ready][-1:]:
            self._show(frame)
