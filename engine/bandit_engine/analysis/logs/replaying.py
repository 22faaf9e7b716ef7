"""What algorithms would have earned on a log's visitors, and whether that beats the log."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import hypot, inf, sqrt

import numpy as np

from bandit_engine.algorithms.players import Player, player
from bandit_engine.analysis.logs.samples import NORMAL, Samples
from bandit_engine.core.needs import Trait
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.logged import Visits
from bandit_engine.environments.shapes import Beta, Normal
from bandit_engine.running.log_replays import PASSES, LogPass, play_replays
from bandit_engine.running.results import Floats

ON_ANY_LOG = ("ucb", "eg3")


@dataclass(frozen=True)
class ReplayOutcome:
    pulls: int  # in a pass
    mean: float
    error: float
    beats_log: bool


def usual_players(binary: bool) -> list[Player]:
    return [*map(player, ["thompson" if binary else "normal-thompson", *ON_ANY_LOG])]


def replay_of(who: Player, visits: Visits, samples: Samples, seed: int) -> LogPass:
    """Return a player's replay of a log whose rewards run from 0 to 1.

    Amounts go as they are to a rule that needs that range. Any other is told them in standard
    deviations from the log's mean, which is the scale that its constants are meant for.
    """
    arms, rows = len(samples.pulls), int(samples.pulls.sum())
    origin, unit = 0.0, 1.0
    if samples.binary:
        like = Instance([0.5] * arms)
    elif Trait.BOUNDED in who.algorithm.needs:
        like = Instance(shapes=[Beta(1, 1)] * arms)
    else:
        like, origin = Instance(shapes=[Normal(0, 1)] * arms), float(samples.totals.sum()) / rows
        unit = sqrt(float(samples.squares.sum()) / rows - origin**2)
    who.check(like, horizon := rows // arms)
    return LogPass(who, visits, like.told(horizon), origin, unit, seed)


def replayed(
    replays: Sequence[LogPass], samples: Samples, delta: float, report: Callable[[float], None]
) -> list[ReplayOutcome]:
    """Play the replays, and `report` the share of them that is done.

    One beats the log if its lead is beyond luck, allowing for the number of players. Since nothing
    can gain among equal arms, the arms must also be seen to differ.
    """
    arms, leader = len(samples.pulls), int(samples.means.argmax())
    differ = any(samples.beats(leader, other, delta / (arms * (arms - 1))) for other in range(arms))
    needed = -NORMAL.inv_cdf(delta / (2 * len(replays))) if differ else inf
    passes = []
    report(0)
    for earned in play_replays(replays):
        passes.append(earned)
        report(len(passes) / (PASSES * len(replays)))
    by_player = np.reshape(passes, (len(replays), PASSES, -1))
    return [_outcome(each, samples, needed) for each in by_player]


def _outcome(passes: Floats, samples: Samples, needed: float) -> ReplayOutcome:
    """Average a player's passes. It beats the log if it leads by `needed` standard errors.

    The passes share their rows, so the rewards' error stays that of one pass. To it is added the
    error from how the passes differ, as when a rule settles early on one arm or on another.
    """
    each_pull, pulls = passes / passes[:, :1], passes[:, 0].mean()
    own = each_pull.mean(axis=0) * pulls
    rest = np.array([samples.pulls.sum(), samples.totals.sum(), samples.squares.sum()]) - own
    counts, totals, squares = np.column_stack([own, rest])
    split = Samples(counts, totals, squares, samples.binary)
    wander = each_pull[:, 1].std(ddof=1) / sqrt(PASSES)
    gain = split.means[0] - samples.totals.sum() / samples.pulls.sum()
    margin = split.margins(0)[1]  # over the rows that it passed by
    beats = bool(margin > 0 and gain > needed * hypot(gain / margin, wander))
    return ReplayOutcome(round(pulls), float(split.means[0]), hypot(split.errors[0], wander), beats)
