"""After the last toss: the true coins, and where the player stands among the algorithms."""

from collections.abc import Sequence
from time import monotonic

import numpy as np

from bandit_engine.analysis import Review, review
from bandit_engine.running import Halt, Trace, seen_of
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_thread
from bandit_tui.features.common.coin import arm_name, reworded, scored
from bandit_tui.features.common.grades import printed_luck
from bandit_tui.features.common.lineup import Seat, lineup_for, surviving
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.play.page import PlayPage
from bandit_tui.ui.bars import bar
from bandit_tui.ui.canvas import Canvas, Span, fit, rows_for, width_of
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import Page
from bandit_tui.ui.palette import hue
from bandit_tui.ui.tables import window
from bandit_tui.ui.wording import amount, counted, short

DEAF_SECONDS = 0.5  # a click meant for a coin must not land on this page


class RevealPage(Page):
    app: GameApp
    ABOUT = (
        "The true chances, beside what you saw. Every algorithm played the same coins with the "
        "same luck: the third toss of coin 2 falls the same way for everyone. One game is still "
        "mostly luck; the review tells you how well you chose."
    )
    KEYS = keymap(
        key("enter", "replay", "replay", "Watch the algorithms replay it"),
        key("r", "review", "review", "Grade every toss"),
        key("l", "luck", "was it luck?", "See 1,000 more games of luck"),
        key("n", "new_game", "new game", "Start a new game"),
    )

    def __init__(self, saved_game: SavedGame) -> None:
        self.saved_game, self.reveal = saved_game, saved_game.game.reveal()
        self.deal, self.coins = self.reveal.deal, self.reveal.deal.coins
        self.traces: Sequence[Trace] = []  # the person's first
        self.graded: Review | None = None
        self.left_out: list[str] = []
        self._opened = monotonic()

    def on_open(self) -> None:
        players, self.left_out = lineup_for(self.deal, self.app.players)
        deal, reveal = self.deal, self.reveal

        def grade(halt: Halt) -> Review:
            return review(reveal.choices, reveal.outcomes, deal.instance.arms, deal.horizon)

        def rank(halt: Halt) -> tuple[list[Trace], list[str]]:
            traces, faults = surviving(players, lambda who: Trace.of(deal, who, halt).extend())
            return [Trace.of_person(deal, reveal.choices).extend(), *traces], faults

        if not self.saved_game.ungradable():
            self.later(lambda: in_thread(grade), self._keep_grade, group="grade")
        self.later(lambda: in_thread(rank), self._keep_ranking)

    def _keep_ranking(self, ranking: tuple[list[Trace], list[str]]) -> None:
        self.traces, faults = ranking
        self.left_out += faults

    def _keep_grade(self, graded: Review) -> None:
        self.graded = graded
        if self.saved_game.key is not None:
            self.saved_game.history.grade(self.saved_game.key, graded.total_loss)

    @property
    def takes_clicks(self) -> bool:
        return monotonic() - self._opened >= DEAF_SECONDS

    def announcement(self) -> str:
        words = self.coins.words
        length = counted(self.deal.horizon, words.pull, words.pulls)
        return f"You got {scored(self.reveal.reward, words)} in {length}."

    def draw(self, canvas: Canvas) -> None:
        reveal, words = self.reveal, self.coins.words
        canvas = canvas.middle(140, 50)
        length = counted(self.deal.horizon, words.pull, words.pulls)
        canvas.write(
            0,
            0,
            ("You got ", "bold"),
            (scored(reveal.reward, words), "accent bold"),
            (f" in {length}.", "bold"),
        )
        canvas.right(
            0,
            *(("regret ", "muted"), short(reveal.regret, 1)),
            *((" · pseudo-regret ", "muted"), short(reveal.pseudo_regret, 1)),
        )
        canvas.write(0, 1, (fit(self.summary(), canvas.width), "muted"))

        footnote = self.footnote()
        long = rows_for(footnote, canvas.width) > 1
        notes = [*self.left_out, *(footnote.split("  ", 1) if long else [footnote])]
        foot = sum(rows_for(note, canvas.width) for note in notes)
        body = canvas.part(0, 3, None, canvas.height - 4 - foot)
        if body.height >= 30:
            self._draw_chart(body.part(0, 17))
            body = body.part(0, 0, None, 17)
        left, right = body.columns(2)
        self._draw_coins(left.box(f"The {words.arm}s" + " at the end" * bool(self.coins.changes)))
        self.draw_standings(right)
        y = canvas.height - 1 - foot
        for note in notes:
            y = canvas.paragraph(y, note, "muted" if note in self.left_out else "")

    def summary(self) -> str:
        if self.graded is None:
            return ""
        loss, luck = self.graded.total_loss, printed_luck(self.graded)
        choices = f"Your choices cost {loss:.2f} heads" if loss else "You played perfectly"
        verb = "gave" if luck >= 0 else "took"
        text = f"{choices}. Luck, in the coins and the tosses, {verb} {abs(luck):.2f}."
        return reworded(text, self.coins.words)

    def footnote(self) -> str:
        command = self.saved_game.command
        return f"A friend plays this very game with:  {command}" if command else ""

    def _draw_coins(self, canvas: Canvas) -> None:
        coins, reveal = self.coins, self.reveal
        end = self.deal.horizon
        means, best = coins.means_at(end), coins.best_at(end)
        pitch = min((canvas.height + 1) // coins.arms, 5)
        canvas = canvas.middle(canvas.width, pitch * coins.arms - (pitch > 3) * (pitch - 3))
        for arm, mean in enumerate(means):
            seen = seen_of(arm, reveal.choices, reveal.outcomes)
            rate, ink, y = sum(seen) / max(len(seen), 1), hue(arm), arm * pitch
            name = arm_name(coins.words, coins.names, arm)
            truth = "gone" if mean is None else short(mean)
            tally = f"{amount(sum(seen))} of {len(seen)}" if seen else "never tried"
            star = (" ★ best" if pitch >= 3 else "★") * (arm in best)
            pays = f" pays {coins.values[arm]:g}" * coins.valued
            if pitch < 3:
                canvas.write(0, y, (fit(name, canvas.width - 24), f"{ink} bold"), (star, "accent"))
                canvas.right(y, ("true ", "muted"), (truth, "bold"), (f"{tally:>13}", "muted"))
                if pitch == 2:
                    canvas.write(0, y + 1, (bar(mean or 0, canvas.width), ink))
                continue
            canvas.write(
                0,
                y,
                (fit(name, canvas.width - 19 - len(pays)), f"{ink} bold"),
                (pays, "muted"),
                (star, "accent"),
            )
            canvas.right(y, (tally, "muted"))
            room = canvas.width - 10
            canvas.write(
                0, y + 1, ("true ", "muted"), (truth, "bold"), " ", (bar(mean or 0, room), ink)
            )
            observed = short(rate) if seen else "   −"
            canvas.write(
                0, y + 2, ("seen ", "muted"), observed, " ", ("▒" * round(rate * room), ink)
            )

    def draw_standings(self, canvas: Canvas) -> None:
        inside = canvas.box("On the same luck", (self.coins.words.score, "muted"))
        if not self.traces:
            inside.centre(inside.height // 2, ("The algorithms are playing…", "muted"))
            return
        scores = [round(float(trace.total_reward[-1]), 9) for trace in self.traces]
        order = sorted(range(len(scores)), key=lambda entry: -scores[entry])
        shown = window(order.index(0), len(order), inside.height)
        inside = inside.middle(inside.width, len(shown))
        names = min(max(width_of(trace.title) for trace in self.traces) + 1, inside.width - 14)
        titles = fit_apart([trace.title for trace in self.traces], names)
        digits = max(len(amount(score)) for score in scores)
        for y, entry in enumerate(order[shown.start : shown.stop]):
            place = 1 + sum(score > scores[entry] for score in scores)
            ink = "" if entry else "accent bold"
            title: Span = (titles[entry], ink)
            inside.write(0, y, (f"{place:>2}{' ' if entry else '▶'}", ink or "muted"), title)
            share = scores[entry] / (max(scores) or 1)
            line = "━" * round(share * (inside.width - names - digits - 4))
            inside.write(names + 3, y, (line, ink or "faint"))
            inside.right(y, (amount(scores[entry]), ink))

    def _draw_chart(self, canvas: Canvas) -> None:
        inside = canvas.box("Regret as the game went on")
        times = np.arange(self.deal.horizon + 1)
        titles = fit_apart([trace.title for trace in self.traces], inside.width // 3)
        series = [
            Line(
                titles[entry],
                times,
                np.append(0, trace.regret),
                "faint" if entry else "accent bold",
            )
            for entry, trace in enumerate(self.traces)
        ]
        draw_chart(inside, series[::-1])

    def action_replay(self) -> None:
        self.app.open("replay", self.deal, self.app.players, Seat(self.reveal.choices), self.traces)

    def action_review(self) -> None:
        self.app.open("review", self.reveal)

    def action_luck(self) -> None:
        self.app.open("luck", self.reveal)

    def action_new_game(self) -> None:
        self.app.go(PlayPage(self.saved_game.again(self.app.max_tosses)))
