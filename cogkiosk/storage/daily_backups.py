"""A backup for each of the last seven days of use.

Each holds a serial number, since their dates are only as good as the clock was.
"""

import sqlite3
from contextlib import closing, suppress
from datetime import date
from itertools import count
from pathlib import Path

from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage import schema
from cogkiosk.storage.backups import back_up
from cogkiosk.storage.database import BACKUPS, Database
from cogkiosk.storage.notices import leave_notice
from cogkiosk.storage.reader import DamagedError, Reader, explained
from cogkiosk.storage.salvage import readable_copy
from cogkiosk.storage.scratch import clear_abandoned, scratch_folder
from cogkiosk.storage.source import uri_of
from cogkiosk.storage.store import Store

KEPT = 7

_DAILY = "history-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].sqlite3"
_SERIAL, _LATEST = "backup_serial", "backed_up"


def daily_backup(
    store: Store, folder: Path, today: date, progress: Progress = unwatched, occasion: int = 0
) -> None:
    """Make today's backup unless there is one, and let the oldest go.

    Another `occasion` gets a new backup under the same date. A jump of the clock is one, since a
    clock with a flat battery shows the same date every day.
    """
    database, backups, day = store.database, folder / BACKUPS, f"{today} {occasion}"
    todays, fresh = backups / f"history-{today}.sqlite3", backups / "newest.draft"
    try:
        backups.mkdir(exist_ok=True)
        clear_abandoned(folder)
        clear_abandoned(backups)
        if todays.exists() and database.preference(_LATEST) == day:
            return
        older = daily_backups(folder)
        serial = 1 + max([0, *(_place(file)[0] for file in older)])
        database.remember(_SERIAL, str(serial))
        fresh.unlink(missing_ok=True)
        back_up(store, fresh, progress)
        if todays in older:
            older.remove(todays)
            _retire(database, todays)
        fresh.replace(todays)
        # The copy that a migration made must not keep deleted people for ever either.
        copies = folder.glob(schema.old_format_copy(database.path, "*").name)
        for file in [*copies, *reversed(older)]:
            if file in older[KEPT - 1 :] or _place(file)[0] <= serial - KEPT:
                _retire(database, file)
        database.remember(_LATEST, day)
    except OSError as error:
        raise UserError(
            Cause("{folder}: the daily backup failed: {cause}", folder=backups, cause=reason(error))
        ) from None


def daily_backups(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted((folder / BACKUPS).glob(_DAILY), key=_place, reverse=True)


def other_copies(folder: Path) -> list[Path]:
    """Backups that were kept for the runs in them, and the copies that migrations made."""
    files = [*folder.glob(f"{BACKUPS}/kept-*.sqlite3"), *folder.glob("history.v*.backup")]
    return sorted(files, key=_place, reverse=True)


def _place(file: Path) -> tuple[int, int, str]:
    """Version 0.1.0 wrote no serial number, but the count of runs ever taken never falls."""
    with suppress(UserError), closing(glance_at(file)) as backup:
        serial = backup.number("SELECT value + 0 FROM preferences WHERE name = ?", _SERIAL)
        runs = sum(backup.number(f"SELECT count(*) FROM {t}") for t in ("runs", "deleted_runs"))
        return serial, runs, file.name
    return 0, -1, file.name


def _retire(database: Database, file: Path) -> None:
    """Delete a backup, unless it is the last to hold a run that nobody has deleted."""
    folder = database.path.parent
    missing = {run for run in _salvageable(file, folder) if not _is_accounted_for(database, *run)}
    for other in (folder / BACKUPS).glob("*.sqlite3"):
        if missing and other != file:
            with suppress(DamagedError):
                held = _runs_in(other)
                missing = {run for run in missing if held.isdisjoint([run, (run[0], True)])}
    if not missing:
        file.unlink()
        return
    names = (f"kept-{number}-{file.stem}.sqlite3" for number in count(1))
    name = next(name for name in names if not (folder / BACKUPS / name).exists())
    file.rename(folder / BACKUPS / name)
    leave_notice(folder, "missing-runs", name)


def _is_accounted_for(database: Database, run: str, finished: bool) -> bool:
    query = (
        "SELECT 1 FROM runs WHERE id = ?1 AND damaged IS 0 AND (status = 'finished') >= ?2"
        " UNION ALL SELECT 1 FROM deleted_runs WHERE id = ?1"
    )
    return bool(database.first(query, run, finished))


def _salvageable(file: Path, folder: Path) -> set[tuple[str, bool]]:
    with suppress(DamagedError):
        return _runs_in(file)
    with suppress(DamagedError), scratch_folder(folder) as scratch:
        return _runs_in(readable_copy(file, scratch, lambda: None))
    return set()


def _runs_in(file: Path) -> set[tuple[str, bool]]:
    """Return each run that was sound when the backup was made, and whether it was finished."""
    with closing(glance_at(file)) as backup:
        marks = backup.first("SELECT 1 FROM pragma_table_info('runs') WHERE name = 'damaged'")
        query = "SELECT id, status FROM runs" + (" WHERE damaged IS 0" if marks else "")
        return {(row[0], row[1] == "finished") for row in backup.read(query)}


def glance_at(file: Path) -> Reader:
    with explained(file):
        return Reader(sqlite3.connect(uri_of(file.absolute(), "immutable=1"), uri=True), file)
