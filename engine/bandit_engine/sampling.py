"""The highest of many Beta draws, exactly, without making most of them.

Recent winning draws set a bar. A Beta density is log-concave, so above the bar it lies under its
own tangent in log space. An arm puts a draw forward only as often as that envelope's small mass,
and rejection thins those to the true tail. Every other draw is known to be under the bar, and is
made only if no draw clears the bar, or if someone is watching.
"""

from math import exp, expm1, inf, lgamma, log, log1p

from bandit_engine.chance import uniform
from bandit_engine.state import Arm, Arms, Turn, all_stale, block_count, compilable, members
from bandit_engine.variates import beta

UNDER_BAR = -1.0
SHORTEST_EPOCH, LONGEST_EPOCH = 32, 256


@compilable
def belief_draw(arm: Arm, turn: Turn) -> float:
    """A draw from Beta(successes + 1, failures + 1), times the arm's value."""
    return arm.value * beta(turn, arm.successes + 1.0, arm.pulls - arm.successes + 1.0)


@compilable
def highest_draw(arms: Arms, turn: Turn) -> int:
    """The arm with the highest `belief_draw`. Watching changes no choice."""
    if turn.t >= turn.due:
        turn.bar, turn.level = turn.level, inf  # the level is the epoch's lowest winning draw
        turn.due = turn.t + min(max(turn.t, SHORTEST_EPOCH), max(LONGEST_EPOCH, len(arms) // 4))
        all_stale(arms)
    winner, best = 0, -inf
    wait = -log(uniform(turn)) if turn.bar else inf
    for block in range(block_count(arms)):
        head = arms[block]
        if not head.block_stale and wait > head.block_hazard:
            wait -= head.block_hazard
            continue
        hazard, head.block_stale = 0.0, False
        for which in members(arms, block):
            arm = arms[which]
            if arm.stale:
                fit_envelope(arm, turn.bar / arm.value)
            hazard += arm.hazard
            if arm.hazard == inf:
                arm.index = belief_draw(arm, turn)
            else:
                arm.index = UNDER_BAR
                wait -= arm.hazard
                if wait >= 0.0:
                    continue
                arm.index = tail_draw(arm, turn)
                wait = -log(uniform(turn))
            head.block_stale = True  # this draw must be cleared next time
            if arm.index > best:
                winner, best = which, arm.index
        head.block_hazard = hazard
    if best <= turn.bar or turn.shown:
        for which in range(len(arms)):
            arm = arms[which]
            arm.block_stale = True
            if arm.index == UNDER_BAR:
                arm.index = inf if arm.open else -inf
                while arm.index > turn.bar:
                    arm.index = belief_draw(arm, turn)
                if arm.index > best:
                    winner, best = which, arm.index
    turn.level = min(turn.level, best)
    return winner


@compilable
def log_kernel(arm: Arm, x: float) -> float:
    return arm.successes * log(x) + (arm.pulls - arm.successes) * log1p(-x)


@compilable
def fit_envelope(arm: Arm, bar: float) -> None:
    """Set the hazard, −ln(1 − the envelope's mass); infinite where a whole draw is cheaper."""
    arm.stale = False
    arm.hazard = inf
    if bar >= 1.0 or not arm.open:
        arm.hazard = 0.0
    elif bar > (arm.successes + 1.0) / (arm.pulls + 2.0):
        failures = arm.pulls - arm.successes
        scale = lgamma(arm.pulls + 2.0) - lgamma(arm.successes + 1.0) - lgamma(failures + 1.0)
        arm.slope = arm.successes / bar - failures / (1.0 - bar)
        width = expm1(arm.slope * (1.0 - bar)) / arm.slope if arm.slope else 1.0 - bar
        mass = exp(scale + log_kernel(arm, bar)) * width
        if mass < 0.5:
            arm.hazard = -log1p(-mass)


@compilable
def tail_draw(arm: Arm, turn: Turn) -> float:
    """A draw from the envelope, or UNDER_BAR where the true density rejects it."""
    bar, u = turn.bar / arm.value, uniform(turn)
    room = 1.0 - bar
    above = log1p(u * expm1(arm.slope * room)) / arm.slope if arm.slope else u * room
    x = bar + above
    if (
        x < 1.0
        and log(uniform(turn)) <= log_kernel(arm, x) - log_kernel(arm, bar) - arm.slope * above
    ):
        return arm.value * x
    return UNDER_BAR
