"""A walk past every screen, for screenshots and for the layout test."""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from cogkiosk.dev.driver import MORNING, Driver
from cogkiosk.display.events import Typed
from cogkiosk.display.items import Picture
from cogkiosk.display.virtual import VirtualDisplay
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.run.observer import Observer, Reaction
from cogkiosk.run.steps import Show
from cogkiosk.run.task import Task
from cogkiosk.scenes.frame_plot import frame_plot_page
from cogkiosk.scenes.trial import TrialScene
from cogkiosk.simulation.simulate import Simulation
from cogkiosk.storage.store import Store
from cogkiosk.tasks import task_named

Shot = tuple[str, Picture]

_LONG_NAME = "Ľubomíra Østergaard-Wojciechowska Mmmmmm"
_SITE_TEXT = "\n  ".join(["A site's own text can run to many lines like this."] * 18)
_SITE_INI = f"""
[misc]
language: xx
outputPrefix: study-
[xx]
introText: {_SITE_TEXT}
pauseText: Take a break. Press any key to go on.
endText: Thank you.
[detectiontask]
rate1: 2
rate2: 1
duration: 30
"""


class OneKey:
    """Presses the same key at whatever appears."""

    def __init__(self, key: str) -> None:
        self._key = key

    def see(self, stimulus: object) -> list[Reaction]:
        return [Reaction(self._key, 400)] if stimulus else []


