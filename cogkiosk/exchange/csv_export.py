"""Writes stored runs as tidy CSV files."""

import csv
import json
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from cogkiosk.exchange.cells import as_spreadsheet_text
from cogkiosk.exchange.staging import staged
from cogkiosk.run.records import Attempt, Profile, Run, scored_rows
from cogkiosk.run.task import Task

_RUN_COLUMNS = (
    *("participant", "run", "name", "test", "form", "started", "status", "trials", "repeated"),
    *("score", "value", "low", "high", "withheld", "scores", "tag", "precise", "resumed"),
    *("simulated", "input", "language", "refresh_hz", "screen_width", "screen_height"),
    *("seed", "settings", "task_version", "app_version", "comment", "warnings"),
)

Cells = Mapping[str, object]


def export_csv(
    runs: Iterable[tuple[Profile, Run, Sequence[Attempt]]],
    tasks: Sequence[Task],
    folder: Path,
    recordings: Callable[[Run], Iterable[tuple[int, bytes]]],
) -> dict[Path, int]:
    """Return each file with its count of rows. None appears until all are complete."""
    by_name = {task.name: task for task in tasks}
    with staged(folder, _is_an_export) as drafts, ExitStack() as stack:
        files = _Files(drafts, stack)
        files.write("runs.csv", _RUN_COLUMNS, [])
        for profile, run, attempts in runs:
            _write_run(files, by_name[run.test], profile, run, attempts)
            for number, wav in recordings(run):
                name = f"{run.test}_{uuid.UUID(run.id)}_{number:03}.wav"
                (drafts / name).write_bytes(wav)
                files.rows[name] = 0
    return {folder / name: rows for name, rows in files.rows.items()}


class _Files:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.rows: dict[str, int] = {}
        self._folder, self._stack = folder, stack
        self._writers: dict[str, csv.DictWriter[str]] = {}

    def write(self, name: str, columns: Sequence[str], rows: Iterable[Cells]) -> None:
        if name not in self._writers:
            path = self._folder / name
            file = self._stack.enter_context(path.open("w", encoding="utf-8", newline=""))
            self._writers[name] = csv.DictWriter(file, columns, extrasaction="ignore")
            self._writers[name].writeheader()
            self.rows[name] = 0
        for row in rows:
            self._writers[name].writerow({key: _cell(value) for key, value in row.items()})
            self.rows[name] += 1


def _cell(value: object) -> object:
    if isinstance(value, str):
        return as_spreadsheet_text(value)
    return int(value) if isinstance(value, bool) else value


def _is_an_export(old: Path, draft: Path) -> bool:
    """Later versions only add columns, at the end."""
    if old.suffix == ".wav":
        return old.read_bytes() == draft.read_bytes()
    with old.open("rb") as old_file, draft.open("rb") as new_file:
        header = old_file.readline(10_000).rstrip()
        return header.count(b",") > 9 and new_file.readline().startswith(header)


def _write_run(
    files: _Files, task: Task, profile: Profile, run: Run, attempts: Sequence[Attempt]
) -> None:
    shared = {"participant": profile.participant, "run": run.id, "form": run.form}

    def rows(*, scored: bool) -> Iterator[Cells]:
        for attempt in attempts:
            if attempt.scored == scored:
                own = {**attempt._asdict(), "attempt": attempt.number, "run_finished": run.finished}
                yield from ({**shared, **own, **row} for row in attempt.rows)

    columns = ["participant", "run", "form", "block", "trial", *task.columns]
    columns += ["flash_frames", "flash_ms", "spoiled", "input", "attempt"]
    files.write(f"{task.name}_trials.csv", [*columns, "run_finished"], rows(scored=True))
    files.write(f"{task.name}_attempts.csv", [*columns, "phase", "outcome"], rows(scored=False))

    summary = {
        **vars(run),
        **shared,
        "name": profile.name,
        "started": run.started.isoformat(timespec="seconds"),
        "status": "finished" if run.finished else "unfinished",
        "trials": len(scored_rows(attempts)),
        "repeated": sum(attempt.repeated for attempt in attempts),
        "score": task.headline.score,
        "scores": json.dumps({name: score.as_json() for name, score in run.scores.items()}),
        "warnings": " ".join(run.warnings),
        "screen_width": run.screen[0],
        "screen_height": run.screen[1],
        "settings": json.dumps(run.settings),
    }
    if headline := run.scores.get(task.headline.score):
        summary |= {**headline._asdict(), "withheld": headline.reason}
    files.write("runs.csv", _RUN_COLUMNS, [summary])
