"""A search of one position, which can be run, stepped and looked into."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter

from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.players import Player
from bandit_engine.core.chance import CHOICES, MAX_SEED, child, stream_key
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.core.rule import Problem
from bandit_engine.running.compiling.kernels import Kernel
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.pace import Pace, kernel_for, pace_for, ready
from bandit_engine.running.process import GLANCE_SECONDS, Halt
from bandit_engine.tree.games import Position
from bandit_engine.tree.rules import node_player, node_rule
from bandit_engine.tree.uct import Tree

DEFAULT_PLAYOUTS, MAX_PLAYOUTS = 10_000, 10_000_000
PULLS_A_PLAYOUT = 12  # about what one costs in Python, with its random moves


@dataclass(frozen=True)
class Arm:
    """A legal move. Its mean is for the side that makes it, and 0 before any playout."""

    move: int
    playouts: int
    mean: float
    index: float  # whatever the rule shows: an index, a draw, a chance


@dataclass(frozen=True)
class Node:
    """The bandit at a position, as the next playout would meet it."""

    position: Position
    moment: Moment  # for the algorithm's `explain`; its `choice` is that playout's move

    @cached_property
    def arms(self) -> list[Arm]:
        moment = self.moment
        return [
            Arm(move, int(moment.pulls[move]), moment.mean_of(move), moment.indices[move])
            for move in self.position.legal
        ]

    @property
    def playouts(self) -> int:
        return self.moment.t - 1

    @property
    def best(self) -> int:
        """The move with the most playouts; of several, the one with the highest mean."""
        return max(self.arms, key=lambda arm: (arm.playouts, arm.mean)).move


@dataclass(frozen=True)
class Playout:
    nodes: Sequence[Node]  # where the rule chose, each as it was before this playout
    end: Position

    @property
    def path(self) -> list[int]:
        return [node.moment.choice for node in self.nodes]

    @property
    def random_moves(self) -> Sequence[int]:
        return self.end.moves[len(self.nodes[-1].position.moves) + 1 :]


class Search:
    """A tree search, whose playouts depend only on the position, the algorithm and the seed."""

    def __init__(self, position: Position, algorithm: str | Player = "ucb", seed: int = 0) -> None:
        check_whole("The seed", seed, 0, MAX_SEED)
        if position.over:
            raise BanditError("That game is over, so there is no move to search for.")
        self.position, self.player = position, node_player(algorithm)
        problem = Problem([1.0] * position.game.width, MAX_PLAYOUTS, binary=False)
        key = child(stream_key(int(seed), len(position.moves), CHOICES), self.player.stream)
        rule = node_rule(self.player, problem)
        self.tree = Tree(position.board, position.game.board(), rule, problem, key)
        self.kernel: Future[Kernel | None] | None = None

    @property
    def playouts(self) -> int:
        return self.tree.playouts

    def run(self, playouts: int = DEFAULT_PLAYOUTS, halt: Halt | None = None) -> Node:
        """Search on until there have been this many playouts, and return the root."""
        check_whole("The number of playouts", playouts, 1, MAX_PLAYOUTS)
        self.prepare(playouts - self.playouts)
        while self.playouts < playouts:
            if halt:
                halt.check()
            self.run_for(GLANCE_SECONDS, playouts)
        return self.open()

    def run_for(self, seconds: float, playouts: int) -> None:
        """Search towards `playouts` for at most about `seconds`, without ordering a kernel."""
        deadline, batch = perf_counter() + seconds, 1
        while batch > 0 and self.playouts < playouts:
            began = perf_counter()
            self.advance(min(batch, playouts - self.playouts))
            ended = perf_counter()
            batch = int(batch * min((deadline - ended) / max(ended - began, 1e-9), 32))

    def prepare(self, playouts: int) -> None:
        """Order a kernel, if this many playouts would repay the time that loading it takes."""
        pace = min(pace_for(playouts * PULLS_A_PLAYOUT, self.tree.width), Pace.RACE)
        self.kernel = self.kernel or kernel_for(self.tree, pace)

    def advance(self, playouts: int) -> None:
        """Make this many more playouts, in the kernel if it is ready."""
        self.tree.make_room(playouts)
        if kernel := ready(self.kernel):
            with Layout.of(self.tree).packed(self.tree) as address:
                kernel(address, playouts)
        else:
            self.tree.play(playouts)

    def step(self) -> Playout:
        """Make one more playout, and return how it went."""
        nodes, path = [self.open()], []
        while (moment := nodes[-1].moment).tries:
            path.append(moment.choice)
            if self.position.after(*path).over:
                break
            nodes.append(self.open(path))
        self.advance(1)
        board = self.tree.board
        moves = board.moves[: board.length]
        return Playout(nodes[: self.tree.depth], self.position.after(*moves))

    def open(self, path: Sequence[int] = ()) -> Node:
        """Return the bandit that these moves lead to. Looking changes no playout."""
        position, tree = self.position.after(*path), self.tree
        if position.over:
            raise BanditError("That move ends the game, so there is no bandit inside it.")
        tree.board.resume(tree.start)
        for move in path:
            tree.board.make(move)
        choice = tree.choose(tree.node_at(path))
        moment = Moment(
            **vars(tree.rule.show(tree.offer, tree.step)),
            t=tree.step.t,
            horizon=tree.step.horizon,
            choice=choice,
            values=list(tree.offer.values),
            present=[bool(each) for each in tree.offer.open],
            settings=self.player.settings,
        )
        return Node(position, moment)
