"""Everything that is kept in a data folder."""

from pathlib import Path

from cogkiosk.storage.database import Database
from cogkiosk.storage.profiles import Profiles
from cogkiosk.storage.runs import Runs


class Store:
    def __init__(self, folder: Path | None) -> None:
        self.database = Database(folder)
        self.profiles = Profiles(self.database)
        self.runs = Runs(self.database)

    def close(self) -> None:
        self.database.close()
