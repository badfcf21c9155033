"""`cogkiosk merge`."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from cogkiosk.cli.output import print_json, print_table, show_progress
from cogkiosk.cli.site import actor, data_folder, terminal_words
from cogkiosk.errors import UserError, told
from cogkiosk.i18n.words import Words
from cogkiosk.run.records import Profile
from cogkiosk.scenes.merge_texts import finding_text, unplanned_visits
from cogkiosk.site.settings_file import read_settings
from cogkiosk.storage.merge_many import merge_all
from cogkiosk.storage.merge_report import Finding
from cogkiosk.storage.reader import DamagedError
from cogkiosk.storage.store import Store

_CONFLICTS = ("kept-apart", "two-names", "unsure", "two-values", "two-corrections")


def main(options: Namespace) -> None:
    t = terminal_words(options)
    # This may start a history, since a new PC gets its data by a merge.
    with closing(Store(data_folder(options))) as store:
        merged, files, failures = merge_all(
            store, options.files, actor(options), show_progress, salvaging=options.salvage
        )
        causes = [_cause(options, *failure) for failure in failures]
        if not files:
            raise UserError("; ".join(causes))
        with suppress(UserError):  # A fault in the settings file does not undo the merge.
            study = read_settings(data_folder(options)).study
            for remark in unplanned_visits(t, store.database, study):
                print(f"cogkiosk: {remark}", file=sys.stderr)
        people = {own.id: own for own in store.profiles.all()}
    findings = [own for own in merged.findings if {own.person, own.other} <= {*people, ""}]
    for run in merged.damaged:
        print(f"cogkiosk: a damaged run was left out: {run}", file=sys.stderr)
    for finding in findings:
        print(f"cogkiosk: {_remark(t, finding, people)}", file=sys.stderr)
    counts = {
        "added": t("runs added"),
        "updated": t("runs brought up to date"),
        "known": t("runs that were here already"),
        "deleted": t("deleted runs left out"),
        "renamed": t("people given another ID"),
    }
    if options.json:
        record = {name: getattr(merged, name) for name in counts}
        record |= {"files": len(files)} if len(files) + len(failures) > 1 else {}
        print_json(
            record | ({"people": [_record(f, people) for f in findings]} if findings else {})
        )
    else:
        rows = [[label, getattr(merged, name)] for name, label in counts.items()]
        print_table([[t("files merged"), len(files)]] * (len(files) > 1) + rows)
    if causes:
        raise UserError(f"the other files were merged, but not these: {'; '.join(causes)}")


def _cause(options: Namespace, file: Path, error: UserError) -> str:
    if isinstance(error, DamagedError) and not options.salvage and str(file) in str(error):
        return f"{error}; --salvage takes the sound runs out of it"
    return told(error.cause, terminal_words(options))


def _remark(t: Words, finding: Finding, people: Mapping[str, Profile]) -> str:
    person, other = people[finding.person], people.get(finding.other)
    remark = f"{person.label}: {finding_text(t, finding, other)}"
    if other:
        command = ["cogkiosk", "participants", "join", person.participant, other.participant]
        remark += " " + t("If they are one person: {command}", command=shlex.join(command))
    elif finding.kind == "deleted-there":
        command = ["cogkiosk", "participants", "delete", person.participant]
        remark += " " + t("To do the same: {command}", command=shlex.join(command))
    return f"conflict: {remark}" if finding.kind in _CONFLICTS else remark


def _record(finding: Finding, people: Mapping[str, Profile]) -> dict[str, str | None]:
    person, other = people[finding.person], people.get(finding.other)
    return {
        "finding": finding.kind,
        "participant": person.participant,
        "other": other.participant if other else None,
    }
