"""Where the kiosk stands: asked at the first start, and changed by staff."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.pins import ask_for_new_pin
from cogkiosk.i18n.words import Words, msg
from cogkiosk.site.settings import Mode, Settings, first_settings
from cogkiosk.site.settings_file import write_settings
from cogkiosk.ui import theme
from cogkiosk.ui.buttons import button
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column
from cogkiosk.ui.page import Page
from cogkiosk.ui.text import Label

MODES: dict[Mode, tuple[str, str]] = {
    "personal": (msg("Personal"), msg("For your own computer. Each profile keeps its history.")),
    "library": (
        msg("Library"),
        msg("Visitors give no name. Results are erased unless they are kept under a code."),
    ),
    "clinic": (
        msg("Clinic"),
        msg("Staff choose who is tested. Each participant sees only their own results."),
    ),
}


def mode_text(t: Words, mode: Mode) -> str:
    return t("Mode") + ": " + t(MODES[mode][0])


def save_settings(kiosk: Kiosk, settings: Settings, then: Do, back: Do) -> None:
    try:
        write_settings(kiosk.folder, settings, kiosk.settings)
    except UserError as error:
        kiosk.failed([str(error)], back)
    else:
        kiosk.settings, kiosk.settings_problem = settings, ""
        then()


def first_start(kiosk: Kiosk, then: Do, choose_language: Callable[[Do], None]) -> None:
    t, again = kiosk.t, partial(first_start, kiosk, then, choose_language)

    def save(mode: Mode, pin: str) -> None:
        save_settings(kiosk, first_settings(mode, pin, t.code), then, again)

    language = Action(t("Language"), partial(choose_language, again), "8")
    _choose_mode(kiosk, save, again, language, Action(t("Quit"), kiosk.app.quit, "Esc"))


def change_mode(kiosk: Kiosk, then: Do, back: Do) -> None:
    def save(mode: Mode, pin: str) -> None:
        t, usual = kiosk.t, first_settings(mode, pin, "")
        if mode == kiosk.settings.mode:
            back()
            return
        # One mode's retention limit must never delete another's records.
        changes: dict[str, Any] = {"idle_seconds": usual.idle_seconds, "retention_days": 0}
        changed = replace(kiosk.settings, mode=mode, pin=pin, **changes)
        texts = [t(MODES[mode][1]), t("Results are kept until someone deletes them.")]
        if mode == "personal":
            texts.append(t("Anyone can then see all results and close the program."))
        do = partial(save_settings, kiosk, changed, then, back)
        kiosk.confirm(mode_text(t, mode), " ".join(texts), t("Save"), do, back)

    _choose_mode(kiosk, save, back, Action(kiosk.t("Back"), back, "Esc"))


def _choose_mode(
    kiosk: Kiosk, save: Callable[[Mode, str], None], back: Do, *actions: Action
) -> None:
    t = kiosk.t

    def pick(mode: Mode) -> None:
        if mode == "personal" or kiosk.settings.locked:
            save(mode, kiosk.settings.pin)
        else:
            ask_for_new_pin(kiosk, partial(save, mode), back)

    cards = [
        button(
            Action(t(title), partial(pick, mode), str(key)),
            content=Column([SPRING, Label(t(title), theme.TITLE), Label(t(text)), SPRING], 10),
        )
        for key, (mode, (title, text)) in enumerate(MODES.items(), 1)
    ]
    lead = t("A library or clinic kiosk is locked with a staff PIN. You can change this later.")
    headline = t("Where does this computer stand?")
    kiosk.show(Page("set-up", headline, Column([*cards, SPRING], 18), actions, lead=lead))
