"""What each export format provides, and what it is given."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from cogkiosk.export.drafts import Drafts
from cogkiosk.export.staging import MayReplace
from cogkiosk.export.whole_run import WholeRun
from cogkiosk.i18n.words import Words
from cogkiosk.kit.task import Listing
from cogkiosk.storage.store import Store


@dataclass(frozen=True)
class Request:
    format: str
    out: Path
    names: bool = True
    participant: str | None = None
    test: str | None = None
    since: date | None = None
    until: date | None = None
    t: Words = field(default_factory=Words)
    paper: str = "A4"
    day_sds: Mapping[str, float] = field(default_factory=dict)  # A PDF's verdict uses the site's.


class Job(NamedTuple):
    request: Request
    store: Store
    tests: Sequence[Listing]  # These are all our tests, and any of a newer version in the export.
    runs: Iterable[WholeRun]  # They are read one at a time, oldest first.
    drafts: Drafts


class Writer(NamedTuple):
    name: str
    label: str
    write: Callable[[Job], None]
    may_replace: MayReplace
    only_test: str | None = None
    only_finished: bool = False
    of_runs: bool = True
