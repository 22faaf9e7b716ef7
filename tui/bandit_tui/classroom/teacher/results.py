"""A revealed round: the class's scores, the leaderboard, and how the class found the best coin."""

from bandit_engine.core import BanditError
from bandit_tui.classroom.room.results import Results, Standing
from bandit_tui.classroom.room.rivals import Rival, rivals_on
from bandit_tui.classroom.room.rounds import Round
from bandit_tui.classroom.teacher.base import ConsolePage
from bandit_tui.classroom.teacher.charts import draw_best_share, draw_scores
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.coin import arm_name
from bandit_tui.features.common.lineup import Seat
from bandit_tui.ui.canvas import Canvas, Span, fit, width_of
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, draw_title
from bandit_tui.ui.palette import hue
from bandit_tui.ui.wording import amount, sentence, short

SCORES, BOARD, SHARE = range(3)
ALL_AT_ONCE = 130, 36  # the least size for the three views together


class ResultsPage(ConsolePage, ListPage):
    ABOUT = (
        "Everyone had the same coins, and each algorithm marked ▲ played every finisher's game, on "
        "that student's luck. Skill is the expected heads lost against perfect play, knowing only "
        "what had been seen; in a game that can't be solved it is pseudo-regret. By skill, those "
        "who didn't finish come last."
    )
    KEYS = keymap(
        key("right,tab", "turn(1)", "view", "Previous or next view", "←→"),
        key("left,shift+tab", "turn(-1)"),
        key("enter", "open", "replay", "Replay this student's game"),
        key("s", "sort", "score/skill", "Rank by score or by skill"),
        key("h", "hide", "names", "Hide or show names"),
        key("n", "at_overview('new_round')", "new round", "Start a round"),
        key("e", "at_overview('export')", "export", "Save the class as CSV"),
        key("left_square_bracket", "other(-1)", "round", "Previous or next round", "[]"),
        key("right_square_bracket", "other(1)"),
    )

    def __init__(self, round: Round) -> None:
        self.round = round
        self.results: Results | None = None
        self.ranked: list[Standing] = []
        self.rivals: list[Rival] = []
        self.view, self.by_skill = SCORES, False

    def on_open(self) -> None:
        self.later(lambda: self.room.results(self.round), self._show)

    def _show(self, results: Results) -> None:
        self.round, self.results, self.rivals = results.round, results, []
        self._rank(results)
        self.later(lambda: in_process(rivals_on, results.deals), self._mark, group="rivals")

    def _rank(self, results: Results) -> None:
        self.ranked, self.cursor = results.ranked(self.by_skill), 0

    def _mark(self, rivals: list[Rival]) -> None:
        self.rivals = rivals

    @property
    def count(self) -> int:
        return len(self.ranked)

    @property
    def all_at_once(self) -> bool:
        return self.app.size[0] >= ALL_AT_ONCE[0] and self.app.size[1] >= ALL_AT_ONCE[1]

    def allows(self, action: str) -> bool:
        board = bool(self.ranked) and (self.all_at_once or self.view == BOARD)
        needs = dict.fromkeys(("open", "sort", "hide", "move"), board)
        needs |= {"turn": not self.all_at_once, "other": len(self.room.rounds) > 1}
        return action != "app.menu" and needs.get(action, True)

    def draw(self, canvas: Canvas) -> None:
        results, words = self.results, self.round.deal.instance.words
        if results is None:
            canvas.centre(canvas.height // 2, ("Working out the results…", "muted"))
            return
        draw_title(canvas, f"Round {self.round.number}", words.title or "revealed")
        self._draw_coins(canvas.part(0, 1, None, 1))
        body = canvas.part(0, 2)
        if self.all_at_once:
            left = body.part(0, 0, body.width - 57)
            split = body.height - (24 if body.height >= 52 else 14)  # heights that end at 100%
            draw_scores(left.part(0, 0, None, split), results, self.rivals)
            draw_best_share(left.part(0, split), results)
            self._draw_board(body.part(left.width + 1, 0), results)
            return
        titles, x = (sentence(words.score), "Leaderboard", f"Best {words.arm}"), canvas.width
        for view in (SHARE, BOARD, SCORES):
            tab = f" {titles[view]} "
            x -= len(tab)
            canvas.write(x, 0, (tab, "accent bold reverse" if view == self.view else "muted"))
            canvas.part(x, 0, len(tab), 1).link(f"turn({view - self.view})", titles[view])
        if self.view == SCORES:
            draw_scores(body, results, self.rivals)
        elif self.view == BOARD:
            self._draw_board(body, results)
        else:
            draw_best_share(body, results)

    def _draw_coins(self, canvas: Canvas) -> None:
        coins, end = self.round.deal.coins, self.round.deal.horizon
        means, best = coins.means_at(end), coins.best_at(end)

        # With luck of their own, each student had other names and values on these coins.
        names = coins.names if self.round.same_luck else ()
        words = coins.words

        def listed(named: bool) -> list[Span]:
            spans: list[Span] = [] if named else [(f"{words.arm}s ", "muted")]
            for arm, mean in enumerate(means):
                spans += [
                    (f"{arm_name(words, names, arm)} " * named, hue(arm)),
                    (
                        "gone" if mean is None else short(mean * coins.values[arm]),
                        f"{hue(arm)} bold",
                    ),
                    (("★" * (arm in best)).ljust(2 + named), "accent"),
                ]
            return [*spans, (f"{words.score} a {words.pull}" if coins.valued else "", "muted")]

        canvas.write(0, 0, *listed(named=width_of(*listed(True)) <= canvas.width + 2))

    def _draw_board(self, canvas: Canvas, results: Results) -> None:
        score = self.round.deal.instance.words.score
        measure = f"expected {score} lost" if results.solved else "pseudo-regret"
        title = f"By skill: {measure}" if self.by_skill else f"By {score}"
        cost = "lost" if results.solved else "pseudo"
        meaning = "" if self.by_skill else f"{cost}: {measure}"
        inside = canvas.box(title, (meaning, "muted")).middle(62)
        if not self.ranked:
            inside.centre(inside.height // 2, ("Nobody played this round.", "muted"))
            return
        header = f"{fit(score, 10):>10} {'rank':>4}  {cost:>7} {'rank':>4}"
        inside.right(0, (header, "muted"), margin=2)
        if not (self.by_skill or self.round.same_luck):
            caution = "Each had their own luck. Press s to rank by skill."
            inside.centre(inside.height - 1, (caution, "muted"))
            inside = inside.part(0, 0, None, inside.height - 1)
        self.draw_items(inside.part(0, 1))

    def draw_item(self, canvas: Canvas, item: int) -> None:
        assert self.results is not None
        standing = self.ranked[item]
        by_score, by_skill = (self.results.place(standing, by) for by in (False, True))
        inks = ("", "accent bold") if self.by_skill else ("accent bold", "")
        end = canvas.right(
            0,
            *((f"{amount(standing.score):>6}", inks[0]), (f" {by_score:>4}", "muted")),
            *((f"  {short(standing.cost):>7}", inks[1]), (f" {by_skill:>4}", "muted")),
        )
        stopped = "" if standing.finished else f" left at {len(standing.outcomes)}"
        name = fit(self.roster.shown_name(standing.student), end - len(stopped))
        canvas.write(0, 0, (name, "bold" * (item == self.cursor)), (stopped, "muted"))

    def action_turn(self, by: int) -> None:
        self.view = (self.view + by) % 3

    def action_at_overview(self, action: str) -> None:
        self.app.back()
        self.app.run_action(action)

    def action_sort(self) -> None:
        self.by_skill = not self.by_skill
        if self.results:
            self._rank(self.results)

    def action_hide(self) -> None:
        self.roster.hide_names(not self.roster.anonymous)

    def action_other(self, by: int) -> None:
        rounds = self.room.rounds
        place = rounds.index(self.round) + by
        if not 0 <= place < len(rounds):
            raise BanditError(f"This is the {'first' if by < 0 else 'latest'} round.")
        self.later(lambda: self.room.results(rounds[place]), self._show)

    def action_open(self) -> None:
        standing = self.ranked[self.cursor]
        seat = Seat(tuple(standing.entry.game.choices), self.roster.shown_name(standing.student))
        self.app.open("replay", standing.entry.deal, (), seat)
