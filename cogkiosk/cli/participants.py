"""`cogkiosk participants`."""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import closing
from datetime import datetime
from typing import Any

from cogkiosk.cli.output import print_json, print_table
from cogkiosk.cli.site import actor, data_folder, open_history, terminal_words
from cogkiosk.errors import UserError
from cogkiosk.files.cells import listed
from cogkiosk.files.participants import (
    GUESSED_LETTERS,
    DateOrderError,
    ListOptions,
    NoIdColumnError,
    ParticipantList,
    read_participants,
)
from cogkiosk.files.table_options import with_remedy
from cogkiosk.files.tables import column_name
from cogkiosk.i18n.words import Words
from cogkiosk.kit.scores import Doubt
from cogkiosk.site.schedule import Schedule
from cogkiosk.site.settings_file import read_settings
from cogkiosk.storage.corrections import Corrections
from cogkiosk.storage.database import has_history
from cogkiosk.storage.details import FIELD, PLAIN
from cogkiosk.storage.enrolment import enrol, plan
from cogkiosk.storage.store import Store


def main(options: Namespace) -> None:
    t = terminal_words(options)
    if options.action == "import":
        _import(options, t)
        return
    with closing(open_history(options)) as store:
        (_list if options.action == "list" else _correct)(options, store)


def _correct(options: Namespace, store: Store) -> None:
    corrections = Corrections(store, actor(options))
    person = store.profiles.by_participant(options.id)
    match options.action:
        case "rename":
            person = corrections.rename(person, options.other_id, options.reason)
        case "join":
            part, person = person, store.profiles.by_participant(options.other_id)
            corrections.join(part, person, options.reason)
        case "withdraw":
            corrections.withdraw(person, options.reason)
        case "reinstate":
            corrections.reinstate(person, options.reason)
        case "delete":
            corrections.delete(person)
            store.database.rebuild()  # There may be no kiosk here to do this when it is idle.
    if options.json:
        print_json({"action": options.action, "participant": person.participant})


def _import(options: Namespace, t: Words) -> None:
    found, folder = _read(options, t), data_folder(options)
    # A dry run must not start a history.
    with closing(Store(None if options.dry_run and not has_history(folder) else folder)) as store:
        planned = plan(store, ((own.participant, own.values) for own in found.people))
        if not options.dry_run:
            enrol(store, planned, actor(options))
    notices = [f"{name}: {header}" for name, header in found.columns.items()]
    if kept := [own for own in found.fields if any(own in p.fields for p in found.people)]:
        notices.append(t("These columns are kept as fields: {headers}", headers=listed(kept, 60)))
    notices += found.notices
    if t(GUESSED_LETTERS) in notices:
        notices.append(t("If they are wrong, try --encoding cp1252, cp1250 or cp1251."))
    counts = Counter(own.status for own in planned)
    notices.append(", ".join(f"{status}: {count}" for status, count in counts.items()))
    for notice in notices:
        print("cogkiosk:", notice, file=sys.stderr)
    rows = [["participant", "name", "birth_date", "status", "changes"]]
    for person, own in zip(found.people, planned, strict=True):
        changes = {name.removeprefix(FIELD): change for name, change in own.changes.items()}
        if options.json:
            print_json(person._asdict() | {"status": own.status, "changes": changes})
        told = ", ".join(f"{name}: {old or '–'} → {new}" for name, (old, new) in changes.items())
        rows.append([person.participant, person.name, person.birth_date, own.status, told])
    if not options.json:
        print_table(rows)


def _read(options: Namespace, t: Words) -> ParticipantList:
    columns = {column_name(name): header for name, header in options.column}
    try:
        return read_participants(
            options.file,
            t,
            ListOptions(columns, options.encoding, options.date_order, options.leave_out),
        )
    except NoIdColumnError as error:
        cause, remedy = (
            error.cause,
            ("--column", f"participant={next(iter(error.headers), 'HEADER')}"),
        )
    except DateOrderError as error:
        cause, remedy = error.cause, ("--date-order", "dmy")
        cause += " " + t("Day first is dmy, and month first is mdy.")
    raise UserError(with_remedy(Doubt(cause.rstrip("."), (remedy,))))


def _list(options: Namespace, store: Store) -> None:
    settings, today = read_settings(data_folder(options)), datetime.now().astimezone().date()
    schedule = Schedule(store.database, settings, today)
    records: list[dict[str, Any]] = []
    for person in store.profiles.listed():
        details = store.profiles.details(person.id)
        record = {
            "participant": person.participant,
            "name": person.name,
            **{name: getattr(details, name) or None for name in PLAIN},
            "fields": details.fields,
            "withdrawn": details.withdrawn,
            "consent": details.consent and details.consent.time.isoformat(),
            "visits": {
                own.visit.name: own.state.name.lower().replace("_", " ")
                for own in schedule.of(person.id)
            },
        }
        records.append(record)
    if options.json:
        for record in records:
            print_json(record)
        return
    names = ["participant", "name", *PLAIN]
    headings = [*names, "withdrawn", *(visit.name for visit in settings.study.visits)]
    rows = [
        [*map(own.get, names), "yes" if own["withdrawn"] else "", *own["visits"].values()]
        for own in records
    ]
    print_table([headings, *rows])
