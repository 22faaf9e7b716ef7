"""A member of the class."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(eq=False)
class Student:
    id: int
    name: str
    code: str = ""
    removed: bool = False
    reset: bool = False  # the code works once, and is then replaced


def in_order_of_joining(students: Iterable[Student]) -> list[Student]:
    """Sort students, leaving out the removed. An export's thread may call it as more are added."""
    return sorted((each for each in list(students) if not each.removed), key=lambda each: each.id)
