"""Finds the USB drives that are plugged in."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

from cogkiosk.system.windows_drives import usb_roots

_MOUNTS = ("media/*", "media/*/*", "run/media/*/*", "Volumes/*")


def usb_drives() -> list[Path]:
    found: list[Path] = []
    if sys.platform == "win32":
        found += map(Path, usb_roots(ctypes.WinDLL("kernel32")))
    else:
        for pattern in _MOUNTS:
            with suppress(OSError):
                found += filter(os.path.ismount, sorted(Path("/").glob(pattern)))
    return [drive for drive in found if os.access(drive, os.W_OK)]
