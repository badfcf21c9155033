"""Where the kiosk stands. It is asked at the first start, and staff can change it."""

from collections.abc import Generator
from dataclasses import replace
from typing import Any

from cogkiosk.app import Flow
from cogkiosk.errors import UserError, told
from cogkiosk.flow.dialogs import confirm, tell_failure
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.modes import POLICIES, Policy
from cogkiosk.flow.pins import ask_for_new_pin
from cogkiosk.flow.preferences import languages
from cogkiosk.i18n.words import Words
from cogkiosk.scenes.menu import Menu
from cogkiosk.scenes.scene import Quit
from cogkiosk.scenes.timing_check import TimingCheck, screen_verdict_page
from cogkiosk.site.settings import Mode
from cogkiosk.site.settings_file import changes_between, write_settings
from cogkiosk.ui import theme
from cogkiosk.ui.buttons import button
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column
from cogkiosk.ui.page import Page
from cogkiosk.ui.text import Label


def mode_text(t: Words, policy: Policy) -> str:
    return t("Mode") + ": " + t(policy.title)


def save_settings(kiosk: Kiosk, **changes: Any) -> Flow[bool]:
    """Return False, after saying why, if the file could not be written."""
    changed = replace(kiosk.settings, **changes)
    try:
        write_settings(kiosk.folder, changed, kiosk.settings)
    except UserError as error:
        yield from tell_failure(kiosk.t, told(error.cause, kiosk.t))
        return False
    if edits := changes_between(kiosk.settings, changed):
        kiosk.note("settings", edits)
    kiosk.settings, kiosk.settings_problem = changed, ""
    return True


def first_start(kiosk: Kiosk) -> Flow[None]:
    while True:
        t = kiosk.t
        page = _modes_page(t, Action(t("Quit"), Quit(), "Esc"))
        mode = yield Menu(replace(page, corner=languages(kiosk), focus="1"))
        if isinstance(mode, Generator):  # A language was picked.
            yield from mode
        elif (pin := (yield from _pin_for(kiosk, mode))) is not None:
            policy = POLICIES[mode]
            usual = {"idle_seconds": policy.idle_seconds, "retention_days": policy.retention_days}
            code = t.code if policy.locked else ""
            if (
                yield from save_settings(
                    kiosk, mode=mode, pin=pin, language=code, forms=policy.usual_forms(), **usual
                )
            ):
                kiosk.restore_usual_look()
                if policy.locked:
                    yield from check_screen(kiosk)
                return


def check_screen(kiosk: Kiosk) -> Flow[None]:
    """Measure the screen. Staff may accept a less precise one, so that no visitor is asked."""
    t = kiosk.t
    while timing := (yield (check := TimingCheck(t, kiosk.app.display.imitates_vsync))):
        page = screen_verdict_page(t, timing, check.intervals, kiosk.settings.accept_less_precise)
        choice = yield Menu(page, guarded=True)
        if choice == "accept":
            yield from save_settings(kiosk, accept_less_precise=True)
        if choice != "again":
            return


def change_mode(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    while mode := (yield Menu(_modes_page(t, Action(t("Back"), key="Esc")))):
        if POLICIES[mode] is kiosk.policy or (yield from _switch_to(kiosk, mode)):
            return


def _switch_to(kiosk: Kiosk, mode: Mode) -> Flow[bool]:
    """Return False if staff think better of it."""
    t, policy = kiosk.t, POLICIES[mode]
    if (pin := (yield from _pin_for(kiosk, mode))) is None:
        return False
    texts = [t(policy.description), t("Results are kept until someone deletes them.")]
    if not policy.locked:
        texts.append(t("Anyone can then see all results and close the program."))
    if not (yield from confirm(t, mode_text(t, policy), " ".join(texts), t("Save"))):
        return False
    # One mode's retention limit must never delete another's records.
    usual = {"idle_seconds": policy.idle_seconds, "retention_days": 0}
    # What staff have chosen stays, and only the old mode's own offer goes.
    chosen = dict(kiosk.settings.forms.items() - kiosk.policy.usual_forms().items())
    forms = policy.usual_forms() | dict(sorted(chosen.items()))
    yield from save_settings(kiosk, mode=mode, pin=pin, forms=forms, **usual)
    kiosk.app.lock(kiosk.policy.locked)
    kiosk.restore_usual_look()
    return True


def _pin_for(kiosk: Kiosk, mode: Mode) -> Flow[str | None]:
    if POLICIES[mode].locked and not kiosk.policy.locked:
        return (yield from ask_for_new_pin(kiosk.t))
    return kiosk.settings.pin


def _modes_page(t: Words, *actions: Action) -> Page:
    cards = []
    for key, (mode, policy) in enumerate(POLICIES.items(), 1):
        lines = [Label(t(policy.title), theme.TITLE), Label(t(policy.description))]
        content = Column([SPRING, *lines, SPRING], 10)
        cards.append(button(Action(t(policy.title), mode, str(key)), content=content))
    lead = t("A library or clinic kiosk is locked with a staff PIN. You can change this later.")
    headline = t("Where will this computer be used?")
    return Page("set-up", headline, Column([*cards, SPRING], 18), actions, lead=lead)
