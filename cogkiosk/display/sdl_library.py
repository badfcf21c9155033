"""pygame's own copy of SDL, for the calls that pygame lacks or makes while holding the GIL."""

import ctypes
import sys
from pathlib import Path

import pygame


def sdl_library() -> ctypes.CDLL:
    """Raises OSError if it cannot be loaded. A missing function is an AttributeError."""
    # Windows finds a symbol only in the library itself, other systems through its users too.
    package = Path(pygame.__file__).parent
    library = package / "SDL2.dll" if sys.platform == "win32" else pygame.base.__file__
    return ctypes.CDLL(str(library))
