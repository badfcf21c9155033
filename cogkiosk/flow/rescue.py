"""What the kiosk shows in place of home when its history is damaged."""

import math
from datetime import datetime, time
from functools import partial
from pathlib import Path

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.pins import ask_for_pin
from cogkiosk.scenes.notices import notice
from cogkiosk.site.log import log_error
from cogkiosk.site.throttle import Throttle
from cogkiosk.storage.rescue import day_of, newest_sound_backup, set_aside
from cogkiosk.ui.canvas import Action


class Rescue:
    """Its kiosk has an empty store. On a locked one, every way on needs the PIN."""

    idle_seconds = math.inf

    def __init__(self, kiosk: Kiosk, folder: Path) -> None:
        self.mended = False
        self._kiosk, self._folder = kiosk, folder
        self._backup = newest_sound_backup(folder)
        self._throttle = Throttle(kiosk.disk.database, "pin")
        kiosk.app.keeper = self if kiosk.settings.locked else None
        kiosk.app.display.lock(kiosk.settings.locked)

    def show(self) -> None:
        t = self._kiosk.t
        texts = [t("It will be set aside, and not deleted, so that an expert can try to mend it.")]
        anew = t("Start an empty history"), self._guarded(partial(self._replace, None))
        actions = [Action(t("Quit"), self._guarded(self._kiosk.app.quit), "Esc")]
        if self._backup:
            day = t.day(datetime.combine(day_of(self._backup), time()))
            texts.append(
                t("The newest backup is from {day}. Later changes are not in it.", day=day)
            )
            primary = Action(
                t("Use the backup"), self._guarded(partial(self._replace, self._backup))
            )
            actions.append(Action(*anew, "1"))
        else:
            texts.append(t("There is no automatic backup. One of your own can be merged in later."))
            primary = Action(*anew)
        self._kiosk.show(
            notice("rescue", t("The history file is damaged"), texts, primary, *actions)
        )

    def idle(self) -> None:
        """Nothing private is on the screen, so it may wait for ever."""

    def failed(self, error: Exception) -> None:
        log_error(self._folder, error)
        self._kiosk.failed([str(error)], self.show)

    def _guarded(self, do: Do) -> Do:
        kiosk = self._kiosk
        locked = kiosk.settings.locked
        return partial(ask_for_pin, kiosk, self._throttle, do, self.show) if locked else do

    def _replace(self, backup: Path | None) -> None:
        aside, self.mended = set_aside(self._folder, backup), True
        t = self._kiosk.t
        self._kiosk.tell(
            "rescued", t("The damaged file is here"), [str(aside)], self._kiosk.app.quit
        )
