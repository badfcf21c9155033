"""The audit trail: who did what, when and why. Entries are only ever appended.

`reason` is the one column that may say something about a person, and a deletion empties it.
"""

import sqlite3
import uuid
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from cogkiosk.i18n.words import msg
from cogkiosk.run.records import Profile
from cogkiosk.storage import rows
from cogkiosk.storage.database import Database
from cogkiosk.storage.reader import Reader

Deed = Literal[
    "import",
    "add",
    "edit",
    "rename",
    "join",
    "withdraw",
    "reinstate",
    "delete",
    "consent",
    "decline",
    "skip",
    "stop",
    "exclude",
    "include",
    "move",
    "delete-run",
    "expire",
    "settings",
    "export",
    "backup",
    "merge",
    "restore",
]


# These stand for whoever has no name in the settings.
STAFF, PARTICIPANT = msg("staff"), msg("participant")
COMMAND, SETTINGS_FILE, RETENTION = (
    msg("command line"),
    msg("settings file"),
    msg("retention limit"),
)


class Actor(NamedTuple):
    who: str
    kiosk: str
    now: datetime


class AuditEntry(NamedTuple):
    time: datetime
    who: str
    kiosk: str
    action: str
    participant: str
    run: str
    visit: str
    detail: str
    reason: str
    profile: str


def append(
    connection: sqlite3.Connection,
    actor: Actor,
    action: Deed,
    person: Profile | None = None,
    **about: str,
) -> None:
    """`about` may give `run`, `visit`, `detail`, `reason`, and the UUID of one `other` person."""
    entry = {
        **dict.fromkeys(("run", "visit", "detail", "reason", "other"), ""),
        "id": str(uuid.uuid4()),
        "time": actor.now.isoformat(timespec="seconds"),
        "utc": actor.now.timestamp(),
        "who": actor.who,
        "kiosk": actor.kiosk,
        "action": action,
        "participant": person.participant if person else "",
        "profile": person.id if person else "",
    }
    rows.insert(connection, "audit", entry | about)


def note(
    database: Database, actor: Actor, action: Deed, person: Profile | None = None, **about: str
) -> None:
    """Append an entry about something that changes nothing else in the history."""
    with database.transaction() as connection:
        append(connection, actor, action, person, **about)


def trail(history: Reader, profile: str | None = None) -> Iterator[AuditEntry]:
    """Oldest first. With a `profile`, only what concerns that person."""
    if profile is None:
        return _entries(history, "1 ORDER BY utc, rowid")
    return _entries(history, "profile = ?1 OR other = ?1 ORDER BY utc, rowid", profile)


def newest(history: Reader, count: int, skipped: int = 0) -> list[AuditEntry]:
    which = "1 ORDER BY utc DESC, rowid DESC LIMIT ? OFFSET ?"
    return list(_entries(history, which, count, skipped))


def _entries(history: Reader, which: str, *values: object) -> Iterator[AuditEntry]:
    def decode(row: sqlite3.Row) -> AuditEntry:
        return AuditEntry(datetime.fromisoformat(row[0]), *map(str, row[1:]))

    query = f"SELECT {', '.join(AuditEntry._fields)} FROM audit WHERE {which}"
    return history.decoded(decode, query, *values)


def copy_trail(
    source: Reader,
    connection: sqlite3.Connection,
    ours: Callable[[str], str | None] = lambda profile: profile,
) -> None:
    """Append the entries that are missing here. `ours` gives None for someone who is deleted."""
    names = [row[0] for row in connection.execute("SELECT name FROM pragma_table_info('audit')")]
    known = "SELECT 1 FROM audit WHERE id = ?"
    gone = "SELECT 1 FROM deleted_runs WHERE id = ?"
    for entry in map(dict, source.read(f"SELECT {', '.join(names)} FROM audit ORDER BY rowid")):
        if None in entry.values() or connection.execute(known, [entry["id"]]).fetchone():
            continue
        people = {name: ours(entry[name]) for name in ("profile", "other") if entry[name]}
        if None in people.values() or connection.execute(gone, [entry["run"]]).fetchone():
            entry["reason"] = ""
        rows.insert(connection, "audit", entry | {k: own for k, own in people.items() if own})
