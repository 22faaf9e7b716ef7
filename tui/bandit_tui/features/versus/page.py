"""A match against an algorithm, over several games on shared tapes."""

from dataclasses import replace

from bandit_engine.algorithms import line_up, player
from bandit_engine.analysis import FEWEST_PAIRS
from bandit_engine.core import BanditError
from bandit_engine.environments import Instance
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.common.resuming import from_entry
from bandit_tui.features.common.saved_game import GIVEN_UP, TOSSES, SavedGame
from bandit_tui.features.common.sections import PagePart
from bandit_tui.features.picker.page import draw_about
from bandit_tui.features.play.page import PlayPage
from bandit_tui.features.play.reveal import RevealPage
from bandit_tui.features.versus.match import MAX_GAMES, Match, Side
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.text import fit
from bandit_tui.ui.wording import counted

# Weakest first, by expected heads in the usual game.
LADDER = "random ucb eg1 eg3 ucb-horizon wsls eg2 thompson softmax kl-ucb greedy optimal"
SCORE_MARGINS = 22, 16, 8, 0  # from the right, of each side's heads and then its cost


def _figures(yours: Side, theirs: Side) -> list[str]:
    return [str(yours.heads), str(theirs.heads), f"{yours.loss:.2f}", f"{theirs.loss:.2f}"]


class MatchGamePage(PlayPage):
    KEYS = keymap(key("x", "give_up", "give up", "Give up this match"))

    def __init__(self, match: Match, saved_game: SavedGame) -> None:
        super().__init__(saved_game)
        self.match = match

    def allows(self, action: str) -> bool:
        return action not in ("new_game", "set_up") and super().allows(action)

    def heading(self) -> str:
        match = self.match
        return f"Game {len(match.yours) + 1} of {match.games} against {match.opponent.title}"

    def story(self) -> str:
        yours, theirs = self.match.totals()
        score = f"Heads so far: you {yours.heads}, {self.match.opponent.title} {theirs.heads}. "
        lead = score if self.match.yours else "Get more heads than it does. "
        return f"{lead}It plays the same coins, out of sight."

    def ending(self) -> Page:
        self.match.add_game(self.saved_game)
        return MatchRevealPage(self.saved_game, self.match)

    def action_give_up(self) -> None:
        if self.saved_game.key is not None:
            self.saved_game.mark(GIVEN_UP)
        self.app.go(OpponentPage())


class MatchRevealPage(RevealPage):
    KEYS = keymap(
        key("n", "new_game", "next", "Play the next game, or a new match", main=True),
        key("enter", "replay", "replay", "Watch your opponent replay it"),
    )

    def __init__(self, saved_game: SavedGame, match: Match) -> None:
        super().__init__(saved_game)
        self.match = match

    def live_keys(self) -> list[Key]:
        button = "New match" if self.match.over else "Next game"
        return [replace(each, button=button) if each.main else each for each in super().live_keys()]

    def remarks(self) -> list[str]:
        match = self.match
        left = counted(match.games - len(match.yours), "game")
        return match.verdict() if match.over else [f"{left} to go."]

    def next_step(self) -> tuple[str, str]:
        coming = "a new match" if self.match.over else f"game {len(self.match.yours) + 1}"
        return "new_game", f"Press n for {coming}"

    def standings(self) -> PagePart:
        return PagePart(self._draw_score, min(len(self.match.yours), 5) + 5, self.match.games + 5)

    def _draw_score(self, canvas: Canvas) -> None:
        match = self.match
        inside = canvas.box(f"Against {match.opponent.title}", "final" * match.over)
        pairs = list(enumerate(zip(match.yours, match.theirs, strict=True), 1))
        rows = [
            (f"Game {game}", _figures(*sides), "")
            for game, sides in pairs[-max(inside.height - 3, 1) :]
        ]
        to_play = range(len(pairs) + 1, match.games + 1)[: inside.height - 3 - len(rows)]
        rows += [(f"Game {game}", ["·"] * 4, "faint") for game in to_play]
        rows = [
            ("", ["you", "it"] * 2, "muted"),
            *rows,
            ("Total", _figures(*match.totals()), "accent bold"),
        ]
        table = inside.middle(34, len(rows) + 1)
        table.right(0, ("heads won", "bold"), margin=SCORE_MARGINS[1])
        table.right(0, ("cost, in heads", "bold"))
        for y, (label, figures, ink) in enumerate(rows, 1):
            table.write(0, y, (label, ink))
            for figure, margin in zip(figures, SCORE_MARGINS, strict=True):
                table.right(y, (figure, ink), margin=margin)

    def action_replay(self) -> None:
        self.app.open("replay", self.deal, [self.match.opponent], Seat(self.reveal.choices))

    def action_new_game(self) -> None:
        match = self.match
        self.app.go(
            OpponentPage() if match.over else MatchGamePage(match, match.deal(self.app.history))
        )


