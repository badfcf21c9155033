"""A library visitor keeps results under a code, comes back with it, or leaves nothing behind."""

from collections.abc import Callable

from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.pins import wait_text
from cogkiosk.run.records import Profile
from cogkiosk.scenes.notices import notice
from cogkiosk.scenes.number_entry import NumberEntry
from cogkiosk.site.pins import CODE_LENGTH, grouped, hash_code, is_code, new_code
from cogkiosk.site.throttle import Throttle
from cogkiosk.storage.merge import adopt
from cogkiosk.ui import theme
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import SPRING, Column
from cogkiosk.ui.page import Page
from cogkiosk.ui.shapes import Card
from cogkiosk.ui.text import Label, paragraphs


class Library:
    def __init__(self, kiosk: Kiosk, home: Do, end_visit: Do) -> None:
        self._kiosk, self._home, self._end_visit = kiosk, home, end_visit
        self._throttle = Throttle(kiosk.disk.database, "code")

    @property
    def has_results(self) -> bool:
        return not self._kiosk.unsaved or bool(self._kiosk.unsaved.runs.newest(1))

    def what_next(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        another = Action(t("Another test"), self._home, "Esc")
        if not self.has_results:
            self._home()
            return
        if kiosk.unsaved:
            texts = [
                t("When you finish, your results are erased."),
                t("To see them again another day, keep them under a code. No name is needed."),
            ]
            primary = another  # a second Enter after the result must neither store nor erase
            actions = [
                Action(t("Keep and get a code"), self._keep, "1"),
                Action(t("I have a code"), lambda: self.ask_for_code(self.what_next), "2"),
                Action(t("Finish and erase"), self._end_visit, "0"),
            ]
        else:
            texts = [t("Your results are kept under your code. Finish before you walk away.")]
            primary, actions = Action(t("Finish"), self._end_visit), [another]
        kiosk.show(notice("what-next", t("What next?"), texts, primary, *actions), guarded=True)

    def ask_for_code(self, then: Callable[[], None]) -> None:
        kiosk, t, throttle = self._kiosk, self._kiosk.t, self._throttle

        def check(code: str) -> str | None:
            if not is_code(code):
                return t("A digit is wrong or missing. Check the code.")
            if seconds := throttle.wait_s(kiosk.now()):
                return wait_text(t, seconds)
            throttle.trying(kiosk.now())
            if not (profile := kiosk.disk.profiles.by_code(hash_code(code))):
                return t("No results are kept under this code.")
            throttle.succeeded()
            if self._become(lambda: profile):
                then()
            return None

        lead = t("Type the {n} digits that you were given.", n=CODE_LENGTH)
        if self.has_results:
            lead += " " + t("The results of this visit are added to your history.")
        headline = t("Your history code")
        kiosk.app.show(NumberEntry(t, headline, lead, check, self._home, CODE_LENGTH, secret=False))

    def _keep(self) -> None:
        kiosk, t, code = self._kiosk, self._kiosk.t, new_code()
        if not self._become(lambda: kiosk.disk.profiles.add_visitor(hash_code(code))):
            return
        texts = [
            t("Write it down or take a photo. It is shown only now, and staff cannot look it up."),
            t("Next time, choose My history and type it. Anyone who has it can see your results."),
        ]
        number = Label(grouped(code), theme.NUMBER._replace(size=96), "centre")
        body = Column([Card(Column([number, paragraphs(texts)]), 40, 40), SPRING], 0)
        done = Action(t("I have noted it"), self.what_next)
        kiosk.show(Page("new-code", t("Your history code"), body, (), done), guarded=True)

    def _become(self, owner: Callable[[], Profile]) -> bool:
        """If the disk fails, the visit goes on, so that its results can still be taken away."""
        kiosk, t = self._kiosk, self._kiosk.t
        try:
            profile = owner()
            if kiosk.unsaved:
                adopt(kiosk.unsaved, kiosk.disk, profile)
                kiosk.unsaved.close()
        except UserError as error:
            kiosk.storage_problem = str(error)
            texts = [t("Your results could not be kept. You can still take them with you.")]
            kiosk.failed(texts, self._home)
            return False
        kiosk.unsaved, kiosk.profile = None, profile
        return True
