"""Opens another history to read from, and changes nothing in or beside it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path, PurePath

from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.storage import schema
from cogkiosk.storage.reader import Reader, explained, tolerate_broken_text
from cogkiosk.storage.scratch import scratch_folder

_COPY_PAGES = 1024


class Source(Reader):
    """One snapshot of the file, in the present format."""

    def __init__(self, connection: sqlite3.Connection, path: Path, mark: object) -> None:
        super().__init__(connection, path)
        self._mark = mark

    def check_unchanged(self) -> None:
        """A file that was read without locks must not have been written meanwhile."""
        if self._mark and self._mark != _mark(self.path):
            raise UserError(
                Cause("{file} changed while it was read; merge it again", file=self.path)
            )


@contextmanager
def opened(file: Path, tick: Callable[[], None], data_folder: Path) -> Iterator[Source]:
    """`tick` is called now and then, and may raise to give up. Any copy lies in `data_folder`."""
    with ExitStack() as stack:
        try:
            with explained(file):
                source = _open(file, tick, stack, data_folder)
        except OSError as error:
            raise UserError(
                Cause("{file} cannot be read: {cause}", file=file, cause=reason(error))
            ) from None
        with source.watched(tick):
            source.check()
        yield source


def _open(file: Path, tick: Callable[[], None], stack: ExitStack, data_folder: Path) -> Source:
    def connect(path: Path, how: str) -> sqlite3.Connection:
        return stack.enter_context(closing(sqlite3.connect(uri_of(path, how), uri=True)))

    def scratch() -> Path:
        return stack.enter_context(scratch_folder(data_folder.absolute())) / "copy"

    real, mark = file.resolve(strict=True), None
    if not real.is_file():
        raise UserError(
            Cause("{file} is not a file; name a backup or a kiosk's history.sqlite3", file=file)
        )
    if not Path(f"{real}-wal").exists():
        real.open("rb").close()  # for the system's own words, if it refuses
        # Nobody has it open. Locking would need files beside it, which read-only media refuse.
        mark, connection = _mark(file), connect(real, "immutable=1")
    elif Path(f"{real}-shm").exists():
        connection = connect(real, "mode=ro")
    else:  # copied with its journal, for which SQLite must write an index
        copy = scratch()
        for suffix in ("", "-wal"):
            copy_file(Path(f"{real}{suffix}"), Path(f"{copy}{suffix}"), tick)
        connection = connect(copy, "mode=rw")
    tolerate_broken_text(connection)
    connection.execute("BEGIN")
    if connection.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise UserError(Cause("{file} is not a cogkiosk history or backup", file=file))
    if (version := schema.version_of(connection, file)) < len(schema.MIGRATIONS):
        old, connection = connection, connect(scratch(), "mode=rwc")
        old.backup(connection, pages=_COPY_PAGES, progress=lambda *counts: tick())
        schema.upgrade(connection, file, version)
    return Source(connection, file, mark)


def uri_of(path: PurePath, how: str) -> str:
    """SQLite takes no host in a URI, so a network path must stay within the URI's path."""
    rest = path.as_uri().removeprefix("file://")
    return f"file://{rest if rest.startswith('/') else '//' + rest}?{how}"


def copy_file(origin: Path, copy: Path, tick: Callable[[], None]) -> None:
    with origin.open("rb") as reading, copy.open("wb") as writing:
        while chunk := reading.read(2**22):
            writing.write(chunk)
            tick()


def _mark(file: Path) -> object:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns
