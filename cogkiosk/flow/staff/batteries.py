"""Making and changing batteries."""

from dataclasses import replace

from cogkiosk.app import Flow
from cogkiosk.flow.battery import step_text
from cogkiosk.flow.dialogs import ask, confirm
from cogkiosk.flow.fields import ask_for_whole_number
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.set_up import save_settings
from cogkiosk.i18n.words import Words
from cogkiosk.kit.registry import all_tasks
from cogkiosk.scenes.chooser import Chooser, on_or_off
from cogkiosk.scenes.text_entry import TextEntry
from cogkiosk.site.settings import (
    FULL_SET,
    LONGEST_REST_S,
    MOST_BATTERY_TESTS,
    Battery,
    battery_title,
)
from cogkiosk.ui.canvas import Action


def edit_batteries(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    lead = t("A battery is several tests in a set order, with one report.")
    while True:
        options = [(battery.name, _edit(kiosk, battery)) for battery in kiosk.settings.batteries]
        new = Action(t("New battery"), _add(kiosk), "7")
        offered = kiosk.settings.full_set
        switch = save_settings(kiosk, full_set=not offered)
        full_set = Action(on_or_off(t, battery_title(t, FULL_SET), offered), switch, "S")
        errand = yield Chooser(
            t, "batteries", t("Batteries"), options, [new, full_set], lead=lead, per_page=6
        )
        if not errand:
            return
        yield from errand


def _add(kiosk: Kiosk) -> Flow[None]:
    t, taken = kiosk.t, ["", FULL_SET, *(battery.name for battery in kiosk.settings.batteries)]
    hint = t("Give it a name that no other battery has.")
    entry = TextEntry(t, t("New battery"), hint)
    name = yield from ask(entry, lambda name: hint if name in taken else None)
    if name and (yield from _save(kiosk, Battery(name))):
        yield from _edit(kiosk, Battery(name))


def _edit(kiosk: Kiosk, battery: Battery) -> Flow[None]:
    t = kiosk.t
    while choice := (yield _page(kiosk, battery)):
        on_home = kiosk.settings.start_with == battery.name
        if choice == "home":
            yield from save_settings(kiosk, start_with="" if on_home else battery.name)
        elif choice == "delete":
            texts = t("Delete this battery?"), t("Its results are kept."), t("Delete")
            if (yield from confirm(t, *texts)):
                kept = tuple(other for other in kiosk.settings.batteries if other != battery)
                start_with = "" if on_home else kiosk.settings.start_with
                yield from save_settings(kiosk, batteries=kept, start_with=start_with)
                return
        elif changed := (choice if isinstance(choice, Battery) else (yield from choice)):
            if not (yield from _save(kiosk, changed)):
                return
            battery = changed


def _page(kiosk: Kiosk, battery: Battery) -> Chooser:
    t, on_home = kiosk.t, kiosk.settings.start_with == battery.name
    options = [
        (
            step_text(kiosk, step),
            replace(battery, tests=tuple(s for s in battery.tests if s != step)),
        )
        for step in battery.tests
    ]
    actions = [
        Action(t("Rest: {seconds} s", seconds=battery.rest_seconds), _with_rest(t, battery), "P"),
        Action(on_or_off(t, t("On the home screen"), on_home), "home", "S"),
        Action(t("Delete"), "delete", "0"),
    ]
    if len(battery.tests) < MOST_BATTERY_TESTS:
        actions.insert(0, Action(t("Add a test"), _with_another_test(kiosk, battery), "9"))
    lead = t("The tests run in this order. Press one to take it out.")
    return Chooser(t, "battery-edit", battery.name, options, actions, lead=lead, per_page=8)


def _with_rest(t: Words, battery: Battery) -> Flow[Battery | None]:
    label = t("Rest between tests, in seconds")
    seconds = yield from ask_for_whole_number(t, label, battery.rest_seconds, 0, LONGEST_REST_S)
    return None if seconds is None else replace(battery, rest_seconds=seconds)


def _with_another_test(kiosk: Kiosk, battery: Battery) -> Flow[Battery | None]:
    t = kiosk.t
    steps = [(task.name, form.name) for task in all_tasks() for form in task.forms]
    options = [(step_text(kiosk, step), step) for step in steps if step not in battery.tests]
    step = yield Chooser(t, "battery-add", t("Add a test"), options)
    return replace(battery, tests=(*battery.tests, step)) if step else None


def _save(kiosk: Kiosk, battery: Battery) -> Flow[bool]:
    by_name = {other.name: other for other in (*kiosk.settings.batteries, battery)}
    return (yield from save_settings(kiosk, batteries=tuple(by_name.values())))
