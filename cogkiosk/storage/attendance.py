"""How far each person has got with a study's visits. It reads an index, and no run."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from cogkiosk.storage.reader import Reader

_COUNTING = (
    "FROM runs INDEXED BY runs_that_count"
    " WHERE status = 'finished' AND exclusion IS NULL AND damaged = 0 AND visit = ?"
)


class Attended(NamedTuple):
    day: date  # This is the local day of the visit's first run that counts.
    done: int  # This many of the visit's own tests count.


def attendance(
    history: Reader, visit: str, steps: Sequence[tuple[str, str]], profile: str | None = None
) -> dict[str, Attended]:
    """For everyone who has begun this visit, or for one `profile`, by their UUIDs."""
    done = " + ".join(["0", *["max(test = ? AND form = ?)"] * len(steps)])
    one = " AND profile = ?" if profile else ""
    day = "date(min(started_utc), min(utc_offset_minutes) || ' minutes')"
    query = f"SELECT profile, {day}, {done} {_COUNTING}{one} GROUP BY profile"
    values = *(part for step in steps for part in step), visit, *filter(None, [profile])
    rows = history.decoded(
        lambda r: (r[0], Attended(date.fromisoformat(r[1]), r[2])), query, *values
    )
    return dict(rows)
