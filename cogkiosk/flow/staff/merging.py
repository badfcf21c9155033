"""Backups, and merging with whatever staff must settle afterwards."""

from collections.abc import Sequence

from cogkiosk.app import Flow
from cogkiosk.errors import told
from cogkiosk.export.drafts import file_safe
from cogkiosk.flow.dialogs import on_own_store, tell, tell_failure, work
from cogkiosk.flow.files import CHECK_THE_DRIVE, choose_path, dated_name
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.profiles import delete_profile
from cogkiosk.flow.staff.frame import Section, section_page, show_items
from cogkiosk.flow.staff.notices import read_notices
from cogkiosk.flow.staff.person import show_person
from cogkiosk.flow.staff.person_corrections import join, join_with_anyone
from cogkiosk.flow.staff.restore import go_back_to_a_backup
from cogkiosk.i18n.words import Words
from cogkiosk.run.records import Profile
from cogkiosk.scenes.lists import Item
from cogkiosk.scenes.merge_texts import finding_text, unplanned_visits
from cogkiosk.storage.backups import back_up
from cogkiosk.storage.merge_many import SUFFIXES, MergedFiles, merge_all
from cogkiosk.storage.merge_report import Finding
from cogkiosk.storage.notices import unseen_notices
from cogkiosk.ui.canvas import Action
from cogkiosk.ui.layout import Node
from cogkiosk.ui.page import Page

_TOLD_HERE = ("two-people", "two-names", "unsure-runs")


def back_up_or_merge(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t

    def build() -> tuple[Page, Sequence[Item]]:
        return section_page(kiosk, Section.BACKUP, "backups"), [
            Item(t("Save a backup"), _back_up(kiosk), t("It holds everything, names included.")),
            Item(
                t("Merge in a backup"),
                _merge(kiosk),
                t("One file, or a folder with those of many kiosks. It adds what is missing here."),
            ),
            Item(
                t("Go back to a backup"),
                go_back_to_a_backup(kiosk),
                t("You will see what would change before anything does."),
            ),
        ]

    yield from show_items(kiosk, build)


def _back_up(kiosk: Kiosk) -> Flow[None]:
    if not (folder := (yield from choose_path(kiosk))):
        return
    # Thirty PCs may save into one folder in the same second.
    t, name = kiosk.t, file_safe(kiosk.actor().kiosk)
    file = folder / f"{dated_name(kiosk, 'backup')}-{name}.sqlite3"
    job = on_own_store(kiosk, lambda store, progress: back_up(store, file, progress))
    if (yield from work(t, t("Saving"), job, t(CHECK_THE_DRIVE))):
        kiosk.note("backup")
        yield from tell(t, "saved", t("Saved"), str(file))
        yield from read_notices(kiosk, only=["damaged-run"])


def _merge(kiosk: Kiosk) -> Flow[None]:
    if not (path := (yield from choose_path(kiosk, SUFFIXES, or_folder=True))):
        return
    t, actor = kiosk.t, kiosk.actor()
    job = on_own_store(kiosk, lambda store, progress: merge_all(store, [path], actor, progress))
    if not (done := (yield from work(t, t("Merge in a backup"), job))):
        return
    merged, files, failures = done.result
    for _, error in failures:
        yield from tell_failure(t, told(error.cause, t))
    if files:
        unplanned = unplanned_visits(t, kiosk.store.database, kiosk.settings.study)
        yield from tell(t, "merged", t("Merged"), *_counts(t, done.result), *unplanned)
        yield from show_items(kiosk, lambda: _findings(kiosk, merged.findings))
        for notice in unseen_notices(kiosk.folder):
            if notice.kind in _TOLD_HERE and {*notice.about} <= _people_in(merged.findings):
                notice.dismiss()
        yield from read_notices(kiosk, only=["clock"])


def _people_in(findings: Sequence[Finding]) -> set[str]:
    return {person for finding in findings for person in (finding.person, finding.other)}


def _counts(t: Words, outcome: MergedFiles) -> list[str]:
    merged, files, failures = outcome
    texts = [
        t("Runs added or completed: {count}", count=t.number(merged.added + merged.updated)),
        t("Already here, and left as they were: {count}", count=t.number(merged.known)),
        t("Left out, since they were deleted here: {count}", count=t.number(merged.deleted)),
    ]
    if (total := len(files) + len(failures)) > 1:
        texts.insert(0, t("Files merged: {count} of {all}", count=len(files), all=total))
    if merged.damaged:
        texts.append(
            t("Left out, since they are damaged: {count}", count=t.number(len(merged.damaged)))
        )
        texts += merged.damaged[:2]
    return texts


def _findings(kiosk: Kiosk, findings: Sequence[Finding]) -> tuple[Page, Sequence[Item]] | None:
    """Whoever has been joined or deleted by now drops out of the list."""
    t, items = kiosk.t, []
    people = {own.id: own for own in kiosk.store.profiles.all()}
    for finding in sorted(findings, key=lambda own: own.kind == "unmatched"):
        person, other = people.get(finding.person), people.get(finding.other)
        if person and (other or not finding.other):
            label, errand = _remedy(kiosk, finding, person, other)
            items.append(Item(person.label, errand, finding_text(t, finding, other), label))
    lead = t("Nothing is lost if you leave them as they are.")
    done = Action(t("Done"), key="Esc")
    page = Page("merge-findings", t("Look at these people"), Node(), [done], lead=lead)
    return (page, items) if items else None


def _remedy(
    kiosk: Kiosk, finding: Finding, person: Profile, other: Profile | None
) -> tuple[str, Flow[object]]:
    t = kiosk.t
    if other:
        return t("Join"), join(kiosk, other, person)
    if finding.kind == "unmatched":
        return t("Join"), join_with_anyone(kiosk, person)
    if finding.kind.startswith("deleted"):
        return t("Delete"), delete_profile(kiosk, person, person.label)
    return t("Open"), show_person(kiosk, person.id)
