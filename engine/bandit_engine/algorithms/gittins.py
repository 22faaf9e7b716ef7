"""The Gittins index, for a game of known length."""

from math import log, sqrt

from bandit_engine.algorithms.entry import Algorithm, Family
from bandit_engine.algorithms.indexing import IndexRule
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.search.falling import Falling
from bandit_engine.algorithms.thompson import belief_text, beta_belief
from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.chance import as_success
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Step

MAX_TOSSES = 200  # a game's work grows as the cube of its length
REMEMBERED = 32_749  # indices, at most


class GittinsIndices:
    """Works out and remembers indices: a coin's best rate of heads, if one may stop at will."""

    def __init__(self, horizon: int) -> None:
        # By the number of heads so far: the heads and the tosses still to expect.
        self.heads, self.tosses = floats(horizon + 1), floats(horizon + 1)
        self.positions = integers(min((horizon + 2) ** 3, REMEMBERED))
        self.known = floats(len(self.positions))

    def of(self, a: float, b: float, left: int) -> float:
        """Return the index of Beta(a, b), in whole numbers, with `left` tosses to go."""
        side = len(self.heads) + 1
        position = (int(a) * side + int(b)) * side + left
        slot = position % len(self.positions)
        if self.positions[slot] != position:
            self.positions[slot], self.known[slot] = position, self.solved(a, b, left)
        return self.known[slot]

    def solved(self, a: float, b: float, left: int) -> float:
        """Return the index, as the sure reward against which the best play earns the same rate."""
        mean = a / (a + b)
        guess = mean + 0.5 * sqrt(mean * (1.0 - mean) / (a + b + 1.0)) * log(1.0 + left / (a + b))
        sure, rate = -1.0, self.rate_against(guess, a, b, left)
        while rate > sure + 1e-14:
            sure, rate = rate, self.rate_against(rate, a, b, left)
        return rate

    def rate_against(self, sure: float, a: float, b: float, left: int) -> float:
        """Return the rate of heads from tossing once, and then for as long as that beats `sure`."""
        heads, tosses, fewest = self.heads, self.tosses, 0
        for won in range(left + 1):
            heads[won] = tosses[won] = 0.0
        for later in range(left):
            made = left - 1 - later
            fewest = min(max(fewest - 1, 0), made)  # with fewer heads than this, it is sure to stop
            for won in range(fewest, made + 1):
                chance = (a + won) / (a + b + made)
                gain = chance * (1.0 + heads[won + 1]) + (1.0 - chance) * heads[won]
                time = 1.0 + chance * tosses[won + 1] + (1.0 - chance) * tosses[won]
                if gain > sure * time or not made:
                    heads[won], tosses[won] = gain, time
                else:
                    heads[won], tosses[won], fewest = 0.0, 0.0, won + 1
        return heads[0] / tosses[0]


class Gittins(IndexRule):
    def __init__(self, problem: Problem) -> None:
        super().__init__(problem, search=Falling)
        self.table = GittinsIndices(problem.horizon)

    def level(self, offer: Offer, step: Step) -> float:
        """Return the number of tosses that are left, this one included."""
        return step.horizon - step.t + 1.0

    def index(self, arm: int, level: float) -> float:
        successes = self.successes[arm]
        return self.table.of(successes + 1.0, self.pulls[arm] - successes + 1.0, int(level))

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.count(arm, 1.0, as_success(step, reward))
        self.search.changed(arm)


def too_long(problem: Problem) -> str | None:
    if problem.horizon > MAX_TOSSES:
        return f"it can look ahead at most {MAX_TOSSES} tosses, not {problem.horizon:,}"
    return None


def terms(moment: Moment) -> dict[str, list[float]]:
    beliefs = (beta_belief(moment, arm) for arm in range(len(moment.pulls)))
    return {"P(win)": [a / (a + b) for a, b in beliefs]}


def explain(moment: Moment) -> str:
    left, worth = moment.horizon - moment.t + 1, f"a sure {moment.index:.2f} a toss"
    return f"with {left} to go, {belief_text(moment)} is worth {worth}{moment.won('index')}"


GITTINS = Algorithm(
    name="gittins",
    title="Gittins",
    gist="prices each choice to the end",
    family=Family.PLANNING,
    formula="highest sure reward that it would take to give the arm up, with the pulls left",
    summary="Looks ahead for each arm by itself: all but optimal, for any number of arms.",
    source="Bradt, Johnson and Karlin (1956); Gittins (1979)",
    shows="index",
    rule=Gittins,
    uses_horizon=lambda settings: True,
    needs=[Trait.BOUNDED],
    limit=too_long,
    explain=explain,
    working=lambda moment: f"fair price, {moment.horizon - moment.t + 1} to go",
    terms=terms,
)
