"""Explore, then commit."""

from bandit_engine.algorithms.entry import Algorithm, Moment
from bandit_engine.algorithms.greedy import NOTES, commit, explain_commitment, mean
from bandit_engine.search import rank_all
from bandit_engine.state import Arms, Turn, compilable


@compilable
def choose(arms: Arms, turn: Turn, exploring_pulls: int) -> int:
    turn.exploring = turn.t <= exploring_pulls
    if not turn.exploring:
        return commit(arms, turn)
    if turn.shown:
        rank_all(mean, arms, 0.0)
    while True:
        which = turn.count % len(arms)
        turn.count += 1
        if arms[which].open:
            return which


def exploring_pulls(arms: int, horizon: int) -> int:
    """n × ⌊T^(2/3)⌋, checked in integers: in floating point, 1000^(2/3) is under 100."""
    each = round(float(horizon ** (2 / 3)))
    return arms * (each - (each**3 > horizon**2))


def explain(moment: Moment) -> str:
    needed = exploring_pulls(len(moment.pulls), moment.horizon)
    if not moment.exploring:
        return explain_commitment(moment, needed)
    ending = "so it never commits" if needed >= moment.horizon else "and then commits"
    return f"its turn had come. It needs {needed:,} pulls to explore, {ending}."


def working(moment: Moment) -> str:
    return f"{exploring_pulls(1, moment.horizon):,} each"


def phase(moment: Moment) -> str:
    if exploring_pulls(len(moment.pulls), moment.horizon) >= moment.horizon:
        return "never commits"
    return "exploring" if moment.exploring else "committed"


ETC = Algorithm(
    name="etc",
    title="Explore-commit",
    formula="arms in turn until each has floor(T^(2/3)) pulls, then always the best mean",
    summary="Explores just long enough to be fairly sure, so its regret grows like T^(2/3).",
    source=NOTES,
    shows="mean",
    choose=choose,
    prepare=exploring_pulls,
    explain=explain,
    phase=phase,
    working=working,
)
