"""Reads and writes `settings.toml`. No fault in it ever unlocks a locked kiosk."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cogkiosk.durable import put_in_place
from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.resources import ASSETS
from cogkiosk.site.settings import Settings
from cogkiosk.site.settings_text import PLAIN_KEYS, parse_settings
from cogkiosk.site.study_text import study_table
from cogkiosk.textfiles import decode, read_bytes

FILE_NAME = "settings.toml"
MAX_FILE_BYTES = 100_000

_LAST_GOOD = "settings.last-good"


class Loaded(NamedTuple):
    settings: Settings | None  # None at the first start
    problem: str = ""  # with the file, which is then not in use
    edits: str = ""  # These were made in the file since the kiosk last read or wrote it.


def read_settings(folder: Path) -> Settings:
    """The defaults, if there is no file."""
    path = folder / FILE_NAME
    return _parsed(_text(path), path) if os.path.lexists(path) else Settings()


def load_settings(folder: Path) -> Loaded:
    """A kiosk that was locked goes on with its last good settings. Any other refuses a bad file."""
    path, last_good = folder / FILE_NAME, _last_good(folder)
    try:
        settings = _parsed(text := _text(path), path)
    except UserError as error:
        if last_good and (earlier := _parsed(last_good, folder / _LAST_GOOD)).locked:
            return Loaded(earlier, str(error))
        if os.path.lexists(path):
            raise
        return Loaded(None)
    edits = ""
    if text != last_good:
        with suppress(UserError):
            edits = changes_between(parse_settings(last_good or ""), settings)
        _replace(folder / _LAST_GOOD, text)
    return Loaded(settings, edits=edits)


def _last_good(folder: Path) -> str | None:
    with suppress(UserError):
        return _text(folder / _LAST_GOOD)
    return None


def write_settings(folder: Path, settings: Settings, before: Settings | None = None) -> None:
    """Writes what differs from `before`, so that comments and others' edits to the file stay.

    A faulty file is set aside, and not written over.
    """
    import tomlkit  # only staff need it

    path = folder / FILE_NAME
    try:
        old, faulty = _parsed(text := _text(path), path), False
    except UserError:
        old, faulty = None, os.path.lexists(path)
        text = (ASSETS / FILE_NAME).read_text(encoding="utf-8")
    document = tomlkit.parse(text)
    old_entries = _entries(before or old) if old else {}
    for key, value in _entries(settings).items():
        if value == old_entries.get(key):
            continue
        if value in ({}, []):
            document.pop(key, None)
        else:
            document[key] = value
    text = tomlkit.dumps(document)
    _parsed(text, path)
    _replace(path, text, keep_old=faulty)
    _replace(folder / _LAST_GOOD, text)


def write_pin(folder: Path, pin_hash: str) -> None:
    """Changes that one key, so that it also mends a file whose PIN is missing."""
    import tomlkit

    path = folder / FILE_NAME
    text = _text(path) if os.path.lexists(path) else _last_good(folder) or _text(ASSETS / FILE_NAME)
    with suppress(tomlkit.exceptions.TOMLKitError):  # the check below names the line
        document = tomlkit.parse(text)
        document["pin"] = pin_hash
        text = tomlkit.dumps(document)
    _parsed(text, path)
    _replace(path, text)
    _replace(folder / _LAST_GOOD, text)


def _entries(settings: Settings) -> dict[str, Any]:
    tests: dict[str, dict[str, Any]] = {}
    for name, forms in settings.forms.items():
        tests[name] = {"forms": list(forms)}
    for name, typed in settings.typed.items():
        tests.setdefault(name, {}).update(typed)
    for name, day_sd in settings.day_sds.items():
        tests.setdefault(name, {})["day_sd"] = day_sd
    batteries = [
        vars(battery) | {"tests": [":".join(step) for step in battery.tests]}
        for battery in settings.batteries
    ]
    plain = {key: getattr(settings, key) for key in PLAIN_KEYS}
    study, staff = study_table(settings.study), [vars(member) for member in settings.staff]
    return plain | {"tests": tests, "batteries": batteries, "study": study, "staff": staff}


def changes_between(before: Settings, after: Settings) -> str:
    """Say what differs, for the audit trail. PINs and the consent text are only named."""
    old, new = (dict(_flattened("", _entries(settings))) for settings in (before, after))
    changes = []
    for key in (key for key in {**old, **new} if old.get(key) != new.get(key)):
        secret = key.rpartition(".")[2] in ("pin", "consent")
        changes.append(key if secret else f"{key}: {old.get(key, '–')} → {new.get(key, '–')}")
    return "; ".join(changes)


def _flattened(key: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, list) and all(isinstance(entry, dict) for entry in value):
        value = {entry["name"]: entry for entry in value}
    if isinstance(value, dict):
        for name, own in value.items():
            yield from _flattened(f"{key}.{name}".lstrip("."), own)
    else:
        yield key, value if isinstance(value, str) else json.dumps(value)


def _text(path: Path) -> str:
    data = read_bytes(path, MAX_FILE_BYTES)
    try:
        return decode(data, str(path))
    except UserError:
        raise UserError(
            f"{path}: this is not a text file, or it mixes encodings; save it as UTF-8"
        ) from None


def _parsed(text: str, path: Path) -> Settings:
    try:
        return parse_settings(text)
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _replace(path: Path, text: str, *, keep_old: bool = False) -> None:
    draft = path.with_suffix(".new")
    try:
        draft.write_text(text, encoding="utf-8")
        if keep_old:
            path.replace(path.with_suffix(".faulty.toml"))
        put_in_place(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise UserError(Cause("{file}: {cause}", file=path, cause=reason(error))) from None
