"""The runs that an export or a summary takes, read one at a time."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
from cogkiosk.kit.registry import task_named
from cogkiosk.run.records import Run
from cogkiosk.storage.damage import sound_runs
from cogkiosk.storage.database import Database
from cogkiosk.storage.run_rows import utc_text
from cogkiosk.storage.store import Store

LOCAL_START = "started_utc, utc_offset_minutes || ' minutes'"
_MOST_EARLIER = 200  # far more than a chart shows; with all of them, time would grow as a square


@dataclass(frozen=True)
class Selection:
    database: Database
    profile: str | None = None
    test: str | None = None
    since: date | None = None  # local days, both included
    until: date | None = None
    status: str | None = None

    def counts(self) -> dict[str, int]:
        """Of runs, by test."""
        where, values = self._where()
        query = f"SELECT test, count(*) FROM runs WHERE {where} GROUP BY test"
        return {row[0]: row[1] for row in self.database.read(query, *values)}

    def rows(self) -> Iterator[sqlite3.Row]:
        """Oldest first, with any that are damaged."""
        where, values = self._where()
        query = f"SELECT * FROM runs WHERE {where} ORDER BY started_utc, rowid"
        return self.database.read(query, *values)

    def runs(self) -> Iterator[Run]:
        """Oldest first, without any that are damaged."""
        where, values = self._where()
        return sound_runs(self.database, f"{where} ORDER BY started_utc, rowid", *values)

    def _where(self) -> tuple[str, list[str]]:
        conditions = {
            "profile = ?": self.profile,
            "test = ?": self.test,
            f"date({LOCAL_START}) >= ?": self.since,
            f"date({LOCAL_START}) <= ?": self.until,
            "status = ?": self.status,
        }
        chosen = {text: str(value) for text, value in conditions.items() if value is not None}
        return " AND ".join(["1", *chosen]), list(chosen.values())


def select(
    store: Store,
    t: Words,
    participant: str | None,
    test: str | None,
    since: date | None,
    until: date | None,
) -> Selection:
    """Turn the filters that someone has typed into a selection, or say what is wrong with them."""
    if test is not None and not Selection(store.database, test=test).counts():
        task_named(test)  # This refuses a name that is neither stored nor one of ours.
    person = store.profiles.find(participant) if participant else None
    if participant and not person:
        raise UserError(t("there is no participant '{id}'", id=participant))
    if since and until and since > until:
        raise UserError(t("the first day is after the last"))
    return Selection(store.database, person.id if person else None, test, since, until)


@contextmanager
def snapshot(database: Database) -> Iterator[None]:
    """Within it, reads see one moment of the history, whatever a kiosk adds or deletes."""
    with database.transaction() as connection:
        connection.execute("BEGIN")
        yield


def history_up_to(database: Database, run: Run) -> list[Run]:
    """The run, and the person's latest runs of its form before it, newest first."""
    which = (
        "profile = ? AND test = ? AND form = ? AND started_utc < ?"
        f" ORDER BY started_utc DESC, rowid DESC LIMIT {_MOST_EARLIER}"
    )
    values = run.profile, run.test, run.form, utc_text(run.started)
    return [run, *sound_runs(database, which, *values)]
