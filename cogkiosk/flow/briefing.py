"""From a test's instructions to its start: the form, the settings, and who is taking it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from cogkiosk.display import images
from cogkiosk.errors import UserError
from cogkiosk.flow.kiosk import Do, Kiosk
from cogkiosk.flow.running import Order, Running
from cogkiosk.i18n.words import msg
from cogkiosk.run.records import MAX_COMMENT_LENGTH
from cogkiosk.run.settings import WELCOME_TEXT, Setting, Setup
from cogkiosk.run.task import Form, Task
from cogkiosk.scenes.chooser import choose
from cogkiosk.scenes.instructions import form_text, instructions_page
from cogkiosk.scenes.notices import RunNotices
from cogkiosk.scenes.text_entry import MAX_LENGTH, TextEntry
from cogkiosk.storage.profiles import GUEST
from cogkiosk.ui.canvas import Action

_BAD_PICTURE = msg("{file} is not a PNG or JPEG of up to 5 MB and 4096 pixels a side.")


@dataclass(frozen=True)
class Wishes:
    """What has been chosen for the next run of a test."""

    form: Form
    typed: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    # Typed in Settings, in either order, and applied together at the start.
    participant: str | None = None
    name: str | None = None


class _Field(NamedTuple):
    label: str
    hint: str
    text: str
    save: Callable[[str], None]  # raises ValueError
    limit: int = MAX_LENGTH
    options: Mapping[str, str] | None = None


class Briefing:
    """Lasts until the kiosk closes, so that settings stay from one person to the next."""

    _setup: Setup

    def __init__(
        self,
        kiosk: Kiosk,
        task: Task,
        running: Callable[[], Running],
        offer_resume: Callable[[Do], None],
        switch: Callable[[Task, Form], None],
        home: Do,
    ) -> None:
        self.wishes = Wishes(task.forms[0])
        self._kiosk, self._task, self._running = kiosk, task, running
        self._offer_resume, self._switch, self._home = offer_resume, switch, home

    def open(self) -> None:
        try:
            setup = self._task.setup(self._kiosk.site_files(self._task), self._kiosk.t)
            self._setup = setup.of_form(self.wishes.form.name)
            for picture in setup.pictures:
                if not images.can_show(picture):
                    raise UserError(self._kiosk.t(_BAD_PICTURE, file=picture))
        except UserError as error:
            self._refuse(error, self._home)
            return
        # The site's files may have changed since a setting was typed.
        known = {setting.name for setting in self._setup.settings}
        typed = {name: text for name, text in self.wishes.typed.items() if name in known}
        self.wishes = replace(self.wishes, typed=typed)
        self._instructions()

    @property
    def _notices(self) -> RunNotices:
        return RunNotices(self._kiosk.t, self._kiosk.t(self._task.title))

    def _refuse(self, error: UserError, back: Do) -> None:
        self._kiosk.show(self._notices.refusal(str(error), back))

    def _instructions(self) -> None:
        kiosk, task, t = self._kiosk, self._task, self._kiosk.t
        options = []
        if len(self._forms()) > 1:
            options.append(Action(t("Other versions"), self._choose_form, "2"))
        if self._setup.settings:
            options.append(Action(t("Settings"), self._settings, "3"))
        person = kiosk.store.profiles.existing(*self._who())
        first = kiosk.simulated or not (person and kiosk.store.runs.has_taken(person.id, task.name))
        form = self.wishes.form
        kiosk.show(instructions_page(t, task, form, self._start, options, self._home, first=first))

    def _who(self) -> tuple[str | None, str]:
        """The ID and name to run as. The guest's place stays nameless, so a name leaves it."""
        participant = self.wishes.participant or self._kiosk.profile.participant
        name = self.wishes.name or ""
        return None if name and participant == GUEST else participant, name

    def _start(self, practise: bool) -> None:
        kiosk, before = self._kiosk, self._kiosk.profile
        try:
            settings = self._setup.resolve(self.wishes.typed)
            kiosk.profile = kiosk.store.profiles.identify(*self._who(), kiosk.t)
        except UserError as error:
            self._refuse(error, self._instructions)
            return
        self.wishes = replace(self.wishes, participant=None, name=None)
        if kiosk.profile.id != before.id:
            self._offer_resume(partial(self._start, practise))
            return
        order = Order(self.wishes.form, settings, self.wishes.comment, practise)

        def begun() -> None:
            self.wishes = replace(self.wishes, comment="")  # it was about this run alone

        go = partial(self._running().start, order, self._instructions, begun)
        if welcome := settings.get(WELCOME_TEXT):
            page = self._notices.site_text("welcome", welcome, go, back=self._instructions)
            self._kiosk.show(page, guarded=True)
        else:
            go()

    def _forms(self) -> list[tuple[Task, Form]]:
        tasks = self._kiosk.sharing_a_card(self._task)
        return [(task, form) for task in tasks for form in task.forms]

    def _choose_form(self) -> None:
        t, forms = self._kiosk.t, self._forms()
        several_tests = len(forms) > len(self._task.forms)

        def pick(task: Task, form: Form) -> None:
            if task is self._task:
                self.wishes = replace(self.wishes, form=form)
                self.open()
            else:
                self._switch(task, form)

        def label(task: Task, form: Form) -> str:
            return " · ".join([t(task.title)] * several_tests + [form_text(t, form)])

        options = [(label(*option), partial(pick, *option)) for option in forms]
        back = [Action(t("Back"), self._instructions, "Esc")]
        current = forms.index((self._task, self.wishes.form))
        choose(t, "forms", t("Choose a version"), options, current, back, self._kiosk.show, 8)

    def _settings(self, current: int = 0) -> None:
        kiosk, t = self._kiosk, self._kiosk.t
        typed, participant = self.wishes.typed, self.wishes.participant or kiosk.profile.participant
        known = kiosk.store.profiles.find(participant)
        name = self.wishes.name or (known.name if known else "")
        id_hint = t("A new ID makes a new profile.")
        fields = [
            _Field(t("Participant ID"), id_hint, participant, self._set_participant),
            _Field(t("Name"), t("This may stay empty."), name, self._set_name),
            _Field(
                t("Comment"),
                t("This may stay empty."),
                self.wishes.comment,
                self._set_comment,
                MAX_COMMENT_LENGTH,
            ),
            *(
                _Field(
                    s.label,
                    s.hint,
                    typed.get(s.name, s.default),
                    partial(self._set, s),
                    options=s.options,
                )
                for s in self._setup.settings
            ),
        ]
        options = [
            (
                f"{own.label}: {own.options[own.text] if own.options else own.text}",
                partial(self._edit, own, place),
            )
            for place, own in enumerate(fields)
        ]
        back = [Action(t("Back"), self._instructions, "Esc")]
        choose(t, "settings", t("Settings"), options, current, back, kiosk.show, per_page=9)

    def _edit(self, edited: _Field, place: int) -> None:
        back = partial(self._settings, place)

        def save(text: str) -> str | None:
            try:
                edited.save(text)
            except ValueError:
                return edited.hint
            back()
            return None

        kiosk, t = self._kiosk, self._kiosk.t
        label, hint, text, _, limit, options = edited
        if options:
            entries = [(shown, partial(save, option)) for option, shown in options.items()]
            cancel = [Action(t("Back"), back, "Esc")]
            choose(t, "setting", label, entries, [*options].index(text), cancel, kiosk.show, 8)
        else:
            kiosk.app.show(TextEntry(t, label, hint, text, save, back, limit))

    def _set(self, setting: Setting, text: str) -> None:
        setting.parse(text)
        self.wishes = replace(self.wishes, typed={**self.wishes.typed, setting.name: text})

    def _set_participant(self, participant: str) -> None:
        if not participant:
            raise ValueError(participant)
        self.wishes = replace(self.wishes, participant=participant)

    def _set_name(self, name: str) -> None:
        self.wishes = replace(self.wishes, name=name)

    def _set_comment(self, comment: str) -> None:
        self.wishes = replace(self.wishes, comment=comment)
