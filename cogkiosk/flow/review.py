"""Looking at results: a run, its details, and History."""

from dataclasses import replace
from functools import partial

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.listening import Listening
from cogkiosk.run.records import Run, scored_rows
from cogkiosk.run.report import Report
from cogkiosk.run.scores import Result
from cogkiosk.run.task import Task
from cogkiosk.scenes.details import details_page
from cogkiosk.scenes.history import HistoryView, history_page
from cogkiosk.scenes.notices import confirmation
from cogkiosk.scenes.result import result_page, unfinished_page
from cogkiosk.scenes.text_entry import TextEntry
from cogkiosk.ui.canvas import Action


def show_history(kiosk: Kiosk, home: Do, view: HistoryView) -> None:
    def open_run(run: Run, view: HistoryView) -> None:
        if task := kiosk.task_named(run.test):
            Review(kiosk, task, run, home, back=partial(show_history, kiosk, home, view)).show()

    who, runs = kiosk.name_of(kiosk.profile), kiosk.store.runs.of(kiosk.profile.id)
    change = partial(show_history, kiosk, home)
    kiosk.show(history_page(kiosk.t, who, kiosk.tasks, runs, view, change, open_run, home))


class Review:
    """One run's pages. `back` leads to wherever it was opened from."""

    def __init__(
        self,
        kiosk: Kiosk,
        task: Task,
        run: Run,
        home: Do,
        back: Do,
        result: Result | None = None,
        onward: Action | None = None,
    ) -> None:
        self._kiosk, self._task, self._run = kiosk, task, run
        self._home, self._back, self._result = home, back, result
        self._onward = [onward] if onward else []

    def show(self, *, guarded: bool = False) -> None:
        t, task, run = self._kiosk.t, self._task, self._run
        delete, done = Action(t("Delete"), self._ask_to_delete, "4"), Action(t("Done"), self._back)
        if not run.finished:
            self._kiosk.show(unfinished_page(t, task, run, delete, done))
            return
        if self._result is None:
            attempts = self._kiosk.store.runs.attempts(run)
            self._result = task.analysis().score(scored_rows(attempts))
        report = task.analysis().report(self._result, t)
        history = partial(show_history, self._kiosk, self._home, HistoryView(run.test, like=run))
        actions = [
            Action(t("Details"), partial(self._details, report, 0, 0), "1"),
            Action(t("History"), history, "2"),
            Action(t("Tag"), self._ask_for_tag, "3"),
            delete,
            *self._onward,
        ]
        if task.speech and self._kiosk.store.runs.recorded(run):
            listening = Listening(self._kiosk, task, task.speech, run, self._show_amended)
            actions.append(Action(t("Recordings"), listening.show, "6"))
        page = result_page(t, task, run, self._result, report, actions, done)
        self._kiosk.show(page, guarded=guarded)

    def _show_amended(self, run: Run) -> None:
        self._run, self._result = run, None
        self.show()

    def _details(self, report: Report, tab: int, chart: int) -> None:
        kiosk, run = self._kiosk, self._run
        attempts, choose = kiosk.store.runs.attempts(run), partial(self._details, report)
        kiosk.show(
            details_page(kiosk.t, self._task, run, attempts, report, tab, chart, choose, self.show)
        )

    def _ask_for_tag(self) -> None:
        def save(tag: str) -> None:
            self._run = replace(self._run, tag=tag)
            self._kiosk.store.runs.save(self._run)
            self.show()

        t = self._kiosk.t
        lead = t("A few words to remember it by, such as “while repeating a word”.")
        self._kiosk.app.show(TextEntry(t, t("Tag this run"), lead, self._run.tag, save, self.show))

    def _ask_to_delete(self) -> None:
        def delete() -> None:
            self._kiosk.store.runs.delete(self._run)
            self._back()

        t = self._kiosk.t
        text = t("Its result and answers will be gone for good.")
        page = confirmation(t, t("Delete this run?"), text, t("Delete"), delete, self.show)
        self._kiosk.show(page, guarded=True)  # a double tap must not confirm
