"""The log of errors. It holds their place and never their text, which could name someone."""

import sqlite3
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from cogkiosk import __version__

FILE_NAME = "cogkiosk.log"
_MAX_BYTES = 500_000


def log(folder: Path, text: str) -> None:
    path = folder / FILE_NAME
    with suppress(OSError):  # there is nowhere left to report that
        if path.exists() and path.stat().st_size > _MAX_BYTES:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ} cogkiosk {__version__}: {text}\n")


def log_error(folder: Path, error: BaseException) -> None:
    root = error.__cause__ or error
    kind = type(root).__name__
    if isinstance(root, sqlite3.Error):
        kind += f" {getattr(root, 'sqlite_errorname', '')}"
    elif isinstance(root, OSError):
        kind += f" {root.strerror}"
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"  {'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} in {f.name}" for f in frames]
    log(folder, "\n".join([kind, *places]))
