"""What a player may be shown before each pull: one of a few contexts, or a row of a table."""

from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from math import fsum, isclose, isfinite
from typing import Any

from bandit_engine.core.buffers import floats_of, integers_of, is_floats
from bandit_engine.core.errors import BanditError, check_whole, checked
from bandit_engine.core.text import check_text
from bandit_engine.environments.fields import all_of, in_order, settle

MAX_CONTEXTS = 1_000
MAX_FEATURES = 500
MAX_FEATURE = 1e6  # either side of 0
MAX_ROWS = 1_000_000
MAX_LABELS = 1_000
MAX_TABLE_CELLS = 25_000_000  # rows × features


@dataclass(frozen=True)
class Context:
    """A context that may come, such as a type of reader. The player sees all but its means."""

    features: Sequence[float]  # if no context has any, each gets a 1 for itself and 0 for the rest
    means: Sequence[float]
    probability: float | None = None  # if no context has one, they are equally likely
    name: str = ""

    def __post_init__(self) -> None:
        given = in_order("features", self.features)
        features = (checked("A feature", each, -MAX_FEATURE, MAX_FEATURE) for each in given)
        settle(self, "features", tuple(features))
        settle(self, "means", tuple(checked("A mean", m) for m in in_order("means", self.means)))
        if self.probability is not None:
            settle(self, "probability", checked("A probability", self.probability))
        if self.name != "":
            check_text("A context's name", self.name, 24)


def completed(given: Sequence[Context]) -> tuple[Context, ...]:
    """Return the contexts, checked against each other and with what was left out filled in."""
    contexts = all_of(Context, "contexts", "Context([1, 0], [0.2, 0.5])", given)
    if not contexts:
        return ()
    check_whole("The number of contexts", len(contexts), 1, MAX_CONTEXTS)
    for number, each in enumerate(contexts, 1):
        for key in ("features", "means"):
            if (own := len(getattr(each, key))) != (first := len(getattr(contexts[0], key))):
                raise BanditError(f"Context {number} has {own} {key}, but the first has {first}.")
        if (each.probability is None) != (contexts[0].probability is None):
            raise BanditError("Give every context a probability, or none of them.")
    check_whole("The number of features", len(contexts[0].features or contexts), 1, MAX_FEATURES)
    even = 1 / len(contexts)
    chances = [even if each.probability is None else each.probability for each in contexts]
    if not isclose(total := fsum(chances), 1, abs_tol=1e-9):
        raise BanditError(f"The contexts' probabilities must add up to 1, not {total:.10g}.")
    return tuple(
        replace(
            each,
            features=each.features or [float(other == place) for other in range(len(contexts))],
            probability=chances[place],
            name=each.name or f"Context {place + 1}",
        )
        for place, each in enumerate(contexts)
    )


def _cells(features: Any, rows: int) -> Iterable[float]:
    """Return the numbers of a list of rows, an array or a flat list, row after row."""
    items: Sequence[Any] = in_order("features", features)
    if not (items and isinstance(items[0], Sized)):
        return items
    if len(items) != rows or len({len(row) for row in items}) > 1:
        raise ValueError
    return chain.from_iterable(items)


@dataclass(frozen=True)
class LabelledTable:
    """A table from which each pull draws a row. The row's label pays 1, and other arms 0."""

    features: Sequence[float] = field(hash=False, repr=False)  # its rows, kept as one flat list
    labels: Sequence[int] = field(hash=False, repr=False)  # each row's arm
    ranges: Sequence[tuple[float, float]] = ()  # what each feature's 0 and 1 stand for

    def __post_init__(self) -> None:
        try:
            settle(self, "labels", integers_of(in_order("labels", self.labels)))
            if not is_floats(self.features):  # a large one is not copied
                settle(self, "features", floats_of(_cells(self.features, len(self.labels))))
            settle(self, "ranges", tuple((float(low), float(high)) for low, high in self.ranges))
        except (TypeError, ValueError, OverflowError):
            raise BanditError(
                "A table takes equal rows of numbers, a whole number for each row's label, and "
                "perhaps a pair of numbers for each feature's range."
            ) from None
        check_whole("The number of rows", len(self.labels), 2, MAX_ROWS)
        check_whole("Rows × features", len(self.features), 2, MAX_TABLE_CELLS)
        if len(self.features) % len(self.labels) or len(self.ranges) not in (0, self.width):
            raise BanditError("Every row of a table needs the same features, and each a range.")
        check_whole("The number of features", self.width, 1, MAX_FEATURES)
        for label in (min(self.labels), max(self.labels)):
            check_whole("A label", label, 0, MAX_LABELS - 1)
        if not isfinite(sum(self.features)):
            raise BanditError("Every feature must be a finite number.")

    @property
    def width(self) -> int:
        return len(self.features) // len(self.labels)

    @cached_property
    def shares(self) -> tuple[float, ...]:
        """The share of the rows that each label has."""
        counts = Counter(self.labels)
        return tuple(counts[label] / len(self.labels) for label in range(max(counts) + 1))


@dataclass(frozen=True)
class SeenContext:
    """All that a player is shown of one pull's context."""

    number: int | None  # its place among the instance's contexts; None for a table's row
    name: str  # empty for a table's row, whose place could give its label away
    features: Sequence[float]
    unscaled: Sequence[float]  # the same, in a table's own units
