"""The people in an export, one at a time, each with their selected runs."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from cogkiosk.export.whole_run import impersonal, impersonal_details
from cogkiosk.progress import Progress, unwatched
from cogkiosk.run.records import Details, Profile, Run, listing_of
from cogkiosk.storage import audit
from cogkiosk.storage.audit import AuditEntry
from cogkiosk.storage.details import field_names
from cogkiosk.storage.names import id_key
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.reader import DamagedRunError
from cogkiosk.storage.rescoring import up_to_date
from cogkiosk.storage.run_rows import decode_run
from cogkiosk.storage.selection import Selection
from cogkiosk.storage.store import Store


class Person(NamedTuple):
    profile: Profile
    details: Details  # Without names, they hold no birth date.
    born: Details  # They give the age, which stays.
    runs: Sequence[Run]  # They are oldest first.


class People:
    def __init__(
        self, store: Store, selection: Selection, progress: Progress = unwatched, *, names: bool
    ) -> None:
        self._store, self._selection, self._progress = store, selection, progress
        self.names = names
        self.damaged: dict[str, None] = {}

    @cached_property
    def fields(self) -> list[str]:
        """The headers of the site's own fields."""
        return field_names(self._store.database) if self.names else []

    @cached_property
    def _profiles(self) -> list[Profile]:
        """With no filter, those who have no run yet are among them."""
        selection, profiles = self._selection, self._store.profiles
        if selection.is_filtered:
            ids = selection.people() | {selection.profile}
        else:
            ids = {*Selection(selection.database).people()}
            ids |= {own.id for own in profiles.listed() if own.participant != GUEST}
        found = (own for own in profiles.all() if own.id in ids)
        return sorted(found, key=lambda own: (id_key(own.participant), own.participant))

    def each(self, *, with_runs: bool = True) -> Iterator[Person]:
        """They come in the order of their IDs."""
        for done, profile in enumerate(self._profiles):
            self._progress(done, len(self._profiles))
            details = self._store.profiles.details(profile.id)
            runs = list(self._runs_of(profile)) if with_runs else []
            if self.names:
                yield Person(profile, details, details, runs)
            else:
                runs = [impersonal(run, listing_of(run)) for run in runs]
                unnamed = Profile(profile.id, profile.participant, "")
                yield Person(unnamed, impersonal_details(details), details, runs)

    def tick(self) -> None:
        """Let whoever waits cancel the export, once everyone has been read."""
        self._progress(1, 1)

    def _runs_of(self, profile: Profile) -> Iterator[Run]:
        for row in replace(self._selection, profile=profile.id).rows():
            run = None
            with suppress(DamagedRunError):
                run = None if row["damaged"] else up_to_date(self._store, decode_run(row))
            if run:
                yield run
            else:
                self.damaged[str(row["id"])] = None

    def trail(self, profile: str | None = None) -> Iterator[AuditEntry]:
        """With a filter, only the entries about the people in the export."""
        ids = {own.id for own in self._profiles} if self._selection.is_filtered else None
        for entry in audit.trail(self._store.database, profile or self._selection.profile):
            if profile or ids is None or entry.profile in ids:
                yield entry if self.names else entry._replace(reason="")
