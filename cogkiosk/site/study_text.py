"""The `[study]` table of a settings file."""

import re
from typing import Any

from cogkiosk.kit.registry import task_named
from cogkiosk.site.settings import Settings
from cogkiosk.site.settings_checks import (
    a_name,
    checked,
    fault,
    refuse_unknown,
    typed_settings,
    under,
    whole_number,
)
from cogkiosk.site.study import (
    EVENT_NAME,
    LATEST_DAY,
    LONGEST_CONSENT,
    MOST_VISITS,
    WIDEST_WINDOW_DAYS,
    Study,
    StudyVisit,
)


def parse_study(value: object, settings: Settings) -> Study:
    table = checked("study", value, dict)
    refuse_unknown(table, Study.__annotations__, "study.")
    name = a_name("study.name", table["name"]) if table.get("name", "") != "" else ""
    consent = checked("study.consent", table.get("consent", ""), str).strip()
    if len(consent) > LONGEST_CONSENT:
        raise fault("study.consent", f"it may have up to {LONGEST_CONSENT:,} characters")
    entries = checked("study.visits", table.get("visits", []), list[dict[str, Any]])
    if len(entries) > MOST_VISITS:
        raise fault("study.visits", f"there may be up to {MOST_VISITS}")
    visits: list[StudyVisit] = []
    for number, entry in enumerate(entries, 1):
        visit = _visit(entry, key := f"study.visits[{number}].", settings)
        _check_against(visit, visits, key)
        visits.append(visit)
    return Study(name, consent, tuple(visits))


def _visit(entry: dict[str, Any], key: str, settings: Settings) -> StudyVisit:
    refuse_unknown(entry, StudyVisit.__annotations__, key)
    name = a_name(key + "name", entry.get("name")).strip()
    if not (battery := settings.battery_named(a_name(key + "battery", entry.get("battery")))):
        names = ", ".join(own.name for own in settings.offered_batteries)
        raise fault(key + "battery", f"there is no battery '{entry['battery']}'; there is: {names}")
    day = whole_number(key + "day", entry["day"], LATEST_DAY) if "day" in entry else None
    window = entry.get("window_days", StudyVisit.window_days)
    event = checked(key + "redcap_event", entry.get("redcap_event", ""), str)
    if not re.fullmatch(EVENT_NAME, event):
        raise fault(key + "redcap_event", "it must be a unique event name, such as month_3_arm_1")
    typed = {}
    for test, own in checked(key + "settings", entry.get("settings", {}), dict).items():
        with under(own_key := f"{key}settings.{test}"):
            task = task_named(test)
        typed[test] = typed_settings(task, checked(own_key, own, dict), own_key)
    window_days = whole_number(key + "window_days", window, WIDEST_WINDOW_DAYS)
    return StudyVisit(name, battery.name, day, window_days, event, typed)


def _check_against(visit: StudyVisit, earlier: list[StudyVisit], key: str) -> None:
    if any(other.name.casefold() == visit.name.casefold() for other in earlier):
        raise fault(key + "name", f"two visits are called '{visit.name}'")
    if visit.redcap_event and any(other.redcap_event == visit.redcap_event for other in earlier):
        raise fault(key + "redcap_event", "two visits have the same event")
    if visit.day and not earlier:
        raise fault(key + "day", "the first visit is day 0, and the others count from it")
    if visit.day is not None and any(visit.day < (other.day or 0) for other in earlier):
        raise fault(key + "day", "it lies before the day of an earlier visit")


def study_table(study: Study) -> dict[str, Any]:
    """The study as the file holds it, without the keys that are empty."""

    def filled(values: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if value not in (None, "", {}, [])}

    return filled(vars(study) | {"visits": [filled(vars(visit)) for visit in study.visits]})
