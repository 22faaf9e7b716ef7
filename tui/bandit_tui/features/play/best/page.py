"""The tosses of Find the best coin, and the answer. Neither page is handed a mean or the seed."""

from dataclasses import replace

from bandit_engine.core import BestArm
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import arm_name, reworded
from bandit_tui.features.common.kinds.beliefs import Belief
from bandit_tui.features.common.kinds.tally import Tally
from bandit_tui.features.common.resuming import from_entry, resumed
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.cards import Card, cards_across
from bandit_tui.features.play.page import PlayPage
from bandit_tui.store.games import Answer
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import fit
from bandit_tui.ui.wording import counted

LEVELS = 0.5, 0.65, 0.8, 0.9, 0.99  # of sureness, above that of a blind guess


class BestCoinPage(PlayPage):
    ABOUT = (
        "Each coin has its own hidden chance of heads. Heads don't count here: use your tosses to "
        "find out which coin is best. After the last one you name it, and say how sure you are."
    )

    def __init__(self, saved_game: SavedGame, left: int | None = None) -> None:
        super().__init__(saved_game, left)
        self.GLOSSARY = {"belief": (self.GLOSSARY or {})["belief"]}

    def allows(self, action: str) -> bool:
        return action != "set_up" and super().allows(action)

    def heading(self) -> str:
        return reworded("Find the best coin", self.game.words)

    def story(self) -> str:
        text = "Heads don't count. After the last toss, name the coin that you think is best."
        return reworded(text, self.game.words)

    def score(self) -> str:
        return f"{self.game.horizon - len(self.game.choices)} left"

    def ending(self) -> Page:
        return AnswerPage(self.saved_game)


class AnswerPage(BestCoinPage):
    """Naming the best coin. A digit only selects it, so one key too many gives no answer."""

    ABOUT = (
        "Name the coin that you think has the highest chance of heads, and say how sure you are. "
        "80% means that you would be right in 8 of 10 games like this one."
    )
    KEYS = keymap(
        key("enter", "answer", "reveal", "Give this answer", button="Reveal", main=True),
    )

    def __init__(self, saved_game: SavedGame) -> None:
        super().__init__(saved_game)
        guess = round(1 / self.game.arms, 2)
        self.levels = [guess, *(level for level in LEVELS if level > guess)]
        self.named: int | None = None
        self.level: int | None = None

    def action_for(self, name: str) -> str | None:
        if name == "escape" and self.named is not None:
            return "unname"
        return super().action_for(name)

    def live_keys(self) -> list[Key]:
        toss, *others = super().live_keys()
        keys = [toss]
        if self.named is not None:
            keys.append(key("", "", "how sure", "Say how sure you are", "←→", button=""))
        waiting = ["aim(1)"] * (self.named is not None) + ["answer"] * (self.level is None)
        return keys + [each for each in others if each.action not in waiting]

    def verb(self) -> str:
        return "Name"

    def card(self, tally: Tally, belief: Belief | None) -> Card:
        card, arm = super().card(tally, belief), tally.arm
        foot = (" ▶ your answer ", f"{hue(arm)} bold reverse") if arm == self.named else card.foot
        face = replace(card.face, words=("?",), solid=arm == self.named)
        return replace(card, latest=arm == self.named, foot=foot, face=face)

    def question(self) -> str:
        words = self.game.words
        if self.named is None:
            return f"Which {words.arm} is best?"
        name = arm_name(words, self.game.names, self.named)
        return f"How sure are you of {name if self.game.names else name.lower()}?"

    def announcement(self) -> str:
        return self.question() if self.level is None else f"{self.levels[self.level]:.0%} sure."

    def draw(self, canvas: Canvas) -> None:
        game, words = self.game, self.game.words
        canvas = canvas.middle(max(44 * game.arms, 100), 44 if self.narrow else 34)
        made = counted(game.horizon, words.pull, words.pulls)
        canvas.write(0, 0, (self.heading(), "bold"))
        canvas.right(0, (made if self.narrow else f"All {made} made", "muted"))
        foot = 6 if canvas.height >= 22 else 4
        cards = canvas.part(0, 1, None, canvas.height - 1 - foot)
        self.draw_cards(cards, cards_across(game.arms, cards.width, cards.height, self.narrow))
        self._draw_question(canvas.part(0, canvas.height - foot + (foot > 4), None, 4))

    def _draw_question(self, canvas: Canvas) -> None:
        canvas.centre(0, (fit(self.question(), canvas.width), "accent bold"))
        if self.named is None:
            how = "Tap it." if self.touch else "Press its number."
            canvas.centre(2, (how, "muted"))
            return
        row = canvas.part(0, 1).middle(10 * len(self.levels))
        places = row.part(0, 0 if self.touch else 1, None, 1 + self.touch).columns(
            len(self.levels), 0
        )
        for level, place in enumerate(places):
            look = "chosen" if level == self.level else "button"
            pointer = "▶" * (level == self.level and not canvas.in_browser)
            place.button(f"rate({level})", f"{pointer}{self.levels[level]:.0%}", look)
        row.write(1, 2, ("a guess", "muted"))
        row.right(2, ("all but certain", "muted"), margin=1)

    def action_toss(self, arm: int) -> None:
        if arm < self.game.arms:
            self.named, self.aimed = arm, None

    def action_unname(self) -> None:
        self.named = self.level = None

    def action_rate(self, level: int) -> None:
        self.level = level

    def action_aim(self, by: int) -> None:
        if self.named is None:
            super().action_aim(by)
        else:
            self.level = min(
                max(0 if self.level is None else self.level + by, 0), len(self.levels) - 1
            )

    def action_answer(self) -> None:
        """Take the next step: to a coin, to how sure, and then to the reveal."""
        self.app.ignore_held_enter()
        if self.named is None:
            self.action_toss_aimed()
        elif self.level is None:
            self.say("Say how sure you are, with ← and →.")
        else:
            self.saved_game.name_best(Answer(self.named, self.levels[self.level]))
            self.app.hold_frame(self.saved_game.synced())
            self.app.switch(PlayPage.ending(self))


def go_on(app: GameApp, saved_game: SavedGame, left: int | None = None) -> Page:
    """Return the page on which a game goes on: its tosses, or else its answer."""
    return AnswerPage(saved_game) if saved_game.game.over else BestCoinPage(saved_game, left)


def find_the_best(app: GameApp) -> Page:
    page = resumed(app, from_entry(BestArm.name))
    return page or BestCoinPage(SavedGame.new(app.history, goal=BestArm()))
