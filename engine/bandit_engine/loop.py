"""The one run loop. The game, the replay and the lab all go through it, plain or compiled."""

from array import array
from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from typing import Any, NamedTuple

from bandit_engine.chance import child
from bandit_engine.instance import ABSENT, Beta, Instance, Table
from bandit_engine.state import Arm, Arms, Turn, compilable, forget
from bandit_engine.tape import BETA, CHOICES, TABLE, TAPE, Coin, drawn_mean, stream_key, toss

Choose = Callable[[Arms, Turn, Any], int]
Learn = Callable[[Arms, Turn, int, float, float, Any], None]

# A row of the log: these columns, then each arm's index, pulls and successes as the rule saw them.
CHOICE, OUTCOME, REWARD, REGRET, PSEUDO_REGRET, EXPLORING, PER_ARM = range(7)
# Each pull has its own stretch of the algorithm's stream, so that draws made only for display
# move nothing that follows.
STRETCH = 2**26


@dataclass(slots=True)
class Ledger:
    """The referee's side of a run."""

    seed: int
    stream: int  # the label of the player's own random numbers
    fresh: bool
    delay: int
    batch: int
    key: int = 0
    phase: int = 0
    phase_start: int = 0
    phase_end: int = 0
    best: float = 0.0  # the worth of the best open arm
    ideal: float = 0.0  # what the best arms would have earned before this phase
    reward: float = 0.0
    pseudo_regret: float = 0.0
    best_pulls: int = 0
    outcome: float = 0.0  # of the latest pull
    reported: int = 0  # how many pulls' rewards the player has been told


class Run(NamedTuple):
    arms: Arms
    turn: Turn
    coins: Sequence[Coin]
    ledger: Ledger
    phase_ends: Sequence[int]
    phase_means: Sequence[float]  # a row per phase
    shapes: Sequence[float]
    waiting: MutableSequence[float]  # a ring of (arm, reward, index) not yet reported
    log: Any  # a matrix of floats, written only while `turn.shown`
    halt: Sequence[int]  # another thread sets its one element to stop the loop


def new_run(
    instance: Instance,
    horizon: int,
    seed: int,
    stream: int = 0,
    log: Any = None,
    halt: Sequence[int] = b"\0",
) -> Run:
    """Lay out a run, ready for `start`."""
    coins = [Coin(tape) for tape in instance.tapes]
    shapes = array("d")
    for coin, shape in zip(coins, instance.shapes, strict=True):
        coin.shape = len(shapes)
        if isinstance(shape, Beta):
            coin.kind = BETA
            shapes.extend((shape.a, shape.b))
        elif isinstance(shape, Table):
            coin.kind = TABLE
            for row in zip(accumulate(shape.probabilities), shape.rewards, strict=True):
                shapes.extend(row)
            shapes[-2] = inf
    starts = instance.phase_starts(horizon)
    return Run(
        arms=[Arm(value=value) for value in instance.values],
        turn=Turn(horizon=int(horizon), shown=log is not None),
        coins=coins,
        ledger=Ledger(int(seed), stream, instance.fresh, instance.delay, instance.batch),
        phase_ends=array("q", [*(start - 1 for start in starts[1:]), horizon]),
        phase_means=array("d", [mean for start in starts for mean in instance.means_at(start)]),
        shapes=shapes,
        waiting=array("d", [0.0] * 3) * min(horizon, instance.delay + instance.batch),
        log=log,
        halt=halt,
    )


@compilable
def start(run: Run, number: int) -> None:
    """Begin run `number` of the seed."""
    ledger = run.ledger
    forget(run.arms, run.turn)
    tape = stream_key(ledger.seed, number, TAPE)
    for coin in run.coins:
        coin.position = child(tape, coin.tape)
        coin.pulls = 0
        if ledger.fresh:
            coin.mean = drawn_mean(ledger.seed, number, coin.tape)
    ledger.key = child(stream_key(ledger.seed, number, CHOICES), ledger.stream)
    ledger.phase = ledger.phase_start = ledger.phase_end = ledger.best_pulls = ledger.reported = 0
    ledger.best = ledger.ideal = ledger.reward = ledger.pseudo_regret = 0.0


