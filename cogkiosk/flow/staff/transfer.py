"""Exports, backups, merges, and going back to a backup."""

from cogkiosk.app import Flow
from cogkiosk.export.exporting import export, writers
from cogkiosk.export.writer import Request
from cogkiosk.flow.dialogs import on_own_store, tell, work
from cogkiosk.flow.files import CHECK_THE_DRIVE, choose_path
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.staff.notices import read_notices
from cogkiosk.flow.staff.restore import BACKUP_SUFFIXES, go_back_to_a_backup
from cogkiosk.scenes.chooser import Chooser, Option, on_or_off
from cogkiosk.storage.backups import back_up
from cogkiosk.storage.merge import merge


def export_runs(kiosk: Kiosk) -> Flow[None]:
    t, names, place = kiosk.t, False, -1
    lead = t("Without names, tags, comments and recordings are left out too. IDs stay.")
    while True:
        options: list[Option] = [
            (t(writer.label), export_as(kiosk, name, names))
            for name, writer in writers().items()
            if writer.of_runs
        ]
        options.append((on_or_off(t, t("With names"), names), "names"))
        choice = yield Chooser(t, "export", t("Export"), options, current=place, lead=lead)
        if choice == "names":
            names, place = not names, len(options) - 1
        elif not choice or (yield from choice):
            return
        else:
            place = -1


def export_as(kiosk: Kiosk, format_name: str, names: bool) -> Flow[bool]:
    if not (folder := (yield from choose_path(kiosk))):
        return False
    t, out = kiosk.t, folder / f"cogkiosk-{format_name}-{_stamp(kiosk)}"
    request = Request(
        format_name, out, names, t=t, paper=kiosk.settings.paper, day_sds=kiosk.settings.day_sds
    )
    job = on_own_store(kiosk, lambda store, progress: export(store, request, progress))
    if done := (yield from work(t, t("Saving"), job, t(CHECK_THE_DRIVE))):
        count = [t("Runs: {count}", count=t.number(done.result.runs))]
        yield from tell(t, "saved", t("Saved"), *count * writers()[format_name].of_runs, str(out))
        yield from read_notices(kiosk, only=["damaged-run"])
    return bool(done)


def back_up_or_merge(kiosk: Kiosk) -> Flow[None]:
    t = kiosk.t
    lead = t("A backup holds everything, names included. Merging adds what is missing here.")
    while True:
        options = [
            (t("Save a backup"), _back_up(kiosk)),
            (t("Merge in a backup"), _merge(kiosk)),
            (t("Go back to a backup"), go_back_to_a_backup(kiosk)),
        ]
        errand = yield Chooser(t, "backups", t("Backup and merge"), options, lead=lead)
        if not errand or (yield from errand):
            return


def _back_up(kiosk: Kiosk) -> Flow[bool]:
    if not (folder := (yield from choose_path(kiosk))):
        return False
    t, file = kiosk.t, folder / f"cogkiosk-backup-{_stamp(kiosk)}.sqlite3"
    job = on_own_store(kiosk, lambda store, progress: back_up(store, file, progress))
    if done := (yield from work(t, t("Saving"), job, t(CHECK_THE_DRIVE))):
        yield from tell(t, "saved", t("Saved"), str(file))
        yield from read_notices(kiosk, only=["damaged-run"])
    return bool(done)


def _merge(kiosk: Kiosk) -> Flow[bool]:
    if not (file := (yield from choose_path(kiosk, BACKUP_SUFFIXES))):
        return False
    t, job = kiosk.t, on_own_store(kiosk, lambda store, progress: merge(store, file, progress))
    if done := (yield from work(t, t("Merge in a backup"), job)):
        merged = done.result
        texts = [
            t("Runs added or completed: {count}", count=t.number(merged.added + merged.updated)),
            t("Already here, and left as they were: {count}", count=t.number(merged.known)),
            t("Left out, since they were deleted here: {count}", count=t.number(merged.deleted)),
        ]
        if merged.damaged:
            count = t.number(len(merged.damaged))
            texts.append(t("Left out, since they are damaged: {count}", count=count))
            texts += merged.damaged[:2]
        yield from tell(t, "merged", t("Merged"), *texts)
        yield from read_notices(kiosk, only=["two-people", "two-names", "unsure-runs", "clock"])
    return bool(done)


def _stamp(kiosk: Kiosk) -> str:
    return f"{kiosk.now():%Y-%m-%d-%H%M%S}"
