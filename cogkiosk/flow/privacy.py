"""What is kept and for how long, and a way to delete it."""

from cogkiosk.app import Flow
from cogkiosk.flow import library
from cogkiosk.flow.dialogs import confirm, tell
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.presence import Role
from cogkiosk.i18n.words import msg
from cogkiosk.scenes.menu import Menu
from cogkiosk.scenes.notices import notice
from cogkiosk.scenes.scene import VisitOver
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.page import Page

_BACKUPS = msg("Backup copies are wiped once this computer has been used on seven more days.")


def show_privacy(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    while (yield Menu(_page(kiosk))):
        # This visit's results join those under the code, and are deleted with them.
        if kiosk.unsaved and not (yield from library.ask_for_code(kiosk)):
            continue
        text = t("All of your results will be gone for good.")
        if (yield from confirm(t, t("Delete your data?"), text, t("Delete"))):
            kiosk.store.profiles.delete(kiosk.profile)
            kiosk.send_away()
            yield from tell(t, "deleted", t("Your data has been deleted"), t(_BACKUPS))
            raise VisitOver


def _page(kiosk: Kiosk) -> Page:
    t, days = kiosk.t, kiosk.settings.retention_days
    texts = [t("This program never uses the internet. Everything stays on this computer.")]
    texts[0] += " " + t("It counts visits by month, with nothing about who came.")
    actions = []
    if kiosk.present.role is Role.VISITOR:
        texts.append(
            t(
                "We ask for no name. Your answers and results are erased when your visit ends, "
                "unless you keep them under a code. Staff can see and export kept results."
            )
        )
        actions.append(Action(t("Delete my kept results"), True, "1"))
        if kiosk.unsaved and library.has_results(kiosk):
            actions.append(Action(t("Finish and erase"), VisitOver(), "2"))
    else:
        texts.append(
            t(
                "Your answers and results are kept with your ID, and with any name or details that "
                "staff have added. Staff can see and export them, and delete them if you ask."
            )
        )
    if days:
        texts.append(
            t.plural("Results are kept for {n} day.", "Results are kept for {n} days.", days)
        )
    else:
        texts.append(t("Results are kept until someone deletes them."))
    back = Action(t("Back"), key="Esc")
    return notice("privacy", t("Your privacy"), [*texts, t(_BACKUPS)], back, *actions)
