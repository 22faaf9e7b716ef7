"""A tour of the replay's panes, in three steps. It comes by itself the first time."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from bandit_engine.algorithms import PERSON
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import plural, scored
from bandit_tui.features.replay.gauges import is_linear
from bandit_tui.features.replay.pane import FRAME_ROWS, draw_pane
from bandit_tui.features.replay.pane_grid import LEAST_CHART
from bandit_tui.features.replay.playback import Playback
from bandit_tui.features.replay.status import draw_status
from bandit_tui.features.replay.toss_view import TossView
from bandit_tui.features.replay.view import NARROW, ReplayView
from bandit_tui.store.history import History
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap, keys_of
from bandit_tui.ui.page import Page
from bandit_tui.ui.text import rows_for
from bandit_tui.ui.wording import counted

SEEN = "replay tour"  # the name of a setting
TELLING_PULL = 8  # before this, the counts are mostly zeros
CARD_WIDTH = 78
LIT = " lit"  # ends an ink that is not to be faded
STEPS = 3
MEANINGS = {
    "mean": "the mean result so far",
    "index": "a hopeful guess, the index",
    "draw": "a random draw from its belief",
    "chance": "the chance that it picks that one",
    "value": "all that it then expects to win",
    "score": "a score of its own making",
}


def is_due(history: History) -> bool:
    return not history.recall(SEEN)


def _on_counts(view: TossView, in_rows: bool) -> str:
    words, moment, title = view.coins.words, view.moment, view.trace.title
    lead = f"Each pane is one player, and each {'row' if in_rows else 'column'} one {words.arm}."
    if not moment:
        return lead
    if not in_rows:
        return f"{lead} The lower bars show how often it has chosen each."
    arm = max(range(view.coins.arms), key=moment.pulls.__getitem__)
    example = f"{lead} For {words.arm} {arm + 1}, {title}'s {view.record(arm)}"
    if is_linear(moment):
        return f"{example} is its estimate, give or take its doubt."
    if not view.coins.binary or view.coins.valued or moment.pulls[arm] % 1:
        return f"{example} is the sum of its results, over their number."
    pulls = counted(int(moment.pulls[arm]), words.pull, words.pulls)
    return f"{example} means {scored(moment.successes[arm], words)} in {pulls}, before this one."


def _on_indices(view: TossView, in_rows: bool) -> str:
    algorithm, words = view.trace.algorithm, view.coins.words
    choice = f"{'▶' if in_rows else 'A mark'} shows its choice."
    if algorithm is PERSON:
        return f"This is the mean result of each {words.arm} so far. {choice}"
    lead = f"From its counts, a player rates the {plural(words.arm)}."
    meaning = MEANINGS[algorithm.shows] + _use_of_indices(view)
    return f"{lead} {view.trace.title}'s number is {meaning}. {choice}"


def _use_of_indices(view: TossView) -> str:
    """Return the end of a sentence on whether the choice in view went by the highest number."""
    moment = view.moment
    if not moment or not view.decided or view.shows == "chance":
        return ""
    if moment.exploring or moment.indices[moment.choice] < max(moment.indices) - 1e-9:
        return ", but this choice did not go by the highest"
    return ", and it takes the highest"


@cache
def _shaded(ink: str) -> str:
    """Return a lit ink without its mark, or else a faint one that keeps to the same side."""
    if ink.endswith(LIT):
        return ink.partition(LIT)[0].replace("muted", "accent")
    return " ".join(["faint", *(word for word in ink.split() if word.startswith("at-"))])


def _light_only(pane: Canvas, lit: Sequence[Canvas]) -> None:
    """Fade all inside a pane's frame but the `lit` windows, whose quiet words stand out."""
    for window in lit:
        window.reink(lambda ink: ink + LIT)
    pane.part(1, 1, pane.width - 2, pane.height - 2).reink(_shaded)


