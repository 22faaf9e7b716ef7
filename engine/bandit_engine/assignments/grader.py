"""Grading a whole folder on one task or several, carrying on from whatever was finished before."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from bandit_engine.assignments.assignment import Assignment
from bandit_engine.assignments.entry_file import check_handed_in, read_work
from bandit_engine.assignments.outcomes import Failure, Outcome
from bandit_engine.assignments.records import GradingRecords
from bandit_engine.assignments.referee import Exam, ExamJob, Referees, check_machine, referee_here
from bandit_engine.assignments.results import Graded
from bandit_engine.assignments.submissions import Submission, read_download
from bandit_engine.assignments.task import Task
from bandit_engine.core.errors import BanditError, check_whole
from bandit_engine.running.experiment import MAX_WORKERS
from bandit_engine.running.workers import cores, on_cluster, on_threads

MAX_TASKS = 20
FURTHER = "more-runs"  # the folder of the records of runs beyond everyone's


@dataclass(frozen=True)
class Sitting:
    """One submission at one exam."""

    task: Task
    submission: Submission
    exam: Exam

    def conclude(self, outcome: Outcome) -> None:
        outcomes = self.task.further if self.exam.first_run else self.task.outcomes
        outcomes[self.submission] = outcome


class Grader:
    """A grading. It runs and writes nothing until it has checked the folder and the sandbox."""

    def __init__(
        self,
        assignments: Sequence[Assignment],
        folder: Path,
        out: Path,
        seed: int | None = None,
        sandbox: bool = True,
    ) -> None:
        check_whole("The number of tasks", len(assignments), 1, MAX_TASKS)
        if len({each.name.casefold() for each in assignments}) < len(assignments):
            raise BanditError("Give each task once, and in a file with a name of its own.")
        if assignments[1:] and (bare := [each for each in assignments if not each.points]):
            raise BanditError(f"To add it to a total, give {bare[0].path.name}'s problems points.")
        if out.resolve() == folder.resolve():
            raise BanditError("The grades need a folder of their own. Give another as --out.")
        files = [file for each in assignments for file in each.files]
        left_out = {*files, out.resolve()}
        entries = list(dict.fromkeys(each.terms.file for each in assignments))
        download = read_download(folder, entries, left_out)
        self.submissions, self.strays = download.submissions, download.strays
        check_handed_in(self.submissions, entries)
        self.remarks: dict[tuple[Submission, str], str] = {}  # by student and entry file
        private = [*left_out, *(file.parent for file in files)]
        private += dict.fromkeys([folder.resolve(), *(each.folder for each in self.submissions)])
        blank = Exam(assignments[0].terms, {}, 0, private, sandbox)
        check_machine(blank)
        self.records = GradingRecords(out, seed)
        self.tasks = []
        for each in assignments:
            names = [problem.name for problem in each.problems]
            deals = dict(zip(names, each.deals(self.records.seed), strict=True))
            exam = replace(blank, terms=each.terms, deals=deals, runs=each.runs)
            self.tasks.append(Task(each, exam, self.records.seed))
        self.total = len(self.tasks) * len(self.submissions)  # sittings; more runs add to them
        self.recalled = 0  # the sittings whose outcome was kept from an earlier grading

    @property
    def finished(self) -> int:
        return sum(len(task.outcomes) + len(task.further) for task in self.tasks)

    def stream(
        self, workers: int | None = None, scheduler: str | None = None
    ) -> Generator[Submission, None, None]:
        """Yield each submission that had to be run, once its outcome is recorded."""
        workers = cores() if workers is None else workers
        check_whole("The number of workers", workers, 1, MAX_WORKERS)
        workers = min(workers, cores())  # with more, a run would spend its time waiting
        with closing(Referees(workers)) as referees:

            def run(jobs: Iterator[ExamJob]) -> Generator[tuple[ExamJob, Outcome], None, None]:
                if scheduler:
                    return on_cluster(referee_here, jobs, scheduler, in_order=False)
                return on_threads(referees, jobs, workers, in_order=False)

            pairs = [(task, who) for task in self.tasks for who in self.submissions]
            yield from self._sit([Sitting(task, who, task.exam) for task, who in pairs], run)
            further = [Sitting(t, who, exam) for t, who in pairs if (exam := t.further_exam(who))]
            if further:
                self.total += len(further)
                yield from self._sit(further, run)

    def graded(self) -> list[Graded]:
        """Return each task's ranking and marks, once the stream has ended."""
        return [task.graded(self.submissions) for task in self.tasks]

    def _sit(
        self,
        sittings: Sequence[Sitting],
        run: Callable[[Iterator[ExamJob]], Generator[tuple[ExamJob, Outcome], None, None]],
    ) -> Iterator[Submission]:
        with closing(run(self._jobs(sittings))) as finished:
            for job, outcome in finished:
                sitting = sittings[job.place]
                self.records.keep(self._record(sitting), job.fingerprint, outcome)
                sitting.conclude(outcome)
                yield sitting.submission

    def _jobs(self, sittings: Sequence[Sitting]) -> Iterator[ExamJob]:
        for place, sitting in enumerate(sittings):
            who, entry = sitting.submission, sitting.exam.terms.file
            try:
                work = read_work(who, entry)
            except Failure as failure:
                sitting.conclude(failure.outcome)
                continue
            if work.remark:
                self.remarks[who, entry] = work.remark
            fingerprint = sitting.task.fingerprint(sitting.exam, work.files)
            if outcome := self.records.recall(self._record(sitting), fingerprint):
                sitting.conclude(outcome)
                self.recalled += 1
            else:
                yield ExamJob(sitting.exam, work.files, place, fingerprint)

    def _record(self, sitting: Sitting) -> Path:
        task = sitting.task.assignment.name if self.tasks[1:] else ""
        return Path(task, FURTHER if sitting.exam.first_run else "", sitting.submission.stem)
