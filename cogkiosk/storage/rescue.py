"""Sets a damaged history aside, and puts a backup in its place."""

import shutil
import tempfile
from contextlib import suppress
from datetime import date
from pathlib import Path

from cogkiosk.durable import put_in_place
from cogkiosk.errors import UserError, reason
from cogkiosk.storage.backups import daily_backups
from cogkiosk.storage.database import FILE_NAME
from cogkiosk.storage.reader import DamagedError
from cogkiosk.storage.source import opened
from cogkiosk.storage.store import Store

_SUSPECT = "check-at-next-start"


def note_damage(folder: Path, error: BaseException) -> None:
    """Damage can lie deep in the file, and checking all of it at every start would be slow."""
    if isinstance(error, DamagedError):
        with suppress(OSError):
            (folder / _SUSPECT).touch()


def open_checked(folder: Path) -> Store:
    store, mark = Store(folder), folder / _SUSPECT
    try:
        if mark.exists():
            store.database.check()
            for run in store.runs.all():
                store.runs.attempts(run)
            mark.unlink()
    except BaseException:
        store.close()
        raise
    return store


def newest_sound_backup(folder: Path) -> Path | None:
    for backup in daily_backups(folder):
        with suppress(UserError), opened(backup, lambda: None):
            return backup
    return None


def day_of(backup: Path) -> date:
    return date.fromisoformat(backup.stem.removeprefix("history-"))


def set_aside(folder: Path, backup: Path | None) -> Path:
    """Returns the new folder that holds the damaged file. With no `backup`, history starts anew."""
    draft = folder / "restored.draft"
    try:
        if backup:  # first, so that a full disk changes nothing
            shutil.copyfile(backup, draft)
        aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=folder))
        for suffix in ("-wal", "-shm", "-journal", ""):  # a journal must not meet another file
            with suppress(FileNotFoundError):
                (folder / (FILE_NAME + suffix)).rename(aside / (FILE_NAME + suffix))
        if backup:
            put_in_place(draft, folder / FILE_NAME)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise UserError(f"{folder}: the history could not be replaced: {reason(error)}") from None
    return aside
