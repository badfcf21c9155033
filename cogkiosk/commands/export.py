"""`cogkiosk export`."""

import sys
from argparse import Namespace
from contextlib import closing
from datetime import date

from cogkiosk.commands.output import print_json, print_table, with_progress
from cogkiosk.commands.site import open_history, terminal_words
from cogkiosk.errors import UserError
from cogkiosk.exchange.csv_export import export_csv
from cogkiosk.exchange.pyvdt_export import export_pyvdt, timestamps
from cogkiosk.run.records import Run
from cogkiosk.storage.store import Store
from cogkiosk.tasks import all_tasks, task_named

_PYVDT_TEST = "digit-monitoring"


def main(options: Namespace) -> None:
    t = terminal_words(options)
    with closing(open_history(options)) as store:
        runs = _chosen_runs(store, options)
        if options.format == "pyvdt":
            runs = [run for run in runs if run.test == _PYVDT_TEST]
        if unknown := {run.test for run in runs} - {task.name for task in all_tasks()}:
            raise UserError(
                f"this cogkiosk has no test '{min(unknown)}'; update it, or choose one with --test"
            )
        profiles = {profile.id: profile for profile in store.profiles.all()}
        stored = ((profiles[r.profile], r, store.runs.attempts(r)) for r in with_progress(runs))
        if options.format == "pyvdt":
            # From all runs, so that a run has the same file names whatever the filters.
            stamps = timestamps(run for run in store.runs.all() if run.test == _PYVDT_TEST)
            written = export_pyvdt(stored, stamps, options.out)
        else:
            written = export_csv(stored, all_tasks(), options.out, store.runs.recordings)
    if not runs:
        print("cogkiosk: no stored run matches", file=sys.stderr)
    if options.format == "csv":
        for path in sorted(set(options.out.glob("*_trials.csv")) - set(written)):
            print(
                f"cogkiosk: {path} is not part of this export; it was left as it is",
                file=sys.stderr,
            )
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
