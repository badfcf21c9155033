"""Takes in another history."""

import sqlite3
from collections import Counter
from pathlib import Path

from cogkiosk.errors import Cause, UserError
from cogkiosk.progress import Progress, unwatched
from cogkiosk.run.records import Profile
from cogkiosk.storage.audit import Actor, append, copy_trail
from cogkiosk.storage.damage import description, seal
from cogkiosk.storage.database import Database
from cogkiosk.storage.details import JOINED, values_of
from cogkiosk.storage.merge_corrections import settle_run
from cogkiosk.storage.merge_details import DetailsCopier
from cogkiosk.storage.merge_people import People
from cogkiosk.storage.merge_report import Finding, Merged
from cogkiosk.storage.merge_runs import Copier, SharedRun
from cogkiosk.storage.notices import leave_notice
from cogkiosk.storage.profiles import keep_numbers_used
from cogkiosk.storage.reader import Reader
from cogkiosk.storage.source import opened
from cogkiosk.storage.store import Store
from cogkiosk.storage.trusted_time import check_against


def merge(
    store: Store, file: Path, progress: Progress = unwatched, actor: Actor | None = None
) -> Merged:
    """Add the sound runs that `file` holds and `store` lacks: all of them, or on a failure none."""
    target = store.database
    if target.owns(file):
        raise UserError(Cause("{file} is this kiosk's own history", file=file))
    with opened(file, lambda: progress(0, 1), target.path.parent) as source:
        total = source.number("SELECT count(*) FROM runs")
        copier, pending, damaged = Copier(source, target), [], []
        fates: Counter[str] = Counter()

        def tick() -> None:
            progress(fates.total(), total)

        # Sifting comes before the history is locked, so a repeated merge hardly holds up a run.
        for run in copier.theirs():
            tick()
            if fate := copier.nothing_new(run):
                fates[fate] += 1
            else:
                pending.append(run["id"])
        with target.exclusive() as connection:
            people = People(source, target, connection, tick)
            for run_id in pending:
                fates[fate := copier.take(connection, run_id, people.owner)] += 1
                if fate == "damaged":
                    damaged.append(description(source, run_id))
                tick()
            findings = _settle(source, target, connection, people, copier.shared)
            if actor:
                detail = ", ".join(f"{fate}: {count}" for fate, count in sorted(fates.items()))
                append(connection, actor, "merge", detail=detail)
            _note_deletions(source, connection)
            keep_numbers_used(source, connection)
            check_against(source, target, connection)
            source.check_unchanged()
            tick()
    added, updated, known, deleted = (fates[f] for f in ("added", "updated", "known", "deleted"))
    merged = Merged(added, updated, known, deleted, people.renamed, tuple(damaged), findings)
    _tell_staff(target.folder, merged)
    return merged


def adopt(source: Store, target: Store, profile: Profile) -> None:
    """Copy all of a visit's runs to `profile`, which `target` holds, or none of them."""
    copier = Copier(source.database, target.database, same_clock=True)
    with target.database.transaction() as connection:
        for run in copier.theirs():
            copier.take(connection, run["id"], lambda _: profile.id)


def _tell_staff(folder: Path | None, merged: Merged) -> None:
    if pairs := merged.of_kind("kept-apart"):
        leave_notice(folder, "two-people", *(own for p in pairs for own in (p.other, p.person)))
    if named_twice := merged.of_kind("two-names"):
        leave_notice(folder, "two-names", *(finding.person for finding in named_twice))
    if unsure := merged.of_kind("unsure"):
        leave_notice(folder, "unsure-runs", *(finding.person for finding in unsure))


def _settle(
    source: Reader,
    target: Database,
    connection: sqlite3.Connection,
    people: People,
    shared: list[SharedRun],
) -> tuple[Finding, ...]:
    """Take in the other kiosk's corrections. Return what staff should know, each thing once."""
    findings = [own for run in shared for own in settle_run(target, connection, people, run)]
    # The trail comes before the joins, which give a joined record's entries to its person.
    copy_trail(source, connection, people.kept)
    copier = DetailsCopier(source, target, connection)
    for ours, theirs in people.all_kept():
        copier.take(ours, theirs, people.kept)
    copier.finish()
    for remnant in people.all_deleted():  # A deleted person's typed reasons never come back.
        query = "UPDATE runs SET exclusion = '' WHERE profile = ? AND exclusion != '' RETURNING id"
        for (run,) in connection.execute(query, [remnant]).fetchall():
            seal(target, connection, run)
    joined = values_of(target, JOINED)
    findings = [*people.findings, *findings, *copier.findings, *people.deleted_there()]
    return tuple(dict.fromkeys(f for f in findings if not joined.keys() & {f.person, f.other}))


def _note_deletions(source: Reader, connection: sqlite3.Connection) -> None:
    """A deletion elsewhere keeps a thing out of here, but takes away nothing that is here.

    What the other kiosk's retention limit deleted is its own affair.
    """
    connection.executemany(
        "INSERT INTO deleted_runs (id) SELECT ?1"
        " WHERE NOT EXISTS (SELECT 1 FROM runs WHERE id = ?1)"
        " ON CONFLICT DO UPDATE SET aged_from = NULL WHERE aged_from IS NOT NULL",
        source.read("SELECT id FROM deleted_runs WHERE aged_from IS NULL"),
    )
    connection.executemany(
        "INSERT OR IGNORE INTO deleted_profiles SELECT ?1 WHERE NOT EXISTS (SELECT 1 FROM profiles"
        " WHERE id = ?1 OR given_id = ?1 OR given_key = ?1"
        " UNION ALL SELECT 1 FROM aliases WHERE id = ?1)",
        source.read("SELECT id FROM deleted_profiles"),
    )
