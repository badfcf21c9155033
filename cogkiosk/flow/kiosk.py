"""What all parts of a visit share."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from cogkiosk.app import App
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.i18n.words import Words
from cogkiosk.run.records import Profile, Run
from cogkiosk.run.scores import Result
from cogkiosk.run.task import Task
from cogkiosk.scenes.menu import Menu
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.store import Store
from cogkiosk.ui.page import Page

Do = Callable[[], None]


@dataclass
class Kiosk:
    app: App
    store: Store
    languages: Languages
    tasks: Sequence[Task]
    t: Words
    profile: Profile
    site_files: Callable[[Task], Sequence[Path]] = lambda task: ()
    simulated: bool = False
    now: Callable[[], datetime] = lambda: datetime.now().astimezone()
    new_seed: Callable[[], int] = lambda: secrets.randbits(31)
    on_result: Callable[[Run, Result], None] = lambda run, result: None

    def show(self, page: Page, *, guarded: bool = False) -> None:
        self.app.show(Menu(page, guarded=guarded))

    def name_of(self, profile: Profile) -> str:
        unnamed = self.t("Guest") if profile.participant == GUEST else profile.participant
        return profile.name or unnamed

    def task_named(self, name: str | None) -> Task | None:
        """None for a test that this kiosk does not offer."""
        return next((task for task in self.tasks if task.name == name), None)

    @property
    def cards(self) -> list[Task]:
        return [task for task in self.tasks if not self.task_named(task.behind)]

    def sharing_a_card(self, task: Task) -> list[Task]:
        front = task.behind or task.name
        return [other for other in self.tasks if front in (other.name, other.behind)]
