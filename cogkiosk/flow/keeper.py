"""Locks the kiosk, and leaves nothing of one visit for the next."""

from functools import partial

from cogkiosk.display.events import WindowEvent
from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import NOBODY, Do, Kiosk
from cogkiosk.scenes.countdown import IdleWarning
from cogkiosk.scenes.notices import notice
from cogkiosk.scenes.trial import TrialScene
from cogkiosk.site.log import log_error
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.rescue import note_damage
from cogkiosk.storage.store import Store
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.look import Look
from cogkiosk.ui.page import Page

WARNING_S = 30


class Keeper:
    def __init__(self, kiosk: Kiosk, home: Do) -> None:
        self._kiosk, self._home = kiosk, home
        self._first_language = kiosk.t

    @property
    def idle_seconds(self) -> float:
        return self._kiosk.settings.idle_seconds

    @property
    def is_clean(self) -> bool:
        """Whether a reset would change nothing."""
        kiosk = self._kiosk
        nobody = not kiosk.unsaved.runs.newest(1) if kiosk.unsaved else kiosk.profile == NOBODY
        as_set = kiosk.t.code == self._language() and kiosk.app.look == Look()
        return nobody and as_set and not kiosk.staff

    def apply_mode(self) -> None:
        app, locked = self._kiosk.app, self._kiosk.settings.locked
        app.keeper = self if locked else None
        app.display.lock(locked)

    def send_away(self, *, for_staff: bool = False) -> None:
        """Forget who is here. A locked kiosk does it without the disk, which may have failed."""
        kiosk = self._kiosk
        unsaved, kiosk.unsaved, kiosk.staff, kiosk.profile = kiosk.unsaved, None, for_staff, NOBODY
        kiosk.app.display.audio.close()
        if unsaved:
            unsaved.close()
        if kiosk.settings.mode == "library" and not for_staff:
            kiosk.unsaved = Store(None)
            kiosk.profile = kiosk.unsaved.profiles.find_or_add(GUEST)
        elif not kiosk.settings.locked:
            kiosk.use_profile(kiosk.disk.database.preference("participant"))

    def admit_staff(self) -> None:
        self.send_away(for_staff=True)
        self._restore_usual()

    def end_visit(self) -> None:
        self.send_away()
        self._restore_usual()
        self._home()

    def _restore_usual(self) -> None:
        kiosk = self._kiosk
        if kiosk.settings.locked:
            kiosk.t, kiosk.app.look = kiosk.languages.words(self._language()), Look()

    def idle(self) -> None:
        app = self._kiosk.app
        if app.scene.name == "home" and self.is_clean:
            return
        if isinstance(app.scene, TrialScene):
            app.scene.handle(WindowEvent(app.display.now(), "focus lost"))  # which pauses it
        warning = partial(self._warning, partial(app.show, app.scene))
        app.show(IdleWarning(warning, WARNING_S, self.end_visit))

    def failed(self, error: Exception) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        log_error(kiosk.folder, error)
        note_damage(kiosk.folder, error)
        if isinstance(error, UserError):
            kiosk.storage_problem = str(error)
        self.send_away()
        texts = [t("The visit had to end. Please tell the staff if this happens again.")]
        kiosk.tell("apology", t("Sorry, something went wrong"), texts, self.end_visit)

    def _language(self) -> str:
        kiosk = self._kiosk
        chosen = kiosk.settings.language
        return chosen if chosen in kiosk.languages.codes else self._first_language.code

    def _warning(self, stay: Do, seconds: int) -> Page:
        t = self._kiosk.t
        texts = [t("This visit ends in {seconds} s.", seconds=seconds)]
        if self._kiosk.unsaved:
            texts.append(t("Results that are not kept under a code are then erased."))
        here, new = (
            Action(t("I am here"), stay, "Esc"),
            Action(t("I am someone new"), self.end_visit, "0"),
        )
        return notice("idle", t("Are you still there?"), texts, here, new)
