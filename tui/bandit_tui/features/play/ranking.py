"""One key on from the reveal: the whole ranking, and regret explained."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from bandit_engine.algorithms import Player
from bandit_engine.running import Halt, Reveal, Trace
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.kinds.looks import look_of
from bandit_tui.features.common.lineup import Seat, lineup_for, surviving
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.features.common.sections import GAP, PagePart, SectionsPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.chart import Line, draw_chart
from bandit_tui.ui.keys import key, keymap
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.tables import draw_table
from bandit_tui.ui.text import Span, rows_for
from bandit_tui.ui.wording import amount, short

REPLAY = key(
    "enter", "replay", "replay", "Watch the algorithms replay it", button="Watch replay", main=True
)
PLAYING = "The algorithms are playing…"
RIVALS = 4
PLAINEST = "greedy", "random"


Rival = TypeVar("Rival", bound=Player | Trace)


def _rivals(line_up: Sequence[Rival]) -> list[Rival]:
    """Return the few to show on the reveal: the first two and the plainest, whatever they score."""
    rest = sorted(line_up[2:], key=lambda each: each.algorithm.name not in PLAINEST)
    return [*line_up[:2], *rest][:RIVALS]


@dataclass(frozen=True)
class RivalScores:
    traces: Sequence[Trace] = ()  # the person's first; none until they have played
    notes: Sequence[str] = ()  # on whatever was left out

    @classmethod
    def of(
        cls, reveal: Reveal, chosen: Sequence[Player], halt: Halt, rivals_only: bool = False
    ) -> "RivalScores":
        deal = reveal.deal
        players, notes = lineup_for(deal, chosen)
        players = _rivals(players) if rivals_only else players
        traces, faults = surviving(players, lambda who: Trace.of(deal, who, halt).extend())
        return cls([Seat.of(reveal).trace(deal).extend(), *traces], [*notes, *faults])

    def among_rivals(self) -> "RivalScores":
        """Return the scores of only the person and the few rivals on the reveal."""
        return RivalScores([*self.traces[:1], *_rivals(self.traces[1:])])

    def replay(self, app: GameApp, reveal: Reveal) -> None:
        """Open the replay, with whatever has been played already."""
        app.open("replay", reveal.deal, app.players, Seat.of(reveal), self.traces)

    def places(self) -> list[tuple[int, Trace]]:
        """Return each trace with its place, the best first. Equal scores share a place."""
        scores = [score_of(trace) for trace in self.traces]
        places = [1 + sum(other > score for other in scores) for score in scores]
        return sorted(zip(places, self.traces, strict=True), key=lambda entry: entry[0])


def score_of(trace: Trace) -> float:
    return round(float(trace.total_reward[-1]), 9)


class RankingPage(SectionsPage):
    app: GameApp
    ABOUT = (
        "Every algorithm played your game. One game is mostly luck, so its ranking says little "
        "about which is better. Regret measures a score against a player who knew the truth."
    )
    KEYS = keymap(REPLAY)

    def __init__(self, saved_game: SavedGame, ranking: RivalScores) -> None:
        self.reveal, self.ranking = saved_game.game.reveal(), ranking
        self.coins, self.command = self.reveal.deal.coins, saved_game.command
        self.look = look_of(self.coins)
        self.GLOSSARY = self.look.glossary
        self.explanations = self.look.truth(self.reveal).regrets()

    def on_open(self) -> None:
        if not self.ranking.traces:
            self.later(
                lambda: self.app.compute(
                    lambda halt: RivalScores.of(self.reveal, self.app.players, halt)
                ),
                lambda ranking: setattr(self, "ranking", ranking),
            )

    def sections(self, width: int, height: int) -> list[PagePart]:
        detail = self.look.standings
        title = PagePart(lambda canvas: draw_title(canvas, "Ranking", detail), 1)
        table = PagePart(self._draw_table, len(self.ranking.traces) + 1)
        chart = [GAP, PagePart(self._draw_chart, 10, 20)] * (height >= 36 or self.app.in_browser)
        friend = self._for_a_friend()
        if rows_for(friend, width) > 1:  # a command on a line of its own is easier to copy
            friend = friend.replace(": ", ":\n", 1)
        notes = [*self.ranking.notes, *friend.split("\n")]
        return [
            *(title, GAP, table),
            *(each for text in self.explanations for each in (GAP, PagePart.of_text(text, width))),
            *(*chart, GAP),
            *(PagePart.of_text(note, width, "muted") for note in notes),
        ]

    def _for_a_friend(self) -> str:
        """Return how to play this game again. Only someone with a shell is given a command."""
        if not (self.touch or self.app.remote):
            return self.command and f"A friend plays this very game with: {self.command}"
        seed = self.reveal.deal.seed
        usual = self.command == f"bandit-tui --seed {seed}"
        return f"A friend plays this very game by giving the seed {seed} in Set up a game." * usual

    def _draw_table(self, canvas: Canvas) -> None:
        traces = self.ranking.traces
        if not traces:
            canvas.write(0, 0, (PLAYING, "muted"))
            return
        header = ["player", "how it chooses", self.coins.words.score, "regret", "pseudo-regret"]
        titles = dict(zip(traces, fit_apart([trace.title for trace in traces], 19), strict=True))
        rows: list[list[Span]] = []
        for place, trace in self.ranking.places():
            yours = trace is traces[0]
            ink = "accent bold" if yours else ""
            regrets = (each for each in (trace.regret, trace.pseudo_regret) if each is not None)
            figures = amount(score_of(trace)), *(short(each[-1], 1) for each in regrets)
            name = f"{place:>2}{' ▶' if yours else '  '}{titles[trace]}", ink
            gist = "" if yours else trace.algorithm.gist, "muted"
            rows.append([name, gist, *((figure, ink) for figure in figures)])
        header = header[: len(rows[0])]
        draw_table(canvas, header, rows, left=(0, 1), optional=(4, 1)[5 - len(header) :])

    def _draw_chart(self, canvas: Canvas) -> None:
        words, traces = self.coins.words, self.ranking.traces
        inside = canvas.box(f"Regret in {words.score}, {words.pull} by {words.pull}")
        times = np.arange(self.reveal.deal.horizon + 1)
        titles = fit_apart([trace.title for trace in traces], inside.width // 3)
        series = [
            Line(title, times, np.append(0, trace.regret), "faint" if entry else "accent bold")
            for entry, (title, trace) in enumerate(zip(titles, traces, strict=True))
        ]
        draw_chart(inside, series[::-1])

    def action_replay(self) -> None:
        self.ranking.replay(self.app, self.reveal)
