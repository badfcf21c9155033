"""Takes in the histories of many kiosks in one step."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cogkiosk.errors import Cause, UserError, reason
from cogkiosk.progress import Progress, part_of, unwatched
from cogkiosk.storage.audit import Actor
from cogkiosk.storage.database import BACKUPS, FILE_NAME
from cogkiosk.storage.merge import merge
from cogkiosk.storage.merge_report import Merged
from cogkiosk.storage.salvage import salvage
from cogkiosk.storage.store import Store

SUFFIXES = (".sqlite3", ".sqlite", ".db", ".backup")
_DEEPEST = 3


class MergedFiles(NamedTuple):
    merged: Merged
    files: list[Path]  # These were taken in.
    failures: list[tuple[Path, UserError]]  # Nothing of these was.


def merge_all(
    store: Store,
    paths: Sequence[Path],
    actor: Actor,
    progress: Progress = unwatched,
    *,
    salvaging: bool = False,
) -> MergedFiles:
    """Each path is a file, or a folder of them. One bad file does not hold up the others."""
    files = [file for path in paths for file in _files_at(store, path)]
    merged, taken, failures = Merged(), [], []
    for place, file in enumerate(files):
        own = part_of(progress, place, len(files))
        try:
            merged += (salvage if salvaging else merge)(store, file, own, actor)
            taken.append(file)
        except UserError as error:
            failures.append((file, error))
    return MergedFiles(merged, taken, failures)


def _files_at(store: Store, path: Path) -> list[Path]:
    try:
        if not path.is_dir():
            return [path]
        found = [own for own in _files_in(path, _DEEPEST) if not store.database.owns(own)]
    except OSError as error:
        cause = Cause("{file} cannot be read: {cause}", file=path, cause=reason(error))
        raise UserError(cause) from None
    if not found:
        raise UserError(Cause("{folder} holds no backup or history of another kiosk", folder=path))
    return found


def _files_in(folder: Path, depth: int) -> list[Path]:
    """Of a kiosk's data folder only the history is taken, and none of its older copies."""
    entries = sorted(own for own in folder.iterdir() if not own.name.startswith((".", "$")))
    names = {own.name for own in entries}
    if FILE_NAME in names and names & {BACKUPS, "settings.toml", "kiosk.lock"}:
        return [folder / FILE_NAME]
    files = [own for own in entries if own.suffix.lower() in SUFFIXES and own.is_file()]
    within = [own for own in entries if depth and own.is_dir() and os.access(own, os.R_OK)]
    return files + [file for own in within for file in _files_in(own, depth - 1)]
