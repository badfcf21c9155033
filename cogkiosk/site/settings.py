"""A kiosk's settings. Their types say what each may be, and msgspec checks a file against them."""

import platform
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta

from cogkiosk.i18n.words import Words
from cogkiosk.kit.registry import all_tasks
from cogkiosk.kit.task import Form, Task
from cogkiosk.run.records import MAX_NAME_LENGTH, Run, Sitting
from cogkiosk.site.study import Study, StudyVisit

Mode = Literal["personal", "library", "clinic"]
Paper = Literal["A4", "Letter"]
Step = tuple[str, str]  # This is a test and its form.

PAPERS = get_args(Paper)
MOST_BATTERY_TESTS = 8
LONGEST_REST_S = 3600
LONGEST_SITE_LINE = 160
FULL_SET = "full-set"  # Runs and exports know the built-in battery by this name.

_FULL_SET_REST_S = 15


@dataclass(frozen=True)
class Battery:
    name: str
    tests: tuple[Step, ...] = ()
    rest_seconds: int = 30
    always_practise: bool = False
    pin_to_skip: bool = False  # Skipping a test then needs the PIN and a reason.

    def steps_left(self, runs: Iterable[Run]) -> list[Step]:
        done = {(run.test, run.form) for run in runs if run.counts}
        return [step for step in self.tests if step not in done]


@dataclass(frozen=True)
class StaffMember:
    name: str
    pin: str  # Only its hash is kept.


def battery_title(t: Words, name: str) -> str:
    return t("The full set") if name == FULL_SET else name


@dataclass(frozen=True)
class Settings:
    mode: Mode = "personal"
    pin: str = ""  # Only its hash is kept.
    language: str = ""
    display: Annotated[int, Meta(ge=1, le=16)] = 1
    idle_seconds: Annotated[int, Meta(ge=20, le=86_400)] = 120
    retention_days: Annotated[int, Meta(ge=0, le=36_500)] = 0
    show_results: bool = True
    paper: Paper = "A4"
    viewing_distance_cm: Annotated[int, Meta(ge=20, le=300)] = 60
    export_folder: str = ""
    photodiode_patch: bool = False
    display_delay_ms: Annotated[int, Meta(ge=0, le=200)] = 0
    accept_less_precise: bool = False  # Visitors are then not asked whether to run anyway.
    full_set: bool = True
    start_with: str = ""  # This battery takes the full set's place on the home screen.
    talk_to: Annotated[str, Meta(max_length=LONGEST_SITE_LINE)] = ""  # Every result shows it.
    self_sign_in: bool = False
    site_name: Annotated[str, Meta(max_length=LONGEST_SITE_LINE)] = ""  # Reports name it.
    kiosk_name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)] = ""
    # A test that is not named here has all its forms on offer.
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    typed: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # Each test's settings.
    day_sds: Mapping[str, float] = field(default_factory=dict)  # These replace the tests' own.
    batteries: tuple[Battery, ...] = ()
    study: Study = field(default_factory=Study)
    staff: tuple[StaffMember, ...] = ()

    @property
    def locked(self) -> bool:
        """True if these settings need a staff PIN, so that no fault in the file may drop them."""
        return self.mode != "personal"

    def offered(self, task: Task) -> list[Form]:
        names = self.forms.get(task.name)
        return task.forms_as_offered if names is None else [task.form(name) for name in names]

    @property
    def offered_batteries(self) -> list[Battery]:
        """The site's batteries, and then the full set without the tests that the site hides."""
        places = {
            form.place_in_full_set: (task.name, form.name)
            for task in all_tasks()
            for form in self.offered(task)
            if form.place_in_full_set
        }
        full_set = Battery(FULL_SET, tuple(places[n] for n in sorted(places)), _FULL_SET_REST_S)
        return [*self.batteries, *[full_set] * (self.full_set and len(places) > 1)]

    def battery_named(self, name: str) -> Battery | None:
        return next((own for own in self.offered_batteries if own.name == name), None)

    def battery(self, sitting: Sitting | None) -> Battery | None:
        """The battery that was taken in this sitting, unless staff have deleted it since."""
        return self.battery_named(sitting.battery) if sitting else None

    def battery_of(self, visit: StudyVisit) -> Battery:
        return self.battery_named(visit.battery) or Battery(visit.battery)

    def name_of_kiosk(self, folder: Path) -> str:
        """With no name set, it makes one that differs between PCs and says nothing about them."""
        place = ascii([platform.node(), str(folder.absolute())])
        return self.kiosk_name or f"kiosk-{zlib.crc32(place.encode()):08x}"


def range_of(key: str) -> tuple[int, int]:
    limits = get_args(Settings.__annotations__[key])[1]
    return limits.ge, limits.le
