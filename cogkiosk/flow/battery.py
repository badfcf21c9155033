"""Several tests in a set order, with rests between them and one report at the end."""

import uuid
from functools import partial

from cogkiosk.app import Flow
from cogkiosk.flow import library, preferences
from cogkiosk.flow.briefing import NextRun
from cogkiosk.flow.dialogs import confirm
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.presence import Role
from cogkiosk.flow.results import show_overview, thank
from cogkiosk.flow.starting import offer_to_resume
from cogkiosk.flow.test import take_test
from cogkiosk.kit.registry import task_named
from cogkiosk.run.records import Sitting
from cogkiosk.scenes.battery import battery_page, rest_page
from cogkiosk.scenes.countdown import Countdown
from cogkiosk.scenes.home import duration_text
from cogkiosk.scenes.menu import Menu
from cogkiosk.scenes.scene import VisitOver
from cogkiosk.site.settings import Battery, Step
from cogkiosk.ui.canvas import Action


def take_battery(
    kiosk: Kiosk, battery: Battery, sitting: Sitting | None, *, rest_first: bool = False
) -> Flow[None]:
    """Progress is read from the stored runs, so that a sitting can go on after a crash."""
    sitting = sitting or Sitting(str(uuid.uuid4()), battery.name, len(battery.tests))
    kiosk.count_visit()
    skipped: list[tuple[str, str]] = []
    rest = rest_first
    while True:
        t, runs = kiosk.t, kiosk.store.runs.of(kiosk.profile.id)
        undone = battery.steps_left(sitting, runs)
        if not (left := [step for step in undone if step not in skipped]):
            break
        labels = {step: step_text(kiosk, step) for step in battery.tests}
        if rest and battery.rest_seconds:
            choice = yield Countdown(
                partial(rest_page, t, battery, labels, undone, left), battery.rest_seconds
            )
        else:
            page = battery_page(t, battery, labels, undone, left, preferences.actions(kiosk))
            choice = yield Menu(page, guarded=True)
        rest = False
        if choice == "start":
            rest = yield from _take_step(kiosk, sitting, *left[0])
        elif choice == "skip":
            skipped.append(left[0])
        elif choice == "stop":
            texts = (
                t("Stop all the tests?"),
                t("You keep the results that you have. The remaining tests are left out."),
            )
            if (yield from confirm(t, *texts, t("Stop all the tests"))):
                break
        elif choice:
            yield from choice
    if any(run.sitting == sitting for run in runs):
        yield from _show_results(kiosk, sitting) if kiosk.shows_results else thank(kiosk.t)


def _show_results(kiosk: Kiosk, sitting: Sitting) -> Flow[None]:
    t, owner = kiosk.t, kiosk.profile.id
    if not kiosk.policy.locked:
        yield from show_overview(kiosk, owner, sitting, way_out=Action(t("Done")))
        return
    another, finish = Action(t("Another test"), key="Esc"), Action(t("Finish"), True)
    if (yield from show_overview(kiosk, owner, sitting, [another], finish)):
        if kiosk.present.role is not Role.VISITOR:
            raise VisitOver
        yield from library.what_next(kiosk)


def _take_step(kiosk: Kiosk, sitting: Sitting, test: str, form: str) -> Flow[bool]:
    """Return True if the test was finished."""
    task = task_named(test)
    resumed = yield from offer_to_resume(kiosk, [task], (sitting, test, form))
    start = resumed or NextRun.as_usual(kiosk, task, task.form(form), sitting)
    return bool((yield from take_test(kiosk, start)))


def step_text(kiosk: Kiosk, step: Step) -> str:
    t, task = kiosk.t, task_named(step[0])
    form = kiosk.timed(task, task.form(step[1]))
    return " · ".join(
        filter(None, [t(task.title), task.form_label(form.name, t), duration_text(t, form)])
    )
