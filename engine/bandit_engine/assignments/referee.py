"""Playing one submission through an assignment. Only the referee has the means and the seed."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from bandit_engine.algorithms.own.rule import ClassRule
from bandit_engine.assignments.assignment import Terms
from bandit_engine.assignments.outcomes import Failure, Outcome
from bandit_engine.assignments.rehearsal import rehearsed
from bandit_engine.assignments.sandbox.launching import Launch, sandboxed, unguarded
from bandit_engine.assignments.sandbox.remote import RemoteAgent
from bandit_engine.core.loop import Log
from bandit_engine.core.rule import Step
from bandit_engine.running.deal import Deal
from bandit_engine.running.process import Halt, WorkerProcess


@dataclass(frozen=True)
class Exam:
    """What every submission is put through."""

    terms: Terms
    deals: Mapping[str, Deal]  # by the problem's name
    runs: int
    private: Sequence[Path]  # what no submission may see
    sandbox: bool
    first_run: int = 0  # the runs before this one have been played


@dataclass(frozen=True)
class ExamJob:
    """A submission to be refereed, with its files, so that a cluster needs no shared disk."""

    exam: Exam
    files: Mapping[str, bytes]
    place: int = 0  # among the jobs
    fingerprint: str = ""


class RefereedRule(ClassRule):
    """A student's class as a rule. It keeps no counts, since no screen will show them."""

    def learn(self, arm: int, reward: float, step: Step) -> None:
        self.agent.learn(
            self.numbers[arm], int(reward) if self.whole else reward * self.scales[arm]
        )


def referee(job: ExamJob, folder: Path, core: int | None = None) -> Outcome:
    """Play each problem, in an empty `folder`. A failure on one leaves the others to be played.

    With the referee and the class on one `core`, a message and its answer take a sixth of the time.
    """
    if sys.platform == "linux" and core is not None:
        os.sched_setaffinity(0, [core])
    exam, launch = job.exam, _prepare(job, folder)
    waiting, printed = list(exam.deals), b""
    regrets: list[list[float]] = []
    failures: dict[str, Outcome] = {}
    while waiting:
        with closing(RemoteAgent(launch, exam.terms, job.files)) as agent:
            try:
                while waiting:
                    regrets.append(_play(agent, exam, name := waiting.pop(0)))
            except Failure as failure:
                regrets.append([])
                failures[name] = failure.outcome
            printed = printed or agent.printed
    return Outcome(
        next((failure.status for failure in failures.values()), "ok"),
        regrets,
        _lines({name: failure.message for name, failure in failures.items()}),
        _lines({name: failure.feedback for name, failure in failures.items()}),
        printed.decode(errors="replace"),
    )


def _lines(failures: Mapping[str, str]) -> str:
    """Put the problems' names before their failures, and say each failure once."""
    names: dict[str, list[str]] = {}
    for name, words in failures.items():
        names.setdefault(words, []).append(name)
    return "\n".join(", ".join(each) + words for words, each in names.items())


def _prepare(job: ExamJob, folder: Path) -> Launch:
    exam, copy, scratch = job.exam, folder / "submission", folder / "scratch"
    copy.mkdir()
    scratch.mkdir()
    for name, data in job.files.items():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(data)
    entry = copy / exam.terms.file
    return sandboxed(entry, scratch, exam.private) if exam.sandbox else unguarded(entry, scratch)


def _play(agent: RemoteAgent, exam: Exam, name: str) -> list[float]:
    """Return each run's pseudo-regret. A failure's words are to follow the problem's name."""
    deal = exam.deals[name]
    run, regrets = deal.seat(RefereedRule(deal.problem, agent)), []
    for number in range(exam.first_run, exam.runs):
        try:
            run.start(number)
            run.advance(deal.horizon, Log())
            agent.finish()
        except Failure as failure:
            was, where = failure.outcome, f", run {number + 1}: "
            told = f": {rehearsed(agent, was)}" if agent.rewarded else where + was.feedback
            raise Failure(was.status, where + was.message, told) from None
        regrets.append(run.environment.pseudo_regret)
    return regrets


@contextmanager
def _work_folder() -> Iterator[Path]:
    with TemporaryDirectory(prefix="bandit-tui-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


def check_machine(exam: Exam) -> None:
    """Start the sandbox with no student's code in it, and raise BanditError if it won't."""
    with _work_folder() as folder:
        RemoteAgent(_prepare(ExamJob(exam, {}), folder), exam.terms, {}).close()


def referee_here(job: ExamJob) -> Outcome:
    """Referee a job on a cluster's worker."""
    with _work_folder() as folder, WorkerProcess() as process:
        return process.call(referee, job, folder)


class Referees:
    """A process for each core, to be called from as many threads."""

    def __init__(self, count: int) -> None:
        cores = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
        self._halt = Halt()
        self._all = [WorkerProcess() for _ in range(count)]
        self._idle: SimpleQueue[tuple[WorkerProcess, int | None]] = SimpleQueue()
        for number, process in enumerate(self._all, os.getpid()):  # two gradings rarely collide
            self._idle.put((process, cores[number % len(cores)] if cores else None))

    def __call__(self, job: ExamJob) -> Outcome:
        process, core = self._idle.get()
        try:
            self._halt.check()
            with _work_folder() as folder:
                return process.call(referee, job, folder, core, halt=self._halt)
        finally:
            self._idle.put((process, core))

    def close(self) -> None:
        self._halt.set()
        for process, core in [self._idle.get() for _ in self._all]:
            process.close()
            self._idle.put((process, core))
