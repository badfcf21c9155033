"""Turns the text of a settings file into settings, or names the key that is wrong."""

import re
import tomllib
from dataclasses import replace
from typing import Annotated, Any

import msgspec

from cogkiosk.errors import UserError
from cogkiosk.kit.registry import task_named
from cogkiosk.site.pins import is_pin_hash
from cogkiosk.site.settings import (
    LONGEST_REST_S,
    MOST_BATTERY_TESTS,
    Battery,
    Settings,
    StaffMember,
)
from cogkiosk.site.settings_checks import (
    a_name,
    checked,
    fault,
    refuse_unknown,
    typed_settings,
    under,
    whole_number,
)
from cogkiosk.site.study_text import parse_study

# tomllib's memory grows with the square of a dotted key's length. A longer line is allowed only if
# it is the consent text, or has as few dots as one of its paragraphs.
MAX_LINE_LENGTH = 1000
_MOST_DOTS = 200
PLAIN_KEYS = [key for key, value in vars(Settings()).items() if isinstance(value, str | int)]


def parse_settings(text: str) -> Settings:
    for number, line in enumerate(text.split("\n"), 1):
        is_prose = line.count(".") <= _MOST_DOTS or re.match(r"""\s*consent\s*=\s*["']""", line)
        if len(line) > MAX_LINE_LENGTH and not is_prose:
            raise UserError(f"line {number} has more than {MAX_LINE_LENGTH:,} characters")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"this is not valid TOML: {error}{_advice(text, str(error))}") from None
    refuse_unknown(table, [*PLAIN_KEYS, "tests", "batteries", "study", "staff"], "")
    if "mode" not in table:  # A file that was cut short must not mean "personal".
        raise fault("mode", "it is missing")
    plain = {key: _plain(key, table[key]) for key in PLAIN_KEYS if key in table}
    forms, typed, day_sds = {}, {}, {}
    for name, entry in checked("tests", table.get("tests", {}), dict).items():
        own = checked(key := f"tests.{name}", entry, dict)
        with under(key):
            task = task_named(name)
        if "forms" in own:
            names = checked(f"{key}.forms", own.pop("forms"), list[str])
            with under(f"{key}.forms"):
                forms[name] = tuple(dict.fromkeys(task.form(form).name for form in names))
        if "day_sd" in own and task.headline.has_interval:
            sds = Annotated[float, msgspec.Meta(ge=0, le=task.headline.most_day_sd)]
            day_sds[name] = checked(f"{key}.day_sd", own.pop("day_sd"), sds)
        if own:
            typed[name] = typed_settings(
                task, own, key, ["forms", *["day_sd"] * task.headline.has_interval]
            )
    entries = checked("batteries", table.get("batteries", []), list[dict[str, Any]])
    batteries = tuple(_battery(entry, f"batteries[{n}]") for n, entry in enumerate(entries, 1))
    if len({battery.name for battery in batteries}) < len(batteries):
        raise fault("batteries", "two have the same name")
    settings = Settings(**plain, forms=forms, typed=typed, day_sds=day_sds, batteries=batteries)
    study = parse_study(table.get("study", {}), settings)
    settings = replace(settings, study=study, staff=_staff(table.get("staff", [])))
    if settings.start_with not in ("", *(battery.name for battery in batteries)):
        raise fault("start_with", "it must be the name of a battery in this file, or empty")
    if (settings.locked or settings.pin) and not is_pin_hash(settings.pin):
        raise fault("pin", "it is missing or damaged; run `cogkiosk set-pin`")
    return settings


def _plain(key: str, value: Any) -> Any:
    checked(key, value, Settings.__annotations__[key])
    if key == "language" and not re.fullmatch("([a-z]{2,3}(_[A-Za-z0-9]+)*)?", value):
        raise fault(key, "it must be a code such as en, sk or da")
    if isinstance(value, str) and not value.isprintable():
        raise fault(key, "it holds a control character; put a Windows path in 'single quotes'")
    return value


def _battery(entry: dict[str, Any], key: str) -> Battery:
    refuse_unknown(entry, Battery.__annotations__, f"{key}.")
    name = a_name(f"{key}.name", entry.get("name"))
    steps = [
        text.partition(":") for text in checked(f"{key}.tests", entry.get("tests", []), list[str])
    ]
    with under(f"{key}.tests"):
        tests = tuple((test, task_named(test).form(form or None).name) for test, _, form in steps)
    if not len(set(tests)) == len(tests) <= MOST_BATTERY_TESTS:
        raise fault(f"{key}.tests", f"it may have up to {MOST_BATTERY_TESTS}, and none twice")
    rest = entry.get("rest_seconds", Battery.rest_seconds)
    rules = (
        checked(f"{key}.{rule}", entry.get(rule, False), bool)
        for rule in ("always_practise", "pin_to_skip")
    )
    return Battery(name, tests, whole_number(f"{key}.rest_seconds", rest, LONGEST_REST_S), *rules)


def _staff(value: object) -> tuple[StaffMember, ...]:
    members: list[StaffMember] = []
    for number, entry in enumerate(checked("staff", value, list[dict[str, Any]]), 1):
        refuse_unknown(entry, StaffMember.__annotations__, key := f"staff[{number}].")
        name, pin = a_name(key + "name", entry.get("name")), entry.get("pin", "")
        if any(name.casefold() == other.name.casefold() for other in members):
            raise fault(key + "name", "two have the same name")
        if not is_pin_hash(checked(key + "pin", pin, str)):
            raise fault(key + "pin", "it is missing or damaged; set it on the staff screens")
        members.append(StaffMember(name, pin))
    return tuple(members)


def _advice(text: str, complaint: str) -> str:
    """A hint for the slips that cannot be seen in an editor, or that look right."""
    at = re.search(r"at line (\d+), column \d+\)$", complaint)
    line = text.split("\n")[int(at[1]) - 1 if at else -1]
    if "\\" in line:
        return "; put a Windows path in 'single quotes'"
    if re.search("[„“”‘’\u00a0\u200b]", line):
        return "; type the line again, with straight quotes and ordinary spaces"
    return ""
