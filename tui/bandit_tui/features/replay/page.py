"""The replay: the person and the algorithms on the same luck, in step."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from bandit_engine.algorithms import Player
from bandit_engine.core import BanditError
from bandit_engine.environments import Instance
from bandit_engine.running import Deal, Halt, Trace
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import reworded
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.lineup import Seat, caveats, check_room, lineup_for, surviving
from bandit_tui.features.common.saved_game import TOSSES, fresh_seed
from bandit_tui.features.replay.pane_grid import PaneGrid
from bandit_tui.features.replay.playback import FRAME_SECONDS, Playback
from bandit_tui.features.replay.shared import trace_of
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.features.replay.tour import TourPage, is_due
from bandit_tui.features.replay.view import ReplayView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import Page

HOW_TO_READ = (
    "A pane's row shows a coin's heads and tosses before this toss, then the number that the "
    "choice was made on. ▶ is the coin chosen, with its result at the end. For an index, ● is the "
    "mean and the thin line is the bonus."
)
IN_COLUMNS = (
    "With many coins, each has a column: above is the number that the choice was made on, and "
    "below are its tosses so far. ▲ is the coin chosen."
)
FEW_ARMS = 3  # more than this may be drawn as columns
LONG = 1_000  # End takes longer than a frame or two beyond this many pulls
# A touch screen's buttons, in order. The other keys are behind the last one.
BUTTONS = ("toggle_play", "step(-1)", "step(1)", "turn(1)", "focus_by(1)", "zoom", "pick", "ask")

Cast = tuple[list[Trace], list[str]]  # the traces, and a sentence on each player that failed


class ReplayPage(Page):
    app: GameApp
    KEYS = keymap(
        key("space", "toggle_play", "play", "Play or pause", main=True),
        key("left", "step(-1)", button="◀"),
        key("right", "step(1)", "step", "Step back or on", "←→", "▶"),
        key("w", "ask", "which next?", "Ask, then show, the next toss"),
        key("plus,equals_sign", "speed(1)", "speed", "Faster or slower", "+-", "faster"),
        key("minus,underscore", "speed(-1)", button="slower"),
        key("tab,down", "focus_by(1)", "pane", "Next pane (↑: previous)", button="next"),
        key("shift+tab,up", "focus_by(-1)"),
        key("enter,z", "zoom", "zoom", "Zoom in or out"),
        key("a", "pick", "algorithms", "Choose algorithms"),
        key(
            "right_square_bracket,pagedown",
            "turn(1)",
            "more panes",
            "Previous or next panes",
            "[]",
            "others",
        ),
        key("left_square_bracket,pageup", "turn(-1)"),
        key("t", "tour", "tour", "Tour: how to read a pane"),
        key("v", "present", "large view", "Large panes, for a projector"),
        key("p", "measure", "pseudo-regret", "Regret or pseudo-regret"),
        key("home", "jump(0)", "start", "Jump to the start"),
        key("end", "jump(1)", "end", "Jump to the end"),
        key("shift+right", "leap(1)", "", "Leap a twentieth", "shift+←→"),
        key("shift+left", "leap(-1)"),
    )

    def __init__(
        self,
        deal: Deal,
        players: Sequence[Player] = (),
        seat: Seat | None = None,
        played: Sequence[Trace] = (),
        presenting: bool = False,
    ) -> None:
        """Replay a deal, by default with the usual line-up. `played` has any traces at hand."""
        self._played = played
        self._tour: TourPage | None = None
        self.deal, self.seat = deal, seat
        self.players, self.left_out = lineup_for(deal, players)
        if not self.players and not seat:
            raise BanditError(" ".join(self.left_out))
        check_room(deal, len(self.players))
        self.playback = Playback(deal.horizon, playing=False)
        self.view = ReplayView(
            deal.coins, self.playback, pinned=seat is not None, presenting=presenting
        )
        self.goal = goal_look(deal.goal)
        self.playback.change_speed(-self.goal.slowing)
        about = look_of(deal.instance).about_replay
        if not self.goal.shows_regret:
            about, self.GLOSSARY = self.goal.about_replay, {}
        many = [IN_COLUMNS] * (deal.instance.arms > FEW_ARMS)
        self.ABOUT = reworded(" ".join([about, HOW_TO_READ, *many]), deal.instance.words)

    def on_open(self) -> None:
        if is_due(self.app.history) and not self.view.presenting:
            self._open_tour(then=self._start)
        else:
            self._start()
        cast: Cast = list(self._played), []
        if len(self._played) != len(self.players) + bool(self.seat):
            self._cast(self.players)
        elif self.app.hurried:  # the first panes cost several keys' time, so they take their turn
            self.later(lambda: self.app.compute(lambda _: cast), self._begin)
        else:
            self._begin(cast)

    def _start(self) -> None:
        self.playback.playing = self.app.motion and self.deal.horizon > 1
        self._keep_moving()

    def _open_tour(self, then: Callable[[], None]) -> None:
        self._tour = TourPage(self, self.view, then)
        self.app.push(self._tour)

    def _cast(self, players: Sequence[Player]) -> None:
        check_room(self.deal, len(players))
        self.players = list(players)
        deal, seat = self.deal, self.seat

        def prepare(halt: Halt) -> Cast:
            people = [seat.trace(deal)] if seat else []
            traces, faults = surviving(players, lambda who: trace_of(deal, who, halt))
            return people + traces, faults

        self.later(lambda: self.app.compute(prepare), self._begin)

    def _begin(self, cast: Cast) -> None:
        traces, faults = cast
        self.view.note = " ".join([*faults, *caveats(self.deal.instance), *self.left_out])
        self.view.waiting = " ".join([*faults, "Press a to choose other algorithms."])
        self.view.focus_on(max(min(self.view.focus, len(traces) - 1), 0))
        self.playback.show(traces)
        if self._tour:
            self._tour.begin()
        if self.deal.horizon > LONG:
            self.work.start(self._play_ahead, "ahead")
        self._keep_moving()

    async def _play_ahead(self) -> None:
        await asyncio.sleep(FRAME_SECONDS)  # the first frame comes first
        while self.playback.play_ahead():
            await asyncio.sleep(0.0002)
            await self.app.frame_turn()

    def _keep_moving(self) -> None:
        if self.playback.moving:
            self.work.start(self._move, "frames")
        else:
            self.work.cancel("frames")

    async def _move(self) -> None:
        playback = self.playback
        while playback.moving and self.is_active:
            before = monotonic()
            await asyncio.sleep(playback.interval)
            await self.app.frame_turn()
            playback.elapse(monotonic() - before)
            self.redraw()

    def failed(self, error: BanditError) -> None:
        super().failed(error)
        if self._tour and self._tour.is_active:  # it would hide the notice
            self.app.pop()

    def on_resume(self) -> None:
        self._tour = None
        self._keep_moving()

    @property
    def grid(self) -> PaneGrid:
        return self.view.grid(*self.body_size)

    def allows(self, action: str) -> bool:
        if action == "turn":
            return not self.view.zoomed and self.grid.pages > 1
        if action == "present":
            return self.view.presenting or self.body_size[1] >= 18
        return action != "measure" or (
            self.goal.shows_regret and self.deal.instance.has("pseudo_regret")
        )

    def announcement(self) -> str:
        """Say why the rule chose, but only when paused, or a screen reader would never finish."""
        playback = self.playback
        if playback.moving or not playback.traces:
            return ""
        return TossView(playback.traces[self.view.focus], playback.t, playback.asking).reason

    def on_scroll(self, by: int) -> None:
        if 0 <= self.view.focus + by < len(self.playback.traces):
            self.app.run_action(f"focus_by({by})")

    def live_keys(self) -> list[Key]:
        """Order the keys so that whichever of asking and speed is of more use now comes first."""
        play, back, step, ask, speed, slower, *others = super().live_keys()
        first, later = ask, speed
        if self.playback.playing:
            play, first, later = replace(play, label="pause", button="pause"), speed, ask
        elif self.playback.asking:
            first = replace(ask, label="show it", button="show it")
        keys = [play, back, step, first, *others[:3], later, slower, *others[3:]]
        if self.touch:
            paged = self.allows("turn")
            order = [each for each in BUTTONS if not (paged and each == "focus_by(1)")]
            keys.sort(key=lambda each: [*order, each.action].index(each.action))
        return keys

    def draw(self, canvas: Canvas) -> None:
        self.view.draw(canvas, self.touch)

    def _seek(self, t: float, asking: bool = False) -> None:
        self.playback.playing = False
        self.playback.seek(t, asking)
        self._keep_moving()

    def action_toggle_play(self) -> None:
        playback = self.playback
        starting = not playback.moving
        over = playback.t == playback.end and not playback.asking
        self._seek(1 if starting and over else playback.t)
        playback.playing = starting and playback.target < playback.end
        self._keep_moving()

    def action_step(self, by: int) -> None:
        made = self.playback.t - self.playback.asking
        self._seek(made + by if by > 0 else self.playback.t + by)

    def action_ask(self) -> None:
        playback = self.playback
        if playback.asking:
            self._seek(playback.t)
        elif playback.t == playback.end:
            raise BanditError("Nothing comes next: this is the end. Press ← or Home to go back.")
        elif playback.t:
            self._seek(playback.t + 1, asking=True)

    def action_leap(self, by: int) -> None:
        self.action_step(by * max(self.deal.horizon // 20, 2))

    def action_jump(self, share: float) -> None:
        self._seek(round(share * self.deal.horizon))

    def action_speed(self, steps: int) -> None:
        self.playback.change_speed(steps)
        self._keep_moving()

    def action_focus_by(self, by: int) -> None:
        self.view.focus_on((self.view.focus + by) % max(len(self.playback.traces), 1))

    def action_click_pane(self, pane: int) -> None:
        self.view.zoomed = pane == self.view.focus
        self.view.focus_on(pane)

    def action_turn(self, by: int) -> None:
        grid, view = self.grid, self.view
        view.focus_on(grid.page_start(view.anchor if grid.pinned else view.focus, by))

    def action_zoom(self) -> None:
        self.view.zoomed = not self.view.zoomed

    def action_present(self) -> None:
        self.view.presenting, self.view.zoomed = not self.view.presenting, False

    def action_tour(self) -> None:
        self._seek(self.playback.t, self.playback.asking)
        self._open_tour(then=self._keep_moving)

    def action_measure(self) -> None:
        self.view.pseudo = not self.view.pseudo

    def action_pick(self) -> None:
        self.app.open("picker", self.deal, self.players, self._cast)

    def action_back(self) -> None:
        if self.view.zoomed:
            self.view.zoomed = False
        else:
            self.app.back()


def watch(app: GameApp) -> Page:
    return ReplayPage(Deal(Instance.uniform(3), TOSSES, fresh_seed()), app.players)
