"""The algorithms that play when none are named. They suit the kind of problem."""

from collections.abc import Iterable
from functools import cache

from bandit_engine.algorithms.players import Player, player
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.needs import missing
from bandit_engine.environments.instance import Instance

SHORT_GAME = 100
FOR_SHORT_GAMES = {
    "eg1": "eg1:epsilon=0.3",
    "eg2": "eg2:epsilon=0.3",
    "softmax": "softmax:alpha=10",
    "sw-ucb": "sw-ucb:window=15",
    "discounted-thompson": "discounted-thompson:gamma=0.9",
}


def line_up(
    instance: Instance, horizon: int, goal: Goal = MOST_REWARD
) -> tuple[list[Player], list[str]]:
    """Return the usual players for a game, and a sentence on each that has to be left out."""
    texts = (goal.line_ups() or instance.kind.line_ups())[0]
    return able(_players(texts, horizon <= SHORT_GAME), instance, horizon, goal)


@cache
def _players(texts: str, short: bool) -> list[Player]:
    return [player(FOR_SHORT_GAMES.get(text, text) if short else text) for text in texts.split()]


def lab_line_up(instance: Instance, goal: Goal = MOST_REWARD) -> list[str]:
    """Return the few algorithms that a chart of many runs compares, unless it is told otherwise."""
    texts = (goal.line_ups() or instance.kind.line_ups())[1].split()
    return [text for text in texts if not missing(player(text).algorithm.needs, instance.traits)]


def able(
    entrants: Iterable[Player], instance: Instance, horizon: int, goal: Goal = MOST_REWARD
) -> tuple[list[Player], list[str]]:
    """Return the players that can play here, and a sentence on each that can't."""
    players, notes = [], []
    for entrant in entrants:
        if reason := entrant.objection(instance, horizon, goal):
            notes.append(f"{entrant.title} is left out: {reason}.")
        else:
            players.append(entrant)
    return players, notes
