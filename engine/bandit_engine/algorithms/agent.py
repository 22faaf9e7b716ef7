"""A built-in rule in a loop of the user's own."""

import re
import secrets
from collections import defaultdict, deque
from collections.abc import Hashable, Iterable
from typing import Any

from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.players import player
from bandit_engine.core.buffers import floats_of
from bandit_engine.core.chance import CHOICES, MAX_SEED, child, stream_key
from bandit_engine.core.errors import BanditError, check_whole, checked, listed
from bandit_engine.core.loop import STRETCH
from bandit_engine.core.needs import Trait
from bandit_engine.core.rule import Offer, Problem, Step
from bandit_engine.environments.limits import MAX_ARMS, MAX_HORIZON

MAX_FEATURES = 1000
LARGEST = 1e100  # of a reward or a feature, whose square must still be a number

Features = tuple[float, ...]


class Agent:
    """An algorithm that chooses arms when it is asked, and learns from the rewards it is given.

    `algorithm` is written as on the command line. `arms` is how many there are, or their names.
    Only a rule that plans by the game's length needs a `horizon`. A mistake raises BanditError,
    and changes nothing.
    """

    def __init__(
        self,
        algorithm: str,
        arms: int | Iterable[Hashable],
        seed: int | None = None,
        horizon: int | None = None,
    ) -> None:
        self._player = who = player(algorithm)
        self.arms = _names(arms)
        self.seed = secrets.randbelow(MAX_SEED) if seed is None else seed
        check_whole("The seed", self.seed, 0, MAX_SEED)
        if horizon is not None:
            check_whole("The horizon", horizon, 1, MAX_HORIZON)
        timed = who.algorithm.uses_horizon(who.settings)
        if timed and horizon is None:
            raise BanditError(f"{who.text} plans by the game's length. Give it, like horizon=1000.")
        self._horizon = int(horizon) if timed and horizon else MAX_HORIZON
        self._numbers = {name: number for number, name in enumerate(self.arms)}
        needs = who.algorithm.needs
        self._contextual, self._binary = Trait.CONTEXT in needs, Trait.BINARY in needs
        self._bounded = Trait.BOUNDED in needs
        self._range = (0, 1) if self._bounded else (-LARGEST, LARGEST)
        self._results = 0
        self._choice: int | None = None  # the latest, until a reward changes what it rested on
        # For each arm and context, the rule's notes on the choices whose rewards are yet to come.
        self._awaited: dict[int, dict[Features, deque[float]]] = defaultdict(dict)
        self._begin(features=0)

    def _begin(self, features: int) -> None:
        """Make the rule. A linear one is made again once the number of features is known."""
        who, values = self._player, (1.0,) * len(self.arms)
        problem = Problem(values, self._horizon, 1, self._binary, self._bounded, features)
        if reason := who.algorithm.limit(problem):
            raise BanditError(f"{who.text} can't play here: {reason}.")
        self._rule, self._offer, self._step = who.rule(problem), Offer(problem), Step(self._horizon)
        self._offer.phase = 1  # so that a rule looks at the open arms, even after a history
        self._step.key = child(stream_key(int(self.seed), 0, CHOICES), who.stream)
        self._rule.reset(self._step)

    def choose(self, context: Iterable[float] | None = None) -> Any:
        """Return the arm to pull next. Only the linear rules look at the `context`."""
        self._check_room()
        features = self._offer_context(context) if self._contextual else ()
        step = self._step
        step.t += 1
        step.position = step.key + step.t * STRETCH
        self._choice = arm = self._rule.choose(self._offer, step)
        awaited = self._awaited[arm]
        if features not in awaited:
            awaited[features] = deque()
        awaited[features].append(self._rule.note())
        return self.arms[arm]

    def learn(self, arm: Hashable, reward: float, context: Iterable[float] | None = None) -> None:
        """Take in a reward, however late it comes.

        If the arm awaits no reward, this one is history, and counts as a pull just made. A linear
        rule needs the `context` too, unless all the arm's awaited rewards have the same one.
        """
        number, reward = self._number_of(arm), self._checked_reward(reward)
        awaited, step, features = self._awaited[number], self._step, Features()
        if self._contextual:
            only_one = next(iter(awaited)) if len(awaited) == 1 else None
            features = self._offer_context(only_one if context is None else context)
            step = self._step  # the first context makes a new one
        note = None
        if notes := awaited.get(features):
            note = notes.popleft()
            if not notes:
                del awaited[features]
        else:
            self._check_room()
            step.t += 1
        self._choice, self._results = None, self._results + 1
        step.position = step.key - self._results * STRETCH
        self._rule.recall(number, note, self._offer, step)
        self._rule.learn(number, reward, step)

    def explain(self) -> str:
        """Say in a sentence why it made its latest choice. Ask before it learns anything more."""
        if self._choice is None:
            raise BanditError("Call explain just after choose, and before learn.")
        who, step = self._player, self._step
        position = step.position
        moment = Moment(
            **vars(self._rule.show(self._offer, step)),
            t=step.t,
            horizon=self._horizon,
            choice=self._choice,
            values=self._offer.values,
            present=[True] * len(self.arms),
            settings=who.settings,
        )
        step.position = position  # so that asking twice gives one answer
        reason = who.algorithm.explain(moment).replace("coin", "arm").replace("toss", "pull")
        reason = re.sub(r"(?<=arm )\d+", lambda place: repr(self.arms[int(place[0]) - 1]), reason)
        return f"{who.title} chose arm {self.arms[self._choice]!r}: {reason}"

    def __repr__(self) -> str:
        return f"<Agent {self._player.text}: {len(self.arms)} arms, {self._results:,} rewards>"

    def _check_room(self) -> None:
        if self._step.t == self._horizon:
            raise BanditError(
                f"{self._player.text} has had its horizon of {self._horizon:,} pulls."
            )

    def _number_of(self, arm: Hashable) -> int:
        try:
            return self._numbers[arm]
        except (KeyError, TypeError):
            some = ", ".join(map(repr, self.arms[:12])) + ", …" * (len(self.arms) > 12)
            raise BanditError(f"There is no arm {arm!r:.60}. The arms are {some}.") from None

    def _checked_reward(self, reward: Any) -> float:
        low, high = self._range
        number = _as_number(reward)
        if type(number) is not float or not low <= number <= high:
            number = checked(f"A reward for {self._player.text}", reward, low, high)
        if self._binary and number not in (0, 1):
            raise BanditError(f"A reward for {self._player.text} must be 0 or 1, not {reward!r}.")
        return number

    def _offer_context(self, context: Iterable[float] | None) -> Features:
        """Check a context, and put it before the rule."""
        if context is None:
            raise BanditError(f"{self._player.text} needs the pull's context, like context=[1, 0].")
        given = listed("A context", context, MAX_FEATURES)
        features = tuple(checked("A feature", _as_number(x), -LARGEST, LARGEST) for x in given)
        if not self._step.t:
            check_whole("The number of features", len(features), 1, MAX_FEATURES)
            self._begin(len(features))
        elif len(features) != (usual := len(self._offer.context)):
            raise BanditError(f"A context has {usual} features here, not {len(features)}.")
        self._offer.context = floats_of(features)
        return features


def _as_number(value: Any) -> Any:
    """Return any one number or truth value, NumPy's included, as a float. Leave all else as is."""
    if type(value) is float or isinstance(value, str | bytes):
        return value
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return value


def _names(arms: Any) -> list[Any]:
    if isinstance(arms, str) or not isinstance(arms, Iterable):
        check_whole("arms, unless it is a list of names,", arms, 2, MAX_ARMS)
        return list(range(int(arms)))
    if isinstance(arms, set | frozenset):
        raise BanditError("A set has no order, so a seed would not repeat. Give sorted(arms).")
    names = [
        name.item() if hasattr(name, "item") else name
        for name in listed("arms", iter(arms), MAX_ARMS)
    ]
    check_whole("The number of arms", len(names), 2, MAX_ARMS)
    seen = set()
    for name in names:
        if not isinstance(name, Hashable):
            raise BanditError(f"An arm's name is text or a number, not {name!r:.60}.")
        if name in seen:
            raise BanditError(f"Two arms are named {name!r:.60}.")
        seen.add(name)
    return names
