"""`cogkiosk export`."""

import sys
from argparse import Namespace
from contextlib import closing
from datetime import date

from cogkiosk.commands.output import print_json, print_table, with_progress
from cogkiosk.commands.site import data_folder, terminal_words
from cogkiosk.errors import UserError
from cogkiosk.exchange.csv_export import export_csv
from cogkiosk.run.records import Run
from cogkiosk.storage.database import has_history
from cogkiosk.storage.store import Store
from cogkiosk.tasks import all_tasks, task_named


def main(options: Namespace) -> None:
    t, folder = terminal_words(options), data_folder(options)
    if not has_history(folder):
        raise UserError(f"there is no history in {folder}; check --data-dir")
    with closing(Store(folder)) as store:
        runs = _chosen_runs(store, options)
        profiles = {profile.id: profile for profile in store.profiles.all()}
        stored = ((profiles[r.profile], r, store.runs.attempts(r)) for r in with_progress(runs))
        written = export_csv(stored, all_tasks(), options.out)
    if not runs:
        print("cogkiosk: no run matches, so runs.csv has only its header", file=sys.stderr)
    if options.json:
        for path, rows in written.items():
            print_json({"file": str(path), "rows": rows})
    else:
        print_table([[t("file"), t("rows")], *([path, str(n)] for path, n in written.items())])


def _chosen_runs(store: Store, options: Namespace) -> list[Run]:
    test = task_named(options.test).name if options.test is not None else None
    person = store.profiles.find(options.participant) if options.participant else None
    if options.participant and not person:
        raise UserError(f"no participant '{options.participant}' in {store.database.path}")
    since, until = options.since or date.min, options.until or date.max
    if since > until:
        raise UserError("--since is after --until")
    return [
        run
        for run in store.runs.all()
        if test in (None, run.test)
        and (person is None or run.profile == person.id)
        and since <= run.started.date() <= until
    ]
