"""The help on a game and on its reveal, for each kind of problem."""

from bandit_engine.core import Trait
from bandit_engine.running import Game

ADVERSARY = (
    "Before each toss the adversary guesses your coin: the one that has most often followed your "
    "last two. That coin lands tails, and every other heads. Any habit can be learnt, so only "
    "choosing at random is safe. Each algorithm faces an adversary of its own."
)
KINDS = (
    "You see who has come before you choose, and the best choice may differ from one kind to "
    "another. So each card keeps a tally for each kind, with ▶ at the kind that is here. At the "
    "end you see what is best for each, and what one choice for everybody would have cost."
)
TABLE = (
    "Each turn draws a row of the table, and shows all but its label. You hear only whether the "
    "label that you name is right. At the end you see what naming one label throughout would have "
    "cost, against knowing every row's."
)
NUMBERS = (
    "Each arm pays a number that scatters about a hidden mean, and either may be negative. Trying "
    "an arm tells you about it (exploring); pulling the one that looks best earns the most now "
    "(exploiting). A belief curve is high over the means that fit what you have seen. The "
    "algorithms then play the same arms, with the same luck."
)


def about(game: Game) -> str:
    """Empty for coins, of which each page has its own account."""
    if Trait.SHARED_LUCK not in game.traits:
        return ADVERSARY
    if game.feature_names:
        return KINDS if game.kinds else TABLE
    return "" if game.bounded else NUMBERS


def glossary(game: Game) -> dict[str, str] | None:
    """None if the app's own will do."""
    if Trait.SHARED_LUCK in game.traits:
        return None
    return {"regret": "what the best single coin in hindsight would have paid, less what you got"}
