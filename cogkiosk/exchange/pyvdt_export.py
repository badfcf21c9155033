"""Writes digit-monitoring runs with PyVDT's file names, headers and units."""

import csv
import filecmp
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from cogkiosk.display.clock import late_frames
from cogkiosk.exchange.cells import as_spreadsheet_text
from cogkiosk.exchange.staging import staged
from cogkiosk.run.records import Attempt, Profile, Run
from cogkiosk.run.steps import Row
from cogkiosk.tasks.digit_monitoring.scoring import score

SUMMARY_HEADER = (
    *("ID", "Name", "Date", "Hits", "Misses", "False alarms", "Correct rejections"),
    *("H", "F", "d'", "H adjusted", "F adjusted", "d' adjusted", "Comment"),
)
DIGIT_HEADER = (
    *("TrialNumber", "Hit", "Miss", "FalseAlarm", "CorrectRejection", "ShownDigit", "Signal"),
    *("Decision", "TrialDuration", "DigitStart", "DigitEnd", "DigitDuration", "DecisionTimestamp"),
    *("BlinkStart", "BlinkEnd", "BlinkDuration", "RT"),
)
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"  # strftime's would follow the locale
_FRAME_LOG = "-frames.log"


def export_pyvdt(
    runs: Iterable[tuple[Profile, Run, Sequence[Attempt]]], stamps: Mapping[str, str], folder: Path
) -> dict[Path, int]:
    """Return each file with its count of rows. An unfinished run gives its finished subtests."""
    with staged(folder, _loses_nothing) as drafts:
        writer = _Writer(drafts)
        for profile, run, attempts in runs:
            if subtests := [attempt for attempt in attempts if attempt.scored]:
                writer.write_run(profile, run, stamps[run.id], subtests)
    return {folder / name: rows for name, rows in writer.rows.items()}


def timestamps(every_run: Iterable[Run]) -> dict[str, str]:
    """By run. A stamp links a summary row to its per-digit file, so no two runs share one."""
    stamps, seen = {}, Counter[str]()
    for run in every_run:
        month = _MONTHS[3 * run.started.month - 3 :][:3]
        minute = f"{run.started:%Y}_{month}_{run.started:%d_%H%M}"
        seen[minute] += 1
        stamps[run.id] = minute if seen[minute] == 1 else f"{minute}_{seen[minute]}"
    return stamps


def _loses_nothing(old: Path, draft: Path) -> bool:
    """PyVDT's own data may lie in the folder, so a file may only grow or move."""
    if draft.read_bytes().startswith(old.read_bytes()):
        return True
    logs = draft.parent.glob("*" + _FRAME_LOG) if old.name.endswith(_FRAME_LOG) else ()
    return any(filecmp.cmp(old, log, shallow=False) for log in logs)


class _Writer:
    def __init__(self, folder: Path) -> None:
        self.rows = Counter[str]()
        self._folder = folder

    def write_run(
        self, profile: Profile, run: Run, stamp: str, subtests: Sequence[Attempt]
    ) -> None:
        prefix = _file_safe(run.settings["prefix"])
        person = prefix + _file_safe(profile.participant + profile.name)
        about = {"Subject name": profile.name, "Subject number": profile.participant}
        log = [
            (0.0, "INFO", f"{k}: {text}") for k, text in {**about, "Comment": run.comment}.items()
        ]
        for subtest in subtests:
            number = subtest.block
            typed = [as_spreadsheet_text(text) for text in (profile.participant, profile.name)]
            summary = [*typed, stamp, *_summary(subtest), as_spreadsheet_text(run.comment)]
            self._append(f"{prefix}data-{number}.csv", SUMMARY_HEADER, [summary])
            self._append(f"{prefix}{stamp}-{number}.csv", DIGIT_HEADER, map(_digit, subtest.rows))
            for name in (f"{prefix}{stamp}-{number}{_FRAME_LOG}", person + _FRAME_LOG):
                (self._folder / name).write_text(", ".join(map(str, subtest.frames)), "utf-8")
                self.rows[name] = 1
            log += _events(subtest)
        with (self._folder / f"{person}.log").open("a", encoding="utf-8") as file:
            file.writelines(f"{time:.4f} \t{level} \t{text}\n" for time, level, text in log)
        self.rows[f"{person}.log"] += len(log)

    def _append(self, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        path = self._folder / name
        lines = [] if path.exists() else [header]
        with path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([*lines, *(rows := list(rows))])
        self.rows[name] += len(rows)


def _file_safe(text: str) -> str:
    # Cut by bytes, since file systems count those.
    safe = re.sub(r"[^\w .-]|^\.", "_", text)
    return safe.encode()[:100].decode(errors="ignore")


def _summary(subtest: Attempt) -> list[object]:
    result = score(subtest.rows)
    counts = result.subtests[subtest.block].counts
    both = [
        result.scores[f"{name}_{subtest.block}"].value for name in ("d_prime", "d_prime_adjusted")
    ]
    plain, adjusted = (None if value is None else round(value, 8) for value in both)
    return [
        *counts,
        counts.hit_rate,
        counts.false_alarm_rate,
        plain,
        *counts.adjusted_rates,
        adjusted,
    ]


def _digit(row: Row) -> list[object]:
    start, gone, end = (row[name] / 1000 for name in ("onset_ms", "offset_ms", "end_ms"))
    target, pressed = row["target"], row["pressed"]
    outcome = [int((target, pressed) == kind) for kind in ((1, 1), (1, 0), (0, 1), (0, 0))]
    decision = start + row["rt_ms"] / 1000 if pressed else 0
    return [
        *(row["trial"], *outcome, row["digit"], target, pressed),
        *(end - start, start, gone, gone - start, decision, gone, end, end - gone),
        decision - start if pressed else None,
    ]


def _events(subtest: Attempt) -> list[tuple[float, str, str]]:
    """A subtest's lines of the log, on a clock that starts with it."""
    rate, label = subtest.row["rate_s"], subtest.row["list"]
    events = [(0.0, "EXP", f"Subtest {subtest.block}: {rate} s a digit, list {label}")]
    for row in subtest.rows:
        onset = row["onset_ms"] / 1000
        events.append((onset, "EXP", f"Digit: {row['digit']}"))
        delays = map(float, row["presses_ms"].split())
        events += [(onset + delay / 1000, "DATA", "Keypress: space") for delay in delays]
    flips = list(itertools.accumulate(subtest.frames))
    for place in late_frames(subtest.frames):
        events.append(
            (flips[place], "WARNING", f"Late frame: {subtest.frames[place] * 1000:.2f} ms")
        )
    return sorted(events, key=lambda event: event[0])
