"""Asking a log which arm is best, how sure that is, and what algorithms would have earned."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from bandit_engine.algorithms.classes import Entrant, load_line_up
from bandit_engine.algorithms.players import Player, player
from bandit_engine.analysis.logs.findings import ArmFigures, LogFindings, ReplayFigures
from bandit_engine.analysis.logs.order import (
    Order,
    in_parts,
    leads_at_like_times,
    order_of,
    order_of_counts,
)
from bandit_engine.analysis.logs.replaying import (
    ON_ANY_LOG,
    ReplayOutcome,
    replay_of,
    replayed,
    usual_players,
)
from bandit_engine.analysis.logs.samples import NORMAL, Samples
from bandit_engine.analysis.logs.stopping import first_sure
from bandit_engine.core.chance import MAX_SEED
from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.environments.files.log_columns import Heading
from bandit_engine.environments.files.logs import is_long, read_log
from bandit_engine.environments.logged import ArmLog, Counts, Visits
from bandit_engine.running.log_replays import order_kernels
from bandit_engine.running.results import Floats

POWER = 0.8  # the chance that `more_rows` would show which arm is best
LEAST_DELTA, MOST_DELTA = 1e-9, 0.5

Watcher = Callable[[str, float], None]


@dataclass(frozen=True)
class Units:
    """The log's own units. Calling it turns a figure from 0 to 1 back into them."""

    least: float = 0.0
    span: float = 1.0

    def __call__(self, scaled: float) -> float:
        return self.least + self.span * float(scaled)


def evaluate(
    log: object,
    arm: Heading = None,
    reward: Heading = None,
    *,
    trials: Heading = None,
    delta: float = 0.05,
    algorithms: Entrant | Iterable[Entrant] = (),
    seed: int = 0,
    progress: Watcher = lambda stage, share: None,
) -> LogFindings:
    """Say what an A/B test's log shows. It is a data frame, or the path of a CSV file.

    It has a row for each visitor, or is a table of counts. `arm`, `reward` and `trials` name its
    columns, where their headings don't. `delta` is the risk of a false claim that is allowed.
    `progress` is told now and then of the stage, and of the share of it that is done.
    """
    delta = checked("delta", delta, LEAST_DELTA, MOST_DELTA)
    check_whole("The seed", seed, 0, MAX_SEED)
    players = load_line_up(algorithms)
    if not players and is_long(log):
        order_kernels(map(player, ON_ANY_LOG))
    read = read_log(log, arm, reward, trials, partial(progress, "Reading"))
    progress("Comparing", 0)
    if isinstance(read.data, Counts):
        return _from_counts(read, read.data, delta)
    return _from_visits(read, read.data, players, delta, int(seed), progress)


def _from_counts(log: ArmLog, counts: Counts, delta: float) -> LogFindings:
    tried, won = np.array(counts.trials, float), np.array(counts.successes, float)
    samples = Samples(tried.sum(axis=0), won.sum(axis=0), won.sum(axis=0), binary=True)
    order = order_of_counts(np.array(counts.trials))
    parts = Samples(tried, won, won, binary=True) if order.drifts else None
    return _findings(log, samples, Units(), delta, order, parts=parts)


def _from_visits(
    log: ArmLog,
    visits: Visits,
    players: Sequence[Player],
    delta: float,
    seed: int,
    progress: Watcher,
) -> LogFindings:
    choices, rewards, arms = np.asarray(visits.arms), np.asarray(visits.rewards), len(log.names)
    binary = bool(((rewards == 0) | (rewards == 1)).all())
    scale = Units() if binary else _rescale(rewards, log.reward_heading)
    samples, order = Samples.of(choices, rewards, (arms,), binary), order_of(choices, rewards, arms)
    if order not in (Order.RANDOM, Order.DRIFTING):
        return _findings(log, samples, scale, delta, order)
    sure = first_sure(choices, rewards, arms, binary, delta)
    if order is Order.DRIFTING:
        parts = in_parts(choices, rewards, arms)
        return _findings(log, samples, scale, delta, order, sure, parts=parts)
    replays = [replay_of(who, visits, samples, seed) for who in players or usual_players(binary)]
    outcomes = replayed(replays, samples, delta, partial(progress, "Replaying"))
    figures = [
        _replay_figures(replay.player, outcome, scale, delta)
        for replay, outcome in zip(replays, outcomes, strict=True)
    ]
    return _findings(log, samples, scale, delta, order, sure, figures)


def _replay_figures(
    who: Player, outcome: ReplayOutcome, scale: Units, delta: float
) -> ReplayFigures:
    width = -NORMAL.inv_cdf(delta / 2) * outcome.error
    return ReplayFigures(
        algorithm=who.label,
        title=who.title,
        pulls=outcome.pulls,
        mean=scale(outcome.mean),
        mean_se=scale.span * outcome.error,
        low=scale(max(outcome.mean - width, 0)),
        high=scale(min(outcome.mean + width, 1)),
        beats_log=outcome.beats_log,
    )


def _rescale(rewards: Floats, heading: str) -> Units:
    """Bring amounts into the range from 0 to 1, in place, and return the way back."""
    least, most = float(rewards.min()), float(rewards.max())
    if least == most:
        raise BanditError(
            f"Column {heading!r:.40} is {least:g} in every row. "
            "Name another with the keyword reward."
        )
    rewards -= least
    rewards /= most - least
    return Units(least, most - least)


def _findings(
    log: ArmLog,
    samples: Samples,
    scale: Units,
    delta: float,
    order: Order,
    sure: tuple[int, int] | None = None,
    replays: Sequence[ReplayFigures] = (),
    parts: Samples | None = None,
) -> LogFindings:
    """Gather the findings. Where shares drift, a best arm must lead in the `parts` too.

    The leader must beat each other arm in a two-sided test at the level δ. The second side is what
    allows for its having been picked as the leader, however many arms there are.
    """
    leader, rows = int(samples.means.argmax()), int(samples.pulls.sum())
    others = [other for other in range(len(log.names)) if other != leader]
    ahead = all(samples.beats(leader, other, delta / 2) for other in others)
    fair_margin = np.inf if parts is None else leads_at_like_times(parts, leader).min()
    named = ahead and fair_margin > -NORMAL.inv_cdf(delta / 2)
    if order is Order.DRIFTING and sure and not (named and sure[1] == leader):
        sure = None  # the drift alone can bring it about
    margins = samples.margins(leader)
    figures = samples.pulls, samples.means, *samples.intervals(delta), samples.chances_best()
    return LogFindings(
        arms=[
            ArmFigures(name, int(pulls), scale(mean), scale(low), scale(high), chance)
            for name, pulls, mean, low, high, chance in zip(log.names, *figures, strict=True)
        ],
        best=log.names[leader] if named else None,
        rival=log.names[int(margins.argmin())],
        more_rows=None if ahead else _more_rows(rows, min(margins.min(), fair_margin), delta),
        sure_at=sure[0] if sure else None,
        sure_of=log.names[sure[1]] if sure else None,
        algorithms=replays,
        order=order,
        rows=rows,
        mean=scale(samples.totals.sum() / rows),
        binary=samples.binary,
        delta=delta,
        arm_column=log.arm_heading,
        reward_column=log.reward_heading,
    )


def _more_rows(rows: int, margin: float, delta: float) -> int | None:
    """Return how many more rows would probably show the best. A margin grows as their root."""
    if margin <= 0:
        return None
    wanted = NORMAL.inv_cdf(POWER) - NORMAL.inv_cdf(delta / 2)
    more = rows * max((wanted / margin) ** 2 - 1, 0.5)
    return int(float(f"{more:.2g}"))
