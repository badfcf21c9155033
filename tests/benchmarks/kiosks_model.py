"""Three kiosks with real files, worked at random, against a model of what must never be lost.

`tests/test_kiosks_model.py` takes a short turn. This takes a long one, and counts its steps.
"""

import argparse
import shutil
import sqlite3
import tempfile
import uuid
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from cogkiosk.app import App
from cogkiosk.display.virtual import VirtualDisplay
from cogkiosk.flow.active_run import ActiveRun
from cogkiosk.flow.hooks import hooks_of
from cogkiosk.flow.kiosk import Kiosk
from cogkiosk.flow.upkeep import look_after_data
from cogkiosk.i18n.catalogues import Languages
from cogkiosk.i18n.words import Words
from cogkiosk.progress import unwatched
from cogkiosk.site.settings import Settings
from cogkiosk.storage import database
from cogkiosk.storage.backups import back_up
from cogkiosk.storage.merge import merge
from cogkiosk.storage.notices import unseen_notices
from cogkiosk.storage.reader import DamagedError
from cogkiosk.storage.rescue import newest_sound_backup, rescue_history
from cogkiosk.storage.restore import restore
from cogkiosk.storage.store import Store
from cogkiosk.storage.trusted_time import confirm_date
from tests.helpers import MEMORY
from tests.histories import NOON, add_people, sample

DAY, YEAR = timedelta(days=1), timedelta(days=365)
RETENTION_DAYS = (40, 90, 0)
# A name starts with one of these spellings, which tells the model who it really is.
PEOPLE = {"Anna": "Anna", "Bo": "Bo", "Møller": "Møller", "Moller": "Møller"}
steps = Counter()

any_kiosk, any_place = st.integers(0, 2), st.integers(0, 20)


def pick(things, place):
    return things[place % len(things)] if things else None


def persons_named(name):
    return {PEOPLE[part.split()[0]] for part in name.split(" | ") if part}


def runs_in(file):
    with closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as connection:
        return {row[0] for row in connection.execute("SELECT id FROM runs")}


class Site:
    def __init__(self, world, folder, days):
        self.world, self.folder, self.days, self.clock_error = world, folder, days, timedelta()
        self.open()
        self.kiosk.read_clock()

    def open(self):
        self.store = Store(self.folder)
        limit, app = Settings(retention_days=self.days), App(VirtualDisplay())
        self.kiosk = Kiosk(app, self.store, self.world.languages, Words(), limit, now=self.now)

    def now(self):
        return self.world.time + self.clock_error

    def owners(self):
        return {row[0]: row[1] for row in self.store.database.read("SELECT id, profile FROM runs")}

    def people(self):
        return {row["id"]: row for row in self.store.database.read("SELECT * FROM profiles")}

    def backed_up(self):
        return {run for file in self.folder.glob("backups/*.sqlite3") for run in runs_in(file)}


