"""Goes back to a backup, and keeps the present history aside."""

import os
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from cogkiosk.durable import flush_file, put_in_place
from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage import schema
from cogkiosk.storage.audit import copy_trail
from cogkiosk.storage.daily_backups import daily_backups, glance_at, other_copies
from cogkiosk.storage.damage import SUSPECT, damaged_runs, description
from cogkiosk.storage.database import (
    FILE_NAME,
    Database,
    has_history,
    has_vanished,
    is_empty,
    make_folder,
)
from cogkiosk.storage.profiles import GUEST, keep_numbers_used
from cogkiosk.storage.reader import DamagedError, Reader, explained
from cogkiosk.storage.scratch import scratch_folder
from cogkiosk.storage.source import opened


class Differences(NamedTuple):
    runs_back: int
    runs_gone: int
    people_back: list[str]  # These are participant IDs.
    people_gone: list[str]
    damaged: list[str]  # These describe the backup's own damaged runs.
    present_is_readable: bool


def preview(folder: Path, file: Path, progress: Progress = unwatched) -> Differences:
    """What `restore` would bring back and take away."""
    _check_not_own(folder, file)
    with opened(file, lambda: progress(0, 1), folder) as backup:
        damaged = damaged_runs(backup, progress)
        runs, people = _contents(backup)
        runs = {run: size for run, size in runs.items() if run not in damaged}
        described = [description(backup, run) for run in damaged]
    present: tuple[dict[str, int], dict[str, str]] = {}, {}
    readable = not has_vanished(folder)
    try:
        if not is_empty(folder):  # It is only read, so that a preview changes nothing.
            with opened(folder / FILE_NAME, lambda: progress(0, 1), folder) as history:
                present = _contents(history)
    except DamagedError:
        readable = False
    return Differences(
        sum(size > present[0].get(run, -1) for run, size in runs.items()),
        sum(size > runs.get(run, -1) for run, size in present[0].items()),
        sorted(people[id_] for id_ in people.keys() - present[1].keys()),
        sorted(present[1][id_] for id_ in present[1].keys() - people.keys()),
        described,
        readable,
    )


def restore(folder: Path, file: Path, today: date, progress: Progress = unwatched) -> Path | None:
    """Return the file that now holds the present history, if there was one."""
    _check_not_own(folder, file)
    try:
        present = Database(folder) if has_history(folder) else None
    except DamagedError:
        present = None
    if not present:
        return replace_unreadable(folder, file, today, progress)
    aside = _aside_folder(folder, "replaced", today) / FILE_NAME
    try:
        with closing(present), scratch_folder(folder) as scratch:
            draft = _draft(folder, file, scratch, lambda: progress(0, 1))
            with explained(draft), closing(sqlite3.connect(draft)) as connection:
                with suppress(UserError), connection:
                    keep_numbers_used(present, connection)
                    copy_trail(present, connection)  # Going back must not erase what was done.
                present.copy_to(scratch / "present", lambda: progress(1, 3))
                aside.parent.mkdir()
                put_in_place(scratch / "present", aside)
                # This writes through SQLite, so a kiosk that has the file open goes on with it.
                Reader(connection, draft).copy_to(present, lambda: None)
    except OSError as error:
        raise UserError(
            Cause(
                "{folder}: the history could not be replaced: {cause}",
                folder=folder,
                cause=reason(error),
            )
        ) from None
    return aside


def replace_unreadable(
    folder: Path, backup: Path | None, today: date, progress: Progress = unwatched
) -> Path | None:
    """Move a history that cannot be opened, and put a backup or an empty one in its place."""
    make_folder(folder)
    history, aside = folder / FILE_NAME, _aside_folder(folder, "damaged", today)
    try:
        with scratch_folder(folder) as scratch:
            # The draft comes first, so that a full disk changes nothing.
            draft = _draft(folder, backup, scratch, lambda: progress(0, 1))
            with explained(draft), closing(sqlite3.connect(draft)) as connection, connection:
                for other in (*daily_backups(folder), *other_copies(folder)):
                    with suppress(UserError), closing(glance_at(other)) as numbers:
                        keep_numbers_used(numbers, connection)
            if os.name == "posix" and os.getuid() == 0:  # The kiosk's account must own it.
                os.chown(draft, folder.stat().st_uid, folder.stat().st_gid)
            flush_file(draft)
            for suffix in ("-wal", "-shm", "-journal", ""):  # A journal must not meet another file.
                if (part := Path(f"{history}{suffix}")).exists():
                    aside.mkdir(exist_ok=True)
                    part.rename(aside / part.name)
            put_in_place(draft, history)
            (folder / SUSPECT).unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            Cause(
                "{folder}: the history could not be replaced: {cause}",
                folder=folder,
                cause=reason(error),
            )
        ) from None
    return aside / FILE_NAME if (aside / FILE_NAME).exists() else None


def _draft(folder: Path, backup: Path | None, scratch: Path, tick: Callable[[], None]) -> Path:
    draft = scratch / "draft"
    if backup:
        with opened(backup, tick, folder) as source:
            source.copy_to(draft, tick)
            source.check_unchanged()
    else:
        with explained(draft), closing(sqlite3.connect(draft)) as empty:
            schema.upgrade(empty, draft, 0)
    return draft


def _aside_folder(folder: Path, why: str, today: date) -> Path:
    return folder / f"{why}-{today}-{secrets.token_hex(2)}"


def _check_not_own(folder: Path, file: Path) -> None:
    with suppress(OSError):
        if file.samefile(folder / FILE_NAME):
            raise UserError(Cause("{file} is this kiosk's own history; name a backup", file=file))


def _contents(history: Reader) -> tuple[dict[str, int], dict[str, str]]:
    """Return how far each sound run has got, and each person's ID, by their UUIDs."""
    runs = history.read(
        "SELECT id, (SELECT coalesce(max(number), 0) FROM attempts WHERE run = id) FROM runs"
        " WHERE damaged IS 0"
    )
    people = history.read("SELECT id, participant FROM profiles WHERE participant != ?", GUEST)
    return {row[0]: int(row[1]) for row in runs}, {row[0]: str(row[1]) for row in people}
