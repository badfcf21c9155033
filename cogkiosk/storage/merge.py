"""Takes in another history."""

import sqlite3
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from cogkiosk.errors import UserError
from cogkiosk.progress import Progress, unwatched
from cogkiosk.run.records import Profile
from cogkiosk.storage.merge_people import People
from cogkiosk.storage.merge_runs import Copier
from cogkiosk.storage.reader import Reader
from cogkiosk.storage.source import opened
from cogkiosk.storage.store import Store

# A deletion elsewhere keeps a thing out of here, but takes away nothing that is here already.
_HELD = {
    "deleted_runs": "SELECT 1 FROM runs WHERE id = ?1",
    "deleted_profiles": "SELECT 1 FROM profiles WHERE id = ?1 OR given_id = ?1"
    " UNION ALL SELECT 1 FROM aliases WHERE id = ?1",
}


class Merged(NamedTuple):
    """What became of the file's runs, and how many of its people needed another ID."""

    added: int = 0
    updated: int = 0
    known: int = 0
    deleted: int = 0  # left out, since they were deleted here
    renamed: int = 0


def merge(store: Store, file: Path, progress: Progress = unwatched) -> Merged:
    """Add what `file` holds and `store` lacks: all of it, or on any failure nothing."""
    target = store.database
    if target.owns(file):
        raise UserError(f"{file} is this kiosk's own history")
    with opened(file, lambda: progress(0, 1)) as source:
        total = source.number("SELECT count(*) FROM runs")
        copier, pending = Copier(source, target), []
        fates: Counter[str] = Counter()

        def tick() -> None:
            progress(fates.total(), total)

        # Sifted before the history is locked, so that a repeated merge hardly holds up a run.
        for run in copier.theirs():
            tick()
            if fate := copier.nothing_new(run):
                fates[fate] += 1
            else:
                pending.append(run["id"])
        with target.exclusive() as connection:
            people = People(source, target, connection)
            for person in people.theirs():
                tick()
                people.take(person)
            for run_id in pending:
                fates[copier.take(connection, run_id, people.owner)] += 1
                tick()
            _note_deletions(source, connection)
            source.check_unchanged()
            tick()
    return Merged(**fates, renamed=people.renamed)


def adopt(source: Store, target: Store, profile: Profile) -> None:
    """Copy all of a visit's runs to `profile`, which `target` holds, or none of them."""
    copier = Copier(source.database, target.database)
    with target.database.transaction() as connection:
        for run in copier.theirs():
            copier.take(connection, run["id"], lambda _: profile.id)


def _note_deletions(source: Reader, connection: sqlite3.Connection) -> None:
    for table, held in _HELD.items():
        connection.executemany(
            f"INSERT OR IGNORE INTO {table} SELECT ?1 WHERE NOT EXISTS ({held})",
            source.read(f"SELECT id FROM {table}"),
        )
