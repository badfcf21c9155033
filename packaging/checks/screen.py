"""A virtual X screen whose pixels can be read at any moment, and a program on it."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from PIL import Image, ImageGrab

PATIENCE_S = 240  # for a very busy machine
_PAGE_BACKGROUND = (0xF5, 0xF3, 0xEE)

_Found = TypeVar("_Found")


def wait_for(what: str, look: Callable[[], _Found | None], every_s: float = 0.2) -> _Found:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise SystemExit(f"waited in vain for {what}")
        time.sleep(every_s)
    return found


def picture() -> Image.Image:
    return ImageGrab.grab(xdisplay=os.environ["DISPLAY"])


def shows_a_page() -> bool:
    return picture().getpixel((4, 300)) == _PAGE_BACKGROUND


def xdotool(*arguments: str) -> str:
    done = subprocess.run(["xdotool", *arguments], capture_output=True, text=True, check=False)
    return done.stdout.strip()


def focus() -> str:
    """With no window manager, nobody else gives our window the keyboard."""
    windows = xdotool("search", "--onlyvisible", "--name", "^cogkiosk$").split()
    if windows:
        xdotool("windowfocus", windows[-1])
    return "".join(windows[-1:])


@contextmanager
def running(command: Sequence[str]) -> Iterator[subprocess.Popen[bytes]]:
    nothing = subprocess.DEVNULL
    # Under Wine, Python cannot start with a stream on a file, as ours may be.
    process = subprocess.Popen(
        command, stdin=nothing, stdout=nothing, stderr=nothing, start_new_session=True
    )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def skip_set_up(data: Path) -> None:
    (data / "settings.toml").write_text('mode = "personal"', encoding="utf-8")
