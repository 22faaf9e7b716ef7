"""Was it luck? The player's score against each algorithm's spread on the same coins."""

from collections.abc import Mapping, Sequence

from bandit_engine.algorithms import Player
from bandit_engine.analysis import TAPES, spreads
from bandit_engine.running import Floats, Reveal
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.coin import plural, scored
from bandit_tui.features.common.lineup import lineup_for
from bandit_tui.features.common.sections import GAP, PagePart, SectionsPage
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.histogram import Bins
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import draw_title
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import short


class LuckPage(SectionsPage):
    app: GameApp
    ABOUT = (
        "Each algorithm played your coins again and again, with fresh luck each time. A row shows "
        "how often it got each score. The rows overlap far more than they differ, which is why "
        "one game says so little about who plays better."
    )
    WIDEST = 150
    GLOSSARY: Mapping[str, str] = {}

    def __init__(self, reveal: Reveal) -> None:
        self.reveal = reveal
        self.rows: list[tuple[Player, Floats]] = []
        self.waiting = "The algorithms are playing…"

    def on_open(self) -> None:
        deal = self.reveal.deal
        players, _ = lineup_for(deal, self.app.players)

        def show(found: Sequence[Floats | str]) -> None:
            pairs = zip(players, found, strict=True)
            rows = [(who, scores) for who, scores in pairs if not isinstance(scores, str)]
            self.rows = sorted(rows, key=lambda row: -row[1].mean())
            self.waiting = "No algorithm could play these coins."
            self.notice = " ".join(fault for fault in found if isinstance(fault, str))

        self.later(lambda: in_process(spreads, deal.coins, deal.horizon, players), show)

    def sections(self, width: int, height: int) -> list[PagePart]:
        words = self.reveal.deal.instance.words
        where = "" if self.narrow else f", on your {plural(words.arm)}"
        detail = f"{TAPES:,} more games each{where}"
        title = PagePart(lambda canvas: draw_title(canvas, "Was it luck?", detail), 1)
        if not self.rows:
            return [title, GAP, PagePart.of_text(self.waiting, width, "muted")]
        who, scores = self.rows[0]
        fifth, last = (short(sorted(scores)[int(share * TAPES)], 0) for share in (0.05, 0.95))
        moral = (
            f"You got {scored(self.reveal.reward, words)}. By luck alone {who.title}, the best "
            f"here, got anywhere from {fifth} to {last} in nine games of ten."
        )
        legend = "A row is one algorithm's games, and a taller bar is a commoner score."
        count = len(self.rows)
        charts = PagePart(self._draw_spreads, (1 + self.narrow) * count + 2, 3 * count + 2)
        texts = PagePart.of_text(moral, width), PagePart.of_text(legend, width, "muted")
        return [title, GAP, *texts, GAP, charts]

    def _draw_spreads(self, canvas: Canvas) -> None:
        """Draw a histogram for each algorithm: beside its name, or under it if it is narrow."""
        yours, rows, score = self.reveal.reward, self.rows, self.reveal.deal.instance.words.score
        pitch = (canvas.height - 2) // len(rows)
        titles = fit_apart([who.title for who, _ in rows], 20)
        names = max(map(width_of, [*titles, score]))
        left, right = (
            (width_of(score) + 2, 0) if self.narrow else (names + 2, min(width_of(score), 10) + 17)
        )
        low = min(yours, *(scores.min() for _, scores in rows))
        high = max(yours, *(scores.max() for _, scores in rows))
        bins = Bins.covering(low, high, canvas.width - left - right)
        table = canvas if self.narrow else canvas.middle(left + bins.width + right)
        table.write(left + bins.middle(yours) - 4, 0, ("you ▼", "accent bold"), side="right")
        if not self.narrow:
            table.right(0, ("you beat", "muted"))
            table.right(0, (fit(f"mean {score}", 15), "muted"), margin=10)
        for row, (_, scores) in enumerate(rows):
            place = table.part(0, 1 + row * pitch, None, pitch)
            y, beaten = 0 if self.narrow else pitch - 1, (scores < yours - 1e-9).mean()
            place.write(0, y, titles[row])
            if self.narrow:
                place.right(y, (f"you beat {beaten:.0%}", "muted"))
            else:
                place.right(y, f"{beaten:.0%}")
                place.right(y, short(scores.mean(), 1), margin=10)
            ink = "muted" if row % 2 or self.narrow else "faint"
            bins.draw(place.part(left, self.narrow, bins.width), scores, ink, yours)
        axis = table.part(0, len(rows) * pitch + 1)
        axis.part(0, 0, left - 2).right(0, (score, "muted"))
        bins.draw_axis(axis.part(left, 0))
