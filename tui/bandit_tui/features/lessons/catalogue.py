"""Which lessons there are, and how far a learner has come in each."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from bandit_engine.core import BanditError, unknown
from bandit_engine.environments import user_path
from bandit_tui.features.lessons.lesson import Lesson, name_of, read_lesson
from bandit_tui.store import data_folder
from bandit_tui.store.history import History

COURSE = Path(__file__).parent / "course"
MARKS = {True: "1", False: "0", None: "-"}  # as stored, a character for each step done


@dataclass(frozen=True)
class Broken:
    """A file that can't be read. It is listed, so that its writer learns why."""

    name: str
    title: str
    mistake: str


def entries() -> list[Lesson | Broken]:
    """Return the course, and then the lessons in the data folder.

    Progress is kept by name, so a lesson with the name of one in the course takes its place.
    """
    own = sorted((data_folder() / "lessons").glob("[!.]*.toml"))
    named = {name_of(path): path for path in own}
    course = [named.get(name_of(path), path) for path in sorted(COURSE.glob("*.toml"), key=_number)]
    return [_entry(path) for path in dict.fromkeys([*course, *own])]


def lessons() -> list[Lesson]:
    """Return the entries that can be read."""
    return [entry for entry in entries() if isinstance(entry, Lesson)]


def _number(path: Path) -> int:
    return int(path.name.partition("-")[0])


def _entry(path: Path) -> Lesson | Broken:
    try:
        return _read_once(path, path.stat().st_mtime_ns if path.exists() else 0)
    except BanditError as error:
        return Broken(name_of(path), path.name, str(error))


@lru_cache(maxsize=64)
def _read_once(path: Path, modified: int) -> Lesson:
    """Read a lesson, and read it again only when it has been `modified`."""
    return read_lesson(path)


def opened(entry: Lesson | Broken) -> Lesson:
    if isinstance(entry, Broken):
        raise BanditError(entry.mistake)
    return entry


def find(wanted: str, entries: Sequence[Lesson | Broken]) -> Lesson:
    """Find a lesson by its number, its name or its file."""
    if wanted.lower().endswith(".toml"):
        return read_lesson(user_path(wanted))
    for number, entry in enumerate(entries, 1):
        if wanted.lower() in (str(number), entry.name):
            return opened(entry)
    error = unknown("lesson", wanted, (entry.name for entry in entries))
    raise BanditError(f"{error} Or give a number from 1 to {len(entries)}, or a .toml file.")


def predictions(history: History, lesson: Lesson) -> list[bool | None]:
    """Return whether each finished step's first prediction was right, or None for a guess."""
    stored = history.recall(f"lesson {lesson.name}")[: len(lesson.steps)]
    return [None if mark == MARKS[None] else mark == MARKS[True] for mark in stored]


def score(history: History, lesson: Lesson) -> tuple[int, int]:
    """Return how many predictions were right, and how many were marked."""
    marks = predictions(history, lesson)
    return marks.count(True), len(marks) - marks.count(None)


def pending(history: History, lesson: Lesson) -> dict[int, int]:
    """Return the predictions whose answers are still to be seen, by step."""

    def read(text: str) -> dict[int, int]:
        return {int(step): int(choice) for step, choice in json.loads(text).items()}

    stored = history.recall_as(f"prediction in {lesson.name}", read) or {}
    return {
        number: stored[number]
        for number, step in enumerate(lesson.steps)
        if stored.get(number) in range(len(step.choices))  # the lesson may have been edited
    }


def predict(history: History, lesson: Lesson, step: int, choice: int) -> None:
    """Keep a prediction, so that it can't be made again once the experiment has been seen."""
    _keep_pending(history, lesson, pending(history, lesson) | {step: choice})


def finish_step(history: History, lesson: Lesson, step: int, right: bool | None) -> None:
    """Note that a step's answer has been seen. Only the first prediction's mark is kept."""
    waiting, marks = pending(history, lesson), predictions(history, lesson)
    if waiting.pop(step, None) is not None:
        _keep_pending(history, lesson, waiting)
    if step >= len(marks):
        history.remember(f"lesson {lesson.name}", "".join(MARKS[mark] for mark in [*marks, right]))


def _keep_pending(history: History, lesson: Lesson, choices: dict[int, int]) -> None:
    history.remember(f"prediction in {lesson.name}", json.dumps(choices))
