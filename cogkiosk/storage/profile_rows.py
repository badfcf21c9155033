"""Writes and deletes people's rows, within a transaction that is already open."""

import hashlib
import itertools
import secrets
import sqlite3
import uuid
from collections.abc import Iterator

from cogkiosk.run.records import MAX_NAME_LENGTH, Profile
from cogkiosk.storage.details import EARLIER_ID, JOINED
from cogkiosk.storage.names import folded, hashed_key, hint_of, id_key

GUEST = "guest"

INSERT = (
    "INSERT INTO profiles"
    " (id, participant, name, comment, code_hash, search, given_id, identity, id_key, given_key)"
    " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
)
# A record that has been joined to another is hidden. joins.py says why it stays.
JOINS = f"details WHERE name = '{JOINED}' AND value IN (SELECT id FROM profiles)"
NOT_JOINED = f"id NOT IN (SELECT profile FROM {JOINS})"


def add_person(
    connection: sqlite3.Connection, participant: str, name: str, comment: str
) -> Profile:
    profile = Profile(str(uuid.uuid4()), participant, name, comment)
    connection.execute(INSERT, row_of(profile))
    return profile


def write_profile(connection: sqlite3.Connection, profile: Profile) -> None:
    query = "SELECT name, name_hint FROM profiles WHERE id = ?"
    old, hint = connection.execute(query, [profile.id]).fetchone(), ""
    if old and not profile.name:  # A merge must still not take this person for someone else.
        hint = hint_of(old["name"]) if old["name"] else old["name_hint"]
    connection.execute(
        "UPDATE profiles SET name = ?1, comment = ?2, search = ?3, name_hint = ?4,"
        " identity = CASE identity WHEN '' THEN ?5 ELSE identity END WHERE id = ?6",
        (*profile[2:], search_text(profile), hint, _new_identity(profile), profile.id),
    )


def give_id(connection: sqlite3.Connection, profile_id: str, participant: str) -> None:
    """Give the person this ID. A hidden record that has it, or a twin of it, makes way."""
    query = f"SELECT id, participant FROM profiles WHERE id_key = ? AND NOT {NOT_JOINED}"
    for hidden, own in connection.execute(query, [id_key(participant)]).fetchall():
        if hidden != profile_id:
            set_id(connection, hidden, free_id(connection, hidden, own))
    set_id(connection, profile_id, participant)
    query = "UPDATE profiles SET given_id = ?, given_key = ? WHERE id = ? AND given_id IS NULL"
    connection.execute(query, (hashed_id(participant), hashed_key(participant), profile_id))


def set_id(connection: sqlite3.Connection, profile_id: str, participant: str) -> None:
    query = "SELECT participant, name FROM profiles WHERE id = ?"
    old, name = connection.execute(query, [profile_id]).fetchone()
    search = search_text(Profile(profile_id, participant, name))
    connection.execute(
        "UPDATE profiles SET participant = ?, id_key = ?, search = ? WHERE id = ?",
        (participant, id_key(participant), search, profile_id),
    )
    query = "UPDATE preferences SET value = ? WHERE name = 'participant' AND value = ?"
    connection.execute(query, (participant, old))


def free_id(connection: sqlite3.Connection, profile_id: str, wanted: str) -> str:
    """The wanted ID, with an ending if it is taken. Every kiosk makes the same ending."""

    def choices() -> Iterator[str]:
        yield wanted
        for number in itertools.count():
            ending = f"-{profile_id[:4]}{number or ''}"
            yield wanted[: MAX_NAME_LENGTH - len(ending)] + ending

    query = "SELECT 1 FROM profiles WHERE participant = ?"
    return next(own for own in choices() if not connection.execute(query, [own]).fetchone())


def records_of(connection: sqlite3.Connection, profile_id: str) -> list[str]:
    """The UUIDs of a person, and of every record that has been joined to them."""
    query = (
        "WITH RECURSIVE parts (id) AS (SELECT ? UNION SELECT profile FROM details"
        f" JOIN parts ON value = parts.id WHERE name = '{JOINED}') SELECT id FROM parts"
    )
    return [row[0] for row in connection.execute(query, [profile_id])]


def delete_person(connection: sqlite3.Connection, profile_id: str) -> None:
    for record in records_of(connection, profile_id):
        connection.execute(
            "INSERT OR IGNORE INTO deleted_profiles SELECT replace(name, ?1, '') FROM details"
            " WHERE profile = ?2 AND name GLOB ?1 || '*'",
            (EARLIER_ID, record),
        )
        query = "DELETE FROM profiles WHERE id = ? RETURNING participant, given_key"
        for participant, given_key in connection.execute(query, [record]).fetchall():
            keys = [[given_key], [hashed_key(participant)]] if given_key else []
            connection.executemany("INSERT OR IGNORE INTO deleted_profiles VALUES (?)", keys)


def search_text(profile: Profile) -> str:
    return folded(f"{profile.participant}\n{profile.name}")


def row_of(
    profile: Profile, code_hash: str | None = None, *, given: bool = True
) -> tuple[str | None, ...]:
    """An ID that was `given`, and not made up here, means the same person on every kiosk."""
    given_id = None
    if given and profile.participant != GUEST:
        given_id = hashed_id(profile.participant)
    keys = id_key(profile.participant), given_id and hashed_key(profile.participant)
    return *profile, code_hash, search_text(profile), given_id, _new_identity(profile), *keys


def hashed_id(participant: str) -> str:
    return hashlib.sha256(participant.encode()).hexdigest()[:24]


def _new_identity(profile: Profile) -> str:
    return secrets.token_hex(6) if profile.name else ""
