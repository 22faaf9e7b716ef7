"""The whole of a duel on one canvas: side by side where there is room, and else stacked."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from bandit_engine.tree import Node, Playout, Search
from bandit_tui.features.tree.board import Scene, board_size, draw_board, largest_piece, marks_of
from bandit_tui.features.tree.duel import Duel
from bandit_tui.features.tree.ladder import draw_ladder
from bandit_tui.features.tree.pane import draw_arms, draw_branches
from bandit_tui.ui.canvas import Canvas
from bandit_tui.ui.palette import hue
from bandit_tui.ui.text import Span, fit, rows_for, width_of
from bandit_tui.ui.wording import counted

PANE_WIDTH, WIDEST_PANE = 30, 72
TEXT_ROWS, BRANCH_ROWS = 3, 5
INTRODUCTION = (
    "Your opponent knows only the rules. Its moves are a bandit's arms, and a pull is a playout: "
    "an imagined game, which it wins, draws or loses.",
    "Each reply is another bandit, and so on down a growing tree. It makes the move that got the "
    "most playouts.",
    "Make a line before it does. Move and watch, or step through some playouts first.",
)


@dataclass(frozen=True)
class DuelView:
    duel: Duel
    aimed: int | None
    ascii: bool
    large: bool = False  # for a projector

    @cached_property
    def node(self) -> Node | None:
        search = self.duel.search
        return search.open(self.duel.opened) if search else None

    @property
    def marks(self) -> str:
        return marks_of(self.duel.position.game, self.ascii)

    def draw(self, canvas: Canvas) -> None:
        game = self.duel.position.game
        pane_rows = game.width + 3
        if self.large and canvas.width >= board_size(game, 1)[0] + 4 * game.width + 1:
            self._draw_large(canvas)
        elif canvas.width >= board_size(game, 1)[0] + PANE_WIDTH + 1:
            piece = largest_piece(game, max(canvas.width * 5 // 9, 37), canvas.height - 4)
            width, height = board_size(game, piece)
            gap = 4 if canvas.width > 100 else 1
            canvas = canvas.middle(width + gap + WIDEST_PANE, max(height + 4, 23))
            self._draw_heading(canvas)
            canvas.part(0, 0, width).centre(2, *self.status())
            draw_board(canvas.part(0, 4, width), self._scene())
            self._draw_search(canvas.part(width + gap, 2))
        else:
            top = max(self._draw_heading(canvas), 2 if canvas.height > 32 else 1) + 1
            canvas.centre(top - 1, *self.status())
            room = canvas.height - top - pane_rows - TEXT_ROWS
            height = board_size(game, largest_piece(game, canvas.width, room))[1]
            draw_board(canvas.part(0, top, None, height), self._scene())
            self._draw_search(canvas.part(0, top + height))

    def _draw_large(self, canvas: Canvas) -> None:
        """Draw the board, and give all the rest to the tree."""
        duel, game = self.duel, self.duel.position.game
        piece = largest_piece(game, max(canvas.width * 2 // 5, 37), canvas.height - 5 - TEXT_ROWS)
        width, height = board_size(game, piece)
        self._draw_heading(canvas)
        left = canvas.part(0, 2, width).middle(width, height + TEXT_ROWS + 4)
        left.centre(0, *self.status())
        draw_board(left.part(0, 2, None, height), self._scene())
        right = canvas.part(width + 1 + 3 * (canvas.width > 100), 1 + (canvas.height > 30))
        if not (duel.search and self.node):
            _draw_introduction(right.middle(WIDEST_PANE, 16))
            return
        left.paragraph(height + 3, *self._commentary(self.node))
        sides = [f"{self.marks[side]} {'You' if side == duel.you else 'UCT'}" for side in (0, 1)]
        line = duel.playout.path if duel.playout else duel.opened
        draw_ladder(right, duel.search, line, sides)

    def status(self) -> list[Span]:
        duel, position = self.duel, self.duel.position
        yours, its = ((self.marks[side], f"{hue(side)} bold") for side in (duel.you, 1 - duel.you))
        if duel.paused:
            past = duel.search and duel.search.position.moves != position.moves
            when = "UCT’s last turn. " if past else "Paused. "
            return [(when, "bold"), f"Open a {position.game.noun}."]
        if duel.its_turn:
            return [its, (" UCT is thinking…", "bold")]
        if position.winner is not None:
            won = position.winner == duel.you
            return [yours if won else its, (" You win!" if won else " UCT wins.", "accent bold")]
        if position.over:
            return [("A draw.", "accent bold")]
        played = f"UCT played {position.moves[-1] + 1}. " if position.moves else ""
        return [(played, "muted"), ("Your move, as ", "bold"), yours]

    def announcement(self) -> str:
        if self.duel.playout:
            return self._story(self.duel.playout)
        return "".join(span if isinstance(span, str) else span[0] for span in self.status())

    def _draw_heading(self, canvas: Canvas) -> int:
        """Draw the heading, whose parts are buttons, and return the row after it."""
        opponent = self.duel.opponent
        buttons = [
            (self.duel.position.game.title, "other_game"),
            (fit(opponent.player.title, 24), "pick_rule"),
            (counted(opponent.playouts, "playout"), "pick_playouts"),
        ]
        x = y = 0
        for text, action in buttons:
            if x + width_of(text) > canvas.width:
                x, y = 0, 1
            end = canvas.write(x, y, (text, "muted" if x or y else "bold"))
            left = max(x - 1, 0)  # with the spaces beside it, even "UCB" is wide enough for a thumb
            canvas.part(left, y, end + 1 - left, 1).link(action, text)
            x = end if action == "pick_playouts" else canvas.write(end, y, (" · ", "faint"))
        if canvas.width - x > len(seed := f"seed {opponent.seed}") + 2 and not y:
            canvas.right(0, (seed, "faint"))
        return y + 1

    def _scene(self) -> Scene:
        duel, shown, node = self.duel, self.duel.shown, self.node
        real = len(shown.moves) - len(duel.opened)
        position, chosen = shown, len(duel.opened)
        if duel.playout:
            position, chosen = duel.playout.end, len(duel.playout.nodes)
        current = node and node.position.moves == shown.moves
        playouts = [int(pulls) for pulls in node.moment.pulls] if node and current else []
        return Scene(position, real, chosen, shown, playouts, self.aimed, self.ascii)

    def _draw_search(self, canvas: Canvas) -> None:
        duel, node, search = self.duel, self.node, self.duel.search
        width = duel.position.game.width
        rows = 2 * width + 4 if canvas.height >= 2 * width + 18 else width + 3
        if not (search and node):
            _draw_introduction(canvas)
            return
        self._draw_bandit(canvas.part(0, 0, None, rows), node)
        spare = canvas.height - rows - TEXT_ROWS - 3
        if spare >= 2:
            tree = canvas.part(0, rows, None, min(spare, BRANCH_ROWS) + 2)
            self._draw_tree(tree, search, node)
            rows += tree.height
        below = canvas.part(1, rows + (spare > 12))
        end = below.paragraph(0, *self._commentary(node))
        if spare > 12:
            algorithm = search.player.algorithm
            rule = f"{algorithm.title} at every node: {algorithm.formula}. A pull is a playout."
            below.paragraph(max(end, 2) + 1, rule, "muted")

    def _draw_bandit(self, canvas: Canvas, node: Node) -> None:
        duel, aimed = self.duel, self.aimed if self.duel.paused else None
        inside = canvas.box(self._title(node), (f"{node.playouts:,}", "muted"))
        draw_arms(inside, node, duel.opened, duel.opponent.player.algorithm.shows, aimed, duel.live)

    def _draw_tree(self, canvas: Canvas, search: Search, node: Node) -> None:
        duel, inside = self.duel, canvas.box("The tree", ("width = playouts", "muted"))
        draw_branches(inside, search, duel.opened, duel.playout.path if duel.playout else ())
        if not node.playouts:
            inside.paragraph(0, "No playout has gone on from here.", "muted")

    def _title(self, node: Node) -> str:
        duel, side = self.duel, node.position.side
        whose = f"{self.marks[side]} {'Your' if side == duel.you else 'UCT’s'}"
        if duel.opened:
            return f"{whose} bandit in {','.join(str(move + 1) for move in duel.opened)}"
        return f"{whose} {'bandit' if node.position.moves == duel.shown.moves else 'last bandit'}"

    def _commentary(self, node: Node) -> tuple[str, str]:
        """Return what to say of the playout just stepped, or else of the bandit; and its ink."""
        playout = self.duel.playout
        return (self._story(playout), "") if playout else (self._reason(node), "muted")

    def _reason(self, node: Node) -> str:
        duel, noun = self.duel, node.position.game.noun
        if duel.live:
            why = duel.opponent.player.algorithm.explain(node.moment)
            return f"Next is {noun} {node.moment.choice + 1}: {why}"
        best = next(arm for arm in node.arms if arm.move == node.best)
        return (
            f"★ {noun.capitalize()} {best.move + 1} got the most playouts, "
            f"with a mean of {best.mean:.2f}. A win pays 1, a draw 0.5 and a loss 0."
        )

    def _story(self, playout: Playout) -> str:
        winner, random = playout.end.winner, len(playout.random_moves)
        ending = "A draw, so both are paid 0.5."
        if winner is not None:
            ending = f"{self.marks[winner]} won, and is paid 1."
        then = f", then {counted(random, 'move')} at random" if random else ""
        path = "→".join(str(move + 1) for move in playout.path)
        return f"The rule chose {path}{then}. {ending}"


def _draw_introduction(canvas: Canvas) -> None:
    heights = [rows_for(paragraph, canvas.width - 4) + 1 for paragraph in INTRODUCTION]
    ends = [end for end in accumulate(heights) if end < canvas.height]
    inside = canvas.part(0, 0, None, max(ends, default=0) + 1).box("How UCT thinks")
    for y, paragraph in zip([0, *ends], INTRODUCTION, strict=False):
        inside.paragraph(y, paragraph, "muted")
