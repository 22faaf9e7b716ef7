"""The game. This page is handed counts and outcomes, never the means or the seed."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from math import ceil

from bandit_engine.core import BanditError
from bandit_engine.running import seen_of
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.coin import Card, arm_name, draw_card, draw_ribbon, scored, symbol
from bandit_tui.features.common.saved_game import HINTS, SavedGame
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of
from bandit_tui.ui.keys import Key, digit_keys, key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.wording import counted, sentence

NUMBERS = "Two Three Four Five Six Seven Eight Nine".split()  # noqa: SIM905
FLIP_SECONDS = 0.09
EDGE_ON = 0.3


class PlayPage(Page):
    app: GameApp
    ABOUT = (
        "Each coin has its own hidden chance of heads, and you have only so many tosses. Trying "
        "a coin tells you about it (exploring); tossing the one that looks best earns the most "
        "now (exploiting). A belief curve is high over the chances that fit what you have seen."
    )
    ARROWS = "Or choose with ← and →, and press Enter. ↓ lists every other command."
    KEYS = keymap(
        *digit_keys("toss"),
        key("right", "aim(1)", "", "Pick a card, then Enter", "←→"),
        key("left", "aim(-1)"),
        key("enter", "toss_aimed"),
        key("h", "hint", "hint", "Show what each toss is worth"),
        key("b", "beliefs", "beliefs", "Show or hide beliefs"),
        key("n", "new_game", "new game", "Start a new game"),
        key("s", "set_up", "set up", "Set up another game"),
    )

    def __init__(self, saved_game: SavedGame) -> None:
        self.saved_game, self.game = saved_game, saved_game.game
        self.beliefs = False
        self.aimed: int | None = None  # there is no cursor until someone reaches for one
        self.flipping: asyncio.TimerHandle | None = None
        self.hints: Sequence[Span] = ()

    def allows(self, action: str) -> bool:
        return action != "hint" or self.saved_game.mode == "practice"

    def live_keys(self) -> list[Key]:
        verb = "toss" if self.game.words.pull == "toss" else "choose"
        toss = key("", "", verb, f"{verb.title()}, or click a card", f"1-{self.game.arms}")
        return [toss, *(each for each in super().live_keys() if each.action != "back")]

    def heading(self) -> str:
        game, words = self.game, self.game.words
        length = counted(game.horizon, words.pull, words.pulls)
        if words.title:
            return f"{words.title}: {length}"
        arms = f"{NUMBERS[game.arms - 2]} {words.arm}s"
        return f"{arms}, {length}. Get as many {words.score} as you can."

    def story(self) -> str:
        """A line or two under the heading."""
        game, words = self.game, self.game.words
        waits = []
        if game.delay:
            waits.append(f"Results come {counted(game.delay, words.pull, words.pulls)} late.")
        if game.batch > 1:
            waits.append(f"Results come in batches of {game.batch}.")
        sentences = [words.story, *waits]
        if game.binary and not any(sentences):
            sentences = [f"Each {words.arm} has its own hidden chance of {words.success}."]
        if self.saved_game.mode == "practice":
            sentences.append("Practice: press h for a hint.")
        return " ".join(filter(None, sentences))

    def draw(self, canvas: Canvas) -> None:
        game, words = self.game, self.game.words
        canvas = canvas.middle(max(44 * game.arms, 100), 34)
        now = f"{sentence(words.pull)} {min(len(game.choices) + 1, game.horizon)} of {game.horizon}"
        score = scored(game.score, words)
        room = canvas.right(0, (f"{now} · ", "muted"), (score, "accent bold"))
        heading = self.heading()
        canvas.write(
            0,
            0,
            (
                fit(heading if width_of(heading) < room else heading.partition(". ")[0], room - 1),
                "bold",
            ),
        )
        top = canvas.paragraph(1, self.story(), "muted")
        top += canvas.height - top > 19

        table = canvas.part(0, top, None, canvas.height - top - 4)
        rows = 1 if table.width >= 15 * game.arms else 2
        across, height = ceil(game.arms / rows), table.height // rows
        outcomes = game.outcomes
        gap = 1 if across > 3 else 3
        evenly = table.middle(table.width - (table.width + gap) % across)
        places = evenly.grid(across, rows, height, gap)
        for arm, place in enumerate(places[: game.arms]):
            place.stamp(draw_card, self._card(arm, outcomes), words, game.binary, self.beliefs)
            place.link(f"toss({arm})", f"{sentence(words.pull)} {self._described(arm)}")
        symbols = "".join(symbol(words, outcome, game.binary) for outcome in outcomes)
        ribbon = canvas.part(0, canvas.height - 3, None, 2)
        ribbon.stamp(draw_ribbon, bytes(game.choices), symbols, game.horizon, words)

    def _described(self, arm: int) -> str:
        game = self.game
        seen = seen_of(arm, game.choices, game.outcomes)
        record = f"{scored(sum(seen), game.words)} in {len(seen)}" if seen else "nothing seen yet"
        return f"{arm_name(game.words, game.names, arm)}: {record}"

    def announcement(self) -> str:
        game, words = self.game, self.game.words
        if not game.choices:
            return self.heading()
        outcomes, result = game.outcomes, "result to come"
        if len(outcomes) == len(game.choices):
            word = words.success if outcomes[-1] else words.failure
            result = word if game.binary else f"{outcomes[-1]:.2f}"
        name = arm_name(words, game.names, game.choices[-1])
        made = f"{len(game.choices)} of {counted(game.horizon, words.pull, words.pulls)}"
        return f"{name}: {result}. {scored(game.score, words)} after {made}."

    def _card(self, arm: int, outcomes: Sequence[float]) -> Card:
        game = self.game
        seen = seen_of(arm, game.choices, outcomes)
        latest = game.choices[-1:] == [arm]
        return Card(
            number=arm,
            name=arm_name(game.words, game.names, arm),
            outcomes=tuple(seen),
            waiting=game.choices.count(arm) - len(seen),
            value=game.values[arm] if set(game.values) != {1} else None,
            open=game.is_open(arm),
            latest=latest,
            turned=EDGE_ON if latest and self.flipping else 1,
            hint=self.hints[arm] if self.hints else " " * (self.saved_game.mode == "practice"),
            aimed=arm == self.aimed,
        )

    def action_toss(self, arm: int) -> None:
        game = self.game
        if game.over or arm >= game.arms:
            return
        if not game.is_open(arm):
            raise BanditError(f"{arm_name(game.words, game.names, arm)} isn't there just now.")
        self.saved_game.toss(arm)
        self.app.hold_frame(self.saved_game.synced())
        self.hints = ()
        if game.over:
            self.app.switch(self.ending())
        elif self.app.motion:
            if self.flipping:
                self.flipping.cancel()
            self.flipping = asyncio.get_running_loop().call_later(FLIP_SECONDS, self._land)

    def action_aim(self, by: int) -> None:
        first = 0 if by > 0 else self.game.arms - 1
        self.aimed = first if self.aimed is None else (self.aimed + by) % self.game.arms

    def action_toss_aimed(self) -> None:
        if self.aimed is None:
            self.action_aim(1)
            return
        self.action_toss(self.aimed)
        if self.game.over:
            self.app.ignore_held_enter()

    def on_paste(self, text: str) -> None:
        """The line break that ends a paste must find no coin to toss."""
        self.aimed = None
        self.say("Pasted text is ignored here.")

    def _land(self) -> None:
        self.flipping = None
        self.redraw()

    def ending(self) -> Page:
        """The page that follows the last toss."""
        return self.app.page_at("reveal", self.saved_game)

    def action_beliefs(self) -> None:
        self.beliefs = not self.beliefs

    def action_hint(self) -> None:
        from bandit_engine.analysis import Review, review

        if reason := self.saved_game.ungradable():
            raise BanditError(f"There are no hints for this game: {reason}.")
        game = self.game
        choices, outcomes = list(game.choices), game.outcomes

        def show(graded: Review) -> None:
            if choices == game.choices:
                self.saved_game.mark(HINTS)
                self.hints = [
                    (f"costs {loss:.2f}" if loss >= 0.005 else "almost as good", "muted")
                    if (loss := graded.next.loss(arm))
                    else ("★ best", "accent bold")
                    for arm in range(game.arms)
                ]

        self.later(
            lambda: in_thread(lambda _: review(choices, outcomes, game.arms, game.horizon)), show
        )

    def action_new_game(self) -> None:
        self.app.go(PlayPage(self.saved_game.again(self.app.max_tosses)))

    def action_set_up(self) -> None:
        self.app.open("set up")


def resume_or_deal(app: GameApp, mode: str | None = None) -> Page:
    """The interrupted game of this mode, or of any; failing that, a new one."""
    if saved := app.history.interrupted(mode):
        if saved.mode == "versus":
            return app.page_at("resume match")
        with suppress(BanditError):  # another copy has just taken it
            page = PlayPage(SavedGame.reopen(app.history, saved))
            page.notice = "Welcome back: this is your unfinished game. Press n for a new one."
            return page
    return PlayPage(SavedGame.new(app.history, mode=mode or "game"))


def usual_game(app: GameApp) -> Page:
    return resume_or_deal(app, "game")


def practice(app: GameApp) -> Page:
    return resume_or_deal(app, "practice")
