"""The program inside the sandbox. It runs no student's code itself, but forks for each run.

So a run starts quickly, has limits of its own, and remembers nothing of the one before. Standard
input is a socket, on which the referee sends each run's orders with two pipes to play through.
"""

import faulthandler
import gc
import json
import os
import re
import shutil
import socket
import sys
from array import array
from contextlib import suppress
from dataclasses import asdict, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NoReturn

from bandit_engine.algorithms.own.agent import LocalAgent
from bandit_engine.algorithms.own.faults import ClassError, blame
from bandit_engine.algorithms.own.interfaces import Briefing
from bandit_engine.algorithms.own.loading import ClassSource, compiled_file
from bandit_engine.assignments.sandbox.limits import confine
from bandit_engine.assignments.sandbox.messages import (
    CHOICE,
    NEWS,
    NO_ARM,
    NOTES_BYTES,
    PRINTED_BYTES,
    READY,
    REPORT,
)
from bandit_engine.assignments.sandbox.system_calls import hide_memory

SMALL_BYTES = 50_000  # a larger file is compiled only under a run's limits
SLOW_IMPORT = re.compile(
    rb"^(?:import|from) +((?:scipy|pandas|matplotlib|sklearn)(?:\.[a-z]\w*)?)"
    rb"(?: +import +([a-z]\w*))?",
    re.MULTILINE,
)


def serve() -> NoReturn:
    entry, scratch = Path(sys.argv[1]), Path(sys.argv[2])
    control = socket.socket(fileno=os.dup(0))
    nothing, ending = os.pipe()  # in place of standard input
    os.dup2(nothing, 0)
    os.close(ending)
    hide_memory()
    control.sendall(READY)
    _preload(entry)
    gc.freeze()
    while True:
        orders, pipes, _, _ = socket.recv_fds(control, 65_536, 2)
        if not orders:
            os._exit(0)
        _empty(scratch)
        with TemporaryFile(dir=scratch) as notes, TemporaryFile(dir=scratch) as printed:
            if not (child := os.fork()):
                control.close()
                _be_run(entry, json.loads(orders), pipes, notes.fileno(), printed.fileno())
            for pipe in pipes:
                os.close(pipe)
            _, status, usage = os.wait4(child, 0)
            report = REPORT.pack(
                os.waitstatus_to_exitcode(status),
                usage.ru_utime + usage.ru_stime,
                os.pread(notes.fileno(), NOTES_BYTES, 0),
                os.pread(printed.fileno(), PRINTED_BYTES, 0),
            )
        control.sendall(report)


def _preload(entry: Path) -> None:
    """Compile the file and import the big libraries once, and not on each run's clock."""
    with suppress(Exception):  # a run will meet the same mistake, and report it
        if entry.stat().st_size < SMALL_BYTES:
            compiled_file(entry)
    for file in sorted(entry.parent.glob("*.py")):
        for module, part in SLOW_IMPORT.findall(file.read_bytes() if file.is_file() else b""):
            with suppress(BaseException):
                import_module(module.decode())
                import_module(f"{module.decode()}.{part.decode()}".rstrip("."))


def _empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _be_run(entry: Path, orders: Any, pipes: list[int], notes: int, printed: int) -> NoReturn:
    leave, status = os._exit, 1

    def leave_a_note(status: int) -> NoReturn:
        faulthandler.dump_traceback(notes, all_threads=False)
        leave(status)

    try:
        os.dup2(printed, 1)
        os.dup2(printed, 2)
        os._exit = leave_a_note
        confine(notes, *orders["limits"])
        agent = LocalAgent(ClassSource(entry, orders["name"]), orders["constants"])
        _play(agent, Briefing(**orders["briefing"]), *pipes)
        status = 0
    except ClassError as error:
        fault = replace(error.fault, detail=error.fault.detail[:300])
        os.write(notes, json.dumps(asdict(fault)).encode())
    finally:
        with suppress(BaseException):
            sys.stdout.flush()
        leave(status)


def _read_all(pipe: int, size: int) -> bytes:
    data = b""
    while len(data) < size and (more := os.read(pipe, size - len(data))):
        data += more
    return data


def _play(agent: LocalAgent, briefing: Briefing, news: int, choices: int) -> None:
    agent.begin(briefing)
    # Straight after a switch of process every call is slow, so this makes as few as it can.
    learn, choose, form = agent.interface.learn, agent.interface.choose, NEWS[briefing.whole]
    read, unpack, size = os.read, form.unpack, form.size
    write, pack = os.write, CHOICE.pack
    pull, features, context = 0, briefing.features, array("d")
    try:
        while message := read(news, size):
            if len(message) < size:
                message += _read_all(news, size - len(message))
            arm, reward, wanted = unpack(message)
            if arm != NO_ARM:
                learn(arm, reward)
            if wanted:
                pull += 1
                if features:
                    context = array("d", _read_all(news, features * context.itemsize))
                write(choices, pack(choose(context)))
    except BaseException as error:
        raise blame(error, agent.source, pull) from None
