"""`cogkiosk participants`."""

import sys
from argparse import Namespace
from contextlib import closing

from cogkiosk.cli.output import print_json, print_table
from cogkiosk.cli.site import data_folder, open_history, terminal_words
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
from cogkiosk.storage.store import Store


def main(options: Namespace) -> None:
    {"import": _import, "list": _list}[options.action](options, terminal_words(options))


def _import(options: Namespace, t: Words) -> None:
    found = _read(options, t)
    notices = [f"{name}: {header}" for name, header in found.columns.items()]
    notices += found.notices
    if t(GUESSED_LETTERS) in notices:
        notices.append(t("If they are wrong, try --encoding cp1252, cp1250 or cp1251."))
    if found.beyond_names:
        notices.append(
            t("These columns are not kept: {headers}", headers=listed(found.beyond_names, 60))
        )
    for notice in notices:
        print("cogkiosk:", notice, file=sys.stderr)
    if not options.dry_run:
        with closing(Store(data_folder(options))) as store:
            store.profiles.add_all(person[:3] for person in found.people)
    if options.json:
        for person in found.people:
            print_json(person._asdict())
    else:
        print_table(
            [["participant", "name", "birth_date"], *([*p[:2], p.birth_date] for p in found.people)]
        )


def _read(options: Namespace, t: Words) -> ParticipantList:
    columns = {column_name(name): header for name, header in options.column}
    try:
        return read_participants(
            options.file, t, ListOptions(columns, options.encoding, options.date_order)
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


def _list(options: Namespace, t: Words) -> None:
    with closing(open_history(options)) as store:
        rows = [(own.participant, own.name) for own in store.profiles.listed()]
    if options.json:
        for participant, name in rows:
            print_json({"participant": participant, "name": name})
    else:
        print_table([["participant", "name"], *rows])
