"""Makes one person of two records.

The record that was joined stays, hidden and without runs, and points to the one that goes on. A
merge can thus still tell who it is, and sends any run that arrives for it to the right person.
"""

import sqlite3
from collections.abc import Mapping

from cogkiosk.run.records import Profile
from cogkiosk.storage import details, rows
from cogkiosk.storage.damage import seal
from cogkiosk.storage.details import CONSENT, ID_CHANGED, JOINED
from cogkiosk.storage.edits import both
from cogkiosk.storage.profile_rows import search_text
from cogkiosk.storage.reader import Reader
from cogkiosk.storage.stamps import Stamped, rank, run_stamps_from, run_stamps_text, settled


def carry_out_joins(history: Reader, connection: sqlite3.Connection) -> None:
    """Give each person whatever the records that were joined to them still hold."""
    pointers = {
        part: details.stored(history, part)[JOINED]
        for part, whole in details.values_of(history, JOINED).items()
        if history.first("SELECT 1 FROM profiles WHERE id = ?", whole)
    }
    _break_circles(connection, pointers)
    for part in sorted(pointers, key=lambda own: rank(pointers[own].stamps)):
        path = _path(part, pointers)
        whole = pointers[path[-1]].value
        _pass_on_details(history, connection, part, whole)
        for run in list(history.read("SELECT id, stamps FROM runs WHERE profile = ?", part)):
            stamps = run_stamps_from(run["stamps"])
            stamps["joined"] = stamps["joined"].union(*(pointers[own].stamps for own in path))
            query = "UPDATE runs SET profile = ?, stamps = ? WHERE id = ?"
            connection.execute(query, (whole, run_stamps_text(stamps), run["id"]))
            seal(history, connection, run["id"])
        for column in ("profile", "other"):
            connection.execute(f"UPDATE audit SET {column} = ? WHERE {column} = ?", (whole, part))


def _path(start: str, pointers: Mapping[str, Stamped[str]]) -> list[str]:
    path = [start]
    while (following := pointers[path[-1]].value) in pointers and following not in path:
        path.append(following)
    return path


def _break_circles(connection: sqlite3.Connection, pointers: dict[str, Stamped[str]]) -> None:
    """If two kiosks have joined the same people in opposite directions, the later join holds."""
    for start in list(pointers):
        if start in pointers and pointers[(circle := _path(start, pointers))[-1]].value == start:
            oldest = min(circle, key=lambda own: rank(pointers[own].stamps))
            stamps = pointers.pop(oldest).stamps
            # Every kiosk makes the same stamp here, so that they go on agreeing.
            details.put(connection, oldest, JOINED, Stamped("", stamps | {max(stamps) + "z"}))


def _pass_on_details(
    history: Reader, connection: sqlite3.Connection, part: str, whole: str
) -> None:
    """What the person who goes on already has stays, unless the other's was corrected later."""
    own = details.stored(history, whole)
    for name, detail in details.stored(history, part).items():
        if name in (JOINED, ID_CHANGED):
            continue
        if name not in own:
            details.put(connection, whole, name, detail)
        elif detail.stamps and name != CONSENT:
            details.put(connection, whole, name, settled(own[name], detail))


def pass_on_name(history: Reader, connection: sqlite3.Connection, part: str, whole: str) -> None:
    query = "SELECT * FROM profiles WHERE id = ?"
    theirs, ours = (dict(history.first(query, own) or {}) for own in (part, whole))
    named = ours if ours["name"] else theirs
    person = Profile(whole, ours["participant"], named["name"])
    changes = {
        "name": person.name,
        "identity": ours["identity"] or named["identity"],
        "comment": both(ours["comment"], theirs["comment"]),
        "search": search_text(person),
    }
    rows.update(connection, "profiles", ours, changes)
