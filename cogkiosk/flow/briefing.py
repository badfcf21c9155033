"""A test's instructions, where the person may also pick another form or change its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from cogkiosk.app import Flow
from cogkiosk.errors import UserError, told
from cogkiosk.flow.fields import Field, edit_a_field, not_empty, setting_fields
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.kit.settings import Setup
from cogkiosk.kit.task import Form, Task
from cogkiosk.run.records import MAX_COMMENT_LENGTH, Sitting
from cogkiosk.scenes.chooser import Chooser
from cogkiosk.scenes.instructions import form_text, instructions_page
from cogkiosk.scenes.menu import Menu
from cogkiosk.scenes.run_notices import RunNotices
from cogkiosk.site.study import StudyVisit
from cogkiosk.storage.profiles import GUEST
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.page import Page


@dataclass
class NextRun:
    """What has been chosen so far for a run that has not begun."""

    task: Task
    form: Form
    typed: dict[str, str] = field(default_factory=dict)  # These are the test's settings, as text.
    comment: str = ""
    sitting: Sitting | None = None
    visit: StudyVisit | None = None
    must_practise: bool = False
    # These two are typed under Settings, in either order, and applied together at the start.
    participant: str | None = None
    name: str | None = None
    practise: bool = True
    needs_lesson: bool = False  # The last run gave no number, so the lesson is offered first.
    setup: Setup = field(default_factory=Setup)

    @classmethod
    def as_usual(cls, kiosk: Kiosk, task: Task, form: Form, sitting: Sitting | None = None) -> Self:
        """It has the settings that were last typed for the test, if this person may use them."""
        typed = kiosk.typed_settings.setdefault(task, {}) if kiosk.trusted else {}
        return cls(task, form, typed, sitting=sitting)

    def settings_in_force(self, kiosk: Kiosk) -> dict[str, str]:
        """This form's settings: the site's, then the visit's, and the typed ones on top."""
        typed = {**kiosk.settings.typed.get(self.task.name, {}), **self.of_visit, **self.typed}
        return {s.name: typed[s.name] for s in self.setup.settings if s.name in typed}

    @property
    def of_visit(self) -> Mapping[str, str]:
        return self.visit.settings.get(self.task.name, {}) if self.visit else {}

    def who(self, kiosk: Kiosk) -> tuple[str | None, str]:
        """The ID and name to run as. Guest never has a name, so a name means another profile."""
        participant, name = self.participant or kiosk.profile.participant, self.name or ""
        return None if name and participant == GUEST else participant, name


def brief(kiosk: Kiosk, wanted: NextRun) -> Flow[bool]:
    """Show the instructions, and fill in `wanted`. Return False if the person goes back."""
    loaded = yield from _load_setup(kiosk, wanted)
    while loaded and (choice := (yield Menu(_instructions(kiosk, wanted)))) is not None:
        if isinstance(choice, bool):
            wanted.practise = choice
            return True
        if (yield from choice):  # Another form was picked, which has other settings.
            loaded = yield from _load_setup(kiosk, wanted)
    return False


def _load_setup(kiosk: Kiosk, wanted: NextRun) -> Flow[bool]:
    task, t = wanted.task, kiosk.t
    try:
        wanted.setup = task.setup(kiosk.site_files(task), t).of_form(wanted.form.name)
    except UserError as error:
        yield Menu(RunNotices(t, t(task.title)).refusal(told(error.cause, t)))
        return False
    return True


def _instructions(kiosk: Kiosk, wanted: NextRun) -> Page:
    t, task, form = kiosk.t, wanted.task, wanted.form
    options = [Action(t("Back"), key="Esc")]
    start, learn = t("Start the test"), t("Show me how")
    if wanted.must_practise:
        primary = Action(learn, True)
    elif _has_taken(kiosk, wanted) and not wanted.needs_lesson:
        primary = Action(start, False)
        options.append(Action(learn, True, "1"))
    else:
        primary = Action(learn, True)
        if kiosk.unsaved or wanted.needs_lesson:  # Without a code, earlier visits are unknown.
            options.append(Action(t("I have taken it before"), False, "1"))
    if len(kiosk.offers(task)) > 1 and not (wanted.sitting or wanted.visit):
        options.append(Action(t("Other versions"), _choose_form(kiosk, wanted), "2"))
    if wanted.setup.settings and kiosk.trusted and not wanted.sitting:
        options.append(Action(t("Settings"), _change_settings(kiosk, wanted), "3"))
    timed = kiosk.timed(task, form, {**wanted.of_visit, **wanted.typed})
    return instructions_page(t, task, timed, options, primary)


def _has_taken(kiosk: Kiosk, wanted: NextRun) -> bool:
    task, form = wanted.task, wanted.form
    person = kiosk.store.profiles.existing(*wanted.who(kiosk))
    # Forms that share their practice count as one, so nobody has to sit through it twice.
    alike = [form.name] if form.practice else [f.name for f in task.forms if not f.practice]
    taken = person and any(kiosk.store.runs.has_taken(person.id, task.name, f) for f in alike)
    return bool(taken) and not kiosk.simulated


def _choose_form(kiosk: Kiosk, wanted: NextRun) -> Flow[bool]:
    t, offers, chosen = kiosk.t, kiosk.offers(wanted.task), (wanted.task, wanted.form)
    several_tests = len({task for task, _ in offers}) > 1
    options = [
        (
            " · ".join([t(task.title)] * several_tests + [form_text(t, kiosk.timed(task, form))]),
            (task, form),
        )
        for task, form in offers
    ]
    notes = [t(form.purpose) for _, form in offers]
    current = offers.index(chosen) if chosen in offers else -1
    lead = "" if several_tests else t(wanted.task.title)
    headline = t("Choose a version")
    picked = yield Chooser(t, "forms", headline, options, current=current, lead=lead, notes=notes)
    if not picked:
        return False
    task, wanted.form = picked
    if task is not wanted.task:
        wanted.task, wanted.typed = task, NextRun.as_usual(kiosk, *picked).typed
    return True


def _change_settings(kiosk: Kiosk, wanted: NextRun) -> Flow[None]:
    t, optional = kiosk.t, kiosk.t("This may stay empty.")

    def fields() -> list[Field]:
        participant = wanted.participant or kiosk.profile.participant
        known = kiosk.store.profiles.find(participant)
        id_hint = t("A new ID makes a new profile.")
        return [
            Field(
                "participant", t("Participant ID"), id_hint, participant, not_empty, capitals=True
            ),
            Field("name", t("Name"), optional, wanted.name or (known.name if known else "")),
            Field("comment", t("Comment"), optional, wanted.comment, limit=MAX_COMMENT_LENGTH),
            *setting_fields(wanted.setup.settings, wanted.settings_in_force(kiosk)),
        ]

    place = 0
    while edit := (yield from edit_a_field(t, "settings", t("Settings"), fields(), place)):
        place, name, text = edit
        if name in ("participant", "name", "comment"):
            setattr(wanted, name, text)
        else:
            wanted.typed[name] = text
