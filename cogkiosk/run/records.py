"""People, runs and attempts, as they are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from cogkiosk.display.clock import is_slow
from cogkiosk.display.events import Device
from cogkiosk.run.scores import Estimate
from cogkiosk.run.steps import Row

RESUME_WITHIN = timedelta(minutes=15)

Phase = Literal["practice", "test"]
Outcome = Literal["counted", "dropped_frame", "timeout", "paused", "interrupted"]
Status = Literal["running", "stopped", "finished"]


class Profile(NamedTuple):
    id: str
    participant: str  # what exports call this person
    name: str


class Attempt(NamedTuple):
    number: int  # within the run, from 1
    phase: Phase
    block: int
    trial: int  # the place among the counted trials that it took, or would have
    outcome: Outcome
    row: Row
    input: Device | None = None
    flash_frames: int | None = None
    flash_ms: float | None = None
    spoiled: bool = False

    @property
    def scored(self) -> bool:
        return self.phase == "test" and self.outcome == "counted"

    @property
    def repeated(self) -> bool:
        return self.phase == "test" and self.outcome != "counted"

    @property
    def full_row(self) -> Row:
        return {**self.row, "block": self.block, "trial": self.trial}


@dataclass(frozen=True, kw_only=True)
class Run:
    id: str
    profile: str
    test: str
    form: str
    task_version: int
    app_version: str
    seed: int
    settings: Row
    with_practice: bool
    language: str
    screen: tuple[int, int]
    refresh_hz: float
    precise: bool
    simulated: bool
    started: datetime  # with the local offset of that moment
    last_active: datetime
    status: Status = "running"
    resumed: bool = False
    input: Device | None = None
    tag: str = ""
    # A copy of what the rows score, so that History need not fit every run again.
    scores: Mapping[str, Estimate] = field(default_factory=dict)

    @property
    def finished(self) -> bool:
        return self.status == "finished"

    def resumable(self, now: datetime) -> bool:
        return self.status == "running" and abs(now - self.last_active) <= RESUME_WITHIN


def similar_rates(one_hz: float, other_hz: float) -> bool:
    both_slow = is_slow(one_hz) and is_slow(other_hz)
    return both_slow or max(one_hz, other_hz) <= 1.1 * min(one_hz, other_hz)


def comparable(one: Run, other: Run, *, uses_words: bool) -> bool:
    """Whether a difference between two runs could be the person's rather than the set-up's."""
    same = ["test", "form", "task_version", "settings", "input", "precise", "simulated"]
    if uses_words:
        same.append("language")
    return (
        one.finished
        and other.finished
        and all(getattr(one, name) == getattr(other, name) for name in same)
        and similar_rates(one.refresh_hz, other.refresh_hz)
    )
