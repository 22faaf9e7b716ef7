"""After the last toss: the true coins, how well the player chose, and a few rivals."""

from bandit_engine.analysis import Review, review
from bandit_engine.running import Halt
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import reworded, scored
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.resuming import game_page
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.common.sections import GAP, PagePart, SectionsPage
from bandit_tui.features.play.ranking import (
    PLAYING,
    REPLAY,
    RIVALS,
    RankingPage,
    RivalScores,
    score_of,
)
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.lettering import draw_large
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import counted, ordinal

COST = "Your choices cost you {:.2f} heads, compared with perfect play."
PERFECT = "You chose perfectly: nobody could have done better without luck."
SIDE_BY_SIDE = 78  # the fewest columns for both boxes


class RevealPage(SectionsPage):
    app: GameApp
    ABOUT = (
        "The true chances, beside what you saw. Every algorithm played the same coins with the "
        "same luck: the third toss of coin 2 falls the same way for everyone. One game is still "
        "mostly luck; the review tells you how well you chose."
    )
    WIDEST = 104
    KEYS = keymap(
        REPLAY,
        key("r", "review", "review", "Grade every toss"),
        key("a", "ranking", "ranking", "See all algorithms, and regret"),
        key("n", "new_game", "new game", "Start a new game", button="new"),
        key("l", "luck", "was it luck?", "See 1,000 more games of luck", button="luck?"),
    )

    def __init__(self, saved_game: SavedGame) -> None:
        self.saved_game, self.reveal = saved_game, saved_game.game.reveal()
        self.deal, self.coins = self.reveal.deal, self.reveal.deal.coins
        self.ranking = self.rivals = RivalScores()
        self.gradable = not saved_game.ungradable()
        self.graded: Review | None = None
        self.look = look = look_of(self.coins)
        self.truth = look.truth(self.reveal)
        self.ABOUT, self.GLOSSARY = look.about(saved_game.game) or self.ABOUT, look.glossary

    def on_open(self) -> None:
        if self.app.hurried:
            self.later(self._rivals_first, self._keep_ranking)
            return
        if self.gradable:
            self.later(lambda: self.app.compute(self._grade), self._keep_grade, group="grade")
        self.later(lambda: self.app.compute(self._rank), self._keep_ranking)

    async def _rivals_first(self) -> RivalScores:
        """Show the grade and the rivals in one frame, and return the whole ranking when idle."""
        graded, self.rivals = await self.app.compute(
            lambda halt: (self._grade(halt) if self.gradable else None, self._rank(halt, True))
        )
        if graded:
            self._keep_grade(graded)
        self.redraw()
        return await self.app.compute_ahead(self._rank)

    def _grade(self, halt: Halt) -> Review:
        reveal, deal = self.reveal, self.deal
        return review(reveal.choices, reveal.outcomes, deal.instance.arms, deal.horizon)

    def _rank(self, halt: Halt, rivals_only: bool = False) -> RivalScores:
        return RivalScores.of(self.reveal, self.app.players, halt, rivals_only)

    def _keep_ranking(self, ranking: RivalScores) -> None:
        self.ranking, self.rivals = ranking, ranking.among_rivals()

    def _keep_grade(self, graded: Review) -> None:
        self.graded = graded
        if self.saved_game.key is not None:
            self.saved_game.history.grade(self.saved_game.key, graded.total_loss)

    def allows(self, action: str) -> bool:
        return self.coins.luck_varies if action == "luck" else super().allows(action)

    def live_keys(self) -> list[Key]:
        """Offer no review that would be refused, and no way back that only leads to the menu."""
        offered = {"review": self.gradable, "back": self.touch or len(self.app.pages) > 1}
        return [each for each in super().live_keys() if offered.get(each.action, True)]

    def announcement(self) -> str:
        words = self.coins.words
        got = f"You got {scored(self.reveal.reward, words)} in {self._length()}."
        return f"{got} {self.truth.moral()}".strip()

    def _length(self) -> str:
        return counted(self.deal.horizon, self.coins.words.pull, self.coins.words.pulls)

    def verdict(self) -> str:
        """Return a sentence on how well the player chose, once that is known."""
        if not self.gradable:
            return self.truth.verdict()
        if self.graded is None:
            return ""
        loss = self.graded.total_loss
        return reworded(COST.format(loss), self.coins.words) if loss else PERFECT

    def next_step(self) -> tuple[str, str]:
        """Return the action to suggest on a keyboard, and the words for it."""
        return "replay", "Press enter to watch the replay"

    def remarks(self) -> list[str]:
        """Return the paragraphs to go under the boxes."""
        return [self.truth.moral(), *(self.ranking.notes if self.app.players else ())]

    def sections(self, width: int, height: int) -> list[PagePart]:
        verdict = self.verdict()
        rows = rows_for(verdict or COST, width)  # so that nothing moves when it comes
        heading = PagePart(self.draw_heading, 1, 4 if height >= 36 else 1)
        sentence = PagePart(lambda canvas: canvas.paragraph(0, verdict, centred=True), rows)
        least, most = self.truth.heights()
        truth = PagePart(
            lambda canvas: self.truth.draw(canvas.box(self.truth.title())),
            least + 2,
            most + 4,
            self.coins.arms,
        )
        standings = self.standings()

        def draw_both(canvas: Canvas) -> None:
            left, right = canvas.columns(2, 2)
            truth.draw(left)
            standings.draw(right)

        both = PagePart(
            draw_both, max(min(truth.least, 12), standings.least), max(truth.most, standings.most)
        )
        remarks = [PagePart.of_text(text, width) for text in self.remarks() if text]
        button = PagePart(lambda canvas: canvas.button(*self.next_step(), "main"), 1)
        return [
            *(heading, sentence, GAP),
            *([truth, standings] if width < SIDE_BY_SIDE else [both]),
            *[GAP] * bool(remarks),
            *remarks,
            *([] if self.touch else [GAP, button, GAP]),
        ]

    def draw_heading(self, canvas: Canvas) -> None:
        score = scored(self.reveal.reward, self.coins.words)
        if canvas.height >= 4:
            draw_large(canvas, 0, score.upper(), 1, "accent")
        rest = f" in {self._length()}.", "bold"
        canvas.centre(canvas.height - 1, ("You got ", "bold"), (score, "accent bold"), rest)

    def standings(self) -> PagePart:
        return PagePart(self._draw_rivals, 2 * RIVALS + 3, 3 * RIVALS + 5, RIVALS)

    def _draw_rivals(self, canvas: Canvas) -> None:
        traces, places = self.rivals.traces, self.rivals.places()
        inside = canvas.box(f"Algorithms, {self.look.standings}")
        if not traces:
            inside.centre(inside.height // 2, (PLAYING, "muted"))
            return
        gap = inside.height >= 3 * len(traces) - 2
        inside = inside.middle(inside.width, (2 + gap) * len(traces) - 1 - gap)
        scores = {trace: scored(score_of(trace), self.coins.words) for trace in traces}
        room = inside.width - 4 - max(map(width_of, scores.values()))
        titles = dict(zip(traces, fit_apart([trace.title for trace in traces], room), strict=True))
        y = 0
        for place, trace in places:
            yours = trace is traces[0]
            ink = "accent bold" if yours else "bold"
            inside.write(0, y, (str(place), ink if yours else "muted"))
            inside.write(3, y, (self._place(room - 1) if yours else titles[trace], ink))
            inside.right(y, (scores[trace], ink if yours else ""))
            if not yours:
                gist: Span = fit(trace.algorithm.gist, inside.width - 3), "muted"
                inside.write(3, y + 1, gist)
            y += 2 - yours + gap

    def _place(self, width: int) -> str:
        """Return the player's place among the rivals, in words that fit the width."""
        places = self.rivals.places()
        place = next(place for place, trace in places if trace is self.rivals.traces[0])
        joint = "joint " * (sum(other == place for other, _ in places) > 1)
        among = f"{ordinal(place)} of {len(places)}"
        forms = f"You came {joint}{among}", f"You came {among}"
        return next(
            (form for form in forms if width_of(form) <= width), fit(f"You: {among}", width)
        )

    def action_replay(self) -> None:
        self.ranking.replay(self.app, self.reveal)

    def action_ranking(self) -> None:
        self.app.push(RankingPage(self.saved_game, self.ranking))

    def action_review(self) -> None:
        self.app.open("review", self.reveal)

    def action_luck(self) -> None:
        self.app.open("luck", self.reveal)

    def action_new_game(self) -> None:
        self.app.go(game_page(self.app, self.saved_game.again(self.app.max_tosses)))
