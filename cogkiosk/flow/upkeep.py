"""The retention limit, the daily backup and a look at the clock."""

from contextlib import closing, suppress
from datetime import timedelta

from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.i18n.words import msg
from cogkiosk.progress import CancelledError, Progress
from cogkiosk.site.log import log_error
from cogkiosk.storage.backups import daily_backup, daily_backups
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.rescue import note_damage
from cogkiosk.storage.retention import expire
from cogkiosk.storage.store import Store

CLOCK_SET_BACK = msg(
    "The computer's clock has gone back. If it is wrong now, new results get wrong dates."
)
_CLOCK_SLACK_S = 600


def check_clock(kiosk: Kiosk) -> None:
    database, now = kiosk.disk.database, kiosk.now().timestamp()
    moved = now - float(database.preference("clock") or 0)
    if abs(moved) > _CLOCK_SLACK_S:
        with suppress(UserError):  # a full disk is the backup's to report
            database.remember("clock", str(now))
            kiosk.clock_was_set_back |= moved < 0


def look_after_data(kiosk: Kiosk, progress: Progress) -> None:
    """For a thread of its own."""
    now, days = kiosk.now(), kiosk.settings.retention_days
    try:
        with closing(Store(kiosk.folder)) as store:
            if days:
                expire(store, now - timedelta(days=days), progress)
            # Also once it is empty again, so that what was deleted leaves the backups.
            someone = any(p.participant != GUEST for p in store.profiles.search("", 2))
            if someone or store.runs.newest(1) or daily_backups(kiosk.folder):
                daily_backup(store, kiosk.folder, now.date(), progress)
        kiosk.upkeep_problem = ""
    except CancelledError:
        pass
    except Exception as error:  # nobody is waiting for it, so staff are told later
        log_error(kiosk.folder, error)
        note_damage(kiosk.folder, error)
        kiosk.upkeep_problem = str(error)
