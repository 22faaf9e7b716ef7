"""What coins and normal arms share: a distribution for each arm, and means that may change."""

from bisect import bisect_right
from collections.abc import Sequence, Set
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Self

from bandit_engine.core.errors import BanditError, checked
from bandit_engine.core.needs import Trait
from bandit_engine.environments.fields import all_of, in_order, per_arm, settle
from bandit_engine.environments.kinds.kind import USUAL_TRAITS, Json, Kind, Remake
from bandit_engine.environments.schedule import Change
from bandit_engine.environments.shapes import Beta, Normal, Shape, Table

SHAPES = {"beta": Beta, "table": Table, "normal": Normal}  # by their stored names


@dataclass(frozen=True)
class ShapedArms(Kind):
    means: Sequence[float] = ()  # not needed if shapes give them
    shapes: Sequence[Shape] = ()  # a shape sets its arm's mean
    changes: Sequence[Change] = ()
    fresh: bool = False

    def __post_init__(self) -> None:
        shapes = all_of(Shape, "shapes", "Beta(2, 5)", self.shapes)
        given = in_order("means", self.means) or [each.mean for each in shapes if each]
        settle(self, "shapes", per_arm("shapes", shapes, len(given)) or (None,) * len(given))
        pairs = zip(given, self.shapes, strict=True)
        means = (shape.mean if shape else checked("A mean", mean) for mean, shape in pairs)
        settle(self, "means", tuple(means))
        changes = all_of(Change, "changes", "Change(500, [0.2, 0.8])", self.changes)
        settle(self, "changes", tuple(sorted(changes, key=lambda change: change.at)))
        for change in self.changes:
            if len(change.means) != len(given):
                raise BanditError(
                    f"The change at pull {change.at} needs {len(given)} means, one an arm."
                )
        if len(set(self.turns)) < len(self.changes):
            raise BanditError("Two changes are at the same pull. Keep one of them.")

    def refuse_changes(self) -> None:
        if self.changes:
            raise BanditError(
                "Only coins with given means can change, or normal arms: not a table or a Beta, "
                "nor means that are drawn or that walk."
            )

    @cached_property
    def traits(self) -> Set[Trait]:
        lacks = {
            Trait.BOUNDED: any(isinstance(shape, Normal) for shape in self.shapes),
            Trait.BINARY: any(self.shapes),
            Trait.FIXED_MEANS: self.changes,
        }
        return USUAL_TRAITS - {trait for trait in lacks if lacks[trait]}

    @property
    def turns(self) -> Sequence[int]:
        return [change.at for change in self.changes]

    def means_at(self, t: int) -> Sequence[float]:
        passed = bisect_right(self.changes, t, key=lambda change: change.at)
        return self.changes[passed - 1].means if passed else self.means

    @property
    def rows_of_means(self) -> Sequence[Sequence[float]]:
        return [self.means, *(change.means for change in self.changes)]

    def with_means(self, remake: Remake) -> Self:
        means = remake(self.means)  # an arm that has a shape keeps the shape's mean
        changes = [Change(change.at, remake(change.means)) for change in self.changes]
        return replace(self, means=means, changes=changes)

    def details(self) -> Json:
        return {
            "shapes": any(self.shapes) and [shape and asdict(shape) for shape in self.shapes],
            "changes": [asdict(change) for change in self.changes],
        }

    def stored(self) -> Json:
        names = {shape: name for name, shape in SHAPES.items()}
        arms = [
            {"kind": names[type(shape)], **vars(shape)} if shape else {"kind": "coin", "mean": mean}
            for mean, shape in zip(self.means, self.shapes, strict=True)
        ]
        changes = [asdict(change) for change in self.changes]
        return {"kind": "arms", "arms": arms, "drawn": self.fresh, "changes": changes}

    @classmethod
    def restored(cls, stored: Json) -> Self:
        arms = stored["arms"]
        return cls(
            means=[arm["mean"] if arm["kind"] == "coin" else 0 for arm in arms],
            shapes=[None if arm["kind"] == "coin" else _shape(arm) for arm in arms],
            changes=[Change(each["at"], each["means"]) for each in stored.get("changes", [])],
            fresh=stored.get("drawn", False),
        )


def _shape(arm: Json) -> Shape:
    shape = SHAPES[arm["kind"]]
    made: Shape = shape(*(arm[key] for key in shape.__match_args__))  # type: ignore[attr-defined]
    return made
