"""The teacher's own instance files, and what a round can hold."""

from pathlib import Path

from bandit_engine.core import BanditError, unknown
from bandit_engine.environments import Instance, read_instance
from bandit_tui.store import data_folder

MOST_ROUND_ARMS = 9  # a toss is saved as one digit
MOST_CONTEXTS = 12  # the reveal has a row for each


def instances_folder() -> Path:
    return data_folder() / "instances"


def instance_files() -> dict[str, Path]:
    """Return the files in the teacher's folder, by their whole names."""
    paths = sorted(instances_folder().glob("[!.]*"))
    return {path.name: path for path in paths if path.is_file()}


def files_called(typed: str) -> list[Path]:
    """Return the files in the folder that a name could mean. Its ending may be left off."""
    files = instance_files()
    if typed in files:
        return [files[typed]]
    return [
        path for path in files.values() if typed.lower() in (path.name.lower(), path.stem.lower())
    ]


def read_file(typed: str) -> Instance:
    """Read one of the folder's files, and refuse what a round can't hold."""
    files = instance_files()
    if not files:
        raise BanditError(f"There are no files in {instances_folder()} yet.")
    if len(paths := files_called(typed)) != 1:
        raise unknown("file", typed, files)
    path = paths[0]
    instance = read_instance(path)
    if instance.arms > MOST_ROUND_ARMS:
        raise BanditError(
            f"{path.name} has {instance.arms:,} arms, and a round has at most {MOST_ROUND_ARMS}."
        )
    if (contexts := len(instance.kind.context_names)) > MOST_CONTEXTS:
        has = f"{path.name} has {contexts:,} kinds of context"
        raise BanditError(f"{has}, and a round has at most {MOST_CONTEXTS}.")
    return instance
