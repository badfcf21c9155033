"""Finding, adding and importing participants, and one participant's page."""

from cogkiosk.app import Flow
from cogkiosk.files.cells import listed
from cogkiosk.files.participants import ListOptions, ParticipantList, read_participants
from cogkiosk.flow.dialogs import comment_entry, on_own_store, tell, work
from cogkiosk.flow.fields import Field, not_empty
from cogkiosk.flow.files import choose_path
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.profiles import delete_profile
from cogkiosk.flow.results import show_overview
from cogkiosk.flow.staff.hand_over import HandOver
from cogkiosk.progress import Progress
from cogkiosk.run.records import Profile
from cogkiosk.scenes.chooser import Chooser, Option, paging
from cogkiosk.scenes.text_entry import TextEntry
from cogkiosk.site.settings import battery_title
from cogkiosk.storage.store import Store
from cogkiosk.ui.canvas import Action

_PER_PAGE = 6


def list_participants(kiosk: Kiosk, first: Profile | None = None) -> Flow[None]:
    """It opens on the page of the `first` participant, if one is given."""
    t, sought, page = kiosk.t, "", 0
    if first:
        yield from _show_participant(kiosk, first)
    while (choice := (yield _list(kiosk, sought, page))) is not None:
        page = 0
        if isinstance(choice, int):
            page = choice
        elif choice == "search":
            typed = yield TextEntry(t, t("Search"), t("Part of an ID or a name."), sought)
            sought = sought if typed is None else typed
        else:
            yield from choice


def _list(kiosk: Kiosk, sought: str, page: int) -> Chooser:
    t = kiosk.t
    found = kiosk.store.profiles.search(sought, _PER_PAGE + 1, page * _PER_PAGE)
    options = [(profile.label, _show_participant(kiosk, profile)) for profile in found[:_PER_PAGE]]
    actions = [
        Action(t("Search"), "search", "S"),
        Action(t("Add"), _add(kiosk), "7"),
        Action(t("Import a list"), _import(kiosk), "8"),
        *paging(t, page, len(found) > _PER_PAGE),
    ]
    lead = t("Search: {text}", text=sought) if sought else ""
    lead = lead if found else " ".join([lead, t("Nobody was found.")]).strip()
    return Chooser(t, "participants", t("Participants"), options, actions, lead=lead)


def _add(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    field = Field(
        "participant", t("Participant ID"), t("A new ID makes a new profile."), "", not_empty
    )
    if participant := (yield from field.edit(t)):
        yield from _show_participant(kiosk, kiosk.store.profiles.find_or_add(participant))


def _import(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    if not (path := (yield from choose_path(kiosk, (".csv", ".tsv", ".txt", ".xlsx")))):
        return

    def add_all(store: Store, progress: Progress) -> tuple[int, ParticipantList]:
        found = read_participants(path, t, ListOptions({"birth_date": ""}))
        progress(1, 2)
        return store.profiles.add_all(person[:3] for person in found.people), found

    if done := (yield from work(t, t("Import a list"), on_own_store(kiosk, add_all))):
        added, found = done.result
        known = len(found.people) - added
        texts = [
            t("New participants: {count}", count=t.number(added)),
            t("Already here, and left as they were: {count}", count=t.number(known)),
            *found.notices,
        ]
        if others := found.beyond_names:
            texts.append(t("These columns are not kept: {headers}", headers=listed(others, 5)))
        yield from tell(t, "imported", t("The list was imported"), *texts)


def _show_participant(kiosk: Kiosk, profile: Profile) -> Flow[None]:
    while errand := (yield _participant_page(kiosk, profile)):
        yield from errand
        if not (edited := kiosk.store.profiles.find(profile.participant)):
            return
        profile = edited


def _participant_page(kiosk: Kiosk, profile: Profile) -> Chooser:
    t = kiosk.t
    options: list[Option] = [
        (t("Start a visit"), HandOver(profile)),
        (t("Start a battery"), _choose_battery(kiosk, profile)),
        (t("History"), show_overview(kiosk, profile.id)),
        (t("Name"), _rename(kiosk, profile)),
        (t("Comment"), _comment(kiosk, profile)),
        (t("Delete"), delete_profile(kiosk, profile, profile.label)),
    ]
    runs = kiosk.store.runs.of(profile.id)
    if sitting := next((run.sitting for run in runs if run.sitting and run.finished), None):
        options.append((t("Battery report"), show_overview(kiosk, profile.id, sitting)))
    return Chooser(t, "participant", profile.label, options, lead=profile.comment)


def _rename(kiosk: Kiosk, profile: Profile) -> Flow[None]:
    t = kiosk.t
    if (
        name := (yield TextEntry(t, t("Name"), t("This may stay empty."), profile.name))
    ) is not None:
        kiosk.store.profiles.rename(profile, name)


def _comment(kiosk: Kiosk, profile: Profile) -> Flow[None]:
    if (comment := (yield comment_entry(kiosk.t, profile.comment))) is not None:
        kiosk.store.profiles.save(profile._replace(comment=comment))


def _choose_battery(kiosk: Kiosk, profile: Profile) -> Flow[None]:
    t = kiosk.t
    batteries = [battery for battery in kiosk.settings.offered_batteries if battery.tests]
    options = [(battery_title(t, own.name), HandOver(profile, own)) for own in batteries]
    runs = [run for run in kiosk.store.runs.of(profile.id) if run.sitting]
    sitting = runs[0].sitting if runs else None
    if sitting and (begun := kiosk.settings.battery(sitting)) and begun.steps_left(sitting, runs):
        name, day = battery_title(t, begun.name), t.day(runs[0].started)
        label = t("Go on with {name} from {day}", name=name, day=day)
        options.insert(0, (label, HandOver(profile, begun, sitting)))
    lead = "" if batteries else t("There is none yet. Make one under Batteries.")
    yield Chooser(t, "start-battery", t("Start a battery"), options, lead=lead)
