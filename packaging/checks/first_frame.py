"""first_frame.py PROGRAM...: seconds from a launch until the home screen is on $DISPLAY."""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from screen import running, shows_a_page, skip_set_up, wait_for


def _seconds(command: list[str]) -> float:
    wait_for("an empty screen", lambda: not shows_a_page())
    launched = time.monotonic()
    with running(command):
        wait_for("the home screen", shows_a_page, every_s=0.02)
        return time.monotonic() - launched


with tempfile.TemporaryDirectory() as data:
    skip_set_up(Path(data))
    print("| Language | First frame, s (median of 9) | Slowest |")
    for language in ("en", "sk"):
        times = [
            _seconds([*sys.argv[1:], "--data-dir", data, "--lang", language]) for _ in range(9)
        ]
        print(f"| {language} | {median(times):.2f} | {max(times):.2f} |")
