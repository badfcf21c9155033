"""The home screen does the upkeep. Whoever leaves it stops that, since it could delay a frame."""

import math
from functools import partial

from cogkiosk.display.events import Event
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.upkeep import CLOCK_SET_BACK, check_clock, look_after_data
from cogkiosk.scenes.job import JobScene, Worker
from cogkiosk.scenes.menu import Menu
from cogkiosk.storage.retention import compact
from cogkiosk.ui.page import Page

_SETTLE_S = 0.5
_AGAIN_S = 3600


class HomeScene(Menu):
    def __init__(self, page: Page, kiosk: Kiosk, home: Do) -> None:
        super().__init__(page)
        self.worker: Worker[None] | None = None
        self._kiosk, self._home = kiosk, home

    def flipped(self, time: float) -> None:
        super().flipped(time)
        if self.deadline == math.inf:
            self.deadline = time + _SETTLE_S

    def handle(self, event: Event) -> None:
        kiosk, shown = self._kiosk, self._kiosk.profile
        if self.worker and kiosk.settings.retention_days and not kiosk.settings.locked:
            kiosk.use_profile(shown.participant)
        if kiosk.profile.id == shown.id:
            super().handle(event)
        else:  # the retention limit has taken this person
            self._home()

    def time_up(self) -> None:
        kiosk, t, home = self._kiosk, self._kiosk.t, self._home
        self.deadline += _AGAIN_S
        if self.worker and self.worker.is_alive():
            return
        check_clock(kiosk)
        if kiosk.clock_was_set_back and not kiosk.settings.locked:
            kiosk.clock_was_set_back = False  # this page has said it
            kiosk.tell("clock", t("Check the clock"), [t(CLOCK_SET_BACK)], home)
        elif kiosk.disk.database.rebuild_due and kiosk.tidied_on != kiosk.now().date():
            # No run could save meanwhile, so this part has a screen of its own.
            kiosk.tidied_on = kiosk.now().date()
            job, headline = kiosk.on_own_store(compact), t("Clearing away deleted data")
            kiosk.app.show(JobScene(t, headline, job, lambda _: home(), self._failed, home))
        else:
            self.worker = Worker(partial(look_after_data, kiosk))

    def leave(self) -> None:
        self.deadline = math.inf
        if self.worker:
            self.worker.cancel()
            self.worker.join(0.3)

    def _failed(self, cause: str) -> None:
        self._kiosk.upkeep_problem = cause
        self._home()
