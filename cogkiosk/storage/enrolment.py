"""What taking in a participant list would do to each person on it, and doing that."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

from cogkiosk.progress import Progress, unwatched
from cogkiosk.run.records import MAX_COMMENT_LENGTH, Profile
from cogkiosk.storage import audit, details
from cogkiosk.storage.audit import Actor
from cogkiosk.storage.corrections import Corrections
from cogkiosk.storage.edits import both
from cogkiosk.storage.profile_rows import add_person
from cogkiosk.storage.stamps import Stamped
from cogkiosk.storage.store import Store

Status = Literal["new", "known", "changed", "withdrawn", "deleted"]


class Enrolment(NamedTuple):
    participant: str  # This is the ID as the list has it.
    values: Mapping[str, str]  # These are `name`, `comment` and details, where they have a value.
    status: Status
    person: Profile | None
    changes: Mapping[str, tuple[str, str]]  # Each has the value that is here, and the new one.


def plan(store: Store, people: Iterable[tuple[str, Mapping[str, str]]]) -> list[Enrolment]:
    """Each person is an ID with their values. Nothing is written."""
    planned: list[Enrolment] = []
    seen: set[str] = set()
    for participant, values in people:
        own = _plan_one(store, participant, {name: own for name, own in values.items() if own})
        if own.person and own.person.id in seen:  # Two of the list's IDs have been joined.
            own = own._replace(status="known" if own.changes else own.status, changes={})
        seen.update([own.person.id] if own.person else [])
        planned.append(own)
    return planned


def _plan_one(store: Store, participant: str, values: Mapping[str, str]) -> Enrolment:
    profiles = store.profiles
    person = profiles.find(participant) or profiles.once_called(participant, values.get("name", ""))
    if not person:
        status: Status = "deleted" if profiles.was_deleted(participant) else "new"
        return Enrolment(participant, values, status, None, {})
    if profiles.is_remnant(person):
        return Enrolment(participant, values, "deleted", None, {})
    here = {name: own.value for name, own in details.stored(store.database, person.id).items()}
    if here.get(details.WITHDRAWN):
        return Enrolment(participant, values, "withdrawn", person, {})
    here |= {"name": person.name, "comment": person.comment}
    wanted = dict(values)
    # What staff have typed as a comment is never replaced by the list's.
    if (comment := wanted.pop("comment", ""))[:MAX_COMMENT_LENGTH] not in person.comment:
        wanted["comment"] = both(person.comment, comment)
    changes = {k: (here.get(k, ""), new) for k, new in wanted.items() if new != here.get(k)}
    return Enrolment(participant, values, "changed" if changes else "known", person, changes)


def enrol(
    store: Store, planned: Sequence[Enrolment], actor: Actor, progress: Progress = unwatched
) -> None:
    """Carry out the whole plan, or none of it."""
    corrections = Corrections(store, actor)
    replaces = any(own.changes for own in planned)  # A replaced name must leave no trace.
    with (store.database.erasing if replaces else store.database.exclusive)() as connection:
        for done, (participant, values, status, person, changes) in enumerate(planned):
            progress(done, len(planned))
            if person and changes:
                corrections.edit_within(connection, person, {k: v[1] for k, v in changes.items()})
            elif status == "new":
                own = dict(values)
                added = add_person(
                    connection, participant, own.pop("name", ""), own.pop("comment", "")
                )
                for name, value in own.items():
                    details.put(connection, added.id, name, Stamped(value))
        counts = Counter(own.status for own in planned)
        detail = ", ".join(f"{status}: {count}" for status, count in counts.items())
        audit.append(connection, actor, "import", detail=detail)
