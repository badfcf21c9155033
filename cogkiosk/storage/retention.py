"""Deletes what has been kept for long enough."""

import sqlite3
import time
from datetime import datetime

from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.runs import utc_text
from cogkiosk.storage.store import Store

_TURN_S = 0.03  # of deleting, and then of leaving the file to a run that wants to save
_DUE = "FROM runs WHERE last_active_utc < ?"


def expire(store: Store, before: datetime, progress: Progress = unwatched) -> int:
    """Delete the runs last active before then, and whoever has no other. Returns how many runs."""
    database, limit = store.database, utc_text(before)
    database.scrub()
    done, total = 0, database.number(f"SELECT count(*) {_DUE}", limit)
    more = total > 0
    while more:
        progress(min(done, total), total)
        with database.erasing() as connection:
            end = time.monotonic() + _TURN_S
            while more := _delete_one(connection, limit):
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


def _delete_one(connection: sqlite3.Connection, limit: str) -> bool:
    run = connection.execute(f"SELECT id, profile {_DUE} LIMIT 1", (limit,)).fetchone()
    if run is None:
        return False
    connection.execute("DELETE FROM runs WHERE id = ?", (run["id"],))
    connection.execute(  # the guest is nobody, and the open kiosk goes on using that profile
        "DELETE FROM profiles WHERE id = ? AND participant != ?"
        " AND NOT EXISTS (SELECT 1 FROM runs WHERE profile = profiles.id)",
        (run["profile"], GUEST),
    )
    return True
