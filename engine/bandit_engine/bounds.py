"""What theory promises about expected regret, as functions and as lines for a chart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import exp, log, sqrt

from bandit_engine.algorithms.players import Player
from bandit_engine.core.buffers import floats_of
from bandit_engine.core.divergence import kl
from bandit_engine.core.evidence import evidence
from bandit_engine.core.goal import MOST_REWARD, Goal
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.core.shares import Shares
from bandit_engine.environments.instance import Instance
from bandit_engine.environments.named import hard

REACH = 3  # a bound more than this many times the highest curve would flatten them all


def lai_robbins(means: Sequence[float]) -> float:
    """Return Σ Δ / KL(p, p*). As T → ∞, a rule that is good on all coins loses this × ln(T)."""
    best = max(means)
    # Pinsker's inequality, KL ≥ 2Δ², takes over where rounding swamps the KL of near equals.
    return sum(
        (best - p) / max(kl(p, best), 2 * (best - p) ** 2) for p in means if best - p > 1e-15
    )


def hoeffding(pulls: int, error: float) -> float:
    """Return a bound on the chance that an observed mean is out by more than `error`."""
    return min(1.0, 2 * exp(-2 * pulls * error**2))


def etc_regret(arms: int, horizon: int) -> float:
    """Return the most regret that `etc` can expect on any instance."""
    each = float(horizon ** (2 / 3))
    return arms * each + 2 * each * sqrt(log(horizon)) + 2


def ucb_horizon_pulls(gap: float, horizon: int) -> float:
    """Return about the most pulls that `ucb-horizon` expects to give an arm with this gap."""
    return 4 * log(horizon) / gap**2 + 2


def ucb_horizon_worst_case(arms: int, horizon: int) -> float:
    """Return the most regret that `ucb-horizon` can expect on any gaps: O(√(nT ln(T)))."""
    return 2 * sqrt(arms * horizon * log(horizon)) + 2 * arms


def ucb_horizon_regret(means: Sequence[float], horizon: int) -> float:
    """Return the most regret that `ucb-horizon` can expect on these means."""
    best = max(means)
    gaps = [best - mean for mean in means if best - mean > 1e-15]
    by_gaps = sum(gap * min(horizon, ucb_horizon_pulls(gap, horizon)) for gap in gaps)
    return min(by_gaps, ucb_horizon_worst_case(len(means), horizon))


def exp3_regret(arms: int, horizon: int) -> float:
    """Return the most that `exp3:gamma=auto` expects to lose to the best arm, on fixed rewards."""
    return 2.63 * sqrt(arms * horizon * log(arms))


def minimax_scale(arms: int, horizon: int) -> float:
    """Return √(nT). Every rule loses a fixed share of it on some instance."""
    return sqrt(arms * horizon)


def best_shares(means: Sequence[float]) -> list[float]:
    """Return the shares of the pulls that tell the best of these coins soonest."""
    best = Shares(len(means))
    best.solve(floats_of(means))
    return list(best.shares)


def characteristic_time(means: Sequence[float]) -> float:
    """Return T*, the pulls that each unit of evidence takes at the best shares."""
    best, second, *_ = sorted(zip(means, best_shares(means), strict=True), reverse=True)
    # Every rival has the same evidence, which rounding may bring to 0 between near equals.
    return 1 / max(evidence(best[1], best[0], second[1], second[0]), 1e-18)


def fewest_pulls(means: Sequence[float], delta: float) -> float:
    """Return T* KL(δ, 1 − δ). No rule that errs at most δ of the time can expect to need fewer."""
    return characteristic_time(means) * (1 - 2 * delta) * log((1 - delta) / delta)


@dataclass(frozen=True)
class Overlay:
    """A line to draw beside the curves of a measure."""

    label: str  # at most 22 characters
    meaning: str  # one sentence
    times: Sequence[int]
    values: Sequence[float]

    def in_reach(self, highest: float) -> bool:
        """Return whether it can share an axis with curves this high, and not flatten them."""
        return bool(max(self.values) <= REACH * highest)


def objection(instance: Instance, goal: Goal = MOST_REWARD) -> str | None:
    """Return why there are no bounds for an instance and a goal, as a phrase, or else None."""
    if not goal.bound_measures:
        return goal.on_bounds
    if instance.kind.yardstick:  # Exp3's is the one bound on regret against the best in hindsight
        reason = refusal([Trait.NO_DELAY, Trait.NO_BATCH], instance.traits)
        return reason and f"only Exp3's bound speaks of {instance.kind.phrase}, and {reason}"
    twist = instance.twist or ("means drawn afresh for each run" if instance.fresh else None)
    return twist and f"the bounds are worked out for fixed plain coins, not for {twist}"


def _guaranteed(who: str | Player) -> str:
    """Return the name of the rule whose guarantee holds for a player, or "" if none does."""
    if isinstance(who, str):
        return who
    return "" if who.foreign or (who.name == "etc" and who.settings["pulls"]) else who.name


def overlays(
    instance: Instance, horizon: int, algorithms: Iterable[str | Player], times: Sequence[int]
) -> list[Overlay]:
    """Return the bounds that apply to this instance and to these algorithms, or their names.

    A guarantee for the horizon is a level line. Expected regret never falls, so the level holds
    at every earlier pull too, whereas its formula at that pull would not.
    """
    if objection(instance):
        return []
    names, times, arms = set(map(_guaranteed, algorithms)), tuple(times), instance.arms

    def level(label: str, meaning: str, value: float) -> Overlay:
        return Overlay(label, meaning, times, (value,) * len(times))

    most = exp3_regret(arms, horizon)
    meaning = (
        f"exp3:gamma=auto expects a regret of at most 2.63 √(nT ln(n)) = {most:,.0f}, against the "
        "best single arm; that is proved for rewards fixed beforehand"
    )
    if instance.kind.yardstick:
        meaning += f", and {instance.kind.phrase} sets them as it goes."
        return [level("tuned exp3 at most", meaning, most)]
    exp3 = level("tuned exp3 at most", f"{meaning}.", most)

    rate = lai_robbins(instance.means)
    found = [
        Overlay(
            "Lai–Robbins (t → ∞)",
            f"{rate:,.5g} ln(t) is an asymptotic lower bound: a rule that is good on all coins "
            "reaches it in the end, but may lie under it at any finite time.",
            times,
            tuple(rate * log(t) for t in times),
        )
    ]
    if "etc" in names:
        most = etc_regret(arms, horizon)
        meaning = (
            f"On any {arms:,} arms, etc expects a regret of at most {most:,.0f} by the horizon."
        )
        found.append(level("etc at most", meaning, most))
    if "ucb-horizon" in names:
        most = ucb_horizon_regret(instance.means, horizon)
        meaning = (
            f"ucb-horizon expects a regret of at most {most:,.0f} by the horizon, as it pulls a "
            "worse arm at most about 4 ln(T) / Δ² + 2 times."
        )
        found.append(level("ucb-horizon at most", meaning, most))
    if "exp3" in names:
        found.append(exp3)
    if horizon >= 4 * arms and instance.means == hard(horizon, arms).means:
        scale = minimax_scale(arms, horizon)
        meaning = (
            f"√(nT) = {scale:,.0f} is a scale, not a limit: by the horizon every rule loses a "
            "fixed share of it on some instance like this one."
        )
        found.append(level("minimax scale √(nT)", meaning, scale))
    return found


def overlays_until_sure(instance: Instance, goal: Goal, measure: str, cap: int) -> list[Overlay]:
    """Return the fewest pulls that a rule can expect to need, for a chart of runs that stop."""
    if objection(instance, goal) or not goal.delta:
        return []
    fewest = fewest_pulls(instance.means, goal.delta)
    meaning = (
        f"A rule that is wrong at most {goal.delta:g} of the time on any coins expects to need at "
        f"least T* KL(δ, 1 − δ) = {fewest:,.0f} pulls of these."
    )
    if measure == "stopped_at":
        return [Overlay("fewest possible", meaning, (1, cap), (fewest, fewest))]
    at = max(round(fewest), 1)
    return [Overlay("fewest possible", meaning, (at, at), (0, 1))]
