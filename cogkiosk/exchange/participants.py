"""Reads a site's list of participants."""

from collections.abc import Sequence
from pathlib import Path

from cogkiosk.errors import UserError
from cogkiosk.exchange.cells import cell_text
from cogkiosk.i18n.words import Words
from cogkiosk.run.records import MAX_COMMENT_LENGTH
from cogkiosk.tables import MissingColumnsError, Table, read_table

MAX_FILE_BYTES = 20_000_000
_ID_COLUMNS = ("participant", "participant_id", "id")
_LONGEST = (40, 40, MAX_COMMENT_LENGTH)


def read_participants(path: Path, t: Words) -> list[tuple[str, str, str]]:
    """Each one's ID, name and comment. One bad row refuses the whole list."""

    def fault(row: int, problem: str) -> UserError:
        return UserError(
            t("{file}, row {row}: {problem}", file=path.name, row=row, problem=problem)
        )

    id_column, (header, lines) = _table(path, t)
    places = [header.index(n) if n in header else None for n in (id_column, "name", "comment")]
    people: dict[str, tuple[str, str, str]] = {}
    for row, cells in lines:
        participant, name, comment = person = tuple(_text(cells, place) for place in places)
        if not participant:
            raise fault(row, t("The ID is missing."))
        if participant in people:
            raise fault(row, t("This ID is in the list twice."))
        if any(len(text) > longest for text, longest in zip(person, _LONGEST, strict=True)):
            raise fault(row, t("An ID or a name may have 40 characters, and a comment 200."))
        people[participant] = participant, name, comment
    return list(people.values())


def _table(path: Path, t: Words) -> tuple[str, Table]:
    for column in _ID_COLUMNS:
        try:
            return column, read_table(path, [column], max_bytes=MAX_FILE_BYTES)
        except MissingColumnsError:
            continue
    raise UserError(t("{file} has no column called participant or ID.", file=path.name))


def _text(cells: Sequence[object], place: int | None) -> str:
    text = cell_text(cells[place]) if place is not None and place < len(cells) else ""
    return "".join(filter(str.isprintable, " ".join(text.split())))
