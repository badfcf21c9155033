"""The system's own box for an error, which needs no window of ours."""

import sys
import textwrap
import unicodedata
from contextlib import suppress

_SPELLED_OUT = str.maketrans({"æ": "ae", "ø": "oe", "å": "aa", "Æ": "Ae", "Ø": "Oe", "Å": "Aa"})


def show_error(text: str) -> None:
    """Waits until it is dismissed. With no screen, it does nothing."""
    if sys.platform == "win32":
        import ctypes  # not through SDL, which may be what failed to load

        error_icon, in_front = 0x10, 0x50000
        ctypes.windll.user32.MessageBoxW(None, text, "cogkiosk", error_icon | in_front)
        return
    if sys.platform == "linux":
        text = _in_ascii(text)  # on X11, SDL can cut a line off at its first other letter
    lines = [textwrap.fill(line, 70) for line in text.splitlines()]  # SDL does not wrap them
    with suppress(ImportError, RuntimeError, ValueError):
        import pygame

        pygame.display.message_box("cogkiosk", "\n".join(lines), message_type="error")


def _in_ascii(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_SPELLED_OUT))
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return bare.encode("ascii", "replace").decode()
