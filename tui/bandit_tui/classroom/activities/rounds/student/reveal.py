"""A revealed round on a student's screen. A whole class opens it at once, so it must be cheap."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from bandit_tui.classroom.activities.rounds.histogram import (
    draw_score_axis,
    score_bins,
    score_range,
)
from bandit_tui.classroom.activities.rounds.results import RoundResults, known_results, results_of
from bandit_tui.classroom.activities.rounds.student.game import RoundGame
from bandit_tui.classroom.activities.rounds.student.tally import (
    draw_score,
    seen_in_words,
    what_you_got,
)
from bandit_tui.classroom.activities.rounds.truth import Case
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.coin import arm_name, chance_of
from bandit_tui.features.common.kinds.truth import percent
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.play.ranking import RivalScores
from bandit_tui.features.review.page import ReviewPage
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import ordinal, short

LEAST_HISTOGRAM = 6  # rows, with its frame


class CoinRow(NamedTuple):
    """A coin in the list or, with no `arm`, a heading over some coins."""

    name: str
    arm: int | None = None
    mean: float | None = None
    best: bool = False
    seen: Sequence[float] = ()


class RoundRevealPage(Page):
    app: GameApp
    ABOUT = (
        "The true chances beside what you saw, and your place in the class. Everyone had the coins "
        "in another order, so from now on they have the class's numbers, as on the projector. "
        "Skill is the expected heads that your choices gave up, whatever luck then did."
    )
    KEYS = keymap(
        key("enter", "replay", "replay", "Watch the algorithms replay it", main=True),
        key("r", "review", "review", "Grade every toss"),
        key("a", "algorithms", "algorithms", "Rank the algorithms on your luck", button="ranking"),
        key("l", "luck", "was it luck?", "See 1,000 more games of luck", button="luck"),
    )

    def __init__(self, saved_game: RoundGame) -> None:
        self.saved_game, self.game, self.round = saved_game, saved_game.game, saved_game.round
        self.played = self.game.so_far()
        self.results = known_results(self.round)
        self.ranking = RivalScores()
        self.rows = self._coin_rows(self.round.truth.cases)

    def on_open(self) -> None:
        if self.results is None:
            self.later(self._results_in_turn, self._keep)
        if self.game.over and not self.round.same_luck:  # on one luck, all share one replay
            self.later(self._prepare_replay, lambda _: None, "ahead")

    async def _prepare_replay(self) -> None:
        """Play the algorithms while this page is read, since a class opens its replays together."""
        await results_of(self.round)
        self.ranking = await self.app.compute_ahead(partial(RivalScores.of, self.played, ()))

    async def _results_in_turn(self) -> RoundResults:
        results = await results_of(self.round)
        await self.app.frame_turn()
        return results

    def _keep(self, results: RoundResults) -> None:
        self.results = results

    def allows(self, action: str) -> bool:
        over = self.game.over
        needs = {"review": bool(self.game.choices), "algorithms": over, "luck": over}
        return needs.get(action, True)

    def _coin_rows(self, cases: Sequence[Case]) -> list[CoinRow]:
        game, played, rows = self.game, self.played, []
        for case in cases:
            seen: list[list[float]] = [[] for _ in case.worths]
            for t in case.tosses:
                if t < len(played.choices):
                    seen[played.choices[t]].append(played.outcomes[t])
            rows += [CoinRow(case.label)] if case.label else []
            for arm, (worth, value) in enumerate(zip(case.worths, game.values, strict=True)):
                name = arm_name(game.words, game.names, arm) + f" ×{value:g}" * game.valued
                mean = None if worth is None else worth / value
                name = f"{arm + 1} {name}" if game.names else name
                rows.append(CoinRow(name, arm, mean, arm in case.best, seen[arm]))
        return rows

    def _places(self) -> list[str]:
        results = self.results
        if results is None or not (standing := results.by_student.get(self.saved_game.student)):
            return []
        score, skill = (ordinal(results.place(standing, by)) for by in (False, True))
        luck = "" if self.round.same_luck else " (partly luck)"
        count = len(results.standings)
        return [
            f"{score} of {count} by {self.game.words.score}{luck},",
            f"{skill} by skill: how well you chose.",
        ]

    def announcement(self) -> str:
        got = what_you_got(self.saved_game, self.played.reward)
        return " ".join([f"Round {self.round.number} is revealed.", got, *self._places()])

    def draw(self, canvas: Canvas) -> None:
        """Draw the page. Short of room, the large score goes, then the class's scores."""
        canvas, stacked = canvas.middle(110, 40 if self.narrow else 32), self.narrow
        foot = self._draw_foot(canvas)
        canvas = canvas.part(0, 0, None, canvas.height - foot)
        truth_rows = self._rows_needed(2) + 2
        panels = truth_rows + LEAST_HISTOGRAM if stacked else max(truth_rows, LEAST_HISTOGRAM + 2)
        spare = canvas.height - panels - 4
        scale = 2 if spare >= 14 and not stacked else int(spare >= 5)
        y = draw_score(canvas, self.saved_game, "revealed", self.played.reward, scale)
        for row, line in enumerate(self._places() if stacked else [" ".join(self._places())], y):
            canvas.centre(row, (fit(line, canvas.width), "accent"))
        body = canvas.part(0, y + (2 if stacked or spare > 0 else 1))
        if not stacked:
            left, right = body.columns(2)
        elif body.height >= truth_rows + LEAST_HISTOGRAM:
            with_bars = self._rows_needed(3) + 2
            truth_rows = with_bars if body.height > with_bars + LEAST_HISTOGRAM else truth_rows
            left, right = body.part(0, 0, None, truth_rows), body.part(0, truth_rows)
        else:
            left, right = body, None
        truth = chance_of(self.game.words, self.game.valued)
        self._draw_rows(left.box(f"The true {truth if self.game.binary else 'means'}"))
        if right:
            self._draw_class(right)

    def _draw_foot(self, canvas: Canvas) -> int:
        """Draw the round's moral and the next step, if there is room. Return their height."""
        headline, _ = self.round.truth.moral
        moral = headline and f"{headline}."
        step = "" if self.touch else "Enter: watch the algorithms play it."
        rows = rows_for(moral, canvas.width) + bool(step)
        if canvas.height - rows < self.game.arms + 7:
            return 0
        y = canvas.paragraph(canvas.height - rows, moral, centred=True)
        canvas.centre(y, (step, "accent bold"))
        return rows

    def _rows_needed(self, pitch: int) -> int:
        return sum(1 if row.arm is None else pitch for row in self.rows)

    def _draw_rows(self, canvas: Canvas) -> None:
        """Give each coin up to four rows: its truth, what the student saw, a bar and a gap."""
        rows, pitches = self.rows, (4, 3, 2) if self.game.bounded else (3, 2)
        pitch = next((n for n in pitches if self._rows_needed(n) <= canvas.height), 1)
        if len(rows) > canvas.height and len(self.round.truth.cases) > 1:
            best = [row for row in rows if row.best or row.arm is None]
            # Each heading, with the first of its best coins.
            rows = [row for pair in pairwise(best) if pair[0].arm is None for row in pair]
        y = max(canvas.height - self._rows_needed(pitch) + (pitch == 4), 0) // 2
        for row in rows:
            if row.arm is None:
                canvas.write(0, y, (fit(row.name, canvas.width), "bold"))
            else:
                self._draw_coin(canvas.part(0, y, None, pitch), row, row.arm)
            y += 1 if row.arm is None else pitch

    def _as_seen(self, row: CoinRow, arm: int, width: int) -> list[Span]:
        """Say which of the student's coins this was and what it gave, as fully as fits."""
        game, yours = self.game, self.saved_game.entry.order.index(arm) + 1
        full, brief = (seen_in_words(game, row.seen, brief) for brief in (False, True))
        was = f"was your {game.words.arm} {yours}: "
        ways = [(was, full), (was, brief), (f"your {yours}: ", brief), (f"was your {yours}", "")]
        which, seen = next((way for way in ways if width_of(*way) <= width), ways[-1])
        return [(which, "muted"), seen] if game.choices else []

    def _draw_coin(self, canvas: Canvas, row: CoinRow, arm: int) -> None:
        game = self.game
        figure = "gone" if row.mean is None else (percent if game.binary else short)(row.mean)
        end = canvas.right(0, (figure, "bold")) - 2
        if canvas.height > 1:
            canvas.write(0, 1, *self._as_seen(row, arm, canvas.width))
        else:
            room = end - max(width_of(each.name) for each in self.rows if each.arm is not None) - 2
            end = canvas.part(0, 0, end).right(0, *self._as_seen(row, arm, room)) - 1
        star = "" if not row.best else " ★ best" if width_of(row.name) + 7 <= end else "★"
        canvas.write(0, 0, (fit(row.name, end - len(star)), f"{hue(arm)} bold"), (star, "accent"))
        if game.bounded:
            canvas.write(0, 2, (bar(row.mean or 0, canvas.width), hue(arm)))

    def _draw_class(self, canvas: Canvas) -> None:
        if self.results and (scores := self.results.scores):
            mine = self.results.by_student.get(self.saved_game.student)
            marked = mine.score if mine and mine.finished else None
            low, high = score_range(self.round.deal, scores)
            canvas.stamp(_draw_scores, scores, low, high, marked, self.game.words.score)
        else:
            inside = canvas.box("The class")
            news = "Nobody finished." if self.results else "Adding up…"
            inside.centre((inside.height - 1) // 2, (news, "muted"))

    def action_replay(self) -> None:
        seat = Seat(self.played.choices) if self.played.choices else None
        self.app.open("replay", self.played.deal, (), seat, self.ranking.traces)

    def action_review(self) -> None:
        if self.game.over:
            self.app.open("review", self.played)
        else:
            self.app.push(UnfinishedReviewPage(self.played))

    def action_algorithms(self) -> None:
        self.app.open("reveal", self.saved_game)

    def action_luck(self) -> None:
        self.app.open("luck", self.played)


def _draw_scores(
    canvas: Canvas, scores: Sequence[float], low: int, high: int, marked: float | None, unit: str
) -> None:
    inside = canvas.box(f"Everyone's {unit}", (f"average {short(fmean(scores), 1)}", "muted"))
    bins = score_bins(low, high, inside.width)
    chart = inside.middle(bins.width)
    bins.draw(chart.part(0, 0, None, chart.height - 2), scores, "faint", marked)
    draw_score_axis(chart.part(0, chart.height - 2), bins, high)
    if marked is not None:
        x = (inside.width - bins.width) // 2 + bins.middle(marked)
        x, label = (x, "▲ you") if x + 5 <= inside.width else (x - 4, "you ▲")
        inside.write(x, inside.height - 1, (label, "accent bold"))


class UnfinishedReviewPage(ReviewPage):
    """The review of a game that stopped short."""

    def allows(self, action: str) -> bool:
        return action != "luck" and super().allows(action)

    def action_step(self, by: int) -> None:
        super().action_step(min(by, len(self.reveal.choices) - 1 - self.cursor))
