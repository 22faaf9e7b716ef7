"""Was it luck? The player's score against each algorithm's spread on the same coins."""

from collections.abc import Sequence

from bandit_engine.algorithms import Player
from bandit_engine.analysis import TAPES, spreads
from bandit_engine.running import Floats, Reveal
from bandit_tui.features.common.app import GameApp
from bandit_tui.features.common.background import in_process
from bandit_tui.features.common.coin import scored
from bandit_tui.features.common.lineup import lineup_for
from bandit_tui.ui.canvas import Canvas, width_of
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
        draw_title(canvas, "Was it luck?", f"{TAPES:,} more games each, on your {words.arm}s")
        if not self.rows:
            canvas.centre(canvas.height // 2, (self.waiting, "muted"))
            return
        rows = self.rows[: canvas.height - 7]
        pitch = min((canvas.height - 7) // len(rows), 3)
        left = min(max(width_of(who.title) for who, _ in rows), 20) + 2
        low = min(yours, *(scores.min() for _, scores in rows))
        high = max(yours, *(scores.max() for _, scores in rows))
        bins = Bins.covering(low, high, canvas.width - left - 17)
        table = canvas.part(0, 2).middle(left + bins.width + 17)
        table.right(0, ("mean   under you", "muted"))
        table.write(left + bins.middle(yours) - 4, 0, ("you ▼", "accent bold"))
        titles = fit_apart([who.title for who, _ in rows], left - 1)
        for row, (_, scores) in enumerate(rows):
            y = (row + 1) * pitch
            table.write(0, y, titles[row])
            bins.draw(
                table.part(left, y - pitch + 1, bins.width, pitch),
                scores,
                "muted" if row % 2 else "faint",
                yours,
            )
            table.right(y, f"{short(scores.mean(), 1)}{(scores < yours - 1e-9).mean():>12.0%}")
        bins.draw_axis(table.part(left, len(rows) * pitch + 1))
        who, scores = rows[0]
        fifth, last = (short(sorted(scores)[int(share * TAPES)], 0) for share in (0.05, 0.95))
        canvas.paragraph(
            len(rows) * pitch + 5,
            f"You got {scored(yours, words)}. By luck alone {who.title}, the best here, got "
            f"anywhere from {fifth} to {last} in nine games of ten.",
        )
