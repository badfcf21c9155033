"""The table for analysis: a row for each participant and visit, and a column for each score."""

from collections import defaultdict
from collections.abc import Iterator

from cogkiosk.export.columns import PERSON, Cells, Table, field_columns, field_entry, run_columns
from cogkiosk.export.people import Person
from cogkiosk.export.rows import person_cells
from cogkiosk.export.writer import Job
from cogkiosk.kit.dictionary import Entry
from cogkiosk.kit.task import Listing
from cogkiosk.run.occasions import Occasion, occasions

_IDENTIFYING = ("name", "birth_date")


class WideTable:
    def __init__(self, job: Job) -> None:
        """It goes through the runs once, to learn which scores there are."""
        self._people, site = job.people, job.request.site
        found = defaultdict[str, set[str]](set)
        # A study's tests have their main columns from the start, so that a script can rely on them.
        planned = {test for visit in site.study.visits for test, _ in site.battery_of(visit).tests}
        for task in job.tests:
            if task.name in planned and job.request.test in (None, task.name):
                found[task.name].add(task.headline.score)
        for _, occasion in self._occasions():
            for run in occasion.counted.values():
                found[run.test].update(run.scores)
        self.of_tests: dict[str, Entry] = {}
        self.numbers: set[str] = set()
        for task in job.tests:
            if task.name in found:
                self._add_columns(task, found[task.name])
        columns = {
            **run_columns("participant"),
            "visit": Entry("The name of the study's visit; empty for runs that belong to none"),
            "date": Entry("The local date of the visit's first run that counts"),
            **run_columns("age"),
            **{k: own for k, own in PERSON.items() if job.request.names or k not in _IDENTIFYING},
        }
        self.fields = field_columns(self._people.fields, [*columns, *PERSON, *self.of_tests])
        columns |= {name: field_entry(header) for name, header in self.fields.items()}
        self.table = Table("visits", columns | self.of_tests)

    def _add_columns(self, task: Listing, scores: set[str]) -> None:
        dictionary = task.dictionary()
        for score in dictionary.in_order(scores):
            column, (meaning, unit, _) = _column(task.name, score), dictionary.score(score)
            own = {
                column: Entry(f"{task.title}: {meaning}", unit),
                f"{column}_low": Entry(f"The lower end of the 95% interval of {column}", unit),
                f"{column}_high": Entry(f"The upper end of the 95% interval of {column}", unit),
            }
            self.of_tests |= own
            self.numbers.update(own)
        self.of_tests[_column(task.name, "form")] = Entry(f"{task.title}: the form that was taken")

    def _occasions(self) -> Iterator[tuple[Person, Occasion]]:
        for person in self._people.each():
            yield from ((person, own) for own in occasions(person.runs) if own.counted)

    def rows(self) -> Iterator[tuple[Person, Occasion, Cells]]:
        for person, occasion in self._occasions():
            cells = {
                **person_cells(person, self.fields),
                "visit": occasion.visit,
                "date": occasion.day.isoformat(),
                "age": person.born.age_on(occasion.day),
            }
            for run in occasion.counted.values():
                cells[_column(run.test, "form")] = run.form
                for score, (value, low, high, _, _) in run.scores.items():
                    column = _column(run.test, score)
                    cells |= {column: value, f"{column}_low": low, f"{column}_high": high}
            yield person, occasion, cells


def _column(test: str, score: str) -> str:
    return f"{test}_{score}".replace("-", "_")
