"""Checks single values of a settings file, and names the key of one that is wrong."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, get_args

import msgspec

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
from cogkiosk.kit.task import Task
from cogkiosk.run.records import MAX_NAME_LENGTH
from cogkiosk.textfiles import showable

_IN_WORDS = {
    "str": "a text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}


def checked(key: str, value: object, kind: Any) -> Any:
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
        raise fault(key, f"it must be {rule}") from None


def typed_settings(
    task: Task, values: dict[str, Any], key: str, also: Collection[str] = ()
) -> dict[str, str]:
    known = {setting.name: setting for setting in task.setup([], Words()).settings}
    refuse_unknown(values, [*also, *known], f"{key}.")
    for name, value in values.items():
        try:
            known[name].parse(str(msgspec.convert(value, str | int | float)))
        except (ValueError, msgspec.ValidationError):
            raise fault(f"{key}.{name}", known[name].hint) from None
    return {name: str(value) for name, value in values.items()}


def refuse_unknown(keys: Collection[str], known: Collection[str], prefix: str) -> None:
    if unknown := [key for key in keys if key not in known]:
        raise fault(prefix + unknown[0], f"there is no such key; choose from {', '.join(known)}")


@contextmanager
def under(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise fault(key, error) from None


def fault(key: str, problem: object) -> UserError:
    return UserError(showable(f"key '{key[:80]}': {problem}"))  # Both may quote the file.


def whole_number(key: str, value: object, most: int) -> int:
    return int(checked(key, value, Annotated[int, msgspec.Meta(ge=0, le=most)]))


def a_name(key: str, value: object) -> str:
    if value is None:
        raise fault(key, "it is missing")
    name: str = checked(key, value, str)
    if not (name.strip() and len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise fault(key, "it must have 1 to 40 characters, none of them invisible")
    return name
