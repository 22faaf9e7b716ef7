"""A revealed round, a view at a time: the coins, the scores, the podium, the class's learning."""

from dataclasses import replace

from bandit_tui.classroom.activities.rounds.results import RoundResults, Standing, results_of
from bandit_tui.classroom.activities.rounds.rivals import Rival, rivals_on
from bandit_tui.classroom.activities.rounds.round import Round
from bandit_tui.classroom.activities.rounds.teacher.chances import draw_chances
from bandit_tui.classroom.activities.rounds.teacher.leaderboard import Leaderboard
from bandit_tui.classroom.activities.rounds.teacher.scores import draw_scores
from bandit_tui.classroom.activities.rounds.teacher.share import draw_best_share
from bandit_tui.classroom.activities.rounds.teacher.start import RoundForm
from bandit_tui.classroom.console.page import EXPORT, HIDE_NAMES, ConsolePage
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.lineup import Seat
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.keys import Key, key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.text import width_of
from bandit_tui.ui.wording import sentence

CHANCES, SCORES, BOARD, SHARE = VIEWS = range(4)


class ResultsPage(ConsolePage, ListPage):
    ABOUT = (
        "Space, → or a clicker shows the next view. Each algorithm marked ▲ played every "
        "finisher's game, on that student's luck. Skill is the expected heads given up against "
        "perfect play, knowing only what had been seen; in a game that can't be solved it is "
        "pseudo-regret. By skill, those who didn't finish come last."
    )
    KEYS = keymap(
        key("right,space,tab,pagedown", "turn(1)", "next", "Next view; ← goes back", "→"),
        key("left,shift+tab,pageup", "turn(-1)"),
        key("enter", "open", "replay", "Replay the chosen student's game"),
        key("s", "sort", "score/skill", "Rank by score or by skill"),
        HIDE_NAMES,
        key("n", "new", "new round", "Start a round"),
        EXPORT,
        key("left_square_bracket", "other(-1)", "round", "Previous or next round", "[]"),
        key("right_square_bracket", "other(1)"),
    )

    def __init__(self, round: Round) -> None:
        self.round = round
        self.results: RoundResults | None = None
        self.ranked: list[Standing] = []
        self.rivals: list[Rival] = []
        self.view, self.by_skill = CHANCES, True

    def on_open(self) -> None:
        self.later(lambda: results_of(self.round), self._show)

    def _show(self, results: RoundResults) -> None:
        """Take the results, and have the algorithms play while the class looks at the coins."""
        self.round, self.results, self.rivals = results.round, results, []
        self._rank(results)
        self.later(lambda: in_process(rivals_on, results.deals), self._mark, group="rivals")

    def _rank(self, results: RoundResults) -> None:
        self.ranked, self.cursor = results.ranked(self.by_skill), 0

    def _mark(self, rivals: list[Rival]) -> None:
        self.rivals = rivals

    @property
    def count(self) -> int:
        return len(self.ranked)

    def allows(self, action: str) -> bool:
        board = bool(self.ranked) and self.view == BOARD
        needs = dict.fromkeys(("sort", "hide", "move"), board)
        needs |= {"open": bool(self.ranked) and self.view >= BOARD}
        needs |= {"other": len(self.round.series.all) > 1}
        return needs.get(action, super().allows(action))

    @property
    def _titles(self) -> tuple[str, ...]:
        words = self.round.words
        return "Truth", sentence(words.score), "Podium", f"Best {words.arm}"

    def live_keys(self) -> list[Key]:
        turn, *others = super().live_keys()
        if self.view == SHARE:
            return [*others, replace(turn, label="")]
        return [replace(turn, label=f"next: {self._titles[self.view + 1]}"), *others]

    def draw(self, canvas: Canvas) -> None:
        self._draw_heading(canvas)
        results, body = self.results, canvas.part(0, 1)
        if self.view == CHANCES:
            draw_chances(body, self.round)
        elif results is None:
            body.centre(body.height // 2, ("Working out the results…", "muted"))
        elif self.view == SCORES:
            draw_scores(body, results, self.rivals)
        elif self.view == BOARD:
            names = self.roster.shown_name
            Leaderboard(results, self.ranked, self.by_skill, self.cursor, names).draw(body)
        else:
            draw_best_share(body, results, self.rivals)

    def _draw_heading(self, canvas: Canvas) -> None:
        words, titles, x = self.round.words, self._titles, canvas.width
        for view in reversed(VIEWS):
            tab = f" {titles[view]} "
            x -= width_of(tab)
            canvas.write(x, 0, (tab, "accent bold reverse" if view == self.view else "muted"))
            canvas.part(x, 0, width_of(tab), 1).link(f"turn({view - self.view})", titles[view])
        draw_title(canvas.part(0, 0, x), f"Round {self.round.number}", words.title or "revealed")

    def action_turn(self, by: int) -> None:
        """Show another view. It doesn't wrap round, so a slip at the start gives nothing away."""
        self.view = min(max(self.view + by, CHANCES), SHARE)

    def action_new(self) -> None:
        self.app.switch(RoundForm(self.round.series))

    def action_sort(self) -> None:
        self.by_skill = not self.by_skill
        if self.results:
            self._rank(self.results)

    def action_other(self, by: int) -> None:
        other = self.round.series.beside(self.round, by)
        self.later(lambda: results_of(other), self._show)

    def action_open(self) -> None:
        standing = self.ranked[self.cursor]
        seat = Seat(tuple(standing.entry.game.choices), self.roster.shown_name(standing.student))
        self.app.open("replay", standing.entry.deal, (), seat, (), True)  # as a presentation
