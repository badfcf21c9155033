"""`cogkiosk` and `cogkiosk run`."""

import gc
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from cogkiosk.app import App
from cogkiosk.commands.output import print_json
from cogkiosk.commands.site import data_folder, site_files
from cogkiosk.display.sdl import SdlDisplay
from cogkiosk.flow.briefing import Wishes
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.visit import Visit
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.i18n.words import Words
from cogkiosk.run.records import Run
from cogkiosk.run.scores import Result
from cogkiosk.storage.lock import sole_kiosk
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
    folder = data_folder(options)
    languages, files = Languages(folder), partial(site_files, options)
    language = languages.words(options.lang).code if options.lang else None
    task = task_named(options.test) if options.test is not None else None
    if task:
        wishes = Wishes(task.form(options.form), dict(options.set), options.comment)
        setup = task.setup(files(task), Words()).of_form(wishes.form.name)
        setup.resolve(wishes.typed)
        if options.pyvdt and setup.language in languages.codes:
            language = language or setup.language

    with closing(Store(folder)) as store, sole_kiosk(folder), closing(open_display()) as display:
        remembered = store.database.preference
        t = languages.words(language or languages.preferred(remembered("language")))
        if options.participant or options.name:
            profile = store.profiles.identify(options.participant, options.name, Words())
        else:
            profile = store.profiles.find_or_add(remembered("participant") or GUEST)
        kiosk = Kiosk(App(display), store, languages, all_tasks(), t, profile, files)
        visit = Visit(kiosk)
        visit.begin(partial(visit.instructions, task, wishes) if task else None)
        gc.freeze()  # what is loaded by now stays, so no collection need walk through it
        yield kiosk
