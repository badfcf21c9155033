"""The way in, and the first page."""

from functools import partial

from cogkiosk.flow.keeper import Keeper
from cogkiosk.flow.kiosk import NOBODY, Do, Kiosk
from cogkiosk.flow.pins import ask_for_pin
from cogkiosk.flow.staff.batteries import Batteries
from cogkiosk.flow.staff.checks import Checks
from cogkiosk.flow.staff.offer import Offer
from cogkiosk.flow.staff.options import Options
from cogkiosk.flow.staff.participants import HandOver, Participants
from cogkiosk.flow.staff.results import show_results
from cogkiosk.flow.staff.transfer import Transfer
from cogkiosk.flow.upkeep import CLOCK_SET_BACK
from cogkiosk.scenes.chooser import Option, choose
from cogkiosk.site.throttle import Throttle
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.text import Label


class Staff:
    def __init__(self, kiosk: Kiosk, keeper: Keeper, hand_over: HandOver) -> None:
        self._kiosk, self._keeper, self._hand_over = kiosk, keeper, hand_over
        self._throttle = Throttle(kiosk.disk.database, "pin")

    def unlock(self, back: Do) -> None:
        ask_for_pin(self._kiosk, self._throttle, self._enter, back)

    def _enter(self) -> None:
        kiosk = self._kiosk
        participant = kiosk.profile if kiosk.settings.mode == "clinic" else NOBODY
        self._keeper.admit_staff()
        if participant == NOBODY:
            self.show()
        else:
            Participants(kiosk, self._hand_over, self.show).open(participant)

    def show(self) -> None:
        kiosk, t, back = self._kiosk, self._kiosk.t, self.show
        transfer = Transfer(kiosk, back)
        options: list[Option] = [
            (t("All results"), partial(show_results, kiosk, back)),
            (t("Export"), transfer.choose_format),
            (t("Backup and merge"), transfer.backups),
            (t("Tests on offer"), Offer(kiosk, back).show),
            (t("Check this computer"), Checks(kiosk, back).show),
            (t("Kiosk settings"), Options(kiosk, self._keeper, back).show),
        ]
        if kiosk.settings.mode != "library":
            options.insert(0, (t("Participants"), Participants(kiosk, self._hand_over, back).show))
            options.insert(5, (t("Batteries"), Batteries(kiosk, back).show))
        problems = {
            t(
                "The settings file has a fault, so the last good settings are in use."
            ): kiosk.settings_problem,
            t("The automatic backup failed."): kiosk.upkeep_problem,
            t("Check the clock") + ":": t(CLOCK_SET_BACK) * kiosk.clock_was_set_back,
            t("A visitor met an error."): kiosk.storage_problem,
        }
        notes = [
            Label(f"{what} {why[-300:]}", theme.WARNING) for what, why in problems.items() if why
        ]
        locked = kiosk.settings.locked
        actions = [Action(t("Lock") if locked else t("Back"), self._keeper.end_visit, "Esc")]
        if locked:
            actions.append(Action(t("Quit"), partial(self.ask_to_quit, back), "0"))
        headline = t("Staff") if locked else t("Manage")
        choose(t, "staff", headline, options, -1, actions, kiosk.show, 8, notes)

    def ask_to_quit(self, back: Do) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        text = t("Your results are saved.")
        kiosk.confirm(t("Quit cogkiosk?"), text, t("Quit"), kiosk.app.quit, back)
