"""`cogkiosk export`."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from cogkiosk.cli.output import print_json, print_table, show_progress
from cogkiosk.cli.site import data_folder, filters, open_history, terminal_words
from cogkiosk.export.exporting import Exported, export, writers
from cogkiosk.export.writer import Request
from cogkiosk.i18n.words import Words
from cogkiosk.site.settings_file import read_settings

_MOST_LISTED = 40


def main(options: Namespace) -> None:
    t = terminal_words(options)
    request = Request(options.format, options.out, names=not options.no_names, **filters(options))
    if request.format == "pdf":
        site = read_settings(data_folder(options))
        request = replace(request, t=t, paper=options.paper or site.paper, day_sds=site.day_sds)
    with closing(open_history(options)) as store:
        exported = export(store, request, show_progress)
    for remark in _remarks(request, exported):
        print(f"cogkiosk: {remark}", file=sys.stderr)
    if options.json:
        for path, rows in exported.files.items():
            print_json({"file": str(path), "rows": rows})
    else:
        _print_files(exported, t)


def _remarks(request: Request, exported: Exported) -> Iterator[str]:
    yield from (f"a damaged run was left out: {run}" for run in exported.damaged)
    if not (exported.runs or exported.damaged) and writers()[request.format].of_runs:
        yield "no stored run matches"
    if request.format == "csv":
        for path in sorted(request.out.glob("*_trials.csv")):
            if path not in exported.files:
                yield f"{path} is not part of this export; it was left as it is"
    if not request.names:
        present = (Path(at, name) for at, _, names in os.walk(request.out) for name in names)
        if other := next((path for path in present if path not in exported.files), None):
            yield f"the folder also holds other files, such as {other}, which may have names"


def _print_files(exported: Exported, t: Words) -> None:
    listed = [[path, str(rows)] for path, rows in islice(exported.files.items(), _MOST_LISTED)]
    print_table([[t("file"), t("rows")], *listed])
    if more := len(exported.files) - len(listed):
        print(" ", t.plural("and {n} more file", "and {n} more files", more))
