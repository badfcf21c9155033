"""`cogkiosk` and `cogkiosk run`."""

import gc
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from cogkiosk.app import App
from cogkiosk.commands.output import print_json
from cogkiosk.commands.site import data_folder
from cogkiosk.display.sdl import SdlDisplay
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.visit import Visit
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.run.records import Run
from cogkiosk.run.scores import Result
from cogkiosk.storage.profiles import GUEST
from cogkiosk.storage.store import Store
from cogkiosk.tasks import all_tasks, task_named


def main(options: Namespace) -> None:
    with open_kiosk(options, partial(SdlDisplay, windowed=options.windowed)) as kiosk:

        def print_result(run: Run, result: Result) -> None:
            print_json(result.record(run.test, run.form, kiosk.profile.participant, run.id))

        if options.json:
            kiosk.on_result = print_result
        kiosk.app.run()


@contextmanager
def open_kiosk(options: Namespace, open_display: Callable[[], SdlDisplay]) -> Iterator[Kiosk]:
    """A kiosk on its first scene. Whatever can be refused is refused before a window opens."""
    task = task_named(options.test) if options.test is not None else None
    form = task.form(options.form) if task and options.form is not None else None
    folder = data_folder(options)
    languages = Languages(folder)
    asked_for = languages.words(options.lang) if options.lang else None
    with closing(Store(folder)) as store, closing(open_display()) as display:
        remembered = store.database.preference
        t = asked_for or languages.words(languages.preferred(remembered("language")))
        profile = store.profiles.find_or_add(
            options.participant or remembered("participant") or GUEST
        )
        kiosk = Kiosk(App(display), store, languages, all_tasks(), t, profile)
        visit = Visit(kiosk)
        visit.begin(partial(visit.instructions, task, form) if task else None)
        gc.freeze()  # what is loaded by now stays, so no collection need walk through it
        yield kiosk
