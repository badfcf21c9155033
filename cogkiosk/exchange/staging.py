"""Makes an export appear whole or not at all, and never in place of somebody's own files."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cogkiosk.errors import UserError, reason


@contextmanager
def staged(folder: Path, may_replace: Callable[[Path, Path], bool]) -> Iterator[Path]:
    """Gives a folder to write in. `may_replace` is asked about an old file and its new draft."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".cogkiosk-", dir=folder) as drafts:
            yield Path(drafts)
            moves = [(draft, folder / draft.name) for draft in Path(drafts).iterdir()]
            for draft, path in moves:
                if path.exists() and not may_replace(path, draft):
                    raise UserError(
                        f"{path} holds something that this export would lose; choose another --out"
                    )
            for draft, path in moves:
                draft.replace(path)
    except FileExistsError:
        raise UserError(f"{folder} is a file, not a folder") from None
    except OSError as error:
        raise UserError(f"{folder}: the export could not be written: {reason(error)}") from None