@compilable
def enter_phase(run: Run) -> None:
    """Set the means and the open arms for the stretch of pulls that begins now."""
    arms, coins, ledger = run.arms, run.coins, run.ledger
    ledger.ideal += ledger.best * (ledger.phase_end - ledger.phase_start)
    ledger.phase_start, ledger.phase_end = ledger.phase_end, run.phase_ends[ledger.phase]
    ledger.best = 0.0
    for which in range(len(arms)):
        mean = run.phase_means[ledger.phase * len(arms) + which]
        arms[which].open = mean != ABSENT
        if not ledger.fresh:
            coins[which].mean = mean
        if arms[which].open:
            ledger.best = max(ledger.best, arms[which].value * coins[which].mean)
    for which in range(len(arms)):
        gap = ledger.best - arms[which].value * coins[which].mean
        coins[which].gap = gap if gap > 1e-15 * ledger.best else 0.0  # 3 × 0.1 ties with 0.3
    ledger.phase += 1
    run.turn.due = 0


@compilable
def regret(ledger: Ledger, t: int) -> float:
    return ledger.ideal + ledger.best * (t - ledger.phase_start) - ledger.reward


@compilable
def advance(choose: Choose, learn: Learn, constants: Any, run: Run, stop: int) -> None:
    """Play on until `stop` pulls have been made."""
    arms, turn, coins, ledger, _, _, shapes, waiting, _, halt = run
    for t in range(turn.t + 1, stop + 1):
        if halt[0]:
            return
        if t > ledger.phase_end:
            enter_phase(run)
        turn.t = t
        turn.stream = ledger.key + t * STRETCH
        which = choose(arms, turn, constants)
        arm, coin = arms[which], coins[which]
        ledger.outcome = outcome = toss(coin, shapes, turn)
        ledger.reward += arm.value * outcome
        ledger.pseudo_regret += coin.gap
        ledger.best_pulls += coin.gap == 0.0
        if turn.shown:
            write_row(run, which)

        turn.stream = ledger.key - t * STRETCH
        if ledger.delay + ledger.batch == 1:
            ledger.reported = t
            learn(arms, turn, which, outcome, arm.index, constants)
            continue
        slot = 3 * (t - 1) % len(waiting)
        waiting[slot], waiting[slot + 1], waiting[slot + 2] = which, outcome, arm.index
        while t % ledger.batch == 0 and ledger.reported < t - ledger.delay:
            slot = 3 * ledger.reported % len(waiting)
            learn(arms, turn, int(waiting[slot]), waiting[slot + 1], waiting[slot + 2], constants)
            ledger.reported += 1


@compilable
def write_row(run: Run, choice: int) -> None:
    log, ledger, row = run.log, run.ledger, run.turn.t - 1
    log[row, CHOICE] = float(choice)
    log[row, OUTCOME] = ledger.outcome
    log[row, REWARD] = ledger.reward
    log[row, REGRET] = regret(ledger, run.turn.t)
    log[row, PSEUDO_REGRET] = ledger.pseudo_regret
    log[row, EXPLORING] = 1.0 if run.turn.exploring else 0.0
    column = PER_ARM
    for arm in run.arms:
        log[row, column] = arm.index if arm.open else -inf
        log[row, column + 1] = arm.pulls
        log[row, column + 2] = arm.successes
        column += 3


@compilable
def play_runs(
    choose: Choose,
    learn: Learn,
    constants: Any,
    run: Run,
    first: int,
    times: Sequence[int],
    moments: Any,
    finals: Any,
    pulls: MutableSequence[float],
) -> None:
    """Play a run for each row of `finals`, from run number `first`.

    The measures are reward, regret, pseudo-regret and the share of best-arm pulls. `moments[i, m]`
    gathers the mean and the summed squared deviations of measure m at `times[i]` (Welford's
    method), `finals[r]` gets the first three at the end, and `pulls` sums the pulls of each arm.
    """
    ledger = run.ledger
    for number in range(len(finals)):
        start(run, first + number)
        share = 1.0 / (number + 1)
        for point in range(len(times)):
            t = times[point]
            advance(choose, learn, constants, run, t)
            gather(moments, point, 0, ledger.reward, share)
            gather(moments, point, 1, regret(ledger, t), share)
            gather(moments, point, 2, ledger.pseudo_regret, share)
            gather(moments, point, 3, ledger.best_pulls / t, share)
        if run.halt[0]:
            return
        finals[number, 0] = ledger.reward
        finals[number, 1] = regret(ledger, run.turn.t)
        finals[number, 2] = ledger.pseudo_regret
        for which in range(len(pulls)):
            pulls[which] += run.coins[which].pulls


@compilable
def gather(moments: Any, point: int, measure: int, sample: float, share: float) -> None:
    deviation = sample - moments[point, measure, 0]
    moments[point, measure, 0] += deviation * share
    moments[point, measure, 1] += deviation * deviation * (1.0 - share)
