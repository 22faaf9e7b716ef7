"""An assignment file: the class to hand in, its limits, and the problems that it meets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b, file_digest, sha256
from pathlib import Path
from typing import Any

from bandit_engine.algorithms.classes import CLASS_NEEDS, CLASS_TEXT, read_constants
from bandit_engine.algorithms.players import Player, distinct, sweep
from bandit_engine.assignments.scales import SCALE_KEYS, Scale, read_scale
from bandit_engine.core.errors import BanditError, at, check_whole, checked
from bandit_engine.core.needs import Trait, refusal
from bandit_engine.core.text import check_text
from bandit_engine.environments.files.instance_files import is_named, load_instance, names_a_class
from bandit_engine.environments.files.sections import Section
from bandit_engine.environments.files.text_files import parse_toml, read_text, user_path
from bandit_engine.environments.instance import Instance
from bandit_engine.running.deal import Deal
from bandit_engine.running.own_problems import load_problem

MAX_BYTES, MAX_PROBLEMS, MAX_BASELINES, MAX_RUNS = 2_000_000, 100, 20, 10_000
KEYS = ["title", "entry", "runs", "more_runs", "seconds", "megabytes", "baselines", "problems"]
BASELINES = ["ucb", "thompson"]
ARM_SOURCES = ["means", "coins", "instance"]
PROBLEM_KEYS = ["name", *ARM_SOURCES, "label", "horizon", "batch", "delay", *SCALE_KEYS]


def scrambled(*numbers: int) -> int:
    """Make a seed from others. Unlike the engine's quick mixer, this can't be run backwards."""
    return int.from_bytes(blake2b(repr(numbers).encode(), digest_size=8).digest()) >> 2


@dataclass(frozen=True)
class Terms:
    """What a submission must be, and may use. None of it is secret."""

    file: str
    name: str
    constants: Mapping[str, Any]
    seconds: float  # of CPU, for one run
    megabytes: int


@dataclass(frozen=True)
class HiddenProblem:
    name: str
    instance: Instance
    horizon: int
    file: Path | None  # the file that the instance came from, if any
    scale: Scale | None


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    terms: Terms
    runs: int
    more_runs: int  # in all, for a submission whose mark is unsure after `runs`
    baselines: Sequence[Player]
    problems: Sequence[HiddenProblem]
    digest: str  # it changes with the terms and the problems, but not with how they are marked

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def points(self) -> float:
        return round(sum(problem.scale.points for problem in self.problems if problem.scale), 2)

    @property
    def files(self) -> list[Path]:
        return [self.path, *(problem.file for problem in self.problems if problem.file)]

    def deals(self, seed: int) -> list[Deal]:
        """Deal each problem with luck of its own."""
        return [
            Deal(problem.instance, problem.horizon, scrambled(seed, number))
            for number, problem in enumerate(self.problems)
        ]


def read_assignment(path: Path) -> Assignment:
    with at(path.name or str(path)):
        top = Section(parse_toml(read_text(path, MAX_BYTES)), KEYS)
        check_text("title", title := top.get("title") or path.stem[:80], 80)
        check_whole("runs", runs := top.get("runs", 50), 1, MAX_RUNS)
        check_whole("more_runs", more_runs := top.get("more_runs", runs), 1, MAX_RUNS)
        terms, baselines = _terms(top), _baselines(top.get("baselines", BASELINES))
        if "problems" not in top:
            raise BanditError(f"Give from 1 to {MAX_PROBLEMS} [[problems]] tables.")
        problems: list[HiddenProblem] = []

        def add(table: object) -> None:
            problem = _problem(table, f"Problem {len(problems) + 1}", path.parent)
            if problem.name in (other.name for other in problems):
                raise BanditError(f"Another problem is called {problem.name} too.")
            for who in (*baselines, *(problem.scale.baselines if problem.scale else ())):
                who.check(problem.instance, problem.horizon)
            problems.append(problem)

        top.each("problems", add, 1, MAX_PROBLEMS)
        digest = _digest(terms, top.get("problems"), problems)
        return Assignment(
            path.resolve(), title, terms, runs, more_runs, baselines, problems, digest
        )


def _digest(terms: Terms, tables: list[dict[str, Any]], problems: list[HiddenProblem]) -> str:
    played = [{key: table[key] for key in table if key not in SCALE_KEYS} for table in tables]
    digest = sha256(ascii((terms, played)).encode())
    files = {problem.file for problem in problems if problem.file}
    # A problem's class may import the files beside it.
    files |= {near for file in files if file.suffix == ".py" for near in file.parent.glob("*.py")}
    for path in sorted(filter(Path.is_file, files)):
        with path.open("rb") as file:
            digest.update(file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _terms(top: Section) -> Terms:
    parts = CLASS_TEXT.fullmatch(str(top.get("entry")).strip())
    if not parts or {"/", "\\"} & set(parts["file"]):
        raise BanditError('Name a file, with no folder, and its class: entry = "task1.py:Algo".')
    with at("entry"):
        check_text("The file's name", parts["file"], 80)
        constants, *others = read_constants(parts["constants"] or "")
        if others:
            raise BanditError("Give one value for each constant.")
    check_whole("megabytes", megabytes := top.get("megabytes", 1024), 256, 1_000_000)
    seconds = checked("seconds", top.get("seconds", 10), 0.1, 86_400)
    return Terms(parts["file"], parts["name"], constants, seconds, megabytes)


def _baselines(names: object) -> list[Player]:
    if not isinstance(names, list):
        raise BanditError('baselines must be a list, like ["ucb", "thompson"].')
    with at("baselines"):
        players = distinct(who for name in names for who in sweep(name))
        check_whole("Their number", len(players), 0, MAX_BASELINES)
    return players


def _problem(written: object, unnamed: str, folder: Path) -> HiddenProblem:
    if stray := next((key for key in KEYS if key in Section(written)), None):
        raise BanditError(f"Move {stray} above the first [[problems]].")
    table = Section(written, PROBLEM_KEYS)
    if sum(key in table for key in ARM_SOURCES) != 1:
        raise BanditError('Give one of means = [0.2, 0.5], coins = 10 or instance = "file.toml".')
    check_text("name", name := table.get("name", unnamed), 30)
    if "label" in table:
        check_text("label", str(table.get("label")), 200)
        if "instance" not in table:
            raise BanditError('label names a column of a table: give instance = "table.csv".')
    file = None
    if "means" in table:
        instance = Instance(table.get("means"))
    elif "coins" in table:
        instance = Instance.uniform(table.get("coins"))
    else:
        check_text("instance", given := table.get("instance"), 1000)
        if names_a_class(given) and "label" not in table:
            instance = load_problem(given, folder)
            file = (folder / user_path(given.rpartition(".py:")[0] + ".py")).resolve()
        else:
            file = None if is_named(given) else (folder / user_path(given)).resolve()
            instance = load_instance(file or given, table.get("horizon"), table.get("label"))
    instance = replace(
        instance, **{key: table.get(key) for key in ("batch", "delay") if key in table}
    )
    if (horizon := table.get("horizon", instance.horizon)) is None:
        raise BanditError("Give its number of pulls, like horizon = 1000.")
    instance.check_horizon(horizon)
    if reason := refusal([*CLASS_NEEDS, Trait.SHARED_LUCK], instance.traits):
        raise BanditError(f"A class can't be graded here: {reason}.")
    return HiddenProblem(name, instance, horizon, file, read_scale(table))
