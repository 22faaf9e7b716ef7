"""Was it luck? The player's score against each algorithm's spread on the same coins."""

from collections.abc import Sequence

from bandit_engine.algorithms import Player
from bandit_engine.analysis import TAPES, spreads
from bandit_engine.running import Floats, Reveal
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.coin import plural, scored
from bandit_tui.features.common.lineup import lineup_for
from bandit_tui.ui.canvas import Canvas, rows_for, width_of
from bandit_tui.ui.histogram import Bins
from bandit_tui.ui.labels import fit_apart
from bandit_tui.ui.page import Page, draw_title
from bandit_tui.ui.wording import short


class LuckPage(Page):
    app: GameApp
    ABOUT = (
        "Each algorithm played your coins again and again, with fresh luck each time. A row shows "
        "how often it got each score. The rows overlap far more than they differ, which is why "
        "one game says so little about who plays better."
    )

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

    def draw(self, canvas: Canvas) -> None:
        words, yours = self.reveal.deal.instance.words, self.reveal.reward
        canvas = canvas.middle(150, 46)
        where = "" if self.narrow else f", on your {plural(words.arm)}"
        draw_title(canvas, "Was it luck?", f"{TAPES:,} more games each{where}")
        if not self.rows:
            canvas.centre(canvas.height // 2, (self.waiting, "muted"))
            return
        who, scores = self.rows[0]
        fifth, last = (short(sorted(scores)[int(share * TAPES)], 0) for share in (0.05, 0.95))
        moral = (
            f"You got {scored(yours, words)}. By luck alone {who.title}, the best here, got "
            f"anywhere from {fifth} to {last} in nine games of ten."
        )
        gap = canvas.height >= 20
        height = canvas.height - 1 - 2 * gap - max(rows_for(moral, canvas.width), 2)
        used = self._draw_spreads(canvas.part(0, 1 + gap, None, height))
        canvas.paragraph(1 + 2 * gap + used, moral)

    def _draw_spreads(self, canvas: Canvas) -> int:
        """Returns the rows that it took."""
        yours, rows = self.reveal.reward, self.rows[: canvas.height - 2]
        pitch = min((canvas.height - 2) // len(rows), 3)
        names = max(width_of(who.title) for who, _ in rows)
        left, right = (min(names, 11) + 1, 5) if self.narrow else (min(names, 20) + 2, 17)
        low = min(yours, *(scores.min() for _, scores in rows))
        high = max(yours, *(scores.max() for _, scores in rows))
        bins = Bins.covering(low, high, canvas.width - left - right)
        table = canvas.middle(left + bins.width + right)
        table.right(0, ("< you" if self.narrow else "mean   under you", "muted"))
        table.write(left + bins.middle(yours) - 4, 0, ("you ▼", "accent bold"))
        titles = fit_apart([who.title for who, _ in rows], left - 1)
        for row, (_, scores) in enumerate(rows):
            y = (row + 1) * pitch
            table.write(0, y, titles[row])
            spread = table.part(left, y - pitch + 1, bins.width, pitch)
            bins.draw(spread, scores, "muted" if row % 2 else "faint", yours)
            under = f"{(scores < yours - 1e-9).mean():.0%}"
            table.right(y, under if self.narrow else f"{short(scores.mean(), 1)}{under:>12}")
        bins.draw_axis(table.part(left, len(rows) * pitch + 1))
        return len(rows) * pitch + 2