class Kiosks(RuleBasedStateMachine):
    languages = Languages()

    def __init__(self):
        super().__init__()
        self.root, self.time = Path(tempfile.mkdtemp()), NOON
        self.sites = [Site(self, self.root / f"k{n}", d) for n, d in enumerate(RETENTION_DAYS)]
        self.sticks = []
        self.taken, self.taker = {}, {}  # For each run: when it really was, and who, if known.
        self.deleted, self.expired = set(), set()
        self.replaced_names, self.deleted_ids = set(), set()
        # A jump of up to 30 days looks like a holiday, so it may shorten a run's life by as much.
        self.allowance = DAY

    def teardown(self):
        for site in self.sites:
            site.store.close()
        shutil.rmtree(self.root)

    @initialize(names=st.lists(st.sampled_from(["", "", *PEOPLE]), min_size=3, max_size=3))
    def begin_with_runs(self, names):
        for n, name in enumerate(names):
            self.take_a_test(n, 0, name)
            self.daily_upkeep(n, 1, 1)

    @rule(n=any_kiosk, id_=st.sampled_from(["S1", "S2"]), name=st.sampled_from(["", *PEOPLE]))
    def enrol(self, n, id_, name):
        steps["enrol"] += 1
        add_people(self.sites[n].store, [(id_, name, "")])

    @rule(n=any_kiosk, place=any_place, name=st.sampled_from(["", *PEOPLE]))
    def take_a_test(self, n, place, name):
        steps["run"] += 1
        site, (model, attempts) = self.sites[n], sample()
        profiles = site.store.profiles
        who = pick([p for p in profiles.all() if "unsure" not in p.participant], place)
        who = who or profiles.identify("S1", name, Words())
        run = replace(model, id=str(uuid.uuid4()), profile=who.id, status="running")
        run = replace(run, started=site.now())
        active = ActiveRun(site.kiosk, MEMORY, run, hooks_of(site.kiosk, MEMORY))
        active.update()
        active.record(attempts[0])
        active.update(status="finished")
        self.taken[run.id], self.taker[run.id] = self.time, persons_named(who.name)

    @rule(n=any_kiosk, place=any_place, name=st.sampled_from(list(PEOPLE)), comment=st.booleans())
    def edit_a_person(self, n, place, name, comment):
        steps["edit"] += 1
        site = self.sites[n]
        if not (who := pick(site.store.profiles.all(), place)):
            return
        if comment:
            site.store.profiles.save(who._replace(comment=f"note {steps.total()}"))
        elif who.name:
            self.replaced_names.update(who.name.split(" | "))
            site.store.profiles.rename(who, f"{who.name.split()[0]} {steps.total()}")
        elif not site.people()[who.id]["identity"]:
            site.store.profiles.rename(who, name)

    @rule(names=st.lists(st.sampled_from(list(PEOPLE)), min_size=2, max_size=3), place=any_place)
    def edit_on_several_kiosks(self, names, place):
        """This is where conflicts come from, and single edits would seldom meet."""
        for n, name in enumerate(names):
            self.edit_a_person(n, place, name, comment=False)
            self.take_a_test(n, place, name)

    @rule(n=any_kiosk, place=any_place)
    def tag_a_run(self, n, place):
        steps["edit"] += 1
        runs = self.sites[n].store.runs
        if run := pick(list(runs.all()), place):
            runs.save(replace(run, tag=f"tag {steps.total()}"))

    @rule(n=any_kiosk, place=any_place, whole_person=st.sampled_from([False, False, True]))
    def delete(self, n, place, whole_person):
        steps["delete"] += 1
        store = self.sites[n].store
        if not (run := pick(list(store.runs.all()), place)):
            return
        if whole_person:
            self.deleted.update(own.id for own in store.runs.of(run.profile))
            who = store.profiles.by_id(run.profile)
            self.deleted_ids.add(who.participant[:2])
            store.profiles.delete(who)
        else:
            self.deleted.add(run.id)
            store.runs.delete(run)

    @rule(n=any_kiosk, years=st.sampled_from([0, 0, 2, 20, -10, -25]))
    def jump_far(self, n, years):
        steps["clock jump"] += 1
        self.sites[n].clock_error = years * YEAR

    @rule(n=any_kiosk, days=st.sampled_from([-9, -0.05, 0.05, 9]))
    def jump_a_little(self, n, days):
        steps["clock jump"] += 1
        self.sites[n].clock_error += days * DAY
        self.allowance += abs(days) * DAY

    @rule(n=any_kiosk)
    def confirm_the_date(self, n):
        steps["confirm"] += 1
        if not (site := self.sites[n]).clock_error:
            confirm_date(site.store.database, site.now())

    @rule(n=any_kiosk, pause=st.sampled_from([1, 1, 20, 61]), days=st.sampled_from([1, 1, 1, 8]))
    def daily_upkeep(self, n, pause, days):
        steps["upkeep"] += 1
        site = self.sites[n]
        for day in range(days):
            self.time += DAY * (1 if day else pause)
            held, backed_up = site.owners().keys(), site.backed_up()
            look_after_data(site.kiosk, unwatched)
            for run in held - site.owners().keys():
                assert site.days
                assert self.time - self.taken[run] >= site.days * DAY - self.allowance
                self.expired.add(run)
            dropped = backed_up - site.backed_up() - site.owners().keys()
            assert dropped <= self.deleted | self.expired
        assert not [n for n in unseen_notices(site.folder) if n.kind == "upkeep-failed"]

    @rule(n=any_kiosk)
    def back_up_to_a_stick(self, n):
        steps["backup"] += 1
        self.sticks.append(self.root / f"stick-{len(self.sticks)}")
        back_up(self.sites[n].store, self.sticks[-1])
        assert runs_in(self.sticks[-1]) == self.sites[n].owners().keys()

    @rule(n=any_kiosk, left=st.sampled_from([None, b"", b"S"]))
    def empty_the_file(self, n, left):
        steps["emptied file"] += 1
        site = self.sites[n]
        if not (backup := newest_sound_backup(site.folder)):
            return
        site.store.close()
        history = site.folder / "history.sqlite3"
        history.unlink() if left is None else history.write_bytes(left)
        try:
            site.open()
        except DamagedError:
            rescue_history(site.folder, backup, site.now().date())
            site.open()
        else:
            raise AssertionError("an emptied history was opened as if it were new")
        assert site.owners().keys() == runs_in(backup)

    @rule(n=any_kiosk, place=any_place)
    def go_back(self, n, place):
        steps["restore"] += 1
        site = self.sites[n]
        if file := pick([*self.sticks, *sorted(site.folder.glob("backups/*.sqlite3"))], place):
            held = site.owners().keys()
            aside = restore(site.folder, file, site.now().date())
            assert (runs_in(aside), site.owners().keys()) == (held, runs_in(file))
            self.sticks.append(aside)

    @rule(n=any_kiosk, place=any_place)
    def merge_a_stick(self, n, place):
        steps["merge"] += 1
        if file := pick(self.sticks, place):
            self._merge(self.sites[n], file)

    @rule(n=any_kiosk, onward=st.integers(1, 2))
    def merge_one_way(self, n, onward):
        steps["merge"] += 1
        self._merge(self.sites[n], self.sites[(n + onward) % 3].store.database.path)

    @rule(n=any_kiosk, onward=st.integers(1, 2))
    def merge_both_ways(self, n, onward):
        steps["merge both ways"] += 1
        one, other = self.sites[n], self.sites[(n + onward) % 3]
        self._merge(one, other.store.database.path)
        self._merge(other, one.store.database.path)
        here, there = one.owners(), other.owners()
        assert here.keys() ^ there.keys() <= self.deleted | self.expired
        pairs = {(here[run], there[run]) for run in here.keys() & there.keys()}
        pairs = {(one.people()[a], other.people()[b]) for a, b in pairs}
        pairs = [(a, b) for a, b in pairs if a["participant"][:2] not in self.deleted_ids]
        assert len(pairs) == len({a["id"] for a, _ in pairs}) == len({b["id"] for _, b in pairs})
        assert all(a["name"] == b["name"] for a, b in pairs)

    def _merge(self, site, file):
        def names(connection, among):
            query = (
                "SELECT participant, name, r.id FROM profiles p LEFT JOIN runs r ON profile = p.id"
            )
            rows = [row for row in connection.execute(query) if among(row[2])]
            kept = [row[1] for row in rows if row[0][:2] not in self.deleted_ids]
            return {part.replace("ø", "o") for name in kept for part in name.split(" | ") if part}

        held = site.owners().keys()
        with closing(sqlite3.connect(site.store.database.path)) as ours:
            before = names(ours, lambda run: True)
            merge(site.store, file)
            after, now_held = names(ours, lambda run: True), site.owners().keys()
        with closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True)) as theirs:
            before |= names(theirs, lambda run: run is None or run in now_held)
            offered = {row[0] for row in theirs.execute("SELECT id FROM runs")}
        assert held <= now_held
        assert offered - now_held <= self.deleted | self.expired
        assert before - after <= {name.replace("ø", "o") for name in self.replaced_names}

    @invariant()
    def two_people_never_become_one(self):
        for site in self.sites:
            people, found = site.people(), defaultdict(set)
            for run, owner in site.owners().items():
                found[owner] |= self.taker[run]
            for uuid_, person in people.items():
                assert len(found[uuid_] | persons_named(person["name"])) <= 1


def work_the_kiosks(examples, number):
    options = settings(
        max_examples=examples,
        stateful_step_count=50,
        deadline=None,
        database=None,
        derandomize=False,
        suppress_health_check=list(HealthCheck),
        phases=["generate"],
    )
    run_state_machine_as_test(seed(number)(Kiosks), settings=options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=450, help="each has up to 50 steps")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    database.SYNCHRONOUS = "OFF"
    work_the_kiosks(options.examples, options.seed)
    print(f"{steps.total():,} steps without a fault: {dict(steps.most_common())}")


if __name__ == "__main__":
    main()
