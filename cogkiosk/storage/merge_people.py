"""Decides who in another history is who in this one."""

import itertools
import sqlite3
from collections.abc import Iterator

from cogkiosk.run.records import MAX_NAME_LENGTH, Profile
from cogkiosk.storage import rows
from cogkiosk.storage.edits import Record, both, either, settled
from cogkiosk.storage.profiles import search_text
from cogkiosk.storage.reader import Reader
from cogkiosk.textfiles import plain

_BY_UUID = (
    "SELECT * FROM profiles WHERE id = ?1"
    " UNION ALL SELECT profiles.* FROM aliases JOIN profiles ON profile = profiles.id"
    " WHERE aliases.id = ?1"
)


class People:
    def __init__(self, source: Reader, target: Reader, connection: sqlite3.Connection) -> None:
        self._source, self._target, self._connection = source, target, connection
        self._select = f"SELECT {', '.join(rows.columns(target, 'profiles'))} FROM profiles"
        self._ours: dict[str, str] = {}
        self.renamed = 0

    def theirs(self) -> Iterator[Record]:
        return self._source.decoded(_person, f"{self._select} ORDER BY rowid")

    def take(self, theirs: Record, *, for_a_run: bool = False) -> None:
        """Someone who was deleted here comes only for a run that is new here, and unnamed."""
        uuids = _uuids(self._source, theirs["id"])
        known = next(filter(None, (self._target.first(_BY_UUID, id_) for id_ in uuids)), None)
        deleted = self._deleted(uuids if known else [*uuids, theirs["given_id"]])
        ours = dict(known) if known else self._same_person(theirs)
        if ours is None:
            if deleted and not for_a_run:
                return
            ours = self._add(_unnamed(theirs) if deleted else theirs)
        elif not deleted:
            typed = settled(ours, theirs, {"name": either, "comment": both})
            rows.update(self._connection, "profiles", ours, _searchable(ours | typed))
        for uuid in uuids:
            if uuid != ours["id"]:
                query = "INSERT OR IGNORE INTO aliases VALUES (?, ?)"
                self._connection.execute(query, (uuid, ours["id"]))
            if deleted:  # from now on they are found by UUID, and must still stay unnamed
                self._connection.execute(
                    "INSERT OR IGNORE INTO deleted_profiles VALUES (?)", [uuid]
                )
        self._ours[theirs["id"]] = ours["id"]

    def owner(self, their_id: str) -> str:
        """Our profile for a run of theirs."""
        if their_id not in self._ours:
            found = list(self._source.decoded(_person, f"{self._select} WHERE id = ?", their_id))
            if not found:
                raise self._source.damaged()
            self.take(found[0], for_a_run=True)
        return self._ours[their_id]

    def _deleted(self, ids: list[str]) -> bool:
        query = "SELECT 1 FROM deleted_profiles WHERE id = ?"
        return any(self._target.first(query, id_) for id_ in ids)

    def _same_person(self, theirs: Record) -> Record | None:
        name = _comparable(theirs["name"])
        query = "SELECT * FROM profiles WHERE given_id = ? OR code_hash = ? ORDER BY rowid"
        fitting = [
            dict(ours)
            for ours in self._target.read(query, theirs["given_id"], theirs["code_hash"])
            if (not name or _comparable(ours["name"]) in ("", name))
            and (ours["code_hash"] or not self._is_another(ours["id"]))
        ]
        return max(fitting, key=lambda ours: _comparable(ours["name"]) == name, default=None)

    def _is_another(self, our_id: str) -> bool:
        """Whether the other history holds this person too, as someone else."""
        return any(self._source.first(_BY_UUID, id_) for id_ in _uuids(self._target, our_id))

    def _add(self, theirs: Record) -> Record:
        query = "SELECT 1 FROM profiles WHERE participant = ?"
        free = next(id_ for id_ in _ids_for(theirs) if not self._target.first(query, id_))
        self.renamed += free != theirs["participant"]
        ours = _searchable(theirs | {"participant": free})
        rows.insert(self._connection, "profiles", ours)
        return ours


def _person(row: sqlite3.Row) -> Record:
    if not all(isinstance(value, str | None) for value in row):
        raise TypeError
    return dict(row)


def _uuids(history: Reader, profile: str) -> list[str]:
    query = "SELECT id FROM aliases WHERE profile = ?"
    return [profile, *(row[0] for row in history.read(query, profile))]


def _ids_for(person: Record) -> Iterator[str]:
    """The ending comes from the UUID, so that every kiosk makes the same ID."""
    yield person["participant"]
    for number in itertools.count():
        ending = f"-{person['id'][:4]}{number or ''}"
        yield person["participant"][: MAX_NAME_LENGTH - len(ending)] + ending


def _unnamed(person: Record) -> Record:
    # With no marks, the blanks never count as an edit of the name where it is still kept.
    return person | {"name": "", "comment": "", "edits": ""}


def _searchable(person: Record) -> Record:
    return person | {"search": search_text(Profile(*(person[field] for field in Profile._fields)))}


def _comparable(name: str) -> str:
    return " ".join(plain(name).split())
