"""The retention limit and the daily backup, which run only while the home screen is up."""

import math
from contextlib import closing, suppress
from datetime import timedelta

from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.i18n.words import msg
from cogkiosk.progress import CancelledError, Progress
from cogkiosk.scenes.job import JobScene, Worker
from cogkiosk.scenes.menu import Menu
from cogkiosk.site.log import log_error
from cogkiosk.storage.backups import daily_backup
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.rescue import note_damage
from cogkiosk.storage.retention import compact, expire
from cogkiosk.storage.store import Store
from cogkiosk.ui.page import Page

_SETTLE_S = 0.5
_AGAIN_S = 3600
_CLOCK_SLACK_S = 600

CLOCK_SET_BACK = msg(
    "The computer's clock has gone back. If it is wrong now, new results get wrong dates."
)


class HomeScene(Menu):
    """Whoever leaves it stops the work, which could otherwise delay a frame."""

    def __init__(self, page: Page, kiosk: Kiosk, home: Do) -> None:
        super().__init__(page)
        self.worker: Worker[None] | None = None
        self._kiosk, self._home = kiosk, home

    def flipped(self, time: float) -> None:
        super().flipped(time)
        if self.deadline == math.inf:
            self.deadline = time + _SETTLE_S

    def time_up(self) -> None:
        kiosk = self._kiosk
        self.deadline += _AGAIN_S
        if self.worker and self.worker.is_alive():
            return
        if self._clock_went_back() and not kiosk.settings.locked:
            kiosk.clock_was_set_back = False  # this page has said it
            kiosk.tell("clock", kiosk.t("Check the clock"), [kiosk.t(CLOCK_SET_BACK)], self._home)
        elif kiosk.disk.database.rebuild_due and kiosk.tidied_on != kiosk.now().date():
            # No run could save meanwhile, so this part has a screen of its own.
            kiosk.tidied_on = kiosk.now().date()
            job, home = kiosk.on_own_store(compact), self._home
            headline = kiosk.t("Clearing away deleted data")
            kiosk.app.show(JobScene(kiosk.t, headline, job, lambda _: home(), self._failed, home))
        else:
            self.worker = Worker(self._look_after_data)

    def leave(self) -> None:
        self.deadline = math.inf
        if self.worker:
            self.worker.cancel()
            self.worker.join(0.3)

    def _clock_went_back(self) -> bool:
        kiosk, database = self._kiosk, self._kiosk.disk.database
        now = kiosk.now().timestamp()
        moved = now - float(database.preference("clock") or 0)
        if abs(moved) > _CLOCK_SLACK_S:
            with suppress(UserError):  # a full disk is the backup's to report
                database.remember("clock", str(now))
                kiosk.clock_was_set_back |= moved < 0
        return kiosk.clock_was_set_back

    def _failed(self, cause: str) -> None:
        self._kiosk.upkeep_problem = cause
        self._home()

    def _look_after_data(self, progress: Progress) -> None:
        kiosk = self._kiosk
        now, days = kiosk.now(), kiosk.settings.retention_days
        try:
            with closing(Store(kiosk.folder)) as store:
                if days:
                    expire(store, now - timedelta(days=days), progress)
                # Also once it is empty again, so that what was deleted leaves the backups.
                someone = any(p.participant != GUEST for p in store.profiles.search("", 2))
                if someone or store.runs.newest(1) or (kiosk.folder / "backups").exists():
                    daily_backup(store, kiosk.folder, now.date(), progress)
            kiosk.upkeep_problem = ""
        except CancelledError:
            pass
        except Exception as error:  # nobody is waiting for it, so staff are told later
            log_error(kiosk.folder, error)
            note_damage(kiosk.folder, error)
            kiosk.upkeep_problem = str(error)
