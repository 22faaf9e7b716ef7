"""UCT (Kocsis and Szepesvári, 2006). `play` and all that it calls can be compiled.

Each position is a bandit whose arms are its moves. A playout descends by a bandit rule, adds one
position, goes on at random, and pays each move on its path 1, ½ or 0, for the side that made it.
"""

from collections.abc import Sequence

from bandit_engine.algorithms.counting import CountingRule
from bandit_engine.core.buffers import integers
from bandit_engine.core.loop import STRETCH
from bandit_engine.core.rule import Offer, Problem, Step
from bandit_engine.tree.board import Board

BLANK, ROOT = 0, 1  # the first node stays empty, and stands for all that have not been made
MAX_NODES = 1_000_000  # a playout adds at most one; a full tree goes on counting, without growing
TALLY_BITS = 32  # a tally's low bits count its half points, and the rest its playouts
ONE_PLAYOUT, HALF_POINTS = 1 << TALLY_BITS, (1 << TALLY_BITS) - 1
CHOICE = 2**16  # the random numbers that are set aside for each choice of a playout


class Tree:
    """A search tree, with an edge for each move and a node for each position played through.

    One rule object serves all the nodes: it is given each node's counts in turn.
    """

    def __init__(
        self, start: Board, board: Board, rule: CountingRule, problem: Problem, key: int
    ) -> None:
        self.start, self.board, self.rule = start, board, rule
        self.offer, self.step = Offer(problem), Step(problem.horizon)
        self.key, self.width = key, problem.arms
        self.tallies = integers(2 * self.width)  # this and `children` have an item for each edge
        self.children = integers(2 * self.width, BLANK)
        self.nodes, self.playouts = 2, 0
        self.path = integers(len(board.moves))  # the first `depth` are the latest playout's edges
        self.depth = 0

    def node_at(self, path: Sequence[int]) -> int:
        node = ROOT
        for move in path:
            node = self.children[node * self.width + move]
        return node

    def playouts_at(self, path: Sequence[int]) -> list[int]:
        """Return each move's playouts, at the position that the path leads to."""
        first = self.node_at(path) * self.width
        return [tally >> TALLY_BITS for tally in self.tallies[first : first + self.width]]

    def make_room(self, playouts: int) -> None:
        """Grow the tree's buffers for this many playouts, since compiled `play` can't allocate."""
        missing = min(self.nodes + playouts, ROOT + MAX_NODES) * self.width - len(self.tallies)
        self.tallies.extend(integers(missing))
        self.children.extend(integers(missing, BLANK))

    def play(self, playouts: int) -> int:
        for _ in range(playouts):
            self.board.resume(self.start)
            self.depth = self.descend()
            self.board.finish_at_random(self.step)
            self.pay()
            self.playouts += 1
        return self.playouts

    def descend(self) -> int:
        """Follow the rule to a new position or the game's end, and return the number of moves."""
        board, node = self.board, ROOT
        while True:
            move = self.choose(node)
            self.path[board.length] = edge = node * self.width + move
            board.make(move)
            if board.is_over() or self.tallies[edge] == 0:
                return board.length
            if self.children[edge] == BLANK:
                if self.nodes * self.width == len(self.tallies):
                    return board.length
                self.children[edge] = self.nodes
                self.nodes += 1
            node = self.children[edge]

    def choose(self, node: int) -> int:
        """Return the rule's move at the board's position."""
        rule, offer, step = self.rule, self.offer, self.step
        rule.reset(step)
        t = 1
        for move in range(self.width):
            offer.open[move] = int(self.board.landing(move) > 0)
            tally = self.tallies[node * self.width + move]
            if tally:
                playouts, half_points = tally >> TALLY_BITS, tally & HALF_POINTS
                rule.count(move, float(playouts), 0.5 * half_points)
                t += playouts
        step.t = t
        offer.phase += 1
        step.position = self.key + self.playouts * STRETCH + self.board.length * CHOICE
        return rule.choose(offer, step)

    def pay(self) -> None:
        """Add the finished playout to the tally of each edge on its path."""
        board = self.board
        half_points = 2 * (board.length % 2) if board.won else 1  # for the side that moved first
        for level in range(self.depth):
            self.tallies[self.path[level]] += ONE_PLAYOUT + half_points
            half_points = 2 - half_points
