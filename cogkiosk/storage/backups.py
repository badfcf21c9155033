"""Copies of the history: one that staff ask for, and one each day."""

import os
import shutil
import sqlite3
import tempfile
from datetime import date
from pathlib import Path

from cogkiosk.durable import put_in_place
from cogkiosk.errors import UserError, reason
from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage import schema
from cogkiosk.storage.database import Database
from cogkiosk.storage.reader import code_of, explained
from cogkiosk.storage.store import Store

FOLDER = "backups"
KEPT = 7

_DAILY = "history-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].sqlite3"
_HEADER_BYTES = 100
_STEP_BYTES = 2**20


def back_up(store: Store, file: Path, progress: Progress = unwatched) -> None:
    """Write the history as it is now to one file, wholly or not at all."""
    try:
        _check_place(store.database, file)
        real = Path(os.path.realpath(file))
        with tempfile.TemporaryDirectory(
            prefix=f".{real.name[:40]}-", dir=real.parent, ignore_cleanup_errors=True
        ) as drafts:
            draft = Path(drafts) / "draft"
            _copy(store.database, draft, file, progress)
            put_in_place(draft, real)
    except OSError as error:
        raise UserError(f"{file}: the backup could not be written: {reason(error)}") from None


def daily_backup(store: Store, folder: Path, today: date, progress: Progress = unwatched) -> None:
    """Make today's backup in the data folder unless there is one, and let the oldest go."""
    backups = folder / FOLDER
    todays = backups / f"history-{today.isoformat()}.sqlite3"
    try:
        backups.mkdir(exist_ok=True)
        for leftover in backups.glob(f".{_DAILY}-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        if not todays.exists():
            back_up(store, todays, progress)
        _rotate(store.database, todays)
    except OSError as error:
        raise UserError(f"{backups}: the daily backup failed: {reason(error)}") from None


def daily_backups(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / FOLDER).glob(_DAILY), reverse=True)


def _rotate(database: Database, todays: Path) -> None:
    # Those dated after today were made before the clock was set back, so they go first.
    files = sorted(todays.parent.glob(_DAILY), key=lambda file: (file <= todays, file))
    for file in files[:-KEPT]:
        file.unlink()
    if len(files) >= KEPT:  # a migration's copy must not keep deleted people for ever either
        oldest = min(file.stat().st_mtime for file in files[-KEPT:])
        for file in database.path.parent.glob(schema.old_format_copy(database.path, "*").name):
            if file.stat().st_mtime <= oldest:
                file.unlink()


def _check_place(database: Database, file: Path) -> None:
    if database.owns(file):
        raise UserError(f"{file} is the history itself; choose another name")
    if file.is_dir():
        raise UserError(f"{file} is a folder; name a file in it")
    if not file.parent.is_dir():
        raise UserError(f"there is no folder {file.parent}")
    if file.exists() and not _is_backup(file):
        raise UserError(f"{file} exists and is not a cogkiosk backup; choose another name")


def _is_backup(file: Path) -> bool:
    if file.stat().st_size < _HEADER_BYTES:  # unopened: closing kiosk.lock would release it
        return False
    with file.open("rb") as opened:
        header = opened.read(_HEADER_BYTES)
    ours = header.startswith(b"SQLite") and int.from_bytes(header[68:72]) == schema.APPLICATION_ID
    return ours and header[18] == 1  # 2 is WAL mode: some kiosk's own history


def _copy(database: Database, draft: Path, file: Path, progress: Progress) -> None:
    total = database.size() // _STEP_BYTES + 1

    def tick() -> None:
        written = draft.stat().st_size if draft.exists() else 0
        progress(min(written // _STEP_BYTES, total - 1), total)

    tick()
    # VACUUM reads one snapshot, copies no free space, and notices damage on its way.
    with explained(file):
        try:
            with database.watched(tick) as connection:
                connection.execute("VACUUM INTO ?", (str(draft),))
        except sqlite3.DatabaseError as error:
            if code_of(error) == sqlite3.SQLITE_CORRUPT:
                raise database.damaged() from None
            raise
    progress(total, total)
