"""A match against an algorithm: its score, its verdict, and picking it up again."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bandit_engine.algorithms import Player, player
from bandit_engine.analysis import FEWEST_PAIRS, is_real, review
from bandit_engine.core import at, check_whole
from bandit_engine.running import trace
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.games import GameRecord
from bandit_tui.store.history import History
from bandit_tui.store.instances import reading
from bandit_tui.ui.wording import counted

MAX_GAMES = 20


def _weight(margins: Sequence[float]) -> str:
    return "more than chance explains" if is_real(margins) else "too few games to rule out chance"


@dataclass(frozen=True)
class Side:
    """How one side did in one game."""

    heads: int
    loss: float


@dataclass
class Match:
    opponent: Player
    games: int
    yours: list[Side] = field(default_factory=list)
    theirs: list[Side] = field(default_factory=list)
    saved: list[int] = field(default_factory=list)  # its finished games' keys in the history

    def deal(self, history: History) -> SavedGame:
        """Return the next game, which is saved with all that `resume` needs."""
        saved_game = SavedGame.new(history, mode="versus")
        saved_game.details = {
            "opponent": self.opponent.text,
            "games": self.games,
            "earlier": [*self.saved],
        }
        if self.saved:  # so that the score so far survives quitting before a toss
            saved_game.save()
        return saved_game

    @classmethod
    def resume(cls, history: History, last: GameRecord) -> "tuple[Match, SavedGame] | None":
        """Return the match that has got as far as this game, and the game to play now.

        There is none if the match is over, or if the game was stored without its match's details.
        """
        if last.detail("opponent") is None:
            return None
        with at(f"The match of game {last.id} is damaged"), reading("It can't be read."):
            check_whole("The number of games", last.detail("games"), FEWEST_PAIRS, MAX_GAMES)
            match = cls(player(last.detail("opponent")), last.detail("games"))
            keys = [int(key) for key in last.detail("earlier")]
        if last.finished and len(keys) + 1 >= match.games:
            return None
        for game in [*filter(None, map(history.game, keys)), last]:
            saved_game = SavedGame.reopen(history, game)
            if not saved_game.game.over:
                return match, saved_game
            match.add_game(saved_game)
        return match, match.deal(history)

    @property
    def over(self) -> bool:
        return len(self.yours) >= self.games

    def add_game(self, saved_game: SavedGame) -> None:
        """Add a finished game to the score."""
        reveal = saved_game.game.reveal()
        self.saved += filter(None, [saved_game.key])
        deal, played = reveal.deal, trace(reveal.deal, self.opponent)
        for side, choices, outcomes in (
            (self.yours, reveal.choices, reveal.outcomes),
            (self.theirs, played.choices.tolist(), played.outcomes.tolist()),
        ):
            graded = review(choices, outcomes, deal.instance.arms, deal.horizon)
            side.append(Side(graded.heads, graded.total_loss))

    def totals(self) -> list[Side]:
        sides = (self.yours, self.theirs)
        return [Side(sum(s.heads for s in side), sum(s.loss for s in side)) for side in sides]

    def verdict(self) -> list[str]:
        """Return a sentence on heads, and one on the choices."""
        pairs = list(zip(self.yours, self.theirs, strict=True))
        heads = [yours.heads - theirs.heads for yours, theirs in pairs]
        skill = [theirs.loss - yours.loss for yours, theirs in pairs]
        title = self.opponent.title

        winner = "You win" if sum(heads) > 0 else f"{title} wins"
        by_heads = f"{winner} by {counted(abs(sum(heads)), 'head')}: {_weight(heads)}."
        whose = "Your" if sum(skill) > 0 else f"{title}'s"
        by_skill = f"{whose} choices cost {abs(sum(skill)):.2f} heads less: {_weight(skill)}."
        return [
            by_heads if sum(heads) else "A draw on heads.",
            by_skill if abs(sum(skill)) >= 0.005 else "You chose equally well.",
        ]
