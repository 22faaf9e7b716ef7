"""Which rule best predicts a person's choices, allowing for slips."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bandit_engine.algorithms.players import Player, player
from bandit_engine.algorithms.solver import too_large
from bandit_engine.analysis.tosses import Played, TossTable, Wholes, by_size, numbered
from bandit_engine.running.results import Floats

# The candidates: rules that leave only ties to chance, and rules that draw every choice.
STRICT = ("greedy", "ucb", "kl-ucb", "optimal", "wsls")
DRAWING = ("thompson", "softmax:alpha=10", "softmax", "random")
FEWEST_GAMES = 3
SURE = 0.9
# A slip is a uniformly random toss. These rates are taken to be equally likely beforehand.
SLIPS = np.array([0.01, 0.05, 0.1, 0.2, 0.35, 0.5])
FEW_SLIPS = 0.1


@dataclass(frozen=True)
class Resemblance:
    player: Player
    probability: float  # among the candidates
    runner_up: Player
    fits: bool  # whether it predicts the tosses well, and not merely least badly
    games: int  # how many were judged

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


def most_like(games: Sequence[Played]) -> Resemblance | None:
    """Return the rule that one person's games are most like, or None if there are too few to tell.

    Games too large for `optimal` are left out. If most of them are, that rule is left out instead.
    """
    return resemblances([games], by_size([games]))[0]


def resemblances(
    people: Sequence[Sequence[Played]], sizes: Sequence[tuple[TossTable, Wholes]]
) -> list[Resemblance | None]:
    """Return `most_like` for each person's games, given `by_size(people)`."""
    players = [player(text) for text in (*STRICT, *DRAWING)]
    judged = [_judged(games) for games in people]
    nobody = len(people)  # owns the tosses that are left out
    # Log-likelihoods: by person, candidate and rate of slips. Repeating comes after the rules.
    fits = np.zeros((nobody + 1, len(players) + 1, len(SLIPS)))
    cued = []
    for tosses, owners in sizes:
        size = tosses.arms, tosses.horizon
        taken = [i for i in np.unique(owners).tolist() if size in (g.size for g in judged[i])]
        if not taken:
            continue
        owners = np.where(np.isin(owners, taken), owners, nobody)
        for place, who in enumerate(players):
            if who.name == "optimal" and too_large(*size):
                fits[taken, place] = -np.inf
            else:
                fits[:, place] += _fit(tosses.chances(who), tosses.arms, owners, len(fits))
        fits[:, -1] += _fit(_chances_of_repeating(tosses), tosses.arms, owners, len(fits))
        cued.append([owners, np.full_like(owners, tosses.arms), tosses.choices, *_cues(tosses)])
    if not cued:
        return [None] * len(people)
    evidence = np.logaddexp.reduce(fits, axis=2) - np.log(len(SLIPS))
    habits = np.maximum(evidence[:, -1], _taste_evidence(np.hstack(cued), len(fits)))
    return [
        _verdict(players, evidence[i, :-1], fits[i], habits[i], len(games)) if games else None
        for i, games in enumerate(judged)
    ]


def _judged(games: Sequence[Played]) -> Sequence[Played]:
    """Return the games that `most_like` goes by, which are none if they are too few."""
    small = [game for game in games if not too_large(*game.size)]
    if len(small) >= max(len(games) / 2, FEWEST_GAMES):
        return small
    return games if len(games) >= FEWEST_GAMES else []


def _verdict(
    players: Sequence[Player], evidence: Floats, fits: Floats, habit: float, games: int
) -> Resemblance:
    posterior = np.exp(evidence - np.logaddexp.reduce(evidence))
    ranked = [players[place] for place in np.argsort(-evidence)]
    best = ranked[0]
    slips = SLIPS[fits[evidence.argmax()].argmax()]
    if best.name in STRICT and slips <= FEW_SLIPS:
        good = True  # it is followed, whatever habit may break its ties
    else:
        # Slips can't alter random play, so only the other rules can need too many of them.
        slippery = best.name != "random" and slips == SLIPS[-1]
        good = not slippery and evidence.max() > habit
    return Resemblance(
        player=best,
        probability=float(posterior[[who.name == best.name for who in players]].sum()),
        runner_up=next(who for who in ranked if who.name != best.name),
        fits=bool(good),
        games=games,
    )


def _fit(chances: Floats, arms: int, owners: Wholes, people: int) -> Floats:
    """Return each person's log-likelihood at each rate of slips."""
    logs = (np.log((1 - slips) * chances + slips / arms) for slips in SLIPS)
    return np.column_stack([np.bincount(owners, each, people) for each in logs]).astype(float)


def _chances_of_repeating(tosses: TossTable) -> Floats:
    """Return each toss's chance under the commonest habit: the last coin again, however it fell."""
    again = tosses.before(tosses.choices, 1) == tosses.choices + 1
    return np.where(tosses.t, again, 1 / tosses.arms)


def _cues(tosses: TossTable) -> list[Wholes]:
    """Return the cues that a habit might follow, such as the last few coins and how they fell."""
    tossed = [tosses.before(tosses.choices, ago) for ago in (1, 2, 3)]
    falls = [tosses.before(tosses.outcomes, ago) for ago in (1, 2)]
    one, two, three = tossed
    base = tosses.arms + 1
    results = [3 * coin + fall for coin, fall in zip(tossed, falls, strict=False)]
    return [
        *(np.zeros_like(one), tosses.t, tosses.t * base + one),
        *(one, one * base + two, (one * base + two) * base + three),
        *(results[0], results[0] * 3 * base + results[1]),
    ]


def _taste_evidence(columns: Wholes, people: int) -> Floats:
    """Return each person's log-likelihood under the cue that best predicts their choices.

    Each choice is predicted from what that person chose before on seeing the same cue.
    """
    owners, arms, choices, *cues = columns
    evidence = []
    for cue in cues:
        seen = numbered(owners, arms, cue)
        chances = (_earlier(numbered(seen, choices)) + 0.5) / (_earlier(seen) + 0.5 * arms)
        evidence.append(np.bincount(owners, np.log(chances), people))
    return np.asarray(np.max(evidence, axis=0))


def _earlier(keys: Wholes) -> Wholes:
    """Return how many of the keys before each one equal it."""
    order = keys.argsort(kind="stable")
    counts = np.empty_like(keys)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts
