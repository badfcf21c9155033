"""`cogkiosk results`."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from typing import Any

from cogkiosk.cli.output import print_json, print_table
from cogkiosk.cli.site import (
    actor,
    filters,
    open_history,
    terminal_words,
    visit_name,
)
from cogkiosk.errors import UserError
from cogkiosk.kit.report import estimate_text
from cogkiosk.run.change import headline_score
from cogkiosk.run.records import Run, listing_of
from cogkiosk.storage.corrections import Corrections
from cogkiosk.storage.reader import DamagedRunError
from cogkiosk.storage.rescoring import up_to_date
from cogkiosk.storage.selection import select
from cogkiosk.storage.store import Store


def main(options: Namespace) -> None:
    with closing(open_history(options)) as store:
        if options.action == "list":
            runs = select(store, terminal_words(options), **filters(options, store)).runs()
        else:
            _correct(options, store, _run(store, options.run))
            runs = iter([_run(store, options.run)])
        _print(options, store, _scored(store, runs))


def _run(store: Store, uuid: str) -> Run:
    if run := store.runs.by_id(uuid.strip().lower()):
        return run
    raise UserError(f"there is no run {uuid!r}; `cogkiosk results list` gives their UUIDs")


def _correct(options: Namespace, store: Store, run: Run) -> None:
    corrections = Corrections(store, actor(options))
    if options.action == "exclude":
        corrections.exclude(run, options.reason)
    elif options.action == "include":
        corrections.include(run, options.reason)
    elif options.to is None and options.visit is None:
        raise UserError("say where the run goes, with --to, --visit or both")
    else:
        person = store.profiles.by_participant(options.to) if options.to else None
        corrections.move(run, person, options.visit and visit_name(options, store), options.reason)


def _scored(store: Store, runs: Iterable[Run]) -> Iterator[Run]:
    for run in runs:
        with suppress(DamagedRunError):  # It has been set aside.
            yield up_to_date(store, run)


def _print(options: Namespace, store: Store, runs: Iterable[Run]) -> None:
    t, names = terminal_words(options), ["run", "participant", "test", "form", "visit", "started"]
    rows: list[list[object]] = [[*names, "score", "excluded"]]
    for run in runs:
        record: dict[str, Any] = {
            "run": run.id,
            "participant": store.profiles.by_id(run.profile).participant,
            "test": run.test,
            "form": run.form,
            "visit": run.visit or None,
            "started": run.started.isoformat(timespec="seconds"),
            "excluded": run.exclusion,
            "scores": {name: score.as_json() for name, score in run.scores.items()},
            "finished": run.finished,
            "kiosk": run.kiosk or None,
        }
        if options.json:
            print_json(record)
        else:
            task = listing_of(run)
            score = estimate_text(t, headline_score(task, run), task.headline.decimals)
            rows.append([*map(record.get, names), score, run.exclusion or "yes" * run.excluded])
    if not options.json:
        print_table(rows)
