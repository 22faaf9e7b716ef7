"""Feedback on a failure that came after real rewards.

A class chooses the line, the pull and the run at which it fails, so each could spell out a mean.
The student is told instead where it fails on made-up rewards, which hold no secret.
"""

from contextlib import closing
from dataclasses import replace
from random import Random

from bandit_engine.algorithms.own.interfaces import Briefing
from bandit_engine.assignments.outcomes import Failure, Outcome
from bandit_engine.assignments.sandbox.remote import RemoteAgent

# The range of the arms' means in each try. Sure losses and sure wins find a division by zero.
MEANS = [(0.1, 0.9), (0.0, 0.0), (1.0, 1.0)]
NOT_REPEATED = "it failed on this problem, but not on made-up rewards. Your teacher can see where."


def rehearsed(failed: RemoteAgent, outcome: Outcome) -> str:
    """Play a run like the failed one in a new sandbox, and say where the class fails."""
    failed.close()
    with closing(RemoteAgent(failed.launch, failed.terms, failed.files)) as agent:
        try:
            for key, (low, high) in enumerate(MEANS):
                _play(agent, replace(failed.briefing, key=key), low, high)
        except Failure as failure:
            if failure.outcome.status == outcome.status:
                return f"{failure.outcome.feedback}\nThat is from a second try, on made-up rewards."
    return NOT_REPEATED


def _play(agent: RemoteAgent, briefing: Briefing, low: float, high: float) -> None:
    chance = Random(briefing.key)
    means = [chance.uniform(low, high) for _ in range(briefing.arms)]
    agent.begin(briefing)
    pulled = []
    for _ in range(briefing.horizon):
        pulled.append(agent.choose([chance.random() for _ in range(briefing.features)]))
        if len(pulled) == briefing.batch:
            for arm in pulled:
                mean = means[arm]
                agent.learn(arm, chance.random() < mean if briefing.whole else chance.gauss(mean))
            pulled.clear()
    agent.finish()
