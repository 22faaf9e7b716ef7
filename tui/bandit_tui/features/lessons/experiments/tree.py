"""A search of one position in a board game, and the bandit at its root."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from bandit_engine.algorithms import Value
from bandit_engine.core import BanditError, at
from bandit_engine.environments import whole
from bandit_engine.tree import GAMES, Node, Position, Search, node_player
from bandit_tui.features.lessons.experiments import parts
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.parts import dotted, facts_of
from bandit_tui.features.lessons.figures.moves import Moves
from bandit_tui.features.lessons.section import LessonSection
from bandit_tui.ui.wording import counted

MAX_PLAYOUTS = 100_000
SLICE_SECONDS = 0.1


@dataclass(frozen=True)
class TreeSearch(LessonExperiment):
    KEYS = ("game", "moves", "algorithm", "playouts", "seed")

    game: str
    moves: Sequence[int]
    algorithm: str
    playouts: int
    seed: int

    @classmethod
    def read(cls, section: LessonSection) -> Self:
        game = section.option("game", GAMES)
        moves = section.each("moves", lambda move: whole(move, 1, GAMES[game].width) - 1, 0, 42)
        with at("moves"):
            if Position(game, moves).over:
                raise BanditError("They end the game, so there is no move to search for.")
        who = section.read("algorithm", lambda text: node_player(parts.read_algorithm(text)), "ucb")
        playouts = section.whole("playouts", 1, MAX_PLAYOUTS)
        return cls(game, tuple(moves), who.text, playouts, parts.read_seed(section))

    @property
    def names(self) -> Sequence[str]:
        moves = [f"move{move + 1}" for move in Position(self.game, self.moves).legal]
        return ["choice", "highest", *dotted(moves, ["playouts", "share", "mean"])]

    def previews(self) -> Iterator[Findings]:
        search = _search(self)
        search.prepare(self.playouts - search.playouts)
        while search.playouts < self.playouts:
            search.run_for(SLICE_SECONDS, self.playouts)
            yield self._findings(search, search.open())

    def run(self) -> Findings:
        search = _search(self)
        return self._findings(search, search.run(self.playouts))

    def _findings(self, search: Search, root: Node) -> Findings:
        highest = max(root.arms, key=lambda arm: arm.mean).move
        choice = highest if self.algorithm == "random" else root.best  # random counts mean nothing
        facts: dict[str, Value] = {"choice": choice + 1, "highest": highest + 1}
        for arm in root.arms:
            found = {"playouts": arm.playouts, "share": arm.playouts / root.playouts}
            facts |= facts_of(f"move{arm.move + 1}", {**found, "mean": arm.mean})
        return Findings(
            f"{search.player.title} after {counted(root.playouts, 'playout')}",
            f"{'XO'[root.position.side]} to move",
            Moves(self.game, self.moves, root.arms, choice),
            facts,
        )


@lru_cache(maxsize=16)  # so that `run` goes on from its previews
def _search(wanted: TreeSearch) -> Search:
    return Search(Position(wanted.game, wanted.moves), wanted.algorithm, wanted.seed)
