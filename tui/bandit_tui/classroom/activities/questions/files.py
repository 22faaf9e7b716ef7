"""The questions that a teacher has prepared, in TOML files."""

from collections.abc import Sequence
from pathlib import Path

from bandit_engine.core import BanditError, at, unknown
from bandit_engine.environments import parse_toml, read_text, whole
from bandit_tui.classroom.activities.questions.question import (
    LONGEST_CHOICE,
    LONGEST_QUESTION,
    MOST_CHOICES,
    Wording,
    check_choices,
)
from bandit_tui.features.lessons.section import LessonSection, prose
from bandit_tui.store import data_folder

MAX_BYTES, MAX_QUESTIONS, LONGEST_TEXT = 200_000, 200, 700


def questions_folder() -> Path:
    return data_folder() / "questions"


def question_files() -> list[Path]:
    """Return whatever is in the folder, so that a file with the wrong ending isn't overlooked."""
    paths = questions_folder().glob("[!.]*")
    return sorted(path for path in paths if path.is_file() and not path.name.endswith("~"))


def read_questions(path: Path) -> list[Wording]:
    with at(path.name):
        top = LessonSection(parse_toml(read_text(path, MAX_BYTES)), ["questions"])
        return top.each("questions", _question, 1, MAX_QUESTIONS)


def _question(table: object) -> Wording:
    section = LessonSection(table, ["question", "choices", "right", "text"])
    question = section.text("question", LONGEST_QUESTION)
    choices = section.each("choices", _choice, 2, MOST_CHOICES)
    check_choices(choices)
    right = section.read("right", lambda r: _right(r, choices)) if _has(section, "right") else None
    background = section.text("text", LONGEST_TEXT) if _has(section, "text") else ""
    return Wording(" ".join(question.split("\n")), choices, right, background=background)


def _has(section: LessonSection, key: str) -> bool:
    return bool(section.get(key, "") != "")


def _choice(value: object) -> str:
    """Return a choice's words. A number, true or false needs no quotes."""
    words = str(value).lower() if isinstance(value, int | float) else value
    return prose(words, LONGEST_CHOICE).replace("\n", " ")


def _right(value: object, choices: Sequence[str]) -> int:
    """Return the place of the choice that is given by its words, or by its number from 1."""
    words, folded = _choice(value), [choice.casefold() for choice in choices]
    named = folded.index(words.casefold()) if words.casefold() in folded else None
    if named is None and not words.isdecimal():
        raise unknown("choice", words, choices)
    if named is None:
        return whole(int(words), 1, len(choices)) - 1
    if type(value) is int and 1 <= value <= len(choices) and named != value - 1:
        raise BanditError(
            f"{value} could be choice {value}, or the choice that says {value}. Give the right "
            "one's words, in quotes."
        )
    return named
