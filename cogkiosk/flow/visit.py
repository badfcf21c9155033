"""The home screen and the ways out of it."""

from functools import partial

from cogkiosk.flow.briefing import Briefing, Wishes
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.people import People
from cogkiosk.flow.review import Review, show_history
from cogkiosk.flow.running import Running
from cogkiosk.i18n.words import language_name
from cogkiosk.run.records import Run
from cogkiosk.run.scores import Result
from cogkiosk.run.task import Form, Task
from cogkiosk.scenes.chooser import choose
from cogkiosk.scenes.history import HistoryView
from cogkiosk.scenes.home import home_page
from cogkiosk.scenes.notices import confirmation
from cogkiosk.ui.canvas import Action


class Visit:
    def __init__(self, kiosk: Kiosk) -> None:
        self._kiosk = kiosk
        self._briefings: dict[Task, Briefing] = {}

    def begin(self, first: Do | None = None, only: Task | None = None) -> None:
        """Offer to resume this person's interrupted run, if any, before `first` or home."""
        kiosk, first = self._kiosk, first or self.home
        wanted = kiosk.sharing_a_card(only) if only else kiosk.tasks
        for run in kiosk.store.runs.interrupted(kiosk.profile.id):
            task = kiosk.task_named(run.test)
            if task and task in wanted and run.resumable(kiosk.now(), task):
                self._running(task).offer_resume(run, later=first)
                return
        first()

    def home(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        more = [
            Action(t("My history"), partial(show_history, kiosk, self.home, HistoryView()), "7"),
            Action(t("Language"), self._choose_language, "8"),
            Action(t("Change profile"), People(kiosk, self.begin, self.home).show, "9"),
            Action(t("Quit"), self._ask_to_quit, "Esc"),
        ]
        who = kiosk.name_of(kiosk.profile)
        kiosk.show(home_page(t, kiosk.cards, who, self._open_card, more))

    def _open_card(self, task: Task) -> None:
        self.begin(partial(self.instructions, task), only=task)

    def instructions(
        self, task: Task, wishes: Wishes | None = None, form: Form | None = None
    ) -> None:
        if task not in self._briefings:
            running = partial(self._running, task)
            self._briefings[task] = Briefing(
                self._kiosk,
                task,
                running,
                partial(self.begin, only=task),
                lambda other, form: self.instructions(other, form=form),
                self.home,
            )
        briefing = self._briefings[task]
        # Only the settings stay: the rest was about whoever was here before.
        briefing.wishes = wishes or Wishes(form or task.forms[0], briefing.wishes.typed)
        briefing.open()

    def _running(self, task: Task) -> Running:
        def show_result(run: Run, result: Result) -> None:
            t, onward = self._kiosk.t, None
            if following := self._kiosk.task_named(task.follow_up):
                label = t("Next: {test}", test=t(following.title))
                onward = Action(label, partial(self.instructions, following), "5")
            Review(self._kiosk, task, run, self.home, self.home, result, onward).show(guarded=True)

        return Running(self._kiosk, task, show_result, self.home)

    def _choose_language(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t

        def switch(code: str) -> None:
            kiosk.t = kiosk.languages.words(code)
            kiosk.store.database.remember("language", code)
            self.home()

        codes = kiosk.languages.codes
        options = [(language_name(code), partial(switch, code)) for code in codes]
        back = [Action(t("Back"), self.home, "Esc")]
        choose(t, "language", t("Language"), options, codes.index(t.code), back, kiosk.show)

    def _ask_to_quit(self) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        text = t("Your results are saved.")
        kiosk.show(confirmation(t, t("Quit cogkiosk?"), text, t("Quit"), kiosk.app.quit, self.home))
