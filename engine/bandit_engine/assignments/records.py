"""What is kept between gradings: the seed, and each finished submission's outcome."""

import json
import os.path
import secrets
from dataclasses import asdict
from pathlib import Path

from bandit_engine.assignments.outcomes import Outcome
from bandit_engine.core.chance import MAX_SEED
from bandit_engine.core.errors import BanditError, check_whole

SECRET, SEED = "secret", "seed.txt"


def holds_records(folder: Path) -> bool:
    return os.path.isfile(folder / SECRET / SEED)  # noqa: PTH113 - pathlib's may raise


def write_whole(path: Path, data: bytes) -> None:
    """The file appears whole or not at all."""
    draft = path.with_name(f".{os.getpid()}.part")
    draft.write_bytes(data)
    draft.replace(path)


class Records:
    def __init__(self, out: Path, seed: int | None) -> None:
        """Without a seed, it takes the recorded one, or else draws one."""
        if seed is not None:
            check_whole("The seed", seed, 0, MAX_SEED)
        self.folder = out / SECRET
        self.seed_file = self.folder / SEED
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.seed_file.exists():
            drawn = secrets.randbelow(MAX_SEED) if seed is None else seed
            write_whole(self.seed_file, b"%d\n" % drawn)
        try:
            self.seed = int(self.seed_file.read_bytes())
        except ValueError:
            raise BanditError(f"{self.seed_file} is damaged. Delete it to start anew.") from None
        if seed not in (None, self.seed):
            raise BanditError(f"{out} was graded with another seed. Give a new folder as --out.")

    def recall(self, stem: str, fingerprint: str) -> Outcome | None:
        """None unless the very same files were graded in the very same way."""
        try:
            kept = json.loads((self.folder / f"{stem}.json").read_bytes())
            return Outcome(**kept["outcome"]) if kept["fingerprint"] == fingerprint else None
        except (FileNotFoundError, ValueError, LookupError, TypeError):
            return None

    def keep(self, stem: str, fingerprint: str, outcome: Outcome) -> None:
        kept = {"fingerprint": fingerprint, "outcome": asdict(outcome)}
        write_whole(self.folder / f"{stem}.json", json.dumps(kept).encode())
