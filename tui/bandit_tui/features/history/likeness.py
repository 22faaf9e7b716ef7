"""Whom a person plays like, in a sentence."""

from collections.abc import Sequence

from bandit_engine.analysis import FEWEST_GAMES, Played, most_like
from bandit_tui.store.games import GameRecord
from bandit_tui.ui.wording import counted

RECENT_GAMES = 30
RECENT_TOSSES = 600


def likeness(games: Sequence[GameRecord]) -> str:
    """Return a sentence on the rule that best predicts the recent games that count."""
    recent: list[Played] = []
    tosses = 0
    for game in games:
        if len(recent) == RECENT_GAMES or (tosses >= RECENT_TOSSES and len(recent) >= FEWEST_GAMES):
            break
        if game.counts and game.plain:
            recent.append(Played(game.arms, game.tossed, game.results))
            tosses += game.horizon
    found = most_like(recent)
    if found is None:
        more = counted(FEWEST_GAMES - len(recent), "more game")
        return f"Too few games to tell whom you play like: finish {more}."
    some = "" if found.games == len(recent) else f"{found.games} of "
    basis = f"in {some}your last {len(recent)} games"
    if not found.fits:
        return f"None of the usual rules predicts your tosses well {basis}."
    if not found.sure:
        either = f"{found.player.title} or {found.runner_up.title}"
        return f"Too close to tell {basis}: you play like {either}."
    return f"You play most like {found.player.title} ({found.player.algorithm.gist}) {basis}."
