"""Reads a site's list of participants."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from typing import NamedTuple

from cogkiosk.display.glyphs import can_draw
from cogkiosk.errors import UserError
from cogkiosk.files.cells import cell_text, listed
from cogkiosk.files.dates import AmbiguousDatesError, BadDateError, DateOrder, read_dates
from cogkiosk.files.list_columns import (
    NAMES,
    find_columns,
    has_a_row_for_each_event,
    is_bookkeeping,
)
from cogkiosk.files.tables import Limits, MissingColumnsError, Table, column_name, find_table
from cogkiosk.i18n.words import Words, msg
from cogkiosk.run.records import MAX_COMMENT_LENGTH, MAX_NAME_LENGTH
from cogkiosk.storage.details import FIELD, PLAIN
from cogkiosk.textfiles import showable

LIMITS = Limits(10_000_000, 50_000_000, 50_000)
GUESSED_LETTERS = msg("The file does not say how its letters are stored, so check the names.")

# A spreadsheet has rounded such an ID, or put a formula's error in its place.
_SPOILT_ID = re.compile(r"\d([.,]\d+)?E\+\d+|#(N/A|[A-Z/0]+[!?])")
_OF_THE_PERSON = ("name", "first_name", "last_name", "birth_date")


class Listed(NamedTuple):
    participant: str
    name: str
    comment: str
    birth_date: str  # This is YYYY-MM-DD, a year alone, or empty.
    sex: str
    group: str
    fields: Mapping[str, str]  # These are the further columns that have a value, by their headers.

    @property
    def values(self) -> dict[str, str]:
        """All but the ID, under the names that they are stored by."""
        own = {name: getattr(self, name) for name in ("name", "comment", *PLAIN)}
        return own | {FIELD + header: value for header, value in self.fields.items()}


class ParticipantList(NamedTuple):
    people: list[Listed]
    headers: list[str]
    columns: Mapping[str, str]  # Each of our names that has a column has its header here.
    fields: list[str]  # These are the headers of the further columns.
    notices: list[str]


@dataclass(frozen=True)
class ListOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    date_order: DateOrder | None = None
    left_out: Collection[str] = ()  # These are the headers of further columns not to keep.


class NoIdColumnError(UserError):
    def __init__(self, text: str, headers: Sequence[str]) -> None:
        super().__init__(text)
        self.headers = headers


class DateOrderError(UserError):
    """The person must say whether the day or the month comes first."""


class _Entry(NamedTuple):
    row: int
    cells: dict[int, object]  # These are the cells that have a value, by their place.


def read_participants(path: Path, t: Words, options: ListOptions | None = None) -> ParticipantList:
    """One bad row refuses the whole list."""
    options = options or ListOptions()
    table = _find(path, t, options)
    found = find_columns(table.header, options.columns)
    places = {name: table.place(options.columns.get(name, own)) or 0 for name, own in found.items()}
    further = {
        place: table.written[place]
        for place, own in enumerate(table.header)
        if own and place not in places.values() and not is_bookkeeping(own)
    }
    notices: list[str] = []
    unwanted = set(map(column_name, options.left_out))
    if unknown := sorted(unwanted - {table.header[place] for place in further}):
        raise UserError(t("The list has no further column {name}.", name=listed(unknown)))
    kept = {at: showable(own) for at, own in further.items() if table.header[at] not in unwanted}
    if twice := [own for own, count in Counter(kept.values()).items() if count > 1]:
        raise UserError(t("Two columns are called {name}.", name=listed(twice)))
    entries = _entries(table, places, t, notices)
    if dropped := [
        own for at, own in enumerate(table.written) if own and at not in (*kept, *places.values())
    ]:
        notices.append(t("These columns are not kept: {headers}", headers=listed(dropped)))
    born = _birth_dates(table, entries, places.get("birth_date", -1), t, options.date_order)

    people, cut = [], []
    for row, cells in entries:
        own = {name: _text(cells.get(places.get(name, -1))) for name in NAMES}
        person = Listed(
            own["participant"],
            _whole_name(own),
            own["comment"][:MAX_COMMENT_LENGTH].strip(),
            born.get(row, ""),
            own["sex"],
            own["group"],
            {kept[place]: _text(cell) for place, cell in cells.items() if place in kept},
        )
        if max(len(person.participant), len(person.name)) > MAX_NAME_LENGTH:
            raise _fault(table, row, t, t("An ID or a name may have 40 characters."))
        cut += [person.participant] * (len(own["comment"]) > MAX_COMMENT_LENGTH)
        people.append(person)
    if cut:
        notices.append(
            t("These people’s comments are cut to 200 characters: {ids}", ids=listed(cut))
        )
    if boxes := [own.participant for own in people if not can_draw(own.participant + own.name)]:
        text = t("These people’s names are kept, but show as boxes here: {ids}", ids=listed(boxes))
        notices.append(text)
    if table.guessed_code_page and not all(own.name.isascii() for own in people):
        notices.append(t(GUESSED_LETTERS))
    columns = {name: table.written[place] for name, place in places.items()}
    headers = [header for header in table.written if header]
    return ParticipantList(people, headers, columns, list(further.values()), notices)


def _find(path: Path, t: Words, options: ListOptions) -> Table:
    if unknown := [name for name in options.columns if name not in NAMES]:
        text = t(
            "A list has no column {name}. It has {names}.",
            name=listed(unknown),
            names=listed(NAMES),
        )
        raise UserError(text)
    named = [own for own in options.columns.values() if own]

    def missing_from(header: list[str]) -> list[str]:
        absent = [own for own in named if column_name(own) not in header]
        return absent or ["participant"] * (
            "participant" not in find_columns(header, options.columns)
        )

    try:
        return find_table(path, missing_from, options.encoding, LIMITS)
    except MissingColumnsError as error:
        if set(error.missing) & set(named):
            raise
        problem = t("{file} has no column called participant or ID.", file=path.name)
        there = t("Its columns are {headers}.", headers=listed(error.headers, 30))
        raise NoIdColumnError(f"{problem} {there}", error.headers) from None


def _entries(table: Table, places: Mapping[str, int], t: Words, notices: list[str]) -> list[_Entry]:
    """Return one entry for each person. REDCap gives each a row for every event."""
    by_event, entries = has_a_row_for_each_event(table.header), dict[str, _Entry]()
    fixed = {places[name] for name in _OF_THE_PERSON if name in places}
    varying: dict[str, None] = {}
    for row, line in table.lines:
        cells = {at: cell for at, cell in enumerate(line[: len(table.header)]) if cell_text(cell)}
        participant = _text(cell := cells.get(at_id := places["participant"]))
        if isinstance(cell, date | time) or _SPOILT_ID.fullmatch(participant):
            problem = t("The spreadsheet has changed this ID. Format its column as text.")
            raise _fault(table, row, t, problem)
        if not any(map(str.isalnum, participant)):
            raise _fault(table, row, t, t("The ID is missing."))
        if not (first := entries.get(participant.casefold())):
            entries[participant.casefold()] = _Entry(row, cells)
            continue
        differing = {
            at for at, own in cells.items() if _text(first.cells.setdefault(at, own)) != _text(own)
        }
        if not by_event or differing & {at_id, *fixed}:
            raise _fault(table, row, t, t("This ID is in the list twice."))
        varying |= {
            table.written[at]: None for at in differing if not is_bookkeeping(table.header[at])
        }
    if varying:
        text = t(
            "These columns differ between events, and the first value is taken: {headers}",
            headers=listed([*varying]),
        )
        notices.append(text)
    return list(entries.values())


def _birth_dates(
    table: Table, entries: Sequence[_Entry], place: int, t: Words, order: DateOrder | None
) -> dict[int, str]:
    cells = {row: own[place] for row, own in entries if place in own}
    try:
        return read_dates(cells, order, datetime.now().astimezone().date())
    except BadDateError as error:
        values = {
            "date": listed([_text(cells[error.row])]),
            "header": listed([table.written[place]]),
        }
        if isinstance(error, AmbiguousDatesError):
            problem = t(
                "Nothing in {header} tells whether {date} has the day or the month first.", **values
            )
            raise DateOrderError(_fault(table, error.row, t, problem).cause) from None
        problem = t(
            "{date} is not a birth date that is written like the others in {header}.", **values
        )
        raise _fault(table, error.row, t, problem) from None


def _whole_name(cells: Mapping[str, str]) -> str:
    """Beside a surname, a column such as `name` or `meno` holds only the first name."""
    name, first, middle, last = (
        cells[own] for own in ("name", "first_name", "middle_name", "last_name")
    )
    if name and (first or f" {last} " in f" {name.replace(',', ' ')} "):
        return name
    return " ".join(filter(None, [name or first, middle, last]))


def _text(cell: object) -> str:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return showable(cell_text(cell))


def _fault(table: Table, row: int, t: Words, problem: str) -> UserError:
    return UserError(
        t("{file}, row {row}: {problem}", file=table.path.name, row=row, problem=problem)
    )
