"""Several traces in step: where the replay is, where it is going, and how fast."""

from collections.abc import Sequence
from time import perf_counter

from bandit_engine.running import Trace

SPEEDS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)  # pulls a second
FRAME_SECONDS = 0.05
AHEAD_PULLS, AHEAD_SECONDS = 10_000, 0.005


class Playback:
    def __init__(self, horizon: int, playing: bool) -> None:
        self.horizon, self.playing = horizon, playing
        self.traces: Sequence[Trace] = []
        self.t = 0
        self.asking = False  # pull `t` is about to be made, and is not shown
        self.target = 1.0  # `t` follows this as fast as the traces can be played
        self.speed = next(s for s in SPEEDS if s >= min(max(horizon / 30, 2), SPEEDS[-1]))

    @property
    def end(self) -> int:
        """The last pull. It comes before the horizon if all the players stop sooner."""
        return max((each.length for each in self.traces), default=self.horizon)

    @property
    def moving(self) -> bool:
        return bool(self.traces) and (self.playing or self.t != int(self.target))

    @property
    def interval(self) -> float:
        """The seconds until the next frame is worth drawing."""
        return 0.001 if self.t != int(self.target) else max(1 / self.speed, FRAME_SECONDS)

    def show(self, traces: Sequence[Trace]) -> None:
        self.traces, self.t = traces, 0
        self._catch_up()

    def seek(self, t: float, asking: bool = False) -> None:
        self.target, self.asking = min(max(t, 1), self.horizon), asking
        self._catch_up()

    def elapse(self, seconds: float) -> None:
        """Move on by the clock, so that late frames are skipped and not queued."""
        keeping_up = self.playing and self.t == int(self.target)
        self.seek(self.target + keeping_up * max(self.speed * seconds, 1), self.asking)

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + steps, 0), len(SPEEDS) - 1)]

    def play_ahead(self) -> bool:
        """Play ahead briefly, so that End finds its pulls made. Return whether more remain."""
        target = min(self.horizon, AHEAD_PULLS)
        return self._play(target, AHEAD_SECONDS) < target

    def _catch_up(self) -> None:
        """Play towards the target for a frame's time at most, so that keys are still heard."""
        if self.traces:
            self.t = self._play(int(self.target), FRAME_SECONDS)
        self.t, self.target = min(self.t, self.end), min(self.target, self.end)
        self.playing &= self.target < self.end

    def _play(self, target: int, seconds: float) -> int:
        """Play towards `target` for so long at most, and return the pull that all reached."""
        deadline = perf_counter() + seconds
        while unready := [each for each in self.traces if each.lacks(target)]:
            last = min(unready, key=lambda each: each.played)
            if last.played and perf_counter() > deadline:
                return last.played
            last.play_on(target)
        return target
