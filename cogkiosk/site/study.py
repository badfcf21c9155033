"""A study: its visits, and the text that people consent to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cogkiosk.errors import Cause, UserError

MOST_VISITS = 24
LATEST_DAY = 7300
WIDEST_WINDOW_DAYS = 365
LONGEST_CONSENT = 10_000
EVENT_NAME = "[a-z0-9_]{0,100}"  # REDCap makes its unique event names of these characters.


@dataclass(frozen=True)
class StudyVisit:
    name: str
    battery: str
    day: int | None = None  # It counts from the person's first visit. None is any day.
    window_days: int = 14  # The visit is due from this long before its day, until as long after.
    redcap_event: str = ""
    settings: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # by test, as text


@dataclass(frozen=True)
class Study:
    name: str = ""
    consent: str = ""
    visits: tuple[StudyVisit, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.name or self.consent or self.visits)

    def find(self, name: str) -> StudyVisit | None:
        return next((own for own in self.visits if own.name.casefold() == name.casefold()), None)

    def visit(self, name: str) -> StudyVisit:
        if found := self.find(name):
            return found
        if not self.visits:
            raise UserError(
                Cause("there is no visit '{name}': no study has been set up", name=name)
            )
        names = ", ".join(own.name for own in self.visits)
        raise UserError(
            Cause("there is no visit '{name}': choose from {all}", name=name, all=names)
        )