class OpponentPage(ListPage):
    app: GameApp
    ABOUT = (
        "You and the algorithm play the same coins with the same luck, game after game. The "
        "verdict gives heads, which are mostly luck, and what each side's choices cost, which is "
        "skill. A margin counts as real if a paired t-test passes at the 5% level."
    )
    KEYS = keymap(
        key("enter", "open", "start", "Start the match", button=""),
        key("left,minus", "lengthen(-1)", button="− games"),
        key("right,plus", "lengthen(1)", "games", "Fewer or more games", "←→", "+ games"),
        key("u", "take_up", "undo", "Go back to the match that you gave up", button=""),
    )

    def __init__(self) -> None:
        usual = {who.name: who for who in line_up(Instance.uniform(3), TOSSES)[0]}
        self.opponents = [usual.get(name) or player(name) for name in LADDER.split()]
        self.games = 5
        self.given_up: GameRecord | None = None

    def on_open(self) -> None:
        last = self.app.history.latest(from_entry("versus"))
        self.given_up = last if last and GIVEN_UP in last.marks else None

    def allows(self, action: str) -> bool:
        return action != "take_up" or self.given_up is not None

    @property
    def count(self) -> int:
        return len(self.opponents)

    def draw(self, canvas: Canvas) -> None:
        """Draw the opponents, and their details unless a tap would start the match at once."""
        details = 0 if self.touch or canvas.height < 18 else 8 if self.narrow else 6
        canvas = canvas.middle(
            110, (2 if self.touch or self.narrow else 1) * self.count + 4 + details
        )
        games = f"a match of {self.games} games", "accent bold"
        draw_title(canvas, "Versus", "", games)
        if self.given_up:
            offer = canvas.part(0, 0, None, 2)
            offer.write(0, 1, ("Match given up. ", "muted"), ("Undo", "accent bold"))
            offer.link("take_up", "Undo: go back to the match that you gave up")
        else:
            canvas.write(
                0, 1, (f"{'Tap' if self.touch else 'Choose'} an opponent. Weakest first:", "muted")
            )
        self.draw_items(canvas.part(0, 2, None, canvas.height - 2 - details))
        if details:
            draw_about(canvas.part(0, canvas.height - details), self.opponents[self.cursor])

    def draw_item(self, canvas: Canvas, item: int) -> None:
        who = self.opponents[item]
        canvas.write(0, 0, (who.title, "bold" if item == self.cursor or self.touch else ""))
        place = canvas.part(0, 1) if self.narrow else canvas.part(22, 0)
        place.write(0, 0, (fit(who.algorithm.gist, place.width), "muted"))

    def action_lengthen(self, by: int) -> None:
        self.games = min(max(self.games + by, FEWEST_PAIRS), MAX_GAMES)

    def action_open(self) -> None:
        match = Match(self.opponents[self.cursor], self.games)
        self.app.go(MatchGamePage(match, match.deal(self.app.history)))

    def action_take_up(self) -> None:
        if self.given_up:
            self.app.go(resume_match(self.app, self.given_up))


def resume_match(app: GameApp, game: GameRecord) -> Page:
    """Return the page of an unfinished game of a match."""
    found = Match.resume(app.history, game)
    if found:
        return MatchGamePage(*found)
    page = PlayPage(SavedGame.reopen(app.history, game))
    page.notice = "This unfinished game was part of a match that has ended."
    return page


def choose_opponent(app: GameApp) -> Page:
    """Return the unfinished match, or else the list of opponents."""
    page, last = OpponentPage(), app.history.latest(from_entry("versus"))
    if last and GIVEN_UP not in last.marks:
        try:
            if found := Match.resume(app.history, last):
                return MatchGamePage(*found)
        except BanditError as error:
            page.notice = str(error)
    return page
