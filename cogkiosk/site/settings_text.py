"""Turns the text of a settings file into settings, or names the key that is wrong."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, get_args

import msgspec

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
from cogkiosk.kit.registry import task_named
from cogkiosk.kit.task import Task
from cogkiosk.site.pins import is_pin_hash
from cogkiosk.site.settings import LONGEST_REST_S, MOST_BATTERY_TESTS, Battery, Settings
from cogkiosk.textfiles import overlong_line, showable

MAX_LINE_LENGTH = 1000  # tomllib's memory grows with the square of a dotted key's length.
PLAIN_KEYS = [key for key, value in vars(Settings()).items() if isinstance(value, str | int)]
_IN_WORDS = {
    "str": "a text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}


def parse_settings(text: str) -> Settings:
    if line := overlong_line(text, MAX_LINE_LENGTH):
        raise UserError(f"line {line} has more than {MAX_LINE_LENGTH:,} characters")
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"this is not valid TOML: {error}{_advice(text, str(error))}") from None
    _refuse_unknown(table, [*PLAIN_KEYS, "tests", "batteries"], "")
    if "mode" not in table:  # A file that was cut short must not mean "personal".
        raise _fault("mode", "it is missing")
    plain = {key: _plain(key, table[key]) for key in PLAIN_KEYS if key in table}
    forms, typed, day_sds = {}, {}, {}
    for name, entry in _checked("tests", table.get("tests", {}), dict).items():
        own = _checked(key := f"tests.{name}", entry, dict)
        with _under(key):
            task = task_named(name)
        if "forms" in own:
            names = _checked(f"{key}.forms", own.pop("forms"), list[str])
            with _under(f"{key}.forms"):
                forms[name] = tuple(dict.fromkeys(task.form(form).name for form in names))
        if "day_sd" in own and task.headline.has_interval:
            sds = Annotated[float, msgspec.Meta(ge=0, le=task.headline.most_day_sd)]
            day_sds[name] = _checked(f"{key}.day_sd", own.pop("day_sd"), sds)
        if own:
            typed[name] = _test_settings(task, own, key)
    entries = _checked("batteries", table.get("batteries", []), list[dict[str, Any]])
    batteries = tuple(_battery(entry, f"batteries[{n}]") for n, entry in enumerate(entries, 1))
    if len({battery.name for battery in batteries}) < len(batteries):
        raise _fault("batteries", "two have the same name")
    settings = Settings(**plain, forms=forms, typed=typed, day_sds=day_sds, batteries=batteries)
    if settings.start_with not in ("", *(battery.name for battery in batteries)):
        raise _fault("start_with", "it must be the name of a battery in this file, or empty")
    if (settings.locked or settings.pin) and not is_pin_hash(settings.pin):
        raise _fault("pin", "it is missing or damaged; run `cogkiosk set-pin`")
    return settings


def _checked(key: str, value: object, kind: Any) -> Any:
    """msgspec does the checking. Its complaint is reworded for someone who is no programmer."""
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        if wrong_type := re.match(r"Expected `(\w+)`, got", str(error)):
            rule = _IN_WORDS[wrong_type[1]]
        elif isinstance(limits := get_args(kind)[-1], msgspec.Meta):
            longest = limits.max_length
            rule = (
                f"at most {longest} characters" if longest else f"from {limits.ge} to {limits.le}"
            )
        else:
            rule = " or ".join(get_args(kind))
        raise _fault(key, f"it must be {rule}") from None


def _plain(key: str, value: Any) -> Any:
    _checked(key, value, Settings.__annotations__[key])
    if key == "language" and not re.fullmatch("([a-z]{2,3}(_[A-Za-z0-9]+)*)?", value):
        raise _fault(key, "it must be a code such as en, sk or da")
    if isinstance(value, str) and not value.isprintable():
        raise _fault(key, "it holds a control character; put a Windows path in 'single quotes'")
    return value


def _test_settings(task: Task, values: dict[str, Any], key: str) -> dict[str, str]:
    known = {setting.name: setting for setting in task.setup([], Words()).settings}
    _refuse_unknown(values, ["forms", *["day_sd"] * task.headline.has_interval, *known], f"{key}.")
    for name, value in values.items():
        try:
            known[name].parse(str(msgspec.convert(value, str | int | float)))
        except (ValueError, msgspec.ValidationError):
            raise _fault(f"{key}.{name}", known[name].hint) from None
    return {name: str(value) for name, value in values.items()}


def _battery(entry: dict[str, Any], key: str) -> Battery:
    _refuse_unknown(entry, Battery.__annotations__, f"{key}.")
    name = _checked(f"{key}.name", entry.get("name"), str)
    if not (name.strip() and len(name) <= 40 and name.isprintable()):
        raise _fault(f"{key}.name", "it must have 1 to 40 characters, none of them invisible")
    steps = [
        text.partition(":") for text in _checked(f"{key}.tests", entry.get("tests", []), list[str])
    ]
    with _under(f"{key}.tests"):
        tests = tuple((test, task_named(test).form(form or None).name) for test, _, form in steps)
    if not len(set(tests)) == len(tests) <= MOST_BATTERY_TESTS:
        raise _fault(f"{key}.tests", f"it may have up to {MOST_BATTERY_TESTS}, and none twice")
    seconds = Annotated[int, msgspec.Meta(ge=0, le=LONGEST_REST_S)]
    rest = _checked(f"{key}.rest_seconds", entry.get("rest_seconds", Battery.rest_seconds), seconds)
    return Battery(name, tests, rest)


def _refuse_unknown(keys: Collection[str], known: Collection[str], prefix: str) -> None:
    if unknown := [key for key in keys if key not in known]:
        raise _fault(prefix + unknown[0], f"there is no such key; choose from {', '.join(known)}")


@contextmanager
def _under(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise _fault(key, error) from None


def _fault(key: str, problem: object) -> UserError:
    return UserError(showable(f"key '{key[:80]}': {problem}"))  # Both may quote the file.


def _advice(text: str, complaint: str) -> str:
    """A hint for the slips that cannot be seen in an editor, or that look right."""
    at = re.search(r"at line (\d+), column \d+\)$", complaint)
    line = text.split("\n")[int(at[1]) - 1 if at else -1]
    if "\\" in line:
        return "; put a Windows path in 'single quotes'"
    if re.search("[„“”‘’\u00a0\u200b]", line):
        return "; type the line again, with straight quotes and ordinary spaces"
    return ""
