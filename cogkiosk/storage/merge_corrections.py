"""Settles the person, the visit and the exclusion of a run that both histories hold."""

import sqlite3
from collections.abc import Iterator

from cogkiosk.storage import rows
from cogkiosk.storage.damage import is_sound, seal
from cogkiosk.storage.database import Database
from cogkiosk.storage.edits import Record
from cogkiosk.storage.merge_people import People
from cogkiosk.storage.merge_report import Finding
from cogkiosk.storage.merge_runs import SharedRun
from cogkiosk.storage.stamps import (
    Stamped,
    Stamps,
    in_conflict,
    rank,
    run_stamps_from,
    run_stamps_text,
    settled,
)


def settle_run(
    target: Database, connection: sqlite3.Connection, people: People, theirs: SharedRun
) -> Iterator[Finding]:
    if not (row := target.first("SELECT * FROM runs WHERE id = ?", theirs.our_id)):
        return
    ours = dict(row)
    our_stamps, their_stamps = run_stamps_from(ours["stamps"]), run_stamps_from(theirs.stamps)
    new: Record = {"profile": _owner(people, ours, our_stamps, theirs, their_stamps)}
    conflict = in_conflict(
        Stamped(ours["profile"], our_stamps["moved"]),
        Stamped(people.kept(theirs.profile), their_stamps["moved"]),
    ) and bool(our_stamps["moved"])
    for name in ("visit", "exclusion"):
        here = Stamped(ours[name], our_stamps[name])
        there = Stamped(getattr(theirs, name), their_stamps[name])
        new[name], conflict = settled(here, there).value, conflict or in_conflict(here, there)
    new["stamps"] = run_stamps_text({k: own | their_stamps[k] for k, own in our_stamps.items()})
    if any(ours[name] != value for name, value in new.items()) and is_sound(target, row):
        rows.update(connection, "runs", ours, new)
        seal(target, connection, ours["id"])
        if conflict:
            yield Finding("two-corrections", new["profile"], about=ours["test"])


def _owner(
    people: People,
    ours: Record,
    our_stamps: dict[str, Stamps],
    theirs: SharedRun,
    their_stamps: dict[str, Stamps],
) -> str:
    """A move of this very run counts for more than a join, which took all of someone's runs."""
    here, there = ((rank(own["moved"]), rank(own["joined"])) for own in (our_stamps, their_stamps))
    if here == there:
        return people.rightful_owner(ours["profile"], theirs.profile)
    return people.owner(theirs.profile) if there > here else str(ours["profile"])
