"""A duel on a touch screen: the board stays in view, and what the search found scrolls."""

from bandit_tui.features.tree.board import draw_board
from bandit_tui.features.tree.view import BRANCH_ROWS, INTRODUCTION, DuelView
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.text import fit, width_of
from bandit_tui.ui.wording import counted

BOARD_COLUMNS = 42  # beside the search
LEAST_BOARD_ROWS, MOST_BOARD_ROWS = 13, 17  # above it; the least has squares as wide as a thumb
SEARCH_ROWS = 9


class TouchView(DuelView):
    def draw(self, canvas: Canvas) -> None:
        duel = self.duel
        if canvas.width > 3 * canvas.height:
            width = min(BOARD_COLUMNS, canvas.width - 30)
            board, words = canvas.part(0, 0, width), canvas.part(width + 1, 0)
            search = words.part(0, 2)
        else:
            least = LEAST_BOARD_ROWS if duel.position.game.falls else 10
            rows = min(max(canvas.height - 2 - SEARCH_ROWS, least), MOST_BOARD_ROWS)
            words = canvas.middle(60)
            board, search = words.part(0, 2, None, rows), words.part(0, rows + 2)
        search.scroll(self._draw_findings(Canvas(search.width, 0)), self._draw_findings, 0)
        title, strength = duel.position.game.title, counted(duel.opponent.playouts, "playout")
        rule, room = f" · {duel.opponent.player.title}", words.width - len(title)
        both = f"{rule} · {strength}"
        opponent = both if width_of(both) <= room else fit(rule, room)
        words.write(0, 0, (title, "bold"), (opponent, "muted"))
        words.write(0, 1, *self.status(), side="left")
        draw_board(board, self._scene())

    def _draw_findings(self, canvas: Canvas) -> int:
        """Draw the search in words, as a bandit and as a tree, and return the row after them."""
        duel, node, search = self.duel, self.node, self.duel.search
        if not (search and node):
            y = canvas.paragraph(1, "How UCT thinks", "bold")
            for paragraph in INTRODUCTION:
                y = canvas.paragraph(y, paragraph, "muted")
            return y
        y = max(canvas.paragraph(0, *self._commentary(node)), 3)
        rows = duel.position.game.width + 3
        if canvas.height:  # or else it is only being measured
            self._draw_bandit(canvas.part(0, y, None, rows), node)
            self._draw_tree(canvas.part(0, y + rows, None, BRANCH_ROWS + 2), search, node)
            canvas.links.clear()  # they are too small for a finger, and the board opens a move
        return y + rows + BRANCH_ROWS + 2
