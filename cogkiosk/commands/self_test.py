"""`cogkiosk self-test`: proves an installation, and leaves the history as it was."""

import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import get_args

from cogkiosk.commands.output import print_json, print_table
from cogkiosk.commands.site import data_folder, terminal_words
from cogkiosk.display import snapshot
from cogkiosk.display.items import Picture, Text, Weight
from cogkiosk.errors import UserError
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.run.records import scored_rows
from cogkiosk.run.task import Task
from cogkiosk.simulation.simulate import Simulation
from cogkiosk.storage.store import Store
from cogkiosk.tasks import all_tasks

SHIPPED_LANGUAGES = ("en", "sk", "da")


def main(options: Namespace) -> None:
    t, folder = terminal_words(options), data_folder(options)
    checks: dict[str, Callable[[], str]] = {
        "fonts": _fonts,
        "languages": partial(_languages, folder),
        "database": partial(_database, folder),
        **{task.name: partial(_simulated_run, task) for task in all_tasks()},
    }
    rows, failures = [], []
    for name, check in checks.items():
        try:
            ok, detail = True, check()
        except Exception as error:  # a broken installation can fail in any way
            ok, detail = False, str(error) if isinstance(error, UserError) else repr(error)
            failures.append(f"{name}: {detail}")
        rows.append([name, t("ok") if ok else t("FAILED"), detail])
        if options.json:
            print_json({"check": name, "ok": ok, "detail": detail})
    if not options.json:
        print_table(rows)
    if failures:
        raise UserError(f"the self-test failed at {failures[0]}")


def _fonts() -> str:
    for weight in get_args(Weight):
        picture = Picture("#FFFFFF", (Text("Ľø", 32, 32, 32, "#000000", weight),))
        pixels = snapshot.render(picture, (64, 64)).get_buffer().raw
        if len(set(pixels)) < 10:  # smooth letters have many greys
            raise UserError(f"Inter {weight} draws nothing")
    return "Inter " + ", ".join(get_args(Weight))


def _languages(folder: Path) -> str:
    languages = Languages(folder)
    codes = dict.fromkeys([*SHIPPED_LANGUAGES, *languages.codes])
    for t in map(languages.words, codes):
        t.moment(datetime.now(UTC))  # fails where Babel's data for the language is missing
        if t.code != "en" and not t.translations:
            raise UserError(f"the catalogue for {t.code} is empty")
    return ", ".join(codes)


def _database(folder: Path) -> str:
    with closing(Store(folder)) as store:
        store.database.check()
        return str(store.database.path)


def _simulated_run(task: Task) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        with closing(Store(Path(scratch))) as store:
            run, result, _, _ = Simulation(task).run(store, seed=1)
        with closing(Store(Path(scratch))) as store:
            rows = scored_rows(store.runs.attempts(run))
    value = result.scores[task.headline.score].value
    if value is None or task.analysis().score(rows).scores != result.scores:
        raise UserError("the stored trials do not give the simulated run's score")
    return f"{len(rows)} trials, {task.headline.score} {value:.3g}"
