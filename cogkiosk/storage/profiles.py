"""The people who have a history."""

import itertools
import uuid

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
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
        return self._first("participant = ?", participant)

    def find_or_add(self, participant: str) -> Profile:
        return self.find(participant) or self._add(participant, "")

    def existing(self, participant: str | None, name: str) -> Profile | None:
        """A name alone finds only a profile that was made by name, never a study's participant."""
        if participant:
            return self.find(participant)
        return self._first("name = ? AND participant GLOB 'p[0-9][0-9][0-9]*'", name)

    def identify(self, participant: str | None, name: str, t: Words) -> Profile:
        """Find or add someone by ID, by name or by both. It never replaces a name."""
        profile = self.existing(participant, name)
        if profile is None:
            return self._add(participant, name) if participant else self.add_named(name)
        if name and profile.name not in ("", name):
            raise UserError(
                t(
                    "The ID {id} belongs to {name}. Use another ID.",
                    id=participant,
                    name=profile.name,
                )
            )
        return self.rename(profile, name) if name and not profile.name else profile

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

    def _first(self, condition: str, value: str) -> Profile | None:
        query = f"SELECT id, participant, name FROM profiles WHERE {condition} LIMIT 1"
        return next((Profile(*row) for row in self._database.read(query, value)), None)

    def _add(self, participant: str, name: str) -> Profile:
        profile = Profile(str(uuid.uuid4()), participant, name)
        self._database.write("INSERT INTO profiles VALUES (?, ?, ?)", *profile)
        return profile
