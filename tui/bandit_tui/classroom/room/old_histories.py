"""Taking in the files in which releases up to 0.2.0 kept each player's own games."""

from contextlib import suppress
from pathlib import Path

from bandit_tui.classroom.room.schema import OLD_HISTORIES, TEACHER_ID
from bandit_tui.classroom.room.store import ClassStore
from bandit_tui.store.database import Damaged, read_old_file
from bandit_tui.store.games import MIGRATIONS, SCHEMA
from bandit_tui.store.history import READ_ALL


def take_in_histories(store: ClassStore) -> None:
    """Move a migrated class's histories into its database, in one commit, then delete their files.

    Only a server may do this, before anyone is enrolled: an older server could still be writing to
    the files, and a stray one must not pass to a new student. A damaged file is left where it is.
    """
    if not store.recall(OLD_HISTORIES):
        return
    folder = store.folder
    ids = [id for (id,) in store.database.read("SELECT id FROM students")]
    paths = {id: folder / "students" / f"{id}.sqlite3" for id in ids}
    found = {
        player: (path, rows)
        for player, path in (paths | {TEACHER_ID: folder / "teacher.sqlite3"}).items()
        if path.exists() and (rows := _rows_in(path, store))
    }
    for player, (_, (games, settings)) in found.items():
        for id, *game in games:
            store.put("own_games", (player, id), *game)
        for name, value in settings:
            store.put("own_settings", (player, name), value)
    store.remember(OLD_HISTORIES, "")
    store.save_now()
    with suppress(OSError):  # a file that stays is never read again
        for path, _ in found.values():
            path.unlink()
        (folder / "students").rmdir()


def _rows_in(path: Path, store: ClassStore) -> list[list[tuple[object, ...]]]:
    try:
        return read_old_file(path, SCHEMA, MIGRATIONS, *READ_ALL)
    except Damaged:
        name = path.relative_to(store.folder)
        store.damage.append(f"{name} is damaged, so the practice games in it are left out.")
        return []
