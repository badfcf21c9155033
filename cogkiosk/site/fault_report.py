"""What a site would send with a report of a fault. It says nothing about any person."""

import json
import platform
import re
import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from cogkiosk import __version__
from cogkiosk.display.clock import Timing
from cogkiosk.site.log import FILE_NAME, OLD_FILE_NAME

_START = b'{\n "cogkiosk":'


def fault_report(
    folder: Path, screen: Mapping[str, object], timing: Timing, intervals: Sequence[float]
) -> bytes:
    report = {
        "cogkiosk": __version__,
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "system": platform.platform(),
        "screen": screen,
        "timing": {**asdict(timing), "precise": timing.precise},
        "frames_ms": [round(1000 * interval, 2) for interval in intervals],
        "log": _log_lines(folder),
    }
    return json.dumps(report, indent=1).encode() + b"\n"


def is_fault_report(file: Path) -> bool:
    with file.open("rb") as opened:
        return opened.read(len(_START)) == _START


def _log_lines(folder: Path) -> list[str]:
    """A complaint may quote a path or a setting, and either can hold someone's name."""
    text = ""
    for name in (OLD_FILE_NAME, FILE_NAME):
        with suppress(OSError):
            text += (folder / name).read_text("utf-8", "replace")
    return [_impersonal(line) for line in text.splitlines()]


def _impersonal(line: str) -> str:
    """Keep the time, the kind of error and the places in the code, and none of a message."""
    if re.fullmatch(r"  [\w.<> -]+(/[\w.]+)?:\d+ in \S+", line):
        return line
    entry = re.match(r"(\S+ cogkiosk \S+: )([A-Z]\w*(?:Error|Exception)[\w ]*$)?", line)
    return f"{entry[1]}{entry[2] or '(a message was left out)'}" if entry else "(left out)"
