"""The people who have a history."""

import itertools
import uuid

from cogkiosk.run.records import Profile
from cogkiosk.storage.database import Database

GUEST = "guest"


class Profiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Profile]:
        query = "SELECT id, participant, name FROM profiles ORDER BY rowid"
        return [Profile(*row) for row in self._database.read(query)]

    def find(self, participant: str) -> Profile | None:
        """The profile with this participant ID or, failing that, this name."""
        query = (
            "SELECT id, participant, name FROM profiles WHERE ? IN (participant, name)"
            " ORDER BY participant = ? DESC LIMIT 1"
        )
        rows = self._database.read(query, participant, participant)
        return next((Profile(*row) for row in rows), None)

    def find_or_add(self, participant: str) -> Profile:
        return self.find(participant) or self._add(participant, "")

    def identify(self, participant: str, name: str | None) -> Profile:
        """The participant, who gets `name` if one is given. The guest's place stays nameless."""
        if name and participant == GUEST:
            return self.find(name) or self.add_named(name)
        profile = self.find_or_add(participant)
        return profile if name is None else self.rename(profile, name)

    def add_named(self, name: str) -> Profile:
        """A new profile. Its participant ID is a number, so that exports can go without names."""
        # A deleted person's ID may live on in an export, so numbers are never used again.
        last = int(self._database.preference("last_participant_number") or 0)
        number = next(n for n in itertools.count(last + 1) if not self.find(f"p{n:03}"))
        self._database.remember("last_participant_number", str(number))
        return self._add(f"p{number:03}", name)

    def rename(self, profile: Profile, name: str) -> Profile:
        self._database.write("UPDATE profiles SET name = ? WHERE id = ?", name, profile.id)
        return profile._replace(name=name)

    def delete(self, profile: Profile) -> None:
        """Delete a person with all of their runs."""
        self._database.erase("DELETE FROM profiles WHERE id = ?", profile.id)

    def _add(self, participant: str, name: str) -> Profile:
        profile = Profile(str(uuid.uuid4()), participant, name)
        self._database.write("INSERT INTO profiles VALUES (?, ?, ?)", *profile)
        return profile
