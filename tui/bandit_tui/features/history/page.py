"""Past games, progress over them, and whom the player resembles."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

import numpy as np

from bandit_engine.algorithms import player
from bandit_engine.analysis import typical_losses
from bandit_engine.core import BanditError
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.goals.looks import goal_look
from bandit_tui.features.common.lineup import Seat
from bandit_tui.features.common.resuming import page_for
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.history.likeness import likeness
from bandit_tui.features.history.summary import (
    COLUMNS,
    comparable,
    losses_of,
    size_of,
    summary_row,
    ungraded,
)
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.page import ListPage, Page, draw_title
from bandit_tui.ui.tables import draw_list
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import counted

YARDSTICKS = ("random", "ucb", "thompson", "greedy")
PLAY = "app.visit('play')"
CHART_POINTS = 100


class HistoryPage(ListPage):
    app: GameApp
    ABOUT = (
        "Every game is saved as you play. Your choices' cost is the heads that they lost to "
        "perfect play: 0 is perfect, and luck has no part in it. The mean and the chart cover "
        "games of the latest size. They leave out hints, set problems, and seeds or coins that "
        "were chosen. Dashed lines show what algorithms lose."
    )
    GLOSSARY: Mapping[str, str] = {}
    KEYS = keymap(
        key("enter", "open", "open", "Open or resume this game", button=""),
        key("w", "replay", "replay", "Watch its replay", button=""),
        key("r", "review", "review", "Grade its tosses", button=""),
        key("p", PLAY, "play", "Play a game", button="Play a game", main=True),
    )

    def __init__(self, games: Sequence[GameRecord]) -> None:
        self._take(games)
        self.likeness = ""
        self.levels: Sequence[float] = []

    def _take(self, games: Sequence[GameRecord]) -> None:
        self.games, self.charted = games, comparable(games)
        self.losses = np.array([game.loss for game in self.charted])

    def on_open(self) -> None:
        if not (self.touch or self.app.remote):
            self.ABOUT += " To export, run: bandit-tui history --format csv"
        self.later(
            lambda: self.app.compute(lambda _: likeness(self.games)),
            lambda text: setattr(self, "likeness", text),
        )
        if waiting := ungraded(self.games):
            self.later(lambda: in_process(losses_of, waiting), self._keep_grades, group="grades")
        else:
            self._find_levels()

    def _keep_grades(self, losses: Mapping[int, float]) -> None:
        for game, loss in losses.items():
            self.app.history.grade(game, loss)
        self._take(self.app.history.games(boards=True))
        self._find_levels()

    def _find_levels(self) -> None:
        if len(self.charted) > 1:
            size = self.charted[0].arms, self.charted[0].horizon
            self.later(
                lambda: in_process(typical_losses, YARDSTICKS, *size),
                lambda levels: setattr(self, "levels", levels),
                group="levels",
            )

    @property
    def count(self) -> int:
        return len(self.games)

    def allows(self, action: str) -> bool:
        return bool(self.games) or action not in ("open", "replay", "review")

    def draw(self, canvas: Canvas) -> None:
        canvas = canvas.middle(110, 48)
        if not self.games:
            draw_title(canvas, "History")
            text = "No games yet. Each one that you play will be here, with how well you chose."
            empty = canvas.middle(44, 6)
            end = empty.paragraph(0, text, centred=True)
            if not self.touch:
                empty.part(0, end + 1, None, 1).button(PLAY, "Press p to play", "main")
            return
        draw_title(canvas, "History", counted(self.count, "game"))
        top = canvas.paragraph(1, self._mean(), "accent")
        rows = 3 if self.narrow else 1 if canvas.width >= 100 else 2  # so that the list stays put
        if canvas.height >= 16:
            canvas.part(0, top, None, rows).paragraph(0, self.likeness)
            top += rows
        if len(self.charted) > 1 and canvas.height >= 22:
            height = min(canvas.height * 2 // 5, 20)
            self._draw_chart(canvas.part(0, top, None, height))
            top += height
        top += canvas.height >= 30
        margin = 1 if self.touch else 2
        self._draw_cells(canvas.part(margin, top, canvas.width - margin - 2, 1), COLUMNS, "muted")
        pitch = 2 if self.touch or self.two_rows else 1
        draw_list(
            canvas.part(0, top + 1), self.count, self.cursor, self.draw_item, pitch, self.touch
        )

    @property
    def two_rows(self) -> bool:
        """Whether a game's cells need two rows."""
        return self.body_size[0] < 78

    def _mean(self) -> str:
        """Return a sentence on the mean cost, which says which games it covers."""
        if not self.charted:
            return ""
        games = f"{counted(len(self.charted), 'game')} of {size_of(self.charted[0])}"
        return f"Your choices cost {self.losses.mean():.2f} heads a game, over {games}."

    def _draw_chart(self, canvas: Canvas) -> None:
        games = len(self.losses)
        group = -(-games // CHART_POINTS)
        ends = np.arange(games, 0, -group)[::-1]
        means = [self.losses[max(end - group, 0) : end].mean() for end in ends]
        series = [
            Line(player(name).title, (1, games), (level, level), "faint", dashed=True)
            for name, level in zip(YARDSTICKS, self.levels, strict=False)
        ]
        series.append(Line("You", ends, means, "accent bold"))
        if self.narrow:
            inside = canvas.box("Heads lost, game by game")
        else:
            pace = f"{group} games to a point" if group > 1 else "game by game"
            inside = canvas.box(f"Heads that choices cost, {pace}", ("lower is better", "muted"))
        draw_chart(inside, series, label_width=8)

    def _draw_cells(self, canvas: Canvas, cells: Sequence[str], ink: str) -> None:
        number, when, played, result, cost, note = cells
        if self.two_rows:
            end = canvas.right(0, (fit(result, canvas.width // 2), ink))
            canvas.write(0, 0, (_briefly(played, end - 2), ink))
            if canvas.height > 1:
                end = canvas.right(1, (note or (cost and f"cost {cost}"), "muted"))
                canvas.write(0, 1, (fit(when, end - 2), "muted"))
            return
        if canvas.width >= 90:
            canvas.write(0, 0, (number, ink), side="left")
            canvas = canvas.part(7, 0)
        notes = canvas.width // 7 + 1
        canvas.write(0, 0, (when, ink), side="left")
        canvas.write(canvas.width - notes, 0, (_briefly(note, notes), ink), side="left")
        canvas.right(0, (fit(cost, 12), ink), margin=notes + 2)
        end = canvas.right(0, (fit(result, 16), ink), margin=notes + 16)
        canvas.write(16, 0, (_briefly(played, end - 18), ink), side="left")

    def draw_item(self, canvas: Canvas, item: int) -> None:
        game, here = self.games[item], item == self.cursor and not self.touch
        now = datetime.now(UTC) if self.app.remote else None  # their time zone is unknown
        cells = summary_row(game, now, "{0.day} {0:%b %H:%M}")
        self._draw_cells(canvas, cells, "bold" if here else "" if game.counts else "muted")

    def _finished(self) -> SavedGame:
        if self.games[self.cursor].is_board:
            raise BanditError("A board game has no replay or review. Open it to see the board.")
        if not self.games[self.cursor].finished:
            raise BanditError("Its coins stay secret until it is finished. Open it to play on.")
        return SavedGame.reopen(self.app.history, self.games[self.cursor])

    def action_open(self) -> None:
        game = self.games[self.cursor]
        if game.finished and not game.is_board:
            self.app.open(goal_look(game.goal).reveal_route, self._finished())
        else:
            self.app.go(page_for(self.app, game))

    def action_replay(self) -> None:
        reveal = self._finished().game.reveal()
        self.app.open("replay", reveal.deal, self.app.players, Seat.of(reveal))

    def action_review(self) -> None:
        self.app.open("review", self._finished().game.reveal())


def _briefly(text: str, width: int) -> str:
    """Fit text into a width, leaving out what follows its last comma before cutting a word."""
    return text if width_of(text) <= width else fit(text.rsplit(", ", 1)[0], width)


def open_history(app: GameApp) -> Page:
    return HistoryPage(app.history.games(boards=True))