class Tour:
    def __init__(self, size: tuple[int, int], language: str, languages: Languages) -> None:
        self._size, self._language, self._languages = size, language, languages
        self._store = Store(None)
        self._driver = self._start(MORNING, refresh_hz=60)

    def shots(self) -> Iterator[Shot]:
        yield from self._home()
        tasks = self._driver.kiosk.tasks
        for task in tasks:
            for name, picture in (*self._first_run(task), *self._withheld(task)):
                yield f"{task.name}-{name}", picture
        yield from self._troubled_run(tasks[0])
        yield from self._history(tasks[0])
        yield from self._profiles()
        yield from self._site_set_up(task_named("digit-monitoring"))
        self._store.close()

    def _restart(self, refresh_hz: float = 60) -> None:
        self._driver = self._start(self._driver.kiosk.now(), refresh_hz)

    def _start(self, now: datetime, refresh_hz: float) -> Driver:
        display = VirtualDisplay(self._size, refresh_hz)
        return Driver(
            self._store, display, language=self._language, languages=self._languages, start=now
        )

    def _shot(self, name: str | None = None) -> Shot:
        return name or self._driver.screen, self._driver.picture

    def _observer(self, task: Task) -> Observer:
        return Simulation(task, t=self._driver.kiosk.t).create_observer(seed=4)

    def _home(self) -> Iterator[Shot]:
        yield self._shot()
        for label, back in (("My history", "Back"), ("Language", "Back"), ("Quit", "Cancel")):
            self._driver.press(label)
            yield self._shot("quit" if label == "Quit" else None)
            self._driver.press(back)

    def _first_run(self, task: Task) -> Iterator[Shot]:
        driver, observer = self._driver, self._observer(task)
        driver.press(task.title)
        yield self._shot()
        driver.press("Start practice")
        yield self._shot()
        driver.answer(observer, until=self._stimulus_is_up)
        yield self._shot()
        driver.key("Esc")
        yield self._shot()
        driver.press("Resume")
        driver.answer(observer, until=self._feedback_is_up)
        yield self._shot("feedback")
        driver.answer(observer)
        while driver.screen != "result":
            yield self._shot()
            driver.wait(0.8)
            driver.key("Enter")
            driver.answer(observer)
        yield self._shot()
        driver.press("Details")
        for key in [spot.key for spot in driver.picture.buttons if spot.key != "Esc"]:
            driver.key(key or "")
            yield self._shot()
        driver.press("Back")
        driver.press("Done")

    def _withheld(self, task: Task) -> Iterator[Shot]:
        driver = self._driver
        driver.press(task.title)
        yield self._shot("instructions-again")
        if len(task.forms) > 1:
            driver.press("Choose the length")
            yield self._shot()
            driver.key("2")
        driver.press("Start the test")
        driver.until(self._stimulus_is_up)
        key = driver.picture.buttons[0].key or ""
        driver.key("Esc")
        driver.finish(OneKey(key))
        yield self._shot("result-withheld")
        driver.press("Done")

    def _troubled_run(self, task: Task) -> Iterator[Shot]:
        self._restart(refresh_hz=32.6)
        driver = self._driver
        driver.press(task.title)
        driver.press("Practise first")
        driver.answer(None)
        yield self._shot()
        driver.press("Run anyway")
        driver.answer(None, until=self._feedback_is_up)
        yield self._shot("feedback-too-slow")
        driver.answer(None)
        yield self._shot("pause-unattended")
        driver.press("Resume")
        driver.answer(self._observer(task))
        driver.press("Start the test")
        driver.display.drop_rate = 0.3
        driver.answer(self._observer(task))
        yield self._shot()
        self._restart()
        yield self._shot()
        self._driver.device = "touch"
        self._driver.display.drop_rate = 0.1
        self._driver.finish(self._observer(task))
        yield self._shot("result-less-precise")

    def _site_set_up(self, task: Task) -> Iterator[Shot]:
        """Settings, a site's own texts at their longest, and a frame plot."""
        self._restart()
        driver = self._driver
        with tempfile.TemporaryDirectory() as folder:
            ini = Path(folder, "pyvdt.ini")
            driver.kiosk.site_files = [ini]
            driver.press(task.title)
            yield self._shot()
            driver.press("Back")
            ini.write_text(_SITE_INI, encoding="utf-8")
            driver.press(task.title)
        driver.press("Settings")
        yield self._shot()
        driver.key("3")
        driver.send(Typed(driver.display.now(), f"{_LONG_NAME} " * 5))
        yield self._shot("comment")
        driver.press("Save")
        driver.press("Back")
        driver.press("Start the test")
        driver.display.drop_rate = 0.005
        while driver.screen != "result":
            yield self._shot(f"site-{driver.screen}")
            driver.press("Continue")
            driver.answer(self._observer(task))
        driver.press("Details")
        yield self._shot("site-details")
        logs = {str(part): [1 / 60] * 900 + [2 / 60] * part + [1 / 60] * 600 for part in (1, 2)}
        driver.kiosk.show(frame_plot_page(driver.kiosk.t, "pyvdt-frames.log", logs, print))
        yield self._shot()

    def _history(self, task: Task) -> Iterator[Shot]:
        driver, store = self._driver, self._store
        driver.press("Tag")
        driver.send(Typed(driver.display.now(), _LONG_NAME))
        yield self._shot("tag")
        driver.press("Save")
        driver.press("Delete")
        yield self._shot("delete-run")
        for week in range(1, 8):
            run = Simulation(task, participant="guest").run(store, seed=week).run
            started = driver.kiosk.now() + timedelta(weeks=week)
            store.runs.save(run := replace(run, simulated=False, started=started))
        store.runs.save(replace(run, scores={}, status="stopped"))
        self._restart()
        driver = self._driver
        driver.press("My history")
        yield self._shot()
        driver.press("Show all runs")
        yield self._shot("history-all")
        driver.key("1")
        yield self._shot()
        driver.press("Done")
        driver.press("Older")
        yield self._shot("history-older")
        driver.press("Back")

    def _profiles(self) -> Iterator[Shot]:
        driver = self._driver
        for number in range(1, 7):
            self._store.profiles.find_or_add(f"study-{number}")
        driver.press("Change profile")
        driver.press("New profile")
        driver.press("Save")
        yield self._shot("new-profile")
        driver.send(Typed(driver.display.now(), _LONG_NAME))
        driver.press("Save")
        yield self._shot("home-named")
        driver.press("Change profile")
        yield self._shot()
        driver.press("Delete")
        yield self._shot("delete-profile")

    def _stimulus_is_up(self) -> bool:
        scene = self._driver.app.scene
        player = scene.player if isinstance(scene, TrialScene) else None
        return player is not None and not isinstance(player.screen, Show) and self._is_shown()

    def _is_shown(self) -> bool:
        return self._driver.display.shown is self._driver.picture

    def _feedback_is_up(self) -> bool:
        scene = self._driver.app.scene
        return isinstance(scene, TrialScene) and scene.player is None
