"""Reads files that were saved by any program, in any common encoding."""

import codecs
import unicodedata
from pathlib import Path

from cogkiosk.errors import UserError, reason

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
# General detectors need running text, and a table holds only a few names. So the code page is
# the one in which the most letters belong to a single language.
_ALPHABETS = (
    ("cp1252", "æøåé"),
    ("cp1252", "äöüßåé"),
    ("cp1250", "áäčďéíĺľňóôŕšťúýžěřů"),
    ("cp1252", "àâçéèêëîïôùûüœ"),
    ("cp1252", "áéíñóúüãõâêôç"),
    ("cp1250", "ąćęłńóśźż"),
    ("cp1250", "áéíóöőúüű"),
)


def plain(text: str) -> str:
    """Without capitals and accents, for comparing what people type."""
    letters = unicodedata.normalize("NFD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = path.stat().st_size > limit
            data = b"" if too_large else file.read(limit + 1)  # a pipe does not know its size
    except OSError as error:
        raise UserError(f"{path}: {reason(error)}") from None
    if too_large or len(data) > limit:
        raise UserError(f"{path}: the file may be at most {limit // 10**6} MB")
    return data


def decode(data: bytes, name: str, encoding: str | None = None) -> str:
    chosen = encoding or _recognise(data)
    if b"\0" in data and not chosen.lower().startswith(("utf-16", "utf-32", "utf16", "utf32")):
        raise UserError(f"{name}: this is not a CSV, TSV or xlsx file")
    try:
        text = data.decode(chosen)
    except LookupError:
        raise UserError(f"there is no encoding '{chosen}'") from None
    except UnicodeError:
        raise UserError(f"{name}: this is not {chosen} text; save it as CSV in UTF-8") from None
    return text.removeprefix("\ufeff").rstrip("\x1a")


def _recognise(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:200]
    for zeros, encoding in ((start[1::2], "utf-16-le"), (start[::2], "utf-16-be")):
        if zeros.count(0) > len(start) / 4:
            return encoding
    try:
        data.decode("utf-8")
    except UnicodeError:
        return _code_page(data)
    return "utf-8"


def _code_page(data: bytes) -> str:
    high = bytes(sorted(byte for byte in set(data) if byte > 127))
    if sum(byte >= 0xC0 for byte in high) > 3 and _has_whole_foreign_words(data):
        return "cp1251"

    def fit(candidate: tuple[str, str]) -> int:
        encoding, alphabet = candidate
        letters = high.decode(encoding, "replace").lower()
        return sum(letter in alphabet for letter in letters) - 99 * letters.count("\ufffd")

    return max(_ALPHABETS, key=fit)[0]


def _has_whole_foreign_words(data: bytes) -> bool:
    """Five accented letters running do not occur in Latin script, but do in Cyrillic."""
    return b"\1" * 5 in data.translate(bytes(byte >= 0xC0 for byte in range(256)))
