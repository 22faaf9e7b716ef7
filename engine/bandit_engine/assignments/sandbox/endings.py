"""Words for how a run ended. They are made from a report that its class may have forged."""

import builtins
import json
import re
import signal
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from bandit_engine.algorithms.own.faults import Fault
from bandit_engine.assignments.assignment import Terms
from bandit_engine.assignments.outcomes import Failure, Status
from bandit_engine.assignments.sandbox.messages import MAX_FILE_MEGABYTES
from bandit_engine.core.text import escaped

FRAME = re.compile(r'File "(.*)", line (\d{1,7}) in (.*)')
EXCEPTIONS = {name for name, item in vars(builtins).items() if isinstance(item, type)}


@dataclass(frozen=True)
class Ending:
    status: int
    seconds: float
    notes: str  # a `Fault` as JSON, or a traceback, or nothing
    overdue: bool  # the referee had to end it


def failure_of(
    ending: Ending, terms: Terms, files: Collection[str], pull: int, awaited: bool, rewarded: bool
) -> Failure:
    """`pull` is the latest, and may still be `awaited`. Once `rewarded`, a class has secrets."""
    names = {PurePosixPath(file).name for file in files}
    status: Status = "error"
    if fault := _raised(ending.notes, names, terms.file, pull):
        kind = fault.kind if fault.kind in EXCEPTIONS else "an exception"
        told = replace(fault, kind=kind, detail="") if rewarded else fault
        if rewarded and not fault.kind:
            told = replace(told, kind="it didn't keep to the interface, as by giving no valid arm")
        limit = _limit_met(fault, terms)
        return Failure(status, f"{fault}{limit}", f"{told}{limit}")
    if ending.status == -signal.SIGPROF or ending.seconds > terms.seconds:
        status, detail = "timeout", f"it used up its {terms.seconds:g} s of CPU for one run"
    elif ending.status == -signal.SIGALRM or ending.overdue:
        status, detail = "timeout", "it stopped answering"
    elif -signal.NSIG < ending.status < 0:
        detail = f"it crashed ({signal.strsignal(-ending.status)})"
    else:
        detail = "it exited, or broke off its run"
    frames = FRAME.findall(ending.notes)
    callers = [name for _, _, name in frames]
    if "begin" in callers:
        pull = 0
    elif "get_reward" in callers and awaited:
        pull -= 1
    own = ((name, int(line)) for file, line, _ in frames if (name := _own(file, names)))
    file, line = next(own, (terms.file, None))
    return Failure.plain(status, escaped(str(Fault(file, line, max(pull, 0), "", detail))))


def _own(file: str, names: Collection[str]) -> str | None:
    path = PurePosixPath(file)
    return path.name if "submission" in path.parts and path.name in names else None


def _raised(notes: str, names: Collection[str], entry: str, pull: int) -> Fault | None:
    try:
        said: Any = json.loads(notes)
        file, line = str(said["file"]), said["line"]
        return Fault(
            escaped(file) if file in names else entry,
            line if type(line) is int and 0 < line < 10**6 else None,
            min(max(int(said["pull"]), pull - 1), pull),
            escaped(str(said["kind"])[:60]),
            escaped(" ".join(str(said["detail"]).split())[:300]),
        )
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        return None


def _limit_met(fault: Fault, terms: Terms) -> str:
    if fault.kind.endswith("MemoryError"):
        return f" (the limit is {terms.megabytes:,} MB)"
    if "File too large" in fault.detail:
        return f" (a run may print {MAX_FILE_MEGABYTES} MB, and write as much to a file)"
    if "Operation not permitted" in fault.detail or "can't start new thread" in fault.detail:
        return " (a class may start no process or thread)"
    return ""
