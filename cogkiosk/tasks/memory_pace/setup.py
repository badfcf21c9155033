"""The settings, and a site's own words and pictures."""

from collections.abc import Sequence
from pathlib import Path

from cogkiosk.errors import UserError
from cogkiosk.i18n.words import Words
from cogkiosk.run.settings import PICTURES, Setup, one_of
from cogkiosk.tasks.memory_pace.materials import NAMES, picture_name
from cogkiosk.tasks.memory_pace.metronome import CUMULATIVE, PENDULUM
from cogkiosk.tasks.memory_pace.word_lists import read_words, shipped_language

FEWEST_PICTURES, MOST_PICTURES = 8, 500
QUICK_MATERIALS = ("letters", "colours", "pictures", "short_words", "long_words")

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")
_PICTURES = (".png", ".jpg", ".jpeg")


def setup(sources: Sequence[Path], t: Words) -> Setup:
    files = [file for folder in sources for file in _files(folder, t)]
    pictures = [str(file.absolute()) for file in files if file.suffix.lower() in _PICTURES]
    tables = [f for f in files if f.suffix.lower() in _TABLES and f.stem.lower() == _table(t)]
    names = set(map(picture_name, pictures))
    if pictures and not FEWEST_PICTURES <= len(names) == len(pictures) <= MOST_PICTURES:
        raise UserError(
            t(
                "{file} must hold {fewest} to {most} pictures, each with a name of its own.",
                file=sources[0],
                fewest=FEWEST_PICTURES,
                most=MOST_PICTURES,
            )
        )
    # Kept with the run, so that it goes on with the same material on another day.
    own = {
        "word_language": t.code if tables else shipped_language(t.code),
        "words": read_words(tables[0], t) if tables else None,
        PICTURES: pictures or None,
    }
    styles = {CUMULATIVE: t("A growing row"), PENDULUM: t("One star, side to side")}
    materials = {name: t(NAMES[name]) for name in QUICK_MATERIALS}
    settings = [
        one_of("material", t("Things to remember"), materials, "quick"),
        one_of("metronome", t("Stars"), styles, "quick", "recall", "probe"),
        one_of("metronome", t("Stars"), dict(reversed(styles.items())), "fixed-pace"),
    ]
    return Setup(settings, lambda values: {**values, **own})


def _table(t: Words) -> str:
    return f"words-{t.code}".lower()


def _files(folder: Path, t: Words) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    except OSError:
        raise UserError(t("{file} cannot be read.", file=folder)) from None
