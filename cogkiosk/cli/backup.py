"""`cogkiosk backup`."""

import sys
from argparse import Namespace
from contextlib import closing

from cogkiosk.cli.output import print_json, print_table, show_progress
from cogkiosk.cli.site import note_done, open_history, terminal_words
from cogkiosk.storage.backups import back_up
from cogkiosk.storage.damage import description


def main(options: Namespace) -> None:
    t = terminal_words(options)
    with closing(open_history(options)) as store:
        for run in back_up(store, options.file, show_progress):
            run = description(store.database, run)
            print(
                f"cogkiosk: a damaged run is marked as such in the backup: {run}", file=sys.stderr
            )
        note_done(options, store, "backup")
    size = options.file.stat().st_size
    if options.json:
        print_json({"file": str(options.file), "bytes": size})
    else:
        print_table([[t("file"), t("bytes")], [options.file, size]])
