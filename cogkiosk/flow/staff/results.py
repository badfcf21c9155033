"""Everyone's runs, newest first."""

from functools import partial

from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.review import Review
from cogkiosk.scenes.chooser import choose, paging
from cogkiosk.ui.canvas import Action

_PER_PAGE = 8


def show_results(kiosk: Kiosk, back: Do, page: int = 0) -> None:
    t, turn_to = kiosk.t, partial(show_results, kiosk, back)
    runs, here = kiosk.disk.runs.newest(_PER_PAGE + 1, page * _PER_PAGE), partial(turn_to, page)
    options = []
    for run in runs[:_PER_PAGE]:
        if task := kiosk.task_named(run.test):
            who = kiosk.disk.profiles.by_id(run.profile).participant
            label = " · ".join([t.day(run.started), t(task.title), who])
            options.append((label, Review(kiosk, task, run, here, here).show))
    actions = [Action(t("Back"), back, "Esc"), *paging(t, page, len(runs) > _PER_PAGE, turn_to)]
    lead = "" if runs else t("No results yet")
    choose(t, "results", t("All results"), options, -1, actions, kiosk.show, _PER_PAGE, lead=lead)