class TourPage(Page):
    """The tour that lies over a replay. Any key but its own skips it, and then acts there."""

    app: GameApp
    KEYS = keymap(
        key("enter", "next", "next", "Go on with the tour", main=True),
        key("escape", "back", "skip", "Skip the tour", "any other key"),
    )

    def __init__(self, replay: Page, view: ReplayView, then: Callable[[], None]) -> None:
        """Tour a replay. `then` is called at the end, unless a key of the replay's ended it."""
        self.then, self.step = then, 0
        self._replay_keys, self._replay_view = keys_of(type(replay)), view
        self.playback = Playback(view.playback.horizon, playing=False)
        self.view = ReplayView(view.coins, self.playback, view.pinned)

    def on_open(self) -> None:
        self.begin()

    def begin(self) -> None:
        """Take the replay's traces, if it has them by now, to a pull that has something to show."""
        real, playback = self._replay_view, self.playback
        if traces := real.playback.traces:
            self.view.focus_on(min(max(real.focus, real.pinned), len(traces) - 1))
            last = max(self.view.in_view(real.grid(*self.body_size)))
            playback.show(traces[: last + 1])  # the others would be played for nothing
            while playback.t != (t := min(max(real.playback.t, TELLING_PULL), playback.end)):
                playback.seek(t)
        self.redraw()

    def action_for(self, name: str) -> str | None:
        if name in ("enter", "escape") or self.too_small:
            return super().action_for(name)
        return f"skip({self._replay_keys.actions.get(name, '')!r})"

    def key_names(self) -> frozenset[str]:
        return frozenset(self._replay_keys.actions)

    def live_keys(self) -> list[Key]:
        onward, skip, *_ = super().live_keys()
        last = self.step == STEPS - 1
        return [replace(onward, label="watch", button="watch") if last else onward, skip]

    @property
    def _cards(self) -> list[tuple[str, str]]:
        """Each step's title and text."""
        in_rows = self.view.grid(*self.body_size).pane_height == self.view.coins.arms + FRAME_ROWS
        view = TossView(self.playback.traces[self.view.focus], self.playback.t, asking=False)
        return [
            ("Its counts", _on_counts(view, in_rows)),
            ("The number it chose by", _on_indices(view, in_rows)),
            view.goal.tour_card(view.trace, view.made),
        ]

    def announcement(self) -> str:
        return ". ".join(self._cards[self.step]) if self.playback.t else ""

    def draw(self, canvas: Canvas) -> None:
        """Draw as many panes as leave the card its room. A low screen does without the status."""
        view = self.view
        if not self.playback.traces:
            self._replay_view.draw(canvas, self.touch)
            return
        grid, cards = view.grid(canvas.width, canvas.height), self._cards
        width = min(canvas.width, CARD_WIDTH)
        rows = max(rows_for(text, width - 4) for _, text in cards) + 2
        top = 1 + (canvas.width < NARROW)
        if top + grid.pane_height + rows <= canvas.height:
            draw_status(canvas.part(0, 0, None, top), view.coins, self.playback, False, False)
        else:
            top = 0
        down = max(min((canvas.height - top - rows) // grid.pane_height, grid.down), 1)
        grid = replace(grid, down=down, pinned=view.pinned and grid.across * down > 1)
        places = canvas.part(0, top).grid(grid.across, down, grid.pane_height, gap=0)
        shown = view.in_view(grid)
        panes = view.panes(shown, min(place.width for place in places))
        for place, entry, pane in zip(places, shown, panes, strict=False):
            _light_only(place, draw_pane(place, pane, entry == view.focus)[self.step])
        below = canvas.part(0, top + down * grid.pane_height)
        gap = int(below.height > rows + 1)
        if below.height >= rows + 2 * gap + LEAST_CHART:
            view.draw_regrets(below.part(0, rows + 2 * gap), shown)
        rows = rows_for(cards[self.step][1], width - 4) + 2
        y = min(canvas.height - below.height + gap, canvas.height - rows)
        self._draw_card(canvas.part((canvas.width - width) // 2, y, width, rows), *cards[self.step])

    def _draw_card(self, card: Canvas, title: str, text: str) -> None:
        card.clear()
        corner = f"{self.step + 1} of {STEPS}", "muted"
        card.box((title, "accent bold"), corner, "accent").paragraph(0, text)
        card.link("next", "Go on with the tour")

    def action_next(self) -> None:
        if self.step + 1 < STEPS:
            self.step += 1
        else:
            self.action_skip()
            self.app.ignore_held_enter()

    def action_back(self) -> None:
        self.action_skip()

    def action_skip(self, action: str = "") -> None:
        self.app.history.remember(SEEN, "seen")
        self.app.pop()
        if action:
            self.app.run_action(action)
        else:
            self.then()
