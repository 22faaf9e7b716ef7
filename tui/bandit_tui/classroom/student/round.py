"""A round as a student meets it: the game, the wait, and the reveal."""

from time import monotonic

from bandit_engine.core import BanditError
from bandit_engine.running import Reveal, Trace
from bandit_tui.classroom.room.results import Results
from bandit_tui.classroom.student.round_game import RoundGame
from bandit_tui.classroom.student.tally import draw_tally
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.play.page import PlayPage
from bandit_tui.features.play.reveal import RevealPage
from bandit_tui.features.review.page import ReviewPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.wording import short

DEAF_SECONDS = 1.0


def round_page(saved_game: RoundGame) -> Page:
    state, over = saved_game.round.state, saved_game.game.over
    if state == "open" and not over:
        return RoundPage(saved_game)
    return RoundRevealPage(saved_game) if state == "revealed" and over else TallyPage(saved_game)


class RoundPage(PlayPage):
    ABOUT = (
        "The whole class has these coins, but each has them in another order, so a "
        "neighbour's coin 1 may not be yours. You get one try. If your connection drops, come back "
        "with your personal code and you are at the same toss."
    )
    saved_game: RoundGame
    _deaf_until = 0.0

    def ignore_keys_briefly(self) -> None:
        """Keys meant for the game that the round interrupted mustn't cost tosses."""
        self._deaf_until = monotonic() + DEAF_SECONDS

    def allows(self, action: str) -> bool:
        return action not in ("new_game", "set_up", "hint")

    def heading(self) -> str:
        return f"Round {self.saved_game.round.number} · {super().heading()}"

    def story(self) -> str:
        return f"{super().story()} Your personal code is {self.saved_game.student.code}.".strip()

    def action_toss(self, arm: int) -> None:
        if monotonic() < self._deaf_until:
            self.ignore_keys_briefly()
            raise BanditError("A class round has begun, with new coins. Wait a second, then toss.")
        super().action_toss(arm)

    def ending(self) -> Page:
        return TallyPage(self.saved_game)


class TallyPage(Page):
    """For a round that is closed or already played, and after the reveal if it is unfinished."""

    ABOUT = (
        "What you saw in this round. The true chances, the replay and the review come when your "
        "teacher reveals the round: they open by themselves, even if you are practising."
    )
    KEYS = keymap(
        key("enter", "replay", "replay", "Watch the algorithms replay it"),
        key("r", "review", "review", "Grade every toss"),
    )

    def __init__(self, saved_game: RoundGame) -> None:
        self.saved_game, self.game = saved_game, saved_game.game
        self.revealed = saved_game.revealed
        self.outcomes = self.game.outcomes
        if self.revealed:  # with the outcomes that a delay was still holding back
            self._played = Trace.of_person(saved_game.entry.deal, tuple(self.game.choices)).extend()
            self.outcomes = self._played.outcomes.tolist()

    def allows(self, action: str) -> bool:
        needs = {"replay": self.revealed, "review": self.revealed and bool(self.game.choices)}
        return needs.get(action, True)

    def draw(self, canvas: Canvas) -> None:
        draw_tally(canvas, self.saved_game, self.outcomes, self.revealed)

    def announcement(self) -> str:
        state = "is revealed" if self.revealed else "is over for you. The reveal comes next"
        return f"Round {self.saved_game.round.number} {state}."

    def action_replay(self) -> None:
        seat = Seat(tuple(self.game.choices)) if self.game.choices else None
        self.app.open("replay", self.saved_game.entry.deal, (), seat)

    def action_review(self) -> None:
        played = self._played
        totals = played.total_reward[-1], played.regret[-1], played.pseudo_regret[-1]
        opening = Reveal(played.deal, tuple(self.game.choices), played.outcomes.tolist(), *totals)
        self.app.push(OpeningReviewPage(opening))


class OpeningReviewPage(ReviewPage):
    """The review of a game that stopped short."""

    def allows(self, action: str) -> bool:
        return action != "luck" and super().allows(action)

    def action_step(self, by: int) -> None:
        super().action_step(min(by, len(self.reveal.choices) - 1 - self.cursor))


def ordinal(number: int) -> str:
    special = {1: "st", 2: "nd", 3: "rd"} if number % 100 not in (11, 12, 13) else {}
    return f"{number}{special.get(number % 10, 'th')}"


class RoundRevealPage(RevealPage):
    saved_game: RoundGame
    _rank = ""

    def on_open(self) -> None:
        super().on_open()
        self.later(
            lambda: self.saved_game.room.results(self.saved_game.round), self._place, "class"
        )

    def _place(self, results: Results) -> None:
        words, count = self.coins.words, len(results.standings)
        for standing in results.standings:
            if standing.student is self.saved_game.student:
                score, skill = (ordinal(results.place(standing, by)) for by in (False, True))
                mean = short(sum(results.scores) / len(results.scores), 1)
                luck = "" if results.round.same_luck else " (partly luck)"
                self._rank = (
                    f"Round {results.round.number}: {score} of {count} by {words.score}"
                    f"{luck}, {skill} by skill. Class mean {mean}."
                )

    def allows(self, action: str) -> bool:
        return action != "new_game" and super().allows(action)

    def footnote(self) -> str:
        rank = self._rank or f"Round {self.saved_game.round.number}."
        return f"{rank}  {self.saved_game.renumbering}".strip()
