"""The one run loop. The game, the replay and the lab all go through it, plain or compiled."""

from bandit_engine.core.buffers import floats, integers
from bandit_engine.core.chance import CHOICES, ORDER, child, stream_key
from bandit_engine.core.environment import Environment
from bandit_engine.core.rule import Offer, Problem, Rule, Step

# Each pull has its own stretch of the rule's stream, so that draws made only for display move
# nothing that follows.
STRETCH = 2**26


class Log:
    """What happened at each pull of a run, with running totals. One of length 0 keeps nothing."""

    def __init__(self, length: int = 0) -> None:
        self.choices = integers(length)
        self.remarks = integers(length)
        self.outcomes = floats(length)
        self.reward = floats(length)
        self.regret = floats(length)
        self.pseudo_regret = floats(length)

    def write(self, t: int, arm: int, outcome: float, environment: Environment) -> None:
        self.choices[t - 1] = arm
        self.remarks[t - 1] = environment.remark
        self.outcomes[t - 1] = outcome
        self.reward[t - 1] = environment.reward
        self.regret[t - 1] = environment.regret(t)
        self.pseudo_regret[t - 1] = environment.pseudo_regret


class Feedback:
    """Reports each reward `delay` pulls late, and only after every `batch`-th pull."""

    def __init__(self, problem: Problem, delay: int, batch: int) -> None:
        self.delay, self.batch = delay, batch
        self.late = delay > 0 or batch > 1
        self.reported = 0  # counted only if `late`
        # Two ring buffers, of the pulls whose rewards are yet to be reported.
        self.arms = integers(problem.in_flight)
        self.rewards = floats(problem.in_flight)

    def report(self, rule: Rule, arm: int, reward: float, step: Step) -> None:
        slot = (step.t - 1) % len(self.arms)
        self.arms[slot], self.rewards[slot] = arm, reward
        while step.t % self.batch == 0 and self.reported < step.t - self.delay:
            slot = self.reported % len(self.arms)
            rule.learn(self.arms[slot], self.rewards[slot], step)
            self.reported += 1


class Run:
    """A rule in an environment. `stream` labels the rule's own random numbers."""

    def __init__(
        self,
        rule: Rule,
        environment: Environment,
        problem: Problem,
        feedback: Feedback,
        seed: int,
        stream: int,
    ) -> None:
        self.rule, self.environment, self.feedback = rule, environment, feedback
        self.offer, self.step = Offer(problem), Step(problem.horizon)
        self.seed, self.stream = seed, stream
        self.step.t = problem.horizon  # no run is under way

    @property
    def reported(self) -> int:
        """How many pulls' rewards the rule has been told."""
        return self.feedback.reported if self.feedback.late else self.step.t

    def start(self, number: int) -> None:
        """Begin run `number` of the seed."""
        step = self.step
        step.t = self.feedback.reported = 0
        step.key = child(stream_key(self.seed, number, CHOICES), self.stream)
        step.order_key = stream_key(self.seed, number, ORDER)
        self.environment.reset(self.seed, number)
        self.rule.reset(step)

    def begin(self) -> None:
        """Move on to the next pull, and make its offer."""
        step = self.step
        step.t = t = step.t + 1
        step.position = step.key + t * STRETCH
        self.environment.offer(self.offer, t)

    def choose(self) -> int:
        """Begin a pull, and return the rule's choice."""
        self.begin()
        return self.rule.choose(self.offer, self.step)

    def pull(self, arm: int) -> float:
        """Finish the pull, and return its outcome, which the rule may hear of only later."""
        step = self.step
        outcome = self.environment.pull(arm, step.t)
        step.position = step.key - step.t * STRETCH
        if self.feedback.late:
            self.feedback.report(self.rule, arm, outcome, step)
        else:
            self.rule.learn(arm, outcome, step)
        return outcome

    def advance(self, stop: int, log: Log) -> None:
        """Play on until `stop` pulls have been made."""
        logged = len(log.choices) > 0
        for t in range(self.step.t + 1, stop + 1):
            arm = self.choose()
            outcome = self.pull(arm)
            if logged:
                log.write(t, arm, outcome, self.environment)
