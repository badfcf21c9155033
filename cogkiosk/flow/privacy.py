"""What is kept and for how long, and a way to delete it."""

from functools import partial

from cogkiosk.flow.keeper import Keeper
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.library import Library
from cogkiosk.scenes.notices import notice
from cogkiosk.ui.canvas import Action


def show_privacy(kiosk: Kiosk, library: Library | None, keeper: Keeper, back: Do) -> None:
    t, days = kiosk.t, kiosk.settings.retention_days
    again = partial(show_privacy, kiosk, library, keeper, back)

    def delete() -> None:
        kiosk.store.profiles.delete(kiosk.profile)
        keeper.send_away()
        kiosk.tell("deleted", t("Your data has been deleted"), [backups], keeper.end_visit)

    def ask() -> None:
        if library and kiosk.unsaved:  # this visit's results join those under the code, and go too
            library.ask_for_code(ask)
        else:
            text = t("All of your results will be gone for good.")
            kiosk.confirm(t("Delete your data?"), text, t("Delete"), delete, again)

    texts = [t("This program never uses the internet. Everything stays on this computer.")]
    actions = []
    if library:
        texts.append(
            t(
                "We ask for no name. Your answers and results are erased when your visit ends, "
                "unless you keep them under a code. Staff can see and export kept results."
            )
        )
        actions.append(Action(t("Delete my kept results"), ask, "1"))
        if kiosk.unsaved and library.has_results:
            actions.append(Action(t("Finish and erase"), keeper.end_visit, "2"))
    else:
        texts.append(
            t(
                "Your answers and results are kept with your ID, and with any name or comment that "
                "staff have added. Staff can see and export them, and delete them if you ask."
            )
        )
    if days:
        texts.append(
            t.plural("Results are kept for {n} day.", "Results are kept for {n} days.", days)
        )
    else:
        texts.append(t("Results are kept until someone deletes them."))
    backups = t("Backup copies are wiped once this computer has been used on seven more days.")
    done = Action(t("Back"), back, "Esc")
    kiosk.show(notice("privacy", t("Your privacy"), [*texts, backups], done, *actions))
