"""The command that starts the sandbox, and so all that a submission can see of the machine."""

import os
import shutil
import site
import subprocess
import sys
import sysconfig
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from bandit_engine.assignments.sandbox.advice import no_sandbox
from bandit_engine.assignments.sandbox.system_calls import CAN_FILTER

SCRATCH_MEGABYTES = 64
SYSTEM = ["/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/alternatives"]
ENGINE = Path(__file__).resolve().parents[2]
HOST = f"from {__package__}.host import serve; serve()"
IN_PLACE = f"from {__package__}.run import serve_in_place; serve_in_place()"
FORKS = sys.platform != "win32"
NEEDED_ON_WINDOWS = ("SYSTEMROOT", "PATH")


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    environment: Mapping[str, str]
    scratch: Path  # the working folder, as the referee sees it
    sandboxed: bool
    forks: bool = True  # for each run; or else one process plays them all


def _packages() -> list[Path]:
    """Return the folders of installed libraries, but not a checkout's or PYTHONPATH's."""
    specs = (find_spec(name) for name in ("numpy", "lazy_loader"))
    needed = [Path(spec.origin).parents[1] for spec in specs if spec and spec.origin]
    folders = (folder.resolve() for folder in (*needed, *map(Path, site.getsitepackages())))
    return [folder for folder in dict.fromkeys(folders) if folder.is_dir()]


def _environment(engine: Path, scratch: Path) -> dict[str, str]:
    return {
        "PYTHONPATH": os.pathsep.join(map(str, [engine.parent, *_packages()])),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "OMP_NUM_THREADS": "1",
        "MPLBACKEND": "agg",
        "HOME": str(scratch),
        "TMPDIR": str(scratch),
    }


def unguarded(entry: Path, scratch: Path) -> Launch:
    # With -S, the standard library's path is all that Python adds to ours.
    command = [sys.executable, "-SPB", "-c", HOST if FORKS else IN_PLACE, str(entry), str(scratch)]
    environment = _environment(ENGINE, scratch)
    if sys.platform == "win32":
        environment |= {name: os.environ.get(name, "") for name in NEEDED_ON_WINDOWS}
        environment["USERPROFILE"] = str(scratch)
    return Launch(command, environment, scratch, sandboxed=False, forks=FORKS)


def sandboxed(entry: Path, folder: Path, private: Collection[Path]) -> Launch:
    """Show only the submission, Python and libraries, all read-only, and an empty /scratch."""
    if not CAN_FILTER:
        raise no_sandbox("this kind of machine has none")
    bwrap = _program("bwrap")
    python, prefix = Path(sys.executable).resolve(), Path(sys.base_prefix).resolve()
    libraries = [prefix / "lib", prefix / sys.platlibdir, *_packages()]
    engine, scratch = Path("/engine", ENGINE.name), Path("/scratch")
    mounts = {path: path for path in (*map(Path, SYSTEM), *libraries, python) if path.exists()}
    mounts |= {engine: ENGINE, Path("/submission"): entry.parent}
    command = [bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--as-pid-1"]
    command += ["--die-with-parent", "--new-session", "--hostname", "sandbox"]
    for inside, outside in sorted(mounts.items()):
        command += ["--ro-bind", str(outside), str(inside)]
    command += _masks(mounts, private, needed=[*libraries, Path(sysconfig.get_path("stdlib"))])
    if _has_size(bwrap):
        command += ["--size", str(SCRATCH_MEGABYTES * 2**20), "--tmpfs", str(scratch)]
    else:
        command = [*_with_small_disk(folder), *command, "--bind", str(folder), str(scratch)]
    # The real device would be the teacher's to alter, if the teacher is root.
    command += ["--symlink", f"{scratch}/.null", os.devnull]
    command += ["--remount-ro", "/", "--chdir", str(scratch)]
    command += [str(python), "-SPB", "-c", HOST, f"/submission/{entry.name}", str(scratch)]
    found_at = {"PYTHONHOME": str(prefix), "LD_LIBRARY_PATH": str(prefix / "lib")}
    return Launch(command, _environment(engine, scratch) | found_at, folder, sandboxed=True)


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise no_sandbox(f"{name} isn't installed")
    return path


@cache
def _has_size(bwrap: str) -> bool:
    """Tell whether this bubblewrap can limit a tmpfs. That of Ubuntu 22.04, 0.6.1, can't."""
    return b"--size" in subprocess.run([bwrap, "--help"], capture_output=True).stdout


def _with_small_disk(folder: Path) -> list[str]:
    """Return words to put before a command, so that it alone finds a small tmpfs at `folder`."""
    script = f'"$0" -t tmpfs -o size={SCRATCH_MEGABYTES}m scratch "$1" && shift && exec "$@"'
    unshare = [_program("unshare"), "--user", "--map-root-user", "--mount"]
    return [*unshare, "/bin/sh", "-c", script, _program("mount"), str(folder)]


def _masks(mounts: Mapping[Path, Path], private: Collection[Path], needed: list[Path]) -> list[str]:
    """Cover whatever is private and happens to lie among the libraries."""
    needed = [path.resolve() for path in (*needed, *mounts.values())]
    hidden = [p for p in private if p.exists() and not any(n.is_relative_to(p) for n in needed)]
    outermost = {path for path in hidden if not set(path.parents) & set(hidden)}
    words = []
    for path in sorted(outermost):
        real = ((inside, outside.resolve()) for inside, outside in mounts.items())
        views = {str(at / path.relative_to(root)) for at, root in real if path.is_relative_to(root)}
        for view in sorted(views):
            cover = (
                ["--tmpfs", view, "--remount-ro"] if path.is_dir() else ["--ro-bind", os.devnull]
            )
            words += [*cover, view]
    return words
