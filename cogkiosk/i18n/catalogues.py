"""Finds and reads the `.po` catalogues: the shipped ones, then the site's own on top."""

import gettext
import io
from collections.abc import Callable
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError, default_locale

from cogkiosk.errors import UserError, reason
from cogkiosk.i18n.words import Words
from cogkiosk.resources import LOCALES

MAX_CATALOGUE_BYTES = 2_000_000

_Catalogue = tuple[dict[str, tuple[str, ...]], Callable[[int], int]]


class Languages:
    """The languages on offer. A catalogue's file name is its language: `de.po`, `pt_BR.po`."""

    def __init__(self, site_folder: Path | None = None) -> None:
        self._shipped = {path.stem: path for path in sorted(LOCALES.glob("*.po"))}
        try:
            site_files = sorted(site_folder.glob("*.po")) if site_folder else []
        except OSError as error:
            raise UserError(f"the data folder {site_folder}: {reason(error)}") from None
        # Read at once, so that a bad file stops the start and not a visit.
        self._site = {_language_of(path): _read(path) for path in site_files}
        self._loaded: dict[str, Words] = {}
        self.codes = list(dict.fromkeys(["en", *self._shipped, *self._site]))

    def words(self, code: str) -> Words:
        if code not in self.codes:
            raise UserError(f"no language '{code}': choose from {', '.join(self.codes)}")
        if code not in self._loaded:
            catalogues = [_read(self._shipped[code])] if code in self._shipped else []
            if code in self._site:
                catalogues.append(self._site[code])
            merged = {text: forms for texts, _ in catalogues for text, forms in texts.items()}
            self._loaded[code] = Words(code, merged, catalogues[0][1]) if catalogues else Words()
        return self._loaded[code]

    def preferred(self, remembered: str | None) -> str:
        """The language last chosen here, else the system's, else English."""
        system = default_locale("LC_MESSAGES") or "en"
        wishes = (remembered, system, system.partition("_")[0])
        return next((code for code in wishes if code and code in self.codes), "en")


def placeholders(text: str) -> set[str]:
    """Each `{...}` in a text, with any format or conversion that it carries."""
    return {
        name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "")
        for _, name, spec, conversion in Formatter().parse(text)
        if name is not None
    }


def _language_of(path: Path) -> str:
    try:
        return str(Locale.parse(path.stem.replace("-", "_")))
    except (ValueError, UnknownLocaleError):
        raise UserError(f"{path}: name the file after its language, such as de.po") from None


def _read(path: Path) -> _Catalogue:
    # Not needed for English, and slow enough to delay the first frame.
    from babel.messages.pofile import PoFileError, read_po

    try:
        if path.stat().st_size > MAX_CATALOGUE_BYTES:
            raise UserError(f"{path}: a catalogue may be at most 2 MB")
        source = io.StringIO(path.read_text(encoding="utf-8-sig"))
        catalogue = read_po(source, locale=_language_of(path), abort_invalid=True)
        plural_form = gettext.c2py(catalogue.plural_expr)
        if min(map(plural_form, range(1000))) < 0:
            raise ValueError("its plural formula is negative")
    except OSError as error:
        raise UserError(f"{path}: {reason(error)}") from None
    except UnicodeError:
        raise UserError(f"{path}: save the catalogue as UTF-8") from None
    except PoFileError as error:
        raise UserError(
            f"{path}, line {error.lineno + 1}: this is not valid in a .po file"
        ) from None
    except (ValueError, LookupError, ArithmeticError) as error:
        raise UserError(f"{path}: not a valid .po file ({error})") from None

    texts = {}
    for message in catalogue:
        english = (message.id,) if isinstance(message.id, str) else tuple(message.id)
        forms = (message.string,) if isinstance(message.string, str) else message.string or ()
        if english[0] and forms and all(forms) and not message.fuzzy:
            _check_placeholders(english, tuple(forms), f"{path}, line {message.lineno}")
            texts[english[0]] = tuple(forms)
    return texts, plural_form


def _check_placeholders(english: tuple[str, ...], forms: tuple[str, ...], where: str) -> None:
    try:
        unknown = placeholders("".join(forms)) - placeholders("".join(english))
        for form in forms:
            placeholders(form)
    except ValueError:
        raise UserError(f"{where}: a {{ or }} has no partner") from None
    if unknown:
        raise UserError(f"{where}: the English text has no {{{min(unknown)}}}")
