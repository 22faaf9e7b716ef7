"""The game. This page is handed counts and outcomes, never the means or the seed."""

import asyncio
from collections.abc import Sequence
from math import ceil

from bandit_engine.core import BanditError
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.coin import (
    arm_name,
    draw_ribbon,
    plural,
    result_mark,
    reworded,
    scored,
)
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.kinds.beliefs import Belief
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.kinds.tally import Tally
from bandit_tui.features.common.resuming import from_entry, game_page, page_for, resumed
from bandit_tui.features.common.saved_game import HINTS, SavedGame
from bandit_tui.features.play.arrival import Arrival
from bandit_tui.features.play.cards import (
    LEAST_HEIGHT,
    Card,
    cards_across,
    draw_card,
    face_of,
    least_height,
    places_for,
    result_in_words,
)
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, digit_keys, key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import counted, sentence

NUMBERS = "Two Three Four Five Six Seven Eight Nine Ten".split()  # noqa: SIM905
FLIP_SECONDS = 0.09
EDGE_ON = 0.3
TERMS = {
    "explore": "choose the coin that you know little about, to learn",
    "exploit": "choose the coin that looks best so far, to earn",
    "belief": "a curve that is high where the truth is likely to be",
    "cost": "what your choices lose to perfect play",
}


class PlayPage(Page):
    app: GameApp
    ABOUT = (
        "Each coin has its own hidden chance of success, and you have only so many tosses. Find "
        "the best coin, without spending too many tosses on the others."
    )
    ARROWS = "Or choose with ← and →, and press Enter. ↓ lists every other command."
    KEYS = keymap(
        *digit_keys("toss"),
        key("0", "toss(9)"),
        key("right", "aim(1)", "", "Pick a card, then Enter", "←→"),
        key("left", "aim(-1)"),
        key("enter", "toss_aimed"),
        key("h", "hint", "hint", "Show what each toss is worth"),
        key("b", "beliefs", "beliefs", "Show or hide beliefs"),
        key("f", "more_features", "more features", "Show more features", button=""),
        key("n", "new_game", "new game", "Start a new game", button="new"),
        key("u", "undo_new", "undo new", "Go back to the game that you left", button="undo"),
        key("s", "set_up", "set up", "Set up another game"),
    )

    def __init__(self, saved_game: SavedGame, left: int | None = None) -> None:
        """Show a game. `left` is the key of an unfinished one whose place it has taken."""
        self.saved_game, self.game, self.left = saved_game, saved_game.game, left
        self.look = look_of(self.game)
        self.ABOUT = self.look.about(self.game) or reworded(self.ABOUT, self.game.words)
        self.GLOSSARY = {
            term: reworded(meaning, self.game.words)
            for term, meaning in TERMS.items()
            if self.look.has_beliefs(self.game)
        }
        self.beliefs = False
        self.feature_turn = 0
        self.aimed: int | None = None  # there is no cursor until someone reaches for one
        self.flipping: asyncio.TimerHandle | None = None
        self.hints: Sequence[Span] = ()

    def allows(self, action: str) -> bool:
        game = self.game
        needs = {
            "beliefs": self.look.has_beliefs(game),
            "more_features": self.look.pages_features(game),
            "undo_new": self.left is not None and not game.choices,
            "hint": self.saved_game.mode == "practice",
        }
        return needs.get(action, True)

    def live_keys(self) -> list[Key]:
        verb = self.verb().lower()
        digits = f"1-{self.game.arms}" if self.game.arms < 10 else "1-9,0"
        toss = key("", "", verb, f"{verb.title()}, or click a card", digits, button="")
        crowded = self.touch and self.narrow and self.allows("hint")  # set-up is in the menu too
        left_out = ["back", "set_up"] if crowded else ["back"]
        if self.allows("undo_new"):  # it takes the place of "new", so that no other button moves
            left_out.append("new_game")
        return [toss, *(each for each in super().live_keys() if each.action not in left_out)]

    def heading(self) -> str:
        game, words = self.game, self.game.words
        length = counted(game.horizon, words.pull, words.pulls)
        if words.title and words.story:
            return f"{words.title}: {length}"
        arms = f"{NUMBERS[game.arms - 2]} {plural(words.arm)},"
        opening = f"{words.title}:" if words.title else arms
        return f"{opening} {length}. Get as many {words.score} as you can."

    def score(self) -> str:
        """Return the figure for the top corner."""
        return scored(self.game.score, self.game.words)

    def verb(self) -> str:
        """Return what a click on a card does."""
        return "Toss" if self.game.words.pull == "toss" else "Choose"

    def story(self) -> str:
        """Return a line or two under the heading."""
        game, words = self.game, self.game.words
        waits = []
        if game.delay:
            waits.append(f"Results come {counted(game.delay, words.pull, words.pulls)} late.")
        if game.batch > 1:
            waits.append(f"Results come in batches of {game.batch}.")
        sentences = [words.story, *waits] if words.story or waits else [self.look.story(game)]
        if self.saved_game.mode == "practice":
            sentences.append(f"Practice: {'ask' if self.touch else 'press h'} for a hint.")
        return " ".join(filter(None, sentences))

    def invitation(self) -> str:
        """Return what to do, for someone who has yet to choose."""
        words, arms = self.game.words, self.game.arms
        coin = words.pull == "toss"
        one = f"{'an' if words.arm[0] in 'aeiou' else 'a'} {words.arm}"
        if self.touch:
            return f"Tap {one} to {'toss' if coin else 'choose'} it."
        keys = {2: "1 or 2", 3: "1, 2 or 3", 10: "1 to 9, or 0,"}.get(arms, f"1 to {arms}")
        return f"Press {keys} to {'toss' if coin else 'choose'} {one}."

    def draw(self, canvas: Canvas) -> None:
        """Draw the heading, the story, the cards and the ribbon of tosses.

        Short of room the ribbon goes, and the story is there only until the first toss.
        """
        game = self.game
        canvas = canvas.middle(max(44 * game.arms, 100), 44 if self.narrow else 34)
        canvas, goal = self._draw_heading(canvas)
        least = least_height(game.arms, canvas.width) if self.narrow else 6
        ample = max(least, min(5 * game.arms, 18 if game.arms < 5 else 20) if self.narrow else 9)
        arrival = Arrival(game) if game.context else None
        banner = 0
        if arrival:
            room = canvas.height - least if arrival.features else canvas.height - ample - 6
            banner = arrival.height(canvas.width, min(room, canvas.height // 3))
        story = f"{goal} {self.story()}".strip()
        rows, spare = rows_for(story, canvas.width), canvas.height - banner - ample
        foot = 0 if spare < 2 else 2 if self.narrow or spare < 5 else 3 if spare < 8 else 4
        fits = rows <= spare - foot
        height = canvas.height - banner - foot - (rows if fits else 0)
        across = cards_across(game.arms, canvas.width, height, self.narrow)
        if fits:
            rows += spare - foot - rows > 6 and not self.narrow
        elif game.choices:
            rows = 0
        else:
            needed = LEAST_HEIGHT * ceil(game.arms / across) + 1
            foot, rows = 0, max(min(rows, canvas.height - banner - needed), 0)
        canvas.part(0, 0, None, rows).paragraph(0, story, "muted")
        if arrival:
            arrival.draw(canvas.part(0, rows, None, banner), self.feature_turn)
        top = rows + banner
        if not game.choices and canvas.height - top > LEAST_HEIGHT * ceil(game.arms / across):
            foot = max(foot, 1)
        self.draw_cards(canvas.part(0, top, None, canvas.height - top - foot), across)
        if foot and not game.choices:
            canvas.centre(canvas.height - max(foot - 1, 1), (self.invitation(), "accent bold"))
        elif foot:
            marks = tuple(result_mark(game, outcome) for outcome in game.outcomes)
            ribbon = canvas.part(0, canvas.height - max(foot - 1, 2), None, 2)
            ribbon.stamp(draw_ribbon, bytes(game.choices), marks, game.horizon, game.words)

    def _draw_heading(self, canvas: Canvas) -> tuple[Canvas, str]:
        """Draw the heading, and return the room below it and any sentence that didn't fit."""
        game, words, heading = self.game, self.game.words, self.heading()
        now = f"{sentence(words.pull)} {min(len(game.choices) + 1, game.horizon)} of {game.horizon}"
        score = self.score(), "accent bold"
        title, _, goal = heading.partition(". ")
        if not self.narrow:
            room = canvas.right(0, (f"{now} · ", "muted"), score)
            whole = width_of(heading) < room
            canvas.write(0, 0, (fit(heading if whole else title, room - 1), "bold"))
            return canvas.part(0, 1), "" if whole else goal
        canvas.write(0, 0, (fit(title, canvas.width), "bold"))
        left, right = canvas.write(0, 1, now) + 1, canvas.right(1, score) - 1
        done = round((right - left) * len(game.choices) / game.horizon)
        canvas.write(left, 1, ("━" * done, "accent"), ("─" * (right - left - done), "faint"))
        return canvas.part(0, 2), goal

    def draw_cards(self, canvas: Canvas, across: int) -> None:
        game = self.game
        tallies = [self.look.tally(game, arm) for arm in range(game.arms)]
        places = places_for(canvas, game.arms, across, self.narrow)
        for place, tally, belief in zip(places, tallies, self._beliefs(tallies), strict=True):
            place.stamp(draw_card, self.card(tally, belief))
            name = arm_name(game.words, game.names, tally.arm)
            place.link(f"toss({tally.arm})", f"{self.verb()} {name}: {tally.described()}")

    def _beliefs(self, tallies: Sequence[Tally]) -> Sequence[Belief | None]:
        game = self.game
        if not (self.beliefs and self.look.has_beliefs(game)):
            return [None] * game.arms
        return self.look.beliefs(game, [tally.counts for tally in tallies])

    def card(self, tally: Tally, belief: Belief | None) -> Card:
        game, arm = self.game, tally.arm
        latest, there = game.choices[-1:] == [arm], game.is_open(arm)
        name = arm_name(game.words, game.names, arm)
        foot = " not here " if not there else "" if self.touch else f" press {(arm + 1) % 10} "
        ink = f"{hue(arm) if there else 'faint'} bold"
        if arm == self.aimed:
            foot, ink = " ▶ enter " if there else foot, f"{ink} reverse"
        notes: list[Span] = [] if game.binary else [tally.count()]
        if game.valued:
            notes.append((f"pays {scored(game.values[arm], game.words)}", "accent"))
        if self.saved_game.mode == "practice":
            notes.append(self.hints[arm] if self.hints else "")
        return Card(
            number=arm,
            name=f"{arm + 1} {name}" if game.names and (self.touch or self.narrow) else name,
            foot=(foot, ink),
            open=there,
            latest=latest,
            face=face_of(tally, EDGE_ON if latest and self.flipping else 1),
            tallies=tally.rows(),
            current=tally.current,
            marks=tally.marks(),
            secret=self.look.secret(game),
            notes=tuple(notes),
            belief=belief,
        )

    def announcement(self) -> str:
        game, words = self.game, self.game.words
        coming = f" {Arrival(game).in_words()}" if game.context else ""
        if not game.choices:
            return f"{self.heading().removesuffix('.')}.{coming}"
        outcomes, result = game.outcomes, "result to come"
        if len(outcomes) == len(game.choices):
            result = result_in_words(game, outcomes[-1])
        name = arm_name(words, game.names, game.choices[-1])
        made = f"{len(game.choices)} of {counted(game.horizon, words.pull, words.pulls)}"
        return f"{name}: {result}. {self.score()} after {made}.{coming}"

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
        elif self.app.motion and not (self.app.hurried or self.app.in_browser):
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
        """Ignore a paste, and aim at no coin, so that its line break tosses none."""
        self.aimed = None
        self.say("Pasted text is ignored here.")

    def _land(self) -> None:
        self.flipping = None
        self.redraw()

    def ending(self) -> Page:
        """Return the page that follows the last toss."""
        return self.app.page_at(goal_look(self.saved_game.goal).reveal_route, self.saved_game)

    def action_beliefs(self) -> None:
        self.beliefs = not self.beliefs

    def action_more_features(self) -> None:
        self.feature_turn += 1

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
                    (f"costs {loss:.2f} heads" if loss >= 0.005 else "almost as good", "muted")
                    if (loss := graded.next.loss(arm))
                    else ("★ best", "accent bold")
                    for arm in range(game.arms)
                ]

        self.later(
            lambda: in_thread(lambda _: review(choices, outcomes, game.arms, game.horizon)), show
        )

    def action_new_game(self) -> None:
        left = self.saved_game.key if self.game.choices else self.left
        self.app.go(game_page(self.app, self.saved_game.again(self.app.max_tosses), left))

    def action_undo_new(self) -> None:
        if self.left is not None and (game := self.app.history.game(self.left)):
            self.app.go(page_for(self.app, game))

    def action_set_up(self) -> None:
        self.app.open("set up form")


def resume_or_deal(app: GameApp) -> Page:
    """Return the game that was played last, if it is unfinished, or else a new one."""
    return resumed(app) or PlayPage(SavedGame.new(app.history))


def usual_game(app: GameApp) -> Page:
    return resumed(app, from_entry("play")) or PlayPage(SavedGame.new(app.history))


def practice(app: GameApp) -> Page:
    page = resumed(app, from_entry("practice"))
    return page or PlayPage(SavedGame.new(app.history, mode="practice"))
