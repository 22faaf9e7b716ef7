"""A lesson, and how it is read from its file and checked, before any experiment is run."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from rich.cells import cell_len

from bandit_engine.algorithms import (
    LONGEST_FORMULA,
    Facts,
    Value,
    check_formula,
    check_template,
    evaluate,
    fill,
    replace_blanks,
    substitute,
)
from bandit_engine.core import BanditError, at
from bandit_engine.environments import parse_toml, read_text
from bandit_tui.features.lessons.experiments import EXPERIMENTS
from bandit_tui.features.lessons.experiments.base import Findings, LessonExperiment
from bandit_tui.features.lessons.experiments.game import OwnGame
from bandit_tui.features.lessons.section import LessonSection, check_name, flag, prose

MAX_BYTES = 100_000
MAX_STEPS = 8
LESSON_KEYS = ("title", "about", "reading", "steps")
STEP_KEYS = "title text question choices guess look answer claims knobs experiment".split()  # noqa: SIM905

Setting = tuple[int, ...]  # each knob's position among its values


@dataclass(frozen=True)
class Knob:
    label: str
    values: Sequence[Value]
    shown: Sequence[str]
    start: int


@dataclass(frozen=True)
class Choice:
    text: str
    when: str  # a formula


@dataclass(frozen=True)
class LessonStep:
    place: str  # for messages: the file's name and the step's number
    title: str
    text: str
    question: str
    choices: Sequence[Choice]
    guess: bool  # luck settles the question, so the learner's choice is not marked
    look: str  # how to read the experiment; a template, like the answer
    answer: str
    claims: Sequence[str]  # what the answer's words rest on, as formulas
    knobs: Mapping[str, Knob]
    experiments: Mapping[Setting, LessonExperiment]

    def __hash__(self) -> int:
        return hash(self.place)

    @property
    def start(self) -> Setting:
        """The setting that the question is about."""
        return tuple(knob.start for knob in self.knobs.values())

    def facts(self, setting: Setting, findings: Findings) -> Facts:
        return {**findings.facts, **knob_facts(self.knobs, setting)}

    def words(self, facts: Facts) -> tuple[str, str]:
        """Return the step's words on what to look at, and its answer."""
        with at(f"{self.place}: look"):
            look = fill(self.look, facts)
        with at(f"{self.place}: answer"):
            return look, fill(self.answer, facts)

    def right_choice(self, facts: Facts) -> int:
        """Return the first choice whose condition holds."""
        with at(f"{self.place}: choices"):
            for number, choice in enumerate(self.choices):
                if evaluate(choice.when, facts):
                    return number
            raise BanditError("None of them holds. Leave `when` out of the last.")

    def turned(self, facts: Facts) -> str:
        """Return the knobs' values in words, for a message."""
        return ", ".join(f"{name} = {facts[name]}" for name in self.knobs) or "no knobs"

    def check_claims(self, facts: Facts) -> None:
        with at(f"{self.place}: claims"):
            for claim in self.claims:
                if not evaluate(claim, facts):
                    raise BanditError(f"{claim!r} is false with {self.turned(facts)}.")


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    steps: Sequence[LessonStep]
    reading: Sequence[str] = ()  # where to read more


def knob_facts(knobs: Mapping[str, Knob], setting: Setting) -> Facts:
    return {name: knobs[name].values[i] for name, i in zip(knobs, setting, strict=True)}


def name_of(path: Path) -> str:
    """Return a lesson's name from its file's. A number in front only puts it in order."""
    return re.sub(r"^\d+-", "", path.stem).lower()


def read_lesson(path: Path) -> Lesson:
    """Read a lesson. A message names the file but not its folder, since a student may see it."""
    with at(path.name):
        top = LessonSection(parse_toml(read_text(path, MAX_BYTES)), LESSON_KEYS)
        title, about = top.text("title", 30), top.text("about", 140)
        places = (f"{path.name}: step {number + 1}" for number in range(MAX_STEPS))
        steps = top.each("steps", lambda table: _step(table, next(places)), 1, MAX_STEPS)
        reading = top.each("reading", lambda work: prose(work, 240), 0, 5)
    return Lesson(name_of(path), title, about, steps, reading)


def _step(table: object, place: str) -> LessonStep:
    step = LessonSection(table, STEP_KEYS)
    knobs = step.named("knobs", _knob, 0, 2)
    with at("knobs"):
        for name in knobs:
            check_name(name)

    def experiments_in(table: object) -> dict[Setting, LessonExperiment]:
        settings = product(*(range(len(knob.values)) for knob in knobs.values()))
        return {setting: _experiment(table, knob_facts(knobs, setting)) for setting in settings}

    experiments = step.read("experiment", experiments_in)
    first, *others = experiments.values()
    if any(type(other) is not type(first) for other in others):
        raise BanditError("experiment: kind: A knob can't change it.")
    shared = set(first.names).intersection(*(other.names for other in others))
    names = [*knobs, *(name for name in first.names if name in shared and name not in knobs)]
    start = knob_facts(knobs, tuple(knob.start for knob in knobs.values()))

    def opening(limit: int) -> Callable[[object], str]:
        """Return a reader of opening text, which knows only where the knobs start."""
        return lambda text: fill(_template(text, limit, start), start)

    def formula(text: object) -> str:
        check_formula(written := prose(text, LONGEST_FORMULA), names)
        return written

    def choice(table: object) -> Choice:
        section = LessonSection(table, ["text", "when"])
        return Choice(section.read("text", opening(60)), section.read("when", formula, "1"))

    return LessonStep(
        place,
        step.text("title", 36),
        step.read("text", opening(700)),
        step.read("question", opening(160)),
        step.each("choices", choice, 2, 5),
        step.read("guess", flag, isinstance(first, OwnGame)),
        step.read("look", lambda text: _template(text, 480, names)),
        step.read("answer", lambda text: _template(text, 480, names)),
        step.each("claims", formula, 0, 20),
        knobs,
        experiments,
    )


def _template(value: object, limit: int, names: Collection[str]) -> str:
    """Read text with formulas in it. For the limit on its length, each counts as four digits."""
    template = prose(value, MAX_BYTES)
    check_template(template, names)
    shown = replace_blanks(template, lambda formula, form: "1234")
    if (width := cell_len(shown.replace("\n", " "))) > limit:
        wide = " A wide character counts as two." if width > len(shown) else ""
        raise BanditError(f"It may have {limit:,} characters, and has {width:,}.{wide}")
    return template


def _knob(table: object) -> Knob:
    def value(item: object) -> Value:
        if isinstance(item, int | float) and not isinstance(item, bool) and abs(item) < 1e15:
            return item
        if not isinstance(item, str):
            raise BanditError(f"It must be a number or some text, not {item!r:.40}.")
        return prose(item, 80)

    knob = LessonSection(table, ["label", "values", "shown", "start"])
    values = knob.each("values", value, 2, 6)
    shown = [each if isinstance(each, str) else f"{each:,.10g}" for each in values]
    if "shown" in knob:
        shown = knob.each("shown", lambda text: prose(text, 20), len(values), len(values))
    start = knob.read("start", value, values[0])
    if start not in values:
        raise BanditError(f"start: {start!r} is not among the values.")
    return Knob(knob.text("label", 20), values, shown, values.index(start))


def _experiment(table: object, knobs: Facts) -> LessonExperiment:
    given = LessonSection(table)
    turned = {key: given.read(key, lambda data: substitute(data, knobs)) for key in given.table}
    kind = EXPERIMENTS[LessonSection(turned).option("kind", EXPERIMENTS)]
    return kind.read(LessonSection(turned, ["kind", *kind.KEYS]))
