"""Opens the history file, and turns SQLite's failures into plain words."""

import os
import sqlite3
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from cogkiosk.errors import UserError, reason
from cogkiosk.storage import schema

FILE_NAME = "history.sqlite3"

_Thing = TypeVar("_Thing")
_CAUSES = {
    sqlite3.SQLITE_NOTADB: "it is not a database, or it is damaged; it was left as it is",
    sqlite3.SQLITE_CORRUPT: "it is damaged; it was left as it is",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_BUSY: "another program has locked it",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; check that the folder can be written to",
}


class Database:
    def __init__(self, folder: Path | None) -> None:
        """Open or create the history in `folder`. With no folder it lives in memory."""
        self.path = folder / FILE_NAME if folder else Path(":memory:")
        if folder:
            _make_folder(folder)
        with self._explained():
            self._connection = connection = sqlite3.connect(self.path)
            try:
                version = schema.version_of(connection, self.path)
                if folder and not os.access(self.path, os.W_OK):
                    raise UserError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_READONLY]}")
                # WAL lets an export read while a run writes; FULL survives a power cut.
                connection.execute("PRAGMA journal_mode = WAL")
                connection.execute("PRAGMA synchronous = FULL")
                connection.execute("PRAGMA secure_delete = ON")
                schema.migrate(connection, self.path, version)
                connection.execute("PRAGMA foreign_keys = ON")
            except BaseException:
                connection.close()
                raise
        connection.row_factory = sqlite3.Row

    def close(self) -> None:
        self._connection.close()

    def decoded(
        self, decode: Callable[[sqlite3.Row], _Thing], query: str, *values: object
    ) -> Iterator[_Thing]:
        try:
            yield from map(decode, self.read(query, *values))
        except (ValueError, TypeError, struct.error):
            raise UserError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}") from None

    def read(self, query: str, *values: object) -> Iterator[sqlite3.Row]:
        with self._explained():
            cursor = self._connection.execute(query, values)
            while rows := cursor.fetchmany(256):
                yield from rows

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), self._connection:
            yield self._connection

    def write(self, query: str, *values: object) -> None:
        with self.transaction() as connection:
            connection.execute(query, values)

    def erase(self, query: str, *values: object) -> None:
        """Delete, and empty the journal, which would still hold what was deleted."""
        self.write(query, *values)
        self.write("PRAGMA wal_checkpoint(TRUNCATE)")

    def preference(self, name: str) -> str | None:
        rows = self.read("SELECT value FROM preferences WHERE name = ?", name)
        return next((row["value"] for row in rows), None)

    def remember(self, name: str, value: str) -> None:
        self.write("INSERT OR REPLACE INTO preferences VALUES (?, ?)", name, value)

    def check(self) -> None:
        verdict = next(self.read("PRAGMA quick_check"))[0]
        if verdict != "ok":
            raise UserError(f"{self.path}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise UserError(f"{self.path}: {_CAUSES.get(code, error)}") from error


def has_history(folder: Path) -> bool:
    try:
        return (folder / FILE_NAME).is_file()
    except OSError as error:
        raise UserError(f"the data folder {folder} cannot be read: {reason(error)}") from None


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise UserError(f"the data folder {folder} is a file") from None
    except OSError as error:
        raise UserError(f"the data folder {folder} cannot be made: {reason(error)}") from None
