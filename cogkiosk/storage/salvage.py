"""Gets the sound runs out of a history whose structure is damaged."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.progress import Progress, unwatched
from cogkiosk.storage import schema
from cogkiosk.storage.audit import Actor
from cogkiosk.storage.merge import merge
from cogkiosk.storage.merge_report import Merged
from cogkiosk.storage.reader import DamagedError, explained, tolerate_broken_text
from cogkiosk.storage.scratch import scratch_folder
from cogkiosk.storage.source import copy_file, opened
from cogkiosk.storage.store import Store

_FAILURES = (sqlite3.Error, UnicodeDecodeError, MemoryError)
_MOST_MISSES = 10_000  # After this many unreadable rows in a row, a table is given up.
_PAGE_BYTES = 4096


def salvage(
    store: Store,
    file: Path,
    progress: Progress = unwatched,
    actor: Actor | None = None,
    *,
    with_deletions: bool = False,
) -> Merged:
    """Merge in whatever can still be read. The damaged file is left as it is.

    Use `with_deletions` if `store` is an older backup of that very file.
    """
    if store.database.owns(file):
        raise UserError(Cause("{file} is this kiosk's own history", file=file))
    try:
        with scratch_folder(store.database.path.parent) as scratch:
            clean = readable_copy(file, scratch, lambda: progress(0, 1))
            merged = merge(store, clean, progress, actor)
            if with_deletions:
                _repeat_deletions(store, clean)
            return merged
    except OSError as error:
        raise UserError(
            Cause("{file} cannot be salvaged: {cause}", file=file, cause=reason(error))
        ) from None


def readable_copy(file: Path, scratch: Path, tick: Callable[[], None]) -> Path:
    """Write the rows that can still be read into a new history. Its runs may yet be damaged."""
    copy, clean = scratch / "damaged", scratch / "clean"
    copy_file(file, copy, tick)
    with suppress(FileNotFoundError):
        copy_file(Path(f"{file}-wal"), Path(f"{copy}-wal"), tick)
    if not _mend(copy, scratch / "template"):
        raise DamagedError(Cause("{file}: nothing in it can be read", file=file))
    with explained(clean):
        _copy_readable(copy, clean, tick)
    return clean


def _repeat_deletions(store: Store, clean: Path) -> None:
    with opened(clean, lambda: None, clean.parent) as newer, store.database.erasing() as connection:
        runs = newer.read("SELECT id FROM deleted_runs WHERE aged_from IS NULL")
        connection.executemany("DELETE FROM runs WHERE id = ?", runs)
        connection.executemany(
            "DELETE FROM profiles WHERE id = ?1"
            " AND NOT EXISTS (SELECT 1 FROM runs WHERE profile = ?1)",
            newer.read("SELECT id FROM deleted_profiles EXCEPT SELECT id FROM profiles"),
        )


def _mend(copy: Path, template: Path) -> bool:
    """Give the file a new first page, which holds its header and says where its tables start.

    The tables get today's columns. SQLite fills in those that an older format lacks.
    """
    with closing(sqlite3.connect(template)) as new:
        new.execute("PRAGMA journal_mode = WAL")
    _overwrite_start(copy, template.read_bytes()[:24])
    with suppress(*_FAILURES), closing(_connect(copy)) as damaged:
        damaged.execute("PRAGMA writable_schema = ON")
        damaged.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    Path(f"{copy}-wal").unlink(missing_ok=True)

    tables = _bare_tables()
    with copy.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        roots = {name: root for name in tables if (root := _root_page(data, name.encode()))}
    with closing(sqlite3.connect(template)) as new, new:
        new.execute("PRAGMA writable_schema = ON")
        for name, root in roots.items():
            query = "INSERT INTO sqlite_master VALUES ('table', ?1, ?1, ?2, ?3)"
            new.execute(query, (name, root, tables[name]))
    page = template.read_bytes()[:_PAGE_BYTES]
    _overwrite_start(copy, page[:28] + bytes(4) + page[32:])  # SQLite works out a size of 0.
    return {"runs", "attempts"} <= roots.keys()


def _overwrite_start(file: Path, data: bytes) -> None:
    with file.open("r+b") as opened_file:
        opened_file.write(data)


def _root_page(data: mmap, table: bytes) -> int | None:
    """A table's entry holds its name twice, its first page and its SQL. A part may be damaged."""
    by_name = re.search(b"table" + table * 2 + b"(.{1,3}?)(CREATE|.{6} TABLE )", data, re.DOTALL)
    found = by_name or re.search(b"(.)CREATE TABLE " + table + b" ", data, re.DOTALL)
    return int.from_bytes(found[1]) if found else None


