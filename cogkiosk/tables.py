"""Finds the table in a CSV, TSV or xlsx file, as people save them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cogkiosk.errors import UserError
from cogkiosk.textfiles import decode, read_bytes

MAX_FILE_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_HEADER_ROW = 50

_DELIMITERS = ",;\t|"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"

Line = tuple[int, Sequence[object]]  # the row's number as an editor shows it, and its cells


class MissingColumnsError(UserError):
    pass


class Table(NamedTuple):
    header: list[str]
    lines: Iterator[Line]


def column_name(cell: object) -> str:
    """`Set Size` and `set-size` both name the column `set_size`."""
    return re.sub(r"[\s_-]+", "_", str("" if cell is None else cell).strip().casefold())


def read_table(
    path: Path, needed: Sequence[str], encoding: str | None = None, max_bytes: int | None = None
) -> Table:
    """The table whose header has the `needed` columns, without its empty rows."""
    data = read_bytes(path, max_bytes or MAX_FILE_BYTES)
    if data.startswith(b"PK\x03\x04"):
        candidates = _sheets(data, path)
    elif data.startswith(_OLD_EXCEL):
        raise UserError(f"{path}: this is an old or protected Excel file; save it as xlsx or CSV")
    else:
        text = decode(data, str(path), encoding)
        if not text.strip():
            raise UserError(f"{path}: the file is empty")
        candidates = (_text_lines(text, delimiter, path) for delimiter in _DELIMITERS)

    fewest_missing, errors = list(needed), []
    for lines in candidates:
        try:
            for _, cells in islice(lines, MAX_HEADER_ROW):
                header = [column_name(cell) for cell in cells]
                missing = [name for name in needed if name not in header]
                if not missing:
                    return Table(header, _body(lines, header, path))
                fewest_missing = min(fewest_missing, missing, key=len)
        except UserError as error:  # perhaps only because this is not the file's separator
            errors.append(error)
    if errors and len(fewest_missing) == len(needed):
        raise errors[0]
    raise MissingColumnsError(
        f"{path}: no column {', '.join(map(repr, fewest_missing))};"
        f" the header row must name {', '.join(needed)}"
    )


def _text_lines(text: str, delimiter: str, path: Path) -> Iterator[Line]:
    taken: list[str] = []

    def source() -> Iterator[str]:
        for line in io.StringIO(text, newline=None):
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(source(), delimiter=delimiter, skipinitialspace=True):
            # A quote that is never closed swallows the rows below it, which only strictness shows.
            if len(taken) > 1:
                next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        raise UserError(
            f"{path}, row {number}: a quote is left open, or a cell is too long"
        ) from None


def _filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())


def _sheets(data: bytes, path: Path) -> Iterable[Iterator[Line]]:
    import openpyxl  # slow to load, and seldom needed

    unreadable = UserError(f"{path}: this is not an xlsx workbook, or it is damaged")

    def lines(rows: Iterable[Sequence[object]]) -> Iterator[Line]:
        try:
            yield from enumerate(rows, 1)
        except Exception:  # openpyxl passes on whatever its parsers raise
            raise unreadable from None

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked <= MAX_FILE_BYTES:
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs misstate them
            return [lines(sheet.iter_rows(values_only=True)) for sheet in book.worksheets]
    except Exception:
        raise unreadable from None
    raise UserError(f"{path}: a workbook may unpack to at most {MAX_FILE_BYTES // 10**6} MB")


def _body(lines: Iterator[Line], header: list[str], path: Path) -> Iterator[Line]:
    for number, cells in lines:
        if number > MAX_ROWS:
            raise UserError(f"{path}: a table may have at most {MAX_ROWS:,} rows")
        filled = [place for place, cell in enumerate(cells) if _filled(cell)]
        if not filled:
            continue
        if all(column_name(cell) == name for cell, name in zip(cells, header, strict=False)):
            continue  # the header again, where files were joined end to end
        if isinstance(cells, list) and filled[-1] >= len(header):
            raise UserError(
                f"{path}, row {number}: it has more cells than the header;"
                " put quotes around a value that holds the separator"
            )
        yield number, cells
