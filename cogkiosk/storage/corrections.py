"""What staff change about people and runs. Each change and its audit entry are saved together."""

import sqlite3
from collections.abc import Mapping

from cogkiosk.errors import Cause, UserError
from cogkiosk.run.records import Consent, Profile, Run, Sitting
from cogkiosk.storage import audit, details
from cogkiosk.storage.audit import Actor
from cogkiosk.storage.damage import seal
from cogkiosk.storage.details import (
    CONSENT,
    EARLIER_ID,
    ENROLLED_AGAIN,
    ID_CHANGED,
    JOINED,
    SITTING,
    WITHDRAWN,
)
from cogkiosk.storage.joins import carry_out_joins, pass_on_name
from cogkiosk.storage.matching import uuids_of
from cogkiosk.storage.names import hashed_key
from cogkiosk.storage.profile_rows import delete_person, give_id, write_profile
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.runs import delete_run
from cogkiosk.storage.stamps import Stamped, run_stamps_from, run_stamps_text, with_new_stamp
from cogkiosk.storage.store import Store

_STAMPED_AS = {"profile": "moved", "visit": "visit", "exclusion": "exclusion"}


class Corrections:
    def __init__(self, store: Store, actor: Actor) -> None:
        self._store, self._database, self._actor = store, store.database, actor

    def exclude(self, run: Run, reason: str) -> None:
        if not reason:
            raise UserError(Cause("an exclusion needs a reason"))
        self._correct_run(run, "exclude", {"exclusion": reason}, reason)

    def include(self, run: Run, reason: str = "") -> None:
        if not run.excluded:
            raise UserError(Cause("this run is not excluded"))
        self._correct_run(run, "include", {"exclusion": None}, reason)

    def move(self, run: Run, to: Profile | None, visit: str | None, reason: str = "") -> None:
        """None leaves the person or the visit as it is, and an empty `visit` means no visit."""
        wanted = {"profile": to and to.id, "visit": visit}
        changes = {k: new for k, new in wanted.items() if new not in (None, getattr(run, k))}
        if not changes:
            raise UserError(Cause("the run is there already"))
        self._correct_run(run, "move", changes, reason)

    def _correct_run(
        self, run: Run, action: audit.Deed, changes: Mapping[str, str | None], reason: str
    ) -> None:
        before = self._store.profiles.by_id(run.profile)
        after = self._store.profiles.by_id(changes.get("profile") or run.profile)
        visit = changes.get("visit", run.visit) or ""
        moves = [(before.participant, after.participant), (run.visit or "–", visit or "–")]
        detail = ", ".join([run.test, *(f"{old} → {new}" for old, new in moves if old != new)])
        about = {"run": run.id, "visit": visit, "detail": detail, "other": before.id}
        with self._database.exclusive() as connection:
            row = self._database.first("SELECT stamps FROM runs WHERE id = ?", run.id)
            stamps = run_stamps_from(row[0] if row else "")
            for column, value in changes.items():
                kind = _STAMPED_AS[column]
                stamps[kind] = with_new_stamp(stamps[kind], self._actor.now)
                query = f"UPDATE runs SET {column} = ?, stamps = ? WHERE id = ?"
                connection.execute(query, (value, run_stamps_text(stamps), run.id))
            seal(self._database, connection, run.id)
            audit.append(connection, self._actor, action, after, reason=reason, **about)

    def delete_run(self, run: Run) -> None:
        owner = self._store.profiles.by_id(run.profile)
        with self._database.erasing() as connection:
            delete_run(connection, run.id)
            about = {"run": run.id, "visit": run.visit, "detail": run.test}
            audit.append(connection, self._actor, "delete-run", owner, **about)
        self._database.rebuild_if_small()

    def add(self, participant: str) -> Profile:
        """Return the person with this ID, who is added if there is none."""
        profiles = self._store.profiles
        if (known := profiles.find(participant)) and not profiles.is_remnant(known):
            return known
        again, person = profiles.was_deleted(participant), profiles.find_or_add(participant)
        with self._database.exclusive() as connection:
            if again:
                details.correct(connection, person.id, ENROLLED_AGAIN, "1", self._actor.now)
                uuids = [[own] for own in uuids_of(self._database, person.id)]
                connection.executemany("DELETE FROM deleted_profiles WHERE id = ?", uuids)
            audit.append(connection, self._actor, "add", person)
        return person

    def edit(self, person: Profile, values: Mapping[str, str]) -> None:
        """`values` may hold `name`, `comment`, and the names of details."""
        with self._database.erasing() as connection:
            self.edit_within(connection, person, values)
        self._database.rebuild_if_small()

    def edit_within(
        self, connection: sqlite3.Connection, person: Profile, values: Mapping[str, str]
    ) -> None:
        name, comment = values.get("name", person.name), values.get("comment", person.comment)
        write_profile(connection, person._replace(name=name, comment=comment))
        for key, value in values.items():
            if key not in ("name", "comment"):
                details.correct(connection, person.id, key, value, self._actor.now)
        # The values stay out of the trail, since they would outlast a deletion there.
        detail = ", ".join(key.removeprefix(details.FIELD) for key in values)
        audit.append(connection, self._actor, "edit", person, detail=detail)

    def rename(self, person: Profile, participant: str, reason: str = "") -> Profile:
        holder = self._store.profiles.find(participant)
        if GUEST in (person.participant, participant):
            raise UserError(Cause("the guest’s ID cannot be changed or given to someone else"))
        if participant == person.participant:
            raise UserError(Cause("this person has the ID {id} already", id=participant))
        if holder and holder.id != person.id:
            cause = Cause(
                "the ID {id} is in use; if both are one person, join them", id=participant
            )
            raise UserError(cause)
        renamed = person._replace(participant=participant)
        with self._database.exclusive() as connection:
            give_id(connection, person.id, participant)
            details.correct(connection, person.id, ID_CHANGED, "", self._actor.now)
            earlier = EARLIER_ID + hashed_key(person.participant)
            details.put(connection, person.id, earlier, Stamped("1"))
            detail = f"{person.participant} → {participant}"
            audit.append(connection, self._actor, "rename", renamed, detail=detail, reason=reason)
        return renamed

    def join(self, part: Profile, whole: Profile, reason: str = "") -> None:
        """`whole` gets all the runs of `part`, and any details that it lacks."""
        if part.id == whole.id:
            raise UserError(Cause("{id} cannot be joined to itself", id=whole.participant))
        if GUEST in (part.participant, whole.participant):
            raise UserError(Cause("the guest may be anyone, so move single runs instead"))
        with self._database.exclusive() as connection:
            details.correct(connection, part.id, JOINED, whole.id, self._actor.now)
            # Another kiosk may know this person by the other ID, and must now take up this one.
            details.correct(connection, whole.id, ID_CHANGED, "", self._actor.now)
            pass_on_name(self._database, connection, part.id, whole.id)
            carry_out_joins(self._database, connection)
            detail = f"{part.participant} → {whole.participant}"
            audit.append(connection, self._actor, "join", whole, detail=detail, reason=reason)

    def withdraw(self, person: Profile, reason: str = "") -> None:
        self._set(person, WITHDRAWN, "1", "withdraw", reason=reason)

    def reinstate(self, person: Profile, reason: str = "") -> None:
        self._set(person, WITHDRAWN, "", "reinstate", reason=reason)

    def consent(self, person: Profile, text: str, *, checked: bool = True) -> None:
        value = details.consent_value(Consent(self._actor.now, text, checked))
        self._set(person, CONSENT, value, "consent", detail="" if checked else "signed in")

    def comment_on(self, person: Profile, sitting: Sitting, comment: str) -> None:
        self._set(person, SITTING + sitting.id, comment, "edit", detail="sitting_comment")

    def _set(
        self, person: Profile, name: str, value: str, action: audit.Deed, **about: str
    ) -> None:
        with self._database.exclusive() as connection:
            details.correct(connection, person.id, name, value, self._actor.now)
            audit.append(connection, self._actor, action, person, **about)

    def delete(self, person: Profile) -> None:
        with self._database.erasing() as connection:
            delete_person(connection, person.id)
            audit.append(connection, self._actor, "delete", person)
        self._database.rebuild_if_small()
