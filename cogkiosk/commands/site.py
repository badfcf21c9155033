"""Where this installation keeps its data, and which language a command speaks."""

import os
from argparse import Namespace
from pathlib import Path

from platformdirs import user_data_path

from cogkiosk.i18n.catalogues import Languages
from cogkiosk.i18n.words import Words


def data_folder(options: Namespace) -> Path:
    chosen = options.data_dir or os.environ.get("COGKIOSK_DATA_DIR")
    return Path(chosen) if chosen else user_data_path("cogkiosk", appauthor=False)


def terminal_words(options: Namespace) -> Words:
    """English unless asked, so that a script's output does not depend on the PC."""
    return Languages(data_folder(options)).words(options.lang) if options.lang else Words()
