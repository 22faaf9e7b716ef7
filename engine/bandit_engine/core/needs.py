"""What a rule or a theorem may take for granted, and the one way to say that it doesn't hold."""

from collections.abc import Collection
from enum import Enum


class Trait(Enum):
    """Something that may hold of a problem, with a phrase for it and one for its absence."""

    SHARED_LUCK = "luck that all players share", "an adversary"
    MORE_LUCK = "a problem that can be dealt again", "the record of one game"
    CONTEXT = "a context before each pull", "arms without one"
    NO_CONTEXT = "one mean for each arm", "means that depend on a context"
    EQUAL_VALUES = "arms that pay alike", "arms that pay different values"
    BOUNDED = "rewards from 0 to 1", "rewards that can be any number"
    BINARY = "rewards of 0 or 1", "rewards other than 0 and 1"
    FIXED_MEANS = "means that stay put", "means that change"
    FIXED_ARMS = "the same arms throughout", "arms that arrive or leave"
    NO_DELAY = "each reward at once", "delayed rewards"
    NO_BATCH = "each reward by itself", "batched rewards"

    def __init__(self, phrase: str, absence: str) -> None:
        self.phrase, self.absence = phrase, absence


PLAIN_COINS = tuple(trait for trait in Trait if trait not in (Trait.CONTEXT, Trait.MORE_LUCK))


def missing(needed: Collection[Trait], given: Collection[Trait]) -> Trait | None:
    """Return the first trait that is needed and not given, or None."""
    return next((trait for trait in needed if trait not in given), None)


def refusal(needed: Collection[Trait], given: Collection[Trait]) -> str | None:
    """Return a phrase on the first trait that is missing, or None if all are given."""
    trait = missing(needed, given)
    return trait and f"it needs {trait.phrase}, not {trait.absence}"
