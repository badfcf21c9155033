"""The retention limit and the daily backup, which run only while the home screen is up."""

import math
from contextlib import closing
from datetime import timedelta

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.progress import CancelledError, Progress
from cogkiosk.scenes.job import JobScene, Worker
from cogkiosk.scenes.menu import Menu
from cogkiosk.site.log import log_error
from cogkiosk.storage.backups import daily_backup
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.retention import compact, expire
from cogkiosk.storage.store import Store
from cogkiosk.ui.page import Page

_SETTLE_S = 0.5
_AGAIN_S = 3600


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
        if kiosk.disk.database.rebuild_due and kiosk.tidied_on != kiosk.now().date():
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
            kiosk.upkeep_problem = str(error)
