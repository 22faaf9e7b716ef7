"""The highest of many indices, exactly, without computing most of them.

An index grows with a level, such as ln t. Each arm keeps a ceiling: its index at a bar a little
above today's level. An arm whose ceiling is under another's index can't win. Arms are summarised
in blocks, so that a pull disturbs only one block, however many arms there are.
"""

from math import inf

from bandit_engine.chance import uniform
from bandit_engine.search import Index, rank, rank_all, top
from bandit_engine.state import Arm, Arms, Turn, all_stale, block_count, compilable, members

PLAIN_PULLS = 32  # so early, ceilings go out of date before they repay their cost
LONGEST_REACH = 1e6  # pulls for which a bar is meant to last
MOST_DOUBTS = 4  # photo finishes after which a nearer bar is worth its cost
MARGIN = 1e-10  # covers the rounding in an index that is found by iteration

# Of some arms: the highest ceiling, the highest among all but its twins, the first arm that has
# it, and the number of those twins.
Front = tuple[float, float, int, int]
NOBODY = (-inf, -inf, 0, 0)


@compilable
def highest(index: Index, arms: Arms, turn: Turn, level: float) -> int:
    """The arm with the highest value × index(arm, level). Watching changes no choice.

    The index may read only an arm's pulls and mean, and must not fall as `level` rises. Where it
    equals the mean, it must do so at all lower levels too.
    """
    rise = abs(level - turn.level)
    turn.level = level
    if turn.shown or turn.t <= PLAIN_PULLS:
        rank_all(index, arms, level)
        return top(arms, turn, 0.0)
    if level > turn.bar or not turn.due:
        turn.reach = min(max(2.0 * turn.reach, 2.0), LONGEST_REACH)
        turn.bar, turn.rival, turn.due = level + rise * turn.reach, inf, turn.horizon
        turn.doubts = 0
        all_stale(arms)
    if turn.rival == inf or rank(index, arms[turn.leader], level) <= turn.rival:
        contest(index, arms, turn)
    return turn.leader


@compilable
def contest(index: Index, arms: Arms, turn: Turn) -> None:
    """Find the new leader, and the highest ceiling among its rivals."""
    refresh(index, arms[turn.leader], turn)
    front = NOBODY
    for block in range(block_count(arms)):
        head = arms[block]
        if head.block_stale:
            own = NOBODY
            for which in members(arms, block):
                refresh(index, arms[which], turn)
                own = joined(arms, own, (arms[which].ceiling, -inf, which, 1))
            head.peak, head.under, head.holder, head.ties = own
            head.block_stale = False
        front = joined(arms, front, (head.peak, head.under, head.holder, head.ties))
    peak, under, holder, ties = front
    lead = rank(index, arms[holder], turn.level)
    if lead > padded(under):
        turn.leader = holder if ties == 1 else any_twin(arms, turn, peak, ties)
        turn.rival = padded(under if ties == 1 else peak)
    else:  # the ceilings are too loose to decide
        turn.leader = photo_finish(index, arms, turn, holder, lead)
        turn.rival = padded(under if turn.leader == holder and ties == 1 else peak)
        turn.doubts += 1
        if turn.doubts == MOST_DOUBTS:
            turn.reach, turn.due = turn.reach / 4.0, 0


@compilable
def refresh(index: Index, arm: Arm, turn: Turn) -> None:
    if arm.stale:
        arm.ceiling = rank(index, arm, turn.bar)
        arm.stale = False


@compilable
def padded(ceiling: float) -> float:
    return ceiling + MARGIN * min(1.0 + abs(ceiling), 1e9)


@compilable
def twins(one: Arm, other: Arm) -> bool:
    """Whether two arms are sure to have the same index at every level up to the bar."""
    return one.ceiling == other.ceiling and (
        one.ceiling == one.value * one.mean == other.value * other.mean
        or (one.pulls == other.pulls and one.mean == other.mean and one.value == other.value)
    )


@compilable
def joined(arms: Arms, first: Front, second: Front) -> Front:
    peak, under, holder, ties = first
    next_peak, next_under, next_holder, next_ties = second
    under = max(under, next_under)
    if peak == next_peak and twins(arms[holder], arms[next_holder]):
        return peak, under, holder, ties + next_ties
    if next_peak > peak:
        holder, ties = next_holder, next_ties
    return max(peak, next_peak), max(under, min(peak, next_peak)), holder, ties


@compilable
def any_twin(arms: Arms, turn: Turn, peak: float, ties: int) -> int:
    """The same one of the arms with the highest ceiling as `top` would draw."""
    skip = int(uniform(turn) * ties)
    block = 0
    while arms[block].peak < peak or skip >= arms[block].ties:
        skip -= arms[block].ties * (arms[block].peak == peak)
        block += 1
    which = arms[block].holder
    while skip:
        which += 1
        skip -= arms[which].ceiling == peak
    return which


@compilable
def photo_finish(index: Index, arms: Arms, turn: Turn, winner: int, best: float) -> int:
    """Compute the index of every arm that could still match `best`, the index of `winner`."""
    for which in range(len(arms)):
        arm = arms[which]
        if padded(arm.ceiling) < best:
            arm.index = -inf
        else:
            arm.index = best if twins(arm, arms[winner]) else rank(index, arm, turn.level)
            if arm.index > best:
                winner, best = which, arm.index
    return top(arms, turn, 0.0)
