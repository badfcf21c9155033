"""Opens the history file, writes to it, and leaves nothing deleted in its journal."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.storage import schema
from cogkiosk.storage.reader import DamagedError, Reader, explained, failure, tolerate_broken_text

FILE_NAME = "history.sqlite3"
BACKUPS = "backups"
REBUILT_AT_ONCE_BYTES = 16 * 2**20  # a larger file would hold up the screen
SYNCHRONOUS = "FULL"  # A committed trial survives a power cut.

_MEMORY = Path(":memory:")
_PATIENCE_MS = 5000
_REBUILD = "deletions_since_rebuild"
# The histories whose journal still holds something deleted. All threads' connections share it.
_unscrubbed: set[Path] = set()


class Database(Reader):
    def __init__(self, folder: Path | None) -> None:
        """Open or create the history in `folder`. With no folder it lives in memory."""
        self.folder = folder
        path = folder / FILE_NAME if folder else _MEMORY
        if folder:
            make_folder(folder)
            if has_vanished(folder):
                raise DamagedError(
                    Cause("{file}: it is empty or gone, although it has backups", file=path)
                )
        with explained(path):
            # A `BackgroundSaver` writes through this connection from its own thread.
            connection = sqlite3.connect(path, timeout=_PATIENCE_MS / 1000, check_same_thread=False)
            try:
                tolerate_broken_text(connection)
                version = schema.version_of(connection, path)
                if folder and not os.access(path, os.W_OK):
                    raise failure(path, sqlite3.SQLITE_READONLY)
                connection.execute(f"PRAGMA synchronous = {SYNCHRONOUS}")
                connection.execute("PRAGMA journal_mode = WAL")  # An export can read during a run.
                connection.execute("PRAGMA secure_delete = ON")
                if folder:
                    _keep_temporary_files_in(folder, connection)
                schema.migrate(connection, path, version)
                connection.execute("PRAGMA foreign_keys = ON")
                super().__init__(connection, path)
                if version:
                    self.check_format()
            except BaseException:
                connection.close()
                raise
        self._empty_journal()  # a crash may have come between a deletion and its scrubbing

    def close(self) -> None:
        self._empty_journal()  # this may be the reader that another process's deletion waits for
        super().close()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path), self._connection:
            yield self._connection
        self.scrub()

    @contextmanager
    def exclusive(self) -> Iterator[sqlite3.Connection]:
        """A transaction whose reads cannot go stale, and which leaves nothing in the journal."""
        try:
            with self.transaction() as connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        finally:  # the journal also holds what was rolled back
            _unscrubbed.add(self.path)
            self.scrub()

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that deletes, after which `rebuild` is due."""
        with self.exclusive() as connection:
            yield connection
            query = (
                "INSERT INTO preferences VALUES (?, 1) ON CONFLICT DO UPDATE SET value = value + 1"
            )
            connection.execute(query, (_REBUILD,))

    @property
    def in_transaction(self) -> bool:
        return self._connection.in_transaction

    def write(self, query: str, *values: object) -> None:
        with self.transaction() as connection:
            connection.execute(query, values)

    def rebuild(self, tick: Callable[[], None] = lambda: None) -> None:
        """Write the file anew, if anything was deleted. Nobody else can write meanwhile.

        `secure_delete` blanks a row where it is, but not where it was before SQLite last moved
        it between pages. That leaves a piece of about one deleted person in 300.
        """
        if deletions := self.preference(_REBUILD):
            with explained(self.path), self.watched(tick) as connection:
                connection.execute("VACUUM")
            with self.exclusive() as connection:  # another thread may have deleted since
                query = "DELETE FROM preferences WHERE name = ? AND value = ?"
                connection.execute(query, (_REBUILD, deletions))

    @property
    def rebuild_due(self) -> bool:
        return bool(self.preference(_REBUILD))

    def rebuild_if_small(self) -> None:
        if self.path != _MEMORY and self.size() <= REBUILT_AT_ONCE_BYTES:
            with suppress(UserError):  # the deletion itself has worked, and the rebuild stays due
                self.rebuild()

    def size(self) -> int:
        """The bytes in use."""
        return self.number(
            "SELECT (page_count - freelist_count) * page_size"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
        )

    def scrub(self) -> None:
        """Empty the journal if a deletion waits for that. A reader puts it off to the next call."""
        if self.path in _unscrubbed:
            _unscrubbed.discard(self.path)  # first, since another thread may delete meanwhile
            if not self._empty_journal():
                _unscrubbed.add(self.path)

    def remember(self, name: str, value: str) -> None:
        self.write("INSERT OR REPLACE INTO preferences VALUES (?, ?)", name, value)

    def owns(self, file: Path) -> bool:
        """Whether `file` is this history or one of its journals, under any name."""
        for suffix in ("", "-wal", "-shm", "-journal"):
            own = Path(f"{self.path}{suffix}")
            with suppress(OSError):
                if os.path.realpath(file) == os.path.realpath(own) or file.samefile(own):
                    return True
        return False

    def _empty_journal(self) -> bool:
        """It never waits: an export can read for minutes, and the screen must not freeze."""
        with suppress(sqlite3.Error):
            self._connection.execute("PRAGMA busy_timeout = 0")
            try:
                return not self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {_PATIENCE_MS}")
        return False


def has_history(folder: Path) -> bool:
    try:
        return (folder / FILE_NAME).is_file() or has_vanished(folder)
    except OSError as error:
        raise UserError(
            Cause(
                "the data folder {folder} cannot be read: {cause}",
                folder=folder,
                cause=reason(error),
            )
        ) from None


def has_vanished(folder: Path) -> bool:
    """SQLite would take a missing or emptied file for a new one, and say nothing."""
    if not is_empty(folder):
        return False
    return any(folder.glob(f"{BACKUPS}/*.sqlite3")) or any(folder.glob("history.v*.backup"))


def is_empty(folder: Path) -> bool:
    with suppress(FileNotFoundError, NotADirectoryError):
        return (folder / FILE_NAME).stat().st_size < schema.HEADER_BYTES
    return True


def _keep_temporary_files_in(folder: Path, connection: sqlite3.Connection) -> None:
    """Rebuilding and sorting copy names into temporary files, which must not lie elsewhere."""
    with suppress(UnicodeEncodeError, sqlite3.OperationalError):
        quoted = str(folder.absolute()).replace("'", "''")
        connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
        return
    connection.execute("PRAGMA temp_store = MEMORY")  # SQLite cannot name that folder.


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise UserError(Cause("the data folder {folder} is a file", folder=folder)) from None
    except OSError as error:
        raise UserError(
            Cause(
                "the data folder {folder} cannot be made: {cause}",
                folder=folder,
                cause=reason(error),
            )
        ) from None
