"""`cogkiosk restore`."""

import sys
from argparse import Namespace
from contextlib import closing
from datetime import datetime

from cogkiosk.cli.output import print_json, print_table, show_progress
from cogkiosk.cli.site import data_folder, note_done, terminal_words
from cogkiosk.storage.lock import sole_kiosk
from cogkiosk.storage.restore import preview, restore
from cogkiosk.storage.store import Store


def main(options: Namespace) -> None:
    t, folder, aside = terminal_words(options), data_folder(options), None
    with sole_kiosk(folder):
        changes = preview(folder, options.file, show_progress)
        if not options.dry_run:
            aside = restore(folder, options.file, datetime.now().astimezone().date(), show_progress)
            with closing(Store(folder)) as store:
                note_done(options, store, "restore")
    for run in changes.damaged:
        print(f"cogkiosk: a run in the backup is damaged: {run}", file=sys.stderr)
    if not changes.present_is_readable:
        print(
            "cogkiosk: the present history cannot be read, so what goes is not known",
            file=sys.stderr,
        )
    if options.json:
        names = ("runs_back", "runs_gone", "people_back", "people_gone")
        print_json(
            {name: getattr(changes, name) for name in names} | {"aside": aside and str(aside)}
        )
        return
    print_table(
        [
            [t("Runs that come back"), changes.runs_back],
            [t("Runs that go"), changes.runs_gone],
            [t("People who come back"), ", ".join(changes.people_back) or 0],
            [t("People who go"), ", ".join(changes.people_gone) or 0],
            *([[t("The history as it was is kept here"), aside]] if aside else []),
        ]
    )