def _bare_tables() -> dict[str, str]:
    """Define each table with no indexes or constraints, so that all of them fit on one page."""
    with closing(sqlite3.connect(":memory:")) as model:
        schema.upgrade(model, Path(), 0)
        tables = {}
        for name, sql in model.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"):
            query = "SELECT name, type, dflt_value, pk FROM pragma_table_info(?)"
            columns = model.execute(query, [name]).fetchall()
            parts = [
                f"{c} {kind}" + f" DEFAULT ({usual})" * bool(usual) for c, kind, usual, _ in columns
            ]
            key = ", ".join(column for column, *_, place in columns if place)
            end = f", PRIMARY KEY ({key})) WITHOUT ROWID" if "WITHOUT ROWID" in sql else ")"
            tables[name] = f"CREATE TABLE {name} ({', '.join(parts)}{end}"
    return tables


def _copy_readable(copy: Path, clean: Path, tick: Callable[[], None]) -> None:
    with closing(_connect(copy)) as old, closing(sqlite3.connect(clean)) as new:
        schema.upgrade(new, clean, 0)

        def keep(table: str, row: tuple[Any, ...]) -> None:
            tick()
            new.execute(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(row))})", row)

        for table in ("aliases", "deleted_profiles", "deleted_runs", "preferences"):
            for row in _until_damage(old, f"SELECT * FROM {table}"):
                keep(table, row)
        for row in _until_damage(old, "SELECT * FROM details"):
            if all(isinstance(value, str) for value in row):
                keep("details", row)
        for table in ("recordings", "audit"):
            for row in _around_damage(old, table):
                keep(table, row)
        for row in _around_damage(old, "profiles"):
            if all(isinstance(value, str | None) for value in row):
                keep("profiles", row)
        for run in _around_damage(old, "runs"):
            try:
                attempts = old.execute("SELECT * FROM attempts WHERE run = ?", run[:1]).fetchall()
            except _FAILURES:
                continue
            for attempt in attempts:  # They go in first, or they would lift the run's seal.
                keep("attempts", attempt)
            keep("runs", run)
        new.execute(
            "UPDATE profiles SET identity = replace(edits, ' ', '')"
            " WHERE name != '' AND identity = ''"
        )
        new.execute("UPDATE profiles SET id_key = id_key(participant)")
        # A run whose person cannot be read is kept under an ID that says so.
        new.execute(
            "INSERT OR IGNORE INTO profiles (id, participant, name, comment, search, edits)"
            " SELECT profile, 'unknown-' || lower(hex(randomblob(3))), '', '', 'unknown', ''"
            " FROM runs WHERE typeof(profile) = 'text'"
        )
        new.execute("DELETE FROM runs WHERE profile NOT IN (SELECT id FROM profiles)")
        new.commit()


def _connect(copy: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(copy)
    tolerate_broken_text(connection)
    return connection


def _until_damage(connection: sqlite3.Connection, query: str) -> Iterator[tuple[Any, ...]]:
    with suppress(*_FAILURES):
        yield from connection.execute(query)


def _around_damage(connection: sqlite3.Connection, table: str) -> Iterator[tuple[Any, ...]]:
    """Yield a table's rows. After one that cannot be read, go on with the next that can."""
    last = 0
    with suppress(*_FAILURES):
        for rowid, *row in connection.execute(f"SELECT rowid, * FROM {table} ORDER BY rowid"):
            last = min(rowid, last + _MOST_MISSES)  # The row's number may be damaged too.
            yield tuple(row)
        return
    query, misses = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1", 0
    while misses < _MOST_MISSES:
        try:
            if not (found := connection.execute(query, [last]).fetchone()):
                return
            last, misses = min(max(found[0], last + 1), last + _MOST_MISSES), 0
            yield found[1:]
        except _FAILURES:
            last, misses = last + 1, misses + 1
