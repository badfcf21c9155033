"""Turns the text of a settings file into settings, or names the key that is wrong."""

import re
import tomllib
from collections.abc import Collection
from typing import Any

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
from cogkiosk.site.pins import is_pin_hash
from cogkiosk.site.settings import (
    CHOICES,
    LONGEST_REST_S,
    MOST_BATTERY_TESTS,
    RANGES,
    Battery,
    Settings,
)
from cogkiosk.tasks import task_named
from cogkiosk.textfiles import overlong_line, showable

MAX_LINE_LENGTH = 1000  # tomllib's memory grows with the square of a dotted key's length
PLAIN_KEYS = [key for key, value in vars(Settings()).items() if isinstance(value, str | int)]
_KINDS = {
    str: "a text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a table",
}


def parse_settings(text: str) -> Settings:
    if line := overlong_line(text, MAX_LINE_LENGTH):
        raise UserError(f"line {line} has more than {MAX_LINE_LENGTH:,} characters")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"this is not valid TOML: {error}{_advice(text, str(error))}") from None
    _refuse_unknown(table, [*PLAIN_KEYS, "tests", "batteries"], "")
    if "mode" not in table:  # a file that was cut short must not mean "personal"
        raise _fault("mode", "it is missing")
    plain = {key: _plain(key, table[key]) for key in PLAIN_KEYS if key in table}
    forms, typed = {}, {}
    for name, entry in _of_kind(table.get("tests", {}), dict, "tests").items():
        own = dict(_of_kind(entry, dict, key := f"tests.{name}"))
        names = _of_kind(own.pop("forms", []), list, f"{key}.forms")
        checked = tuple(_test_and_form(name, form, f"{key}.forms")[1] for form in names)
        if "forms" in entry:
            forms[name] = tuple(dict.fromkeys(checked))
        if values := _test_settings(name, own, key):
            typed[name] = values
    entries = _of_kind(table.get("batteries", []), list, "batteries")
    batteries = tuple(_battery(entry, f"batteries[{n}]") for n, entry in enumerate(entries, 1))
    if len({battery.name for battery in batteries}) < len(batteries):
        raise _fault("batteries", "two have the same name")
    settings = Settings(**plain, forms=forms, typed=typed, batteries=batteries)
    if (settings.locked or settings.pin) and not is_pin_hash(settings.pin):
        raise _fault("pin", "it is missing or damaged; run `cogkiosk set-pin`")
    return settings


def _advice(text: str, complaint: str) -> str:
    """For the slips that cannot be seen in an editor, or that look right."""
    at = re.search(r"at line (\d+), column \d+\)$", complaint)
    line = text.split("\n")[int(at[1]) - 1 if at else -1]
    if "\\" in line:
        return "; put a Windows path in 'single quotes'"
    if re.search("[„“”‘’\u00a0\u200b]", line):
        return "; type the line again, with straight quotes and ordinary spaces"
    return ""


def _fault(key: str, problem: object) -> UserError:
    return UserError(showable(f"key '{key[:80]}': {problem}"))  # both may quote the file


def _of_kind(value: object, kind: type, key: str) -> Any:
    if type(value) is not kind:
        raise _fault(key, f"it must be {_KINDS[kind]}")
    return value


def _refuse_unknown(keys: Collection[str], known: Collection[str], prefix: str) -> None:
    if unknown := [key for key in keys if key not in known]:
        raise _fault(prefix + unknown[0], f"there is no such key; choose from {', '.join(known)}")


def _within(value: int, low: int, high: int, key: str) -> int:
    if not low <= value <= high:
        raise _fault(key, f"it must be from {low} to {high}")
    return value


def _plain(key: str, value: Any) -> Any:
    _of_kind(value, type(getattr(Settings, key)), key)
    if key in CHOICES and value not in CHOICES[key]:
        raise _fault(key, f"it must be {' or '.join(CHOICES[key])}")
    if key == "language" and not re.fullmatch("([a-z]{2,3}(_[A-Za-z0-9]+)*)?", value):
        raise _fault(key, "it must be a code such as en, sk or da")
    if isinstance(value, str) and not value.isprintable():
        raise _fault(key, "it holds a control character; put a Windows path in 'single quotes'")
    return _within(value, *RANGES[key], key) if key in RANGES else value


def _test_and_form(test: str, form: object, key: str) -> tuple[str, str]:
    name = None if form is None else _of_kind(form, str, key)
    try:
        return test, task_named(test).form(name).name
    except UserError as error:
        raise _fault(key, error) from None


def _test_settings(test: str, values: dict[str, Any], key: str) -> dict[str, str]:
    _test_and_form(test, None, key)
    if not values:
        return {}
    known = {setting.name: setting for setting in task_named(test).setup([], Words()).settings}
    _refuse_unknown(values, ["forms", *known], f"{key}.")
    for name, value in values.items():
        try:
            if type(value) not in (str, int, float):
                raise ValueError(name)
            known[name].parse(str(value))
        except ValueError:
            raise _fault(f"{key}.{name}", known[name].hint) from None
    return {name: str(value) for name, value in values.items()}


def _battery(entry: Any, key: str) -> Battery:
    _refuse_unknown(_of_kind(entry, dict, key), Battery._fields, f"{key}.")
    name = _of_kind(entry.get("name"), str, f"{key}.name")
    if not (name.strip() and len(name) <= 40 and name.isprintable()):
        raise _fault(f"{key}.name", "it must have 1 to 40 characters, none of them invisible")
    tests = []
    for step in _of_kind(entry.get("tests", []), list, f"{key}.tests"):
        test, _, form = _of_kind(step, str, f"{key}.tests").partition(":")
        tests.append(_test_and_form(test, form or None, f"{key}.tests"))
    if not len(set(tests)) == len(tests) <= MOST_BATTERY_TESTS:
        raise _fault(f"{key}.tests", f"it may have up to {MOST_BATTERY_TESTS}, and none twice")
    rest = _of_kind(entry.get("rest_seconds", Battery("").rest_seconds), int, f"{key}.rest_seconds")
    return Battery(name, tuple(tests), _within(rest, 0, LONGEST_REST_S, f"{key}.rest_seconds"))
