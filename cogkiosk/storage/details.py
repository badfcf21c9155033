"""A person's details. Each is a row with its own stamps, so that a merge settles it by itself."""

import json
import sqlite3
from collections.abc import Mapping
from datetime import datetime

from cogkiosk.run.records import Consent, Details
from cogkiosk.storage.reader import UNREADABLE, Reader
from cogkiosk.storage.stamps import Stamped, as_text, stamps_from, with_new_stamp

PLAIN = ("birth_date", "sex", "group")
FIELD = "field/"  # The header of one of the site's own fields follows.
SITTING = "sitting/"  # A sitting's ID follows, and the value is the comment on it.
WITHDRAWN = "withdrawn"
CONSENT = "consent"
ID_CHANGED = "participant"  # Only its stamps matter. The ID itself is in `profiles`.
EARLIER_ID = "earlier/"  # The `hashed_key` of an ID that the person once had follows.
ENROLLED_AGAIN = "again"  # Staff added this ID after someone with it had been deleted.
JOINED = "joined"  # Its value is the UUID of the person whom this one has become a part of.


def details_of(history: Reader, profile: str) -> Details:
    try:
        own = {name: row.value for name, row in stored(history, profile).items() if row.value}
        consent = None
        if CONSENT in own:
            unchecked, time, text = json.loads(own[CONSENT])
            consent = Consent(datetime.fromisoformat(time), text, not unchecked)
        birth_date, sex, group = (own.get(name, "") for name in PLAIN)
        fields, comments = _under(FIELD, own), _under(SITTING, own)
        return Details(birth_date, sex, group, fields, WITHDRAWN in own, consent, comments)
    except UNREADABLE:
        raise history.damaged() from None


def _under(prefix: str, values: Mapping[str, str]) -> dict[str, str]:
    return {name[len(prefix) :]: own for name, own in values.items() if name.startswith(prefix)}


def consent_value(consent: Consent) -> str:
    """Of two such values, the smaller is the one to keep: a checked one, and then the earlier."""
    time = consent.time.isoformat(timespec="seconds")
    return json.dumps([int(not consent.checked), time, consent.text])


def field_names(history: Reader) -> list[str]:
    """The headers of the site's own fields that anyone has a value in."""
    query = "SELECT DISTINCT name FROM details WHERE name GLOB ? AND value != '' ORDER BY name"
    return [row[0].removeprefix(FIELD) for row in history.read(query, FIELD + "*")]


def values_of(history: Reader, name: str) -> dict[str, str]:
    """One detail of everyone who has it, by their UUIDs."""
    query = "SELECT profile, value FROM details WHERE name = ? AND value != ''"
    return {row[0]: row[1] for row in history.read(query, name)}


def stored(history: Reader, profile: str) -> dict[str, Stamped[str]]:
    query = "SELECT name, value, stamps FROM details WHERE profile = ? ORDER BY name"
    return dict(history.decoded(_decode, query, profile))


def _decode(row: sqlite3.Row) -> tuple[str, Stamped[str]]:
    if not all(isinstance(value, str) for value in row):
        raise TypeError
    return row["name"], Stamped(row["value"], stamps_from(row["stamps"]))


def put(connection: sqlite3.Connection, profile: str, name: str, detail: Stamped[str]) -> None:
    query = "INSERT OR REPLACE INTO details VALUES (?, ?, ?, ?)"
    connection.execute(query, (profile, name, detail.value, as_text(detail.stamps)))


def correct(
    connection: sqlite3.Connection, profile: str, name: str, value: str, now: datetime
) -> None:
    query = "SELECT stamps FROM details WHERE profile = ? AND name = ?"
    old = connection.execute(query, (profile, name)).fetchone()
    stamps = with_new_stamp(stamps_from(old[0] if old else ""), now)
    put(connection, profile, name, Stamped(value, stamps))
