"""Which tests and forms are on offer, and their settings."""

from cogkiosk.app import Flow
from cogkiosk.errors import UserError, told
from cogkiosk.flow.dialogs import tell
from cogkiosk.flow.fields import Field, edit_a_field, setting_fields
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.set_up import save_settings
from cogkiosk.kit.registry import all_tasks
from cogkiosk.kit.settings import number
from cogkiosk.kit.task import Form, Task
from cogkiosk.scenes.chooser import Chooser, Option, on_or_off
from cogkiosk.scenes.instructions import form_text


def choose_offer(kiosk: Kiosk) -> Flow[None]:
    t, tasks, place = kiosk.t, all_tasks(), -1
    while True:
        options = [
            (on_or_off(t, t(task.title), kiosk.settings.offered(task)), task) for task in tasks
        ]
        if not (task := (yield Chooser(t, "offer", t("Tests on offer"), options, current=place))):
            return
        yield from _choose_forms(kiosk, task)
        place = tasks.index(task)


def _choose_forms(kiosk: Kiosk, task: Task) -> Flow[None]:
    t, forms, place = kiosk.t, task.forms_as_offered, -1
    while True:
        offered = kiosk.settings.offered(task)
        options: list[Option] = [
            (on_or_off(t, form_text(t, kiosk.timed(task, form)), form in offered), form)
            for form in forms
        ]
        if task.setup([], t).settings:
            options.append((t("Settings"), _change_settings(kiosk, task)))
        if task.headline.has_interval:
            day_sd = _day_sd_field(kiosk, task)
            options.append((day_sd.summary, _change_day_sd(kiosk, task, day_sd)))
        if not (choice := (yield Chooser(t, "offer-test", t(task.title), options, current=place))):
            return
        if isinstance(choice, Form):
            names = tuple(form.name for form in forms if (form in offered) != (form is choice))
            yield from save_settings(kiosk, forms={**kiosk.settings.forms, task.name: names})
            place = forms.index(choice)
        else:
            yield from choice
            place = -1


def _day_sd_field(kiosk: Kiosk, task: Task) -> Field:
    t, headline = kiosk.t, task.headline
    hint = t(
        "How much one person’s score varies between days, from 0 to {most}. The usual value is "
        "{usual}.",
        most=t.plain_number(headline.most_day_sd),
        usual=t.plain_number(headline.day_sd),
    )
    label = t("Day-to-day SD, in log units") if headline.in_logs else t("Day-to-day SD")
    in_force = kiosk.settings.day_sds.get(task.name, headline.day_sd)
    return Field("day_sd", label, hint, t.plain_number(in_force), number(0, headline.most_day_sd))


def _change_day_sd(kiosk: Kiosk, task: Task, field: Field) -> Flow[None]:
    if (text := (yield from field.edit(kiosk.t))) is not None:
        day_sds = {**kiosk.settings.day_sds, task.name: field.check(text)}
        yield from save_settings(kiosk, day_sds=day_sds)


def _change_settings(kiosk: Kiosk, task: Task) -> Flow[None]:
    t, place = kiosk.t, 0
    try:
        setup = task.setup(kiosk.site_files(task), t)
    except UserError as error:
        yield from tell(t, "failed", t("The test cannot start"), told(error.cause, t))
        return
    while True:
        typed = kiosk.settings.typed
        fields = setting_fields(setup.settings, own := typed.get(task.name, {}))
        if not (
            edit := (yield from edit_a_field(t, "test-settings", t(task.title), fields, place))
        ):
            return
        place, name, text = edit
        yield from save_settings(kiosk, typed={**typed, task.name: {**own, name: text}})
