"""Settles what two kiosks have typed about the same person or run.

A trigger adds a random mark to a row's `edits` at each change. A row whose marks include all of
the other's has seen its changes, whatever the two clocks say.
"""

from collections.abc import Callable, Mapping
from typing import Any

Record = dict[str, Any]

_SEPARATOR = " | "


def settled(ours: Record, theirs: Record, rules: Mapping[str, Callable[[str, str], str]]) -> Record:
    """The columns named in `rules`, and `edits`. A rule decides when both sides have changed."""
    our_marks, their_marks = set(ours["edits"].split()), set(theirs["edits"].split())
    if their_marks <= our_marks:
        return {column: ours[column] for column in (*rules, "edits")}
    if our_marks < their_marks:
        return {column: theirs[column] for column in (*rules, "edits")}
    texts = {column: rule(ours[column], theirs[column]) for column, rule in rules.items()}
    return {**texts, "edits": " ".join(sorted(our_marks | their_marks))}


def both(ours: str, theirs: str) -> str:
    if ours == theirs or not (ours and theirs):
        return ours or theirs
    return _SEPARATOR.join(sorted({*ours.split(_SEPARATOR), *theirs.split(_SEPARATOR)}))


def either(ours: str, theirs: str) -> str:
    return ours or theirs
