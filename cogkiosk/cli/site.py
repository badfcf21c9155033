"""Where this installation keeps its data, and which language a command speaks."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from cogkiosk.errors import UserError
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.i18n.words import Words
from cogkiosk.kit.task import Task
from cogkiosk.site.settings_file import read_settings
from cogkiosk.storage.database import has_history
from cogkiosk.storage.store import Store
from cogkiosk.system.folders import choose_data_folder


def data_folder(options: Namespace) -> Path:
    return choose_data_folder(options.data_dir)


def open_history(options: Namespace) -> Store:
    """Open a history that exists. A command that only reads must not start one by mistake."""
    folder = data_folder(options)
    if not has_history(folder):
        raise UserError(f"there is no history in {folder}; check --data-dir")
    return Store(folder)


def filters(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in ("participant", "test", "since", "until")}


def site_files(options: Namespace, task: Task) -> list[Path]:
    """The test's folder of site files, unless the option of that name (--pyvdt) gives others."""
    if not task.site_folder:
        return []
    if named := vars(options).get(task.site_folder):
        return list(named)
    imported = data_folder(options) / task.site_folder
    try:
        return [imported] if any(imported.iterdir()) else []
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError:
        # The test will then say that it cannot be read, and will not run without it.
        return [imported]


def terminal_words(options: Namespace) -> Words:
    """Use English unless asked, so that a script's output does not depend on the PC."""
    return Languages(data_folder(options)).words(options.lang) if options.lang else Words()


def kiosk_screen(options: Namespace) -> int:
    return read_settings(data_folder(options)).display
