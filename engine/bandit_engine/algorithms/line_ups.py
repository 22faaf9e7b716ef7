"""The algorithms that play when none are named. They suit the kind of problem."""

from collections.abc import Iterable

from bandit_engine.algorithms.players import Player, player
from bandit_engine.core.needs import Trait
from bandit_engine.environments.instance import Instance

SHORT_GAME = 100
FOR_SHORT_GAMES = {
    "eg1": "eg1:epsilon=0.3",
    "eg2": "eg2:epsilon=0.3",
    "softmax": "softmax:alpha=10",
    "sw-ucb": "sw-ucb:window=15",
    "discounted-thompson": "discounted-thompson:gamma=0.9",
}


def usual(instance: Instance) -> tuple[str, str]:
    """Those for a game, and those for a chart of many runs."""
    traits = instance.traits
    moving = Trait.FIXED_MEANS not in traits
    if Trait.SHARED_LUCK not in traits:
        few = "exp3:gamma=auto greedy ucb random"
        return f"{few} thompson eg3 wsls", few
    if Trait.CONTEXT in traits:
        few = "linucb linear-thompson ucb" + (" thompson" if Trait.BOUNDED in traits else "")
        return f"{few} greedy eg3 random", few
    if Trait.BOUNDED not in traits and moving:
        few = "eg3 eg3:step=0.1 sw-ucb:c=2 normal-thompson"
        return f"{few} ucb gradient greedy random", few
    if Trait.BOUNDED not in traits:
        few = "ucb normal-thompson eg3 gradient"
        return f"{few} greedy etc random", few
    forgetful = "sw-ucb discounted-thompson" if moving else ""
    others = "greedy optimal eg3 kl-ucb softmax eg1 eg2 ucb-horizon etc random"
    return f"ucb thompson {forgetful} {others}", f"eg3 ucb kl-ucb thompson {forgetful}"


def line_up(instance: Instance, horizon: int) -> tuple[list[Player], list[str]]:
    """The usual field for a game, and a sentence for each algorithm that has to be left out."""
    texts = usual(instance)[0].split()
    if horizon <= SHORT_GAME:
        texts = [FOR_SHORT_GAMES.get(text, text) for text in texts]
    return able(map(player, texts), instance, horizon)


def lab_line_up(instance: Instance) -> list[str]:
    """The few that a chart of many runs compares, unless it is told otherwise."""
    return usual(instance)[1].split()


def able(
    entrants: Iterable[Player], instance: Instance, horizon: int
) -> tuple[list[Player], list[str]]:
    """Those that can play here, and a sentence on each that can't."""
    players, notes = [], []
    for entrant in entrants:
        if reason := entrant.objection(instance, horizon):
            notes.append(f"{entrant.title} is left out: {reason}.")
        else:
            players.append(entrant)
    return players, notes
