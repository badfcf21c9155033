"""Deletes what has been kept for long enough."""

import sqlite3
import time
from datetime import UTC, datetime, timedelta

from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage.database import Database
from cogkiosk.storage.notices import leave_notice
from cogkiosk.storage.profile_rows import records_of
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.reader import DamagedRunError, Reader
from cogkiosk.storage.run_rows import decode_run, utc_text
from cogkiosk.storage.runs import delete_run
from cogkiosk.storage.store import Store
from cogkiosk.storage.trusted_time import DAY_S, NOT_YET, Reading, doubt_impossible_dates

_TURN_S = 0.03  # It deletes for this long, and then leaves the file to a run that wants to save.
_LIMIT = "expired_before"
_DUE = (
    "FROM runs WHERE (last_active_utc < ?1 AND +started_utc < ?1 AND +kept_since IS NULL)"
    " OR kept_since < ?2"
)


def apply_limit(store: Store, reading: Reading, days: int, progress: Progress = unwatched) -> int:
    """Delete the runs older than `days` in trusted time, and count them. 0 days keeps all."""
    doubt_impossible_dates(store.database, reading)
    limit = reading.trusted - days * DAY_S if days else 0
    if days or store.database.preference(_LIMIT):
        store.database.remember(_LIMIT, str(limit))
    return expire(store, datetime.fromtimestamp(limit, UTC), progress) if days else 0


def stays_deleted(history: Reader, run: str) -> bool:
    """If a wrong date or limit has been put right, a merge may bring back what it deleted."""
    query = (
        "SELECT 1 FROM deleted_runs WHERE id = ? AND"
        " coalesce(aged_from < (SELECT value + 0 FROM preferences WHERE name = ?), 1)"
    )
    return bool(history.first(query, run, _LIMIT))


def count_due(store: Store, now: datetime, days: int) -> int:
    """How many runs with a sound date would be deleted, if `now` were confirmed."""
    limit = utc_text(now - timedelta(days=days))
    return store.database.number(f"SELECT count(*) {_DUE}", limit, 0) if days else 0


def expire(store: Store, before: datetime, progress: Progress = unwatched) -> int:
    """Delete the runs last active before then, and whoever has no other. Returns how many runs."""
    database, limit = store.database, (utc_text(before), int(before.timestamp()))
    database.scrub()
    done, total = 0, database.number(f"SELECT count(*) {_DUE}", *limit)
    more = total > 0
    while more:
        progress(min(done, total), total)
        with database.erasing() as connection:
            end = time.monotonic() + _TURN_S
            while more := _delete_one(database, connection, limit):
                done += 1
                if time.monotonic() > end:
                    break
        if more:
            time.sleep(_TURN_S)
    database.rebuild_if_small()
    progress(total, total)
    return done


def compact(store: Store, progress: Progress = unwatched) -> None:
    """Clear a large history of the last traces of what was deleted. Quick when nothing was.

    No run can save meanwhile, so call it when the kiosk is idle, and cancel it when it is not.
    """
    store.database.rebuild(lambda: progress(0, 1))


def _delete_one(database: Database, connection: sqlite3.Connection, limit: tuple[str, int]) -> bool:
    row = connection.execute(f"SELECT * {_DUE} LIMIT 1", limit).fetchone()
    if row is None:
        return False
    try:
        aged_from = row["kept_since"] or int(decode_run(row).last_active.timestamp())
    except DamagedRunError as error:  # Its date may be the very thing that is damaged.
        leave_notice(database.folder, "damaged-run", error.run)
        query = "UPDATE runs SET damaged = 1, kept_since = ? WHERE id = ?"
        if not connection.execute(query, (NOT_YET, row["id"])).rowcount:
            raise database.damaged() from None
        return True
    if not delete_run(connection, row["id"]):
        raise database.damaged()
    connection.execute("UPDATE deleted_runs SET aged_from = ? WHERE id = ?", (aged_from, row["id"]))
    _delete_if_left_without_runs(connection, row["profile"])
    return True


def _delete_if_left_without_runs(connection: sqlite3.Connection, profile: str) -> None:
    """Nobody asked for this deletion, so a later run from another kiosk may bring them back."""
    query = (  # The guest is nobody, and the open kiosk goes on using that profile.
        "SELECT 1 FROM profiles WHERE id = ? AND participant != ?"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE profile = profiles.id)"
    )
    if not connection.execute(query, (profile, GUEST)).fetchone():
        return
    for record in records_of(connection, profile):
        fresh_marks = connection.execute(
            "SELECT id FROM (SELECT ?1 AS id UNION SELECT id FROM aliases WHERE profile = ?1"
            " UNION SELECT given_id FROM profiles WHERE id = ?1) WHERE id NOT IN deleted_profiles",
            [record],
        ).fetchall()
        connection.execute("DELETE FROM profiles WHERE id = ?", [record])
        connection.executemany("DELETE FROM deleted_profiles WHERE id = ?", fresh_marks)
