"""Each file in `released/` was written by a release, and every later one must open it whole."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cogkiosk.dev.driver import Driver
from cogkiosk.flow.review import review
from cogkiosk.kit.registry import task_named
from cogkiosk.run.records import scored_rows
from cogkiosk.site.pins import hash_code, whose_pin
from cogkiosk.site.settings_text import parse_settings
from cogkiosk.storage.damage import examine
from cogkiosk.storage.merge import merge
from cogkiosk.storage.store import Store
from cogkiosk.storage.trusted_time import read_clock

RELEASED = Path(__file__).with_name("released")


def unpacked(version, folder):
    path = folder / "old" / "history.sqlite3"
    path.parent.mkdir()
    path.write_bytes(gzip.decompress((RELEASED / f"history-{version}.sqlite3.gz").read_bytes()))
    return path


@pytest.fixture
def version_1(tmp_path):
    return unpacked(1, tmp_path)


def as_written(path):
    """Read with none of the program's own code."""
    with closing(sqlite3.connect(path)) as old:
        runs = old.execute(
            "SELECT runs.id, participant, name, test, form, tag, runs.comment, battery, seed"
            " FROM runs JOIN profiles ON profile = profiles.id"
        )
        rows = old.execute("SELECT run, number, data, length(frames) / 4 FROM attempts")
        attempts = {(run, number): (json.loads(data), n) for run, number, data, n in rows}
        return set(runs), attempts, set(old.execute("SELECT run, attempt, wav FROM recordings"))


def as_opened(store):
    runs, attempts, recordings = set(), {}, set()
    for run in store.runs.all():
        who, battery = store.profiles.by_id(run.profile), run.sitting and run.sitting.battery
        about = run.test, run.form, run.tag, run.comment, battery, run.seed
        runs.add((run.id, who.participant, who.name, *about))
        attempts |= {(run.id, a.number): (a.row, len(a.frames)) for a in store.runs.attempts(run)}
        recordings |= {(run.id, *recording) for recording in store.runs.recordings(run)}
    return runs, attempts, recordings


def test_version_1_opens_whole_with_the_same_scores(version_1):
    written = as_written(version_1)
    assert [len(part) for part in written] == [13, 1141, 1]
    with closing(Store(version_1.parent)) as store:
        assert as_opened(store) == written
        assert store.profiles.by_code(hash_code("12345678903"))
        driver = Driver(store)
        for run in store.runs.all():
            task = task_named(run.test)
            driver.app.start(review(driver.kiosk, run))
            driver.until(lambda: driver.screen != "job")  # New scores are added to the old runs.
            assert driver.screen == ("result" if run.finished else "unfinished")
            scores = task.analysis().score(scored_rows(store.runs.attempts(run))).scores
            for name, stored in run.scores.items():
                assert scores[name][:3] == pytest.approx(stored[:3], abs=1e-3), name


def test_version_1_merges_and_exports(version_1, store, cli, tmp_path):
    merge(store, version_1)
    assert as_opened(store) == as_written(version_1)
    for name in ("csv", "xlsx", "bids", "pdf", "pyvdt"):
        assert cli("export", "--format", name, "--out", tmp_path / name, "--json").records


def test_version_3_opens_whole_with_its_seals_and_its_trusted_time(tmp_path, store):
    written = as_written(path := unpacked(3, tmp_path))
    with closing(Store(path.parent)) as old:
        assert (as_opened(old), len(written[0])) == (written, 6)
        assert old.database.number("SELECT count(seal) + count(trials_seal) FROM runs") == 12
        assert examine(old.database) == []
        assert [run.date_doubtful for run in old.runs.all()] == [1, 1, 0, 0, 0, 1]
        assert read_clock(old.database, old.runs.newest(1)[0].started).in_doubt
    merge(store, path)
    assert as_opened(store) == written


def test_version_1_settings():
    settings = parse_settings((RELEASED / "settings-1.toml").read_text(encoding="utf-8"))
    assert (settings.mode, settings.batteries[0].name) == ("clinic", "Intake")
    assert whose_pin("2468", {"staff": settings.pin}) == "staff"
