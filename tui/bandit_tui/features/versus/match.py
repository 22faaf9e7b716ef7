"""A match against an algorithm: its score, its verdict, and picking it up again."""

import json
from dataclasses import dataclass, field

from bandit_engine.algorithms import Player, player
from bandit_engine.analysis import FEWEST_PAIRS, is_real, review
from bandit_engine.core import check_whole
from bandit_engine.running import Reveal, trace
from bandit_tui.features.common.saved_game import SavedGame
from bandit_tui.store.history import History
from bandit_tui.ui.wording import counted

MAX_GAMES = 20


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
    saved: list[int] = field(default_factory=list)  # its games' keys in the history

    def deal(self, history: History) -> SavedGame:
        """The next game, noted so that `resume` finds it."""
        saved_game = SavedGame.new(history, mode="versus")
        saved_game.save()
        self.saved += filter(None, [saved_game.key])
        history.remember("match", json.dumps([self.opponent.text, self.games, self.saved]))
        return saved_game

    @classmethod
    def resume(cls, history: History) -> "tuple[Match, SavedGame] | None":
        """The unfinished match, if there is one, and the game to play now."""
        match = history.recall_as("match", cls._from_note)
        if match is None:
            return None
        for game in filter(None, map(history.game, match.saved)):
            saved_game = SavedGame.reopen(history, game)
            if not game.finished:
                return match, saved_game
            match.record(saved_game.game.reveal())
        return None if match.over else (match, match.deal(history))

    @classmethod
    def _from_note(cls, note: str) -> "Match":
        opponent, games, saved = json.loads(note)
        check_whole("The number of games", games, FEWEST_PAIRS, MAX_GAMES)
        return cls(player(opponent), games, saved=[int(key) for key in saved])

    @property
    def over(self) -> bool:
        return len(self.yours) >= self.games

    def record(self, reveal: Reveal) -> None:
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

    def verdict(self) -> str:
        pairs = list(zip(self.yours, self.theirs, strict=True))
        heads = [yours.heads - theirs.heads for yours, theirs in pairs]
        skill = [theirs.loss - yours.loss for yours, theirs in pairs]
        title = self.opponent.title

        def weight(margins: list[float]) -> str:
            return (
                "more than chance explains"
                if is_real(margins)
                else "too small a margin to mean anything"
            )

        winner = "You win" if sum(heads) > 0 else f"{title} wins"
        by_heads = f"{winner} by {counted(abs(sum(heads)), 'head')}: {weight([*heads])}."
        better = "You" if sum(skill) > 0 else title
        by_skill = (
            f"{better} chose better by {abs(sum(skill)):.2f} expected heads: {weight(skill)}."
        )
        return " ".join(
            [
                by_heads if sum(heads) else "A draw on heads.",
                by_skill if abs(sum(skill)) >= 0.005 else "You chose equally well.",
            ]
        )
