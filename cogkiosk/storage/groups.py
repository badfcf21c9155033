"""Gathers each person's first run of each test and form, and their retest, for a summary."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from cogkiosk.kit.task import Listing
from cogkiosk.progress import Progress, unwatched
from cogkiosk.run.change import headline_score
from cogkiosk.run.group import Person
from cogkiosk.run.records import Run, comparable, listing_of
from cogkiosk.storage.reader import DamagedRunError
from cogkiosk.storage.rescoring import up_to_date
from cogkiosk.storage.selection import Selection
from cogkiosk.storage.store import Store


class Group(NamedTuple):
    task: Listing
    form: str
    people: list[Person]
    simulated_left_out: bool  # Simulated runs count only where there are no real ones.


def stored_groups(
    store: Store, selection: Selection, progress: Progress = unwatched
) -> list[Group]:
    selection = replace(selection, status="finished")
    total = sum(selection.counts().values())
    # For each test and form, and real or simulated, this holds each person's one or two runs.
    found = defaultdict[tuple[str, str, bool], dict[str, list[Run]]](dict)
    for done, run in enumerate(selection.runs()):
        progress(done, total)
        people = found[run.test, run.form, run.simulated]
        own = people.get(run.profile, [])
        if not own or (len(own) == 1 and comparable(own[0], run, listing_of(run))):
            with suppress(DamagedRunError):  # It has been set aside.
                people[run.profile] = [*own, up_to_date(store, run)]
    progress(total, total)

    groups = []
    for (test, form, simulated), people in sorted(found.items()):
        if people and not (simulated and found.get((test, form, False))):
            task = listing_of(next(iter(people.values()))[0])
            scores = [
                Person(*(headline_score(task, run) for run in own)) for own in people.values()
            ]
            groups.append(Group(task, form, scores, not simulated and (test, form, True) in found))
    return groups
