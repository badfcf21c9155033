"""Takes in what another kiosk holds about people, and what its staff have corrected."""

import sqlite3
from collections.abc import Callable, Iterator

from cogkiosk.storage import details
from cogkiosk.storage.details import CONSENT, FIELD, ID_CHANGED, JOINED, SITTING, WITHDRAWN
from cogkiosk.storage.edits import Record, both
from cogkiosk.storage.joins import carry_out_joins
from cogkiosk.storage.merge_report import Finding
from cogkiosk.storage.profile_rows import free_id, give_id, set_id
from cogkiosk.storage.reader import Reader
from cogkiosk.storage.stamps import Stamped, in_conflict, rank, settled


class DetailsCopier:
    def __init__(self, source: Reader, target: Reader, connection: sqlite3.Connection) -> None:
        self._source, self._target, self._connection = source, target, connection
        self._new_ids: dict[str, str] = {}
        self.findings: list[Finding] = []

    def take(self, person: str, theirs: Record, ours_for: Callable[[str], str | None]) -> None:
        """`person` is our UUID for their record, and `ours_for` gives that of anyone else."""
        held = details.stored(self._target, person)
        for name, new in details.stored(self._source, theirs["id"]).items():
            old = held.get(name, Stamped(""))
            if name == JOINED and new.value:
                if (whole := ours_for(new.value)) in (None, person):
                    continue
                new = new._replace(value=whole or "")
            if name == ID_CHANGED and rank(new.stamps) > rank(old.stamps):
                self._new_ids[person] = theirs["participant"]
            if (kept := self._settled(person, name, old, new)) != old:
                details.put(self._connection, person, name, kept)
            if name == WITHDRAWN and kept.value and not old.value:
                self.findings.append(Finding("withdrawn-there", person))

    def _settled(
        self, person: str, name: str, ours: Stamped[str], theirs: Stamped[str]
    ) -> Stamped[str]:
        kept = settled(ours, theirs)
        if not in_conflict(ours, theirs):
            return kept
        if name.startswith(SITTING):
            return kept._replace(value=both(ours.value, theirs.value))
        if name == CONSENT:  # It was given on both kiosks, which is no conflict.
            return kept._replace(value=min(ours.value, theirs.value))
        self.findings.append(Finding("two-values", person, about=name.removeprefix(FIELD)))
        return kept

    def finish(self) -> None:
        carry_out_joins(self._target, self._connection)
        self.findings += self._change_ids()

    def _change_ids(self) -> Iterator[Finding]:
        connection, query = self._connection, "SELECT participant FROM profiles WHERE id = ?"
        old_ids = {own: connection.execute(query, [own]).fetchone()[0] for own in self._new_ids}
        changing = {own: new for own, new in self._new_ids.items() if new != old_ids[own]}
        for person in changing:  # Two people may be swapping their IDs.
            set_id(connection, person, f"{old_ids[person]} {person}")
        hidden = details.values_of(self._target, JOINED)
        for person in sorted(changing, key=lambda own: own in hidden):
            wanted = changing[person]
            holder = connection.execute(
                "SELECT id FROM profiles WHERE participant = ?", [wanted]
            ).fetchone()
            if person in hidden or (holder and holder[0] not in hidden):
                set_id(connection, person, free_id(connection, person, wanted))
                if person not in hidden:
                    yield Finding("kept-apart", person, holder[0])
            else:
                give_id(connection, person, wanted)
                yield Finding("new-id", person, about=old_ids[person])
