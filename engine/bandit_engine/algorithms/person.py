"""How a person's choices are shown beside the algorithms'."""

from dataclasses import replace
from math import inf

from bandit_engine.algorithms.entry import Algorithm
from bandit_engine.algorithms.greedy import explain_mean
from bandit_engine.algorithms.moment import Moment
from bandit_engine.algorithms.scripted import Scripted


def explain_person(moment: Moment) -> str:
    if not moment.tries:
        return "it had no result yet."
    if moment.mean < 0:  # an untried arm's mean shows as 0, and must not count as the lead
        tried = zip(moment.indices, moment.pulls, strict=True)
        moment = replace(moment, indices=[index if pulls else -inf for index, pulls in tried])
    best = max(range(len(moment.pulls)), key=lambda arm: moment.indices[arm])
    if moment.indices[moment.choice] == moment.indices[best]:
        return explain_mean(moment)
    pay = f" × pay {moment.values[moment.choice]:g}" if moment.valued else ""
    own = f"{moment.record}{pay} = {moment.indices[moment.choice]:z.2f}"
    return f"its mean was {own}; coin {best + 1} led with {moment.indices[best]:z.2f}."


PERSON = Algorithm(
    name="you",
    title="You",
    formula="your own judgement",
    summary="The choices that were made at the keyboard.",
    source="",
    shows="mean",
    rule=Scripted,
    explain=explain_person,
)
