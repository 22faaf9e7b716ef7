"""What Linux lets a process give up for good."""

import ctypes
import errno
import platform
import struct
import sys
from typing import Any

PR_SET_DUMPABLE, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 4, 22, 38

# System calls that make a process or a thread, or that hold memory where no limit counts it and
# where it would outlast the run. RLIMIT_NPROC alone would not bind root.
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
REFUSED = {  # their numbers on each of MACHINES
    "clone": (56, 220),
    "clone3": (435, 435),
    "fork": (57, None),
    "vfork": (58, None),
    "unshare": (272, 97),
    "io_uring_setup": (425, 425),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
}


def _filter(machine: str) -> bytes:
    """A seccomp program. Each step is an operation, where to jump if true and if not, a number."""
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    allow, refuse, other_abi = 0x7FFF0000, 0x00050000 | errno.EPERM, 0x40000000
    column = list(MACHINES).index(machine)
    calls = [number for numbers in REFUSED.values() if (number := numbers[column])]
    steps = [
        (load, 0, 0, 4),  # the architecture
        (if_equal, 0, len(calls) + 3, MACHINES[machine]),
        (load, 0, 0, 0),  # the call
        (if_at_least, len(calls) + 1, 0, other_abi),
        *((if_equal, len(calls) - place, 0, call) for place, call in enumerate(calls)),
        (answer, 0, 0, allow),
        (answer, 0, 0, refuse),
    ]
    return b"".join(struct.pack("HBBI", *step) for step in steps)


CAN_FILTER = sys.platform == "linux" and platform.machine() in MACHINES
FILTER = _filter(platform.machine()) if CAN_FILTER else b""
LIBC: Any = ctypes.CDLL(None, use_errno=True) if sys.platform == "linux" else None


class _Program(ctypes.Structure):
    _fields_ = (("steps", ctypes.c_ushort), ("code", ctypes.c_char_p))


def _prctl(*numbers: int) -> None:
    if LIBC.prctl(*map(ctypes.c_ulong, (*numbers, 0, 0, 0)[:5])):
        raise OSError(ctypes.get_errno(), "prctl failed")


def hide_memory() -> None:
    """From other processes, so that no run can reach into the one that starts the next."""
    if sys.platform == "linux":
        _prctl(PR_SET_DUMPABLE, 0)


def refuse_calls() -> None:
    if CAN_FILTER:
        program = _Program(len(FILTER) // 8, FILTER)
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
        _prctl(PR_SET_SECCOMP, 2, ctypes.addressof(program))
