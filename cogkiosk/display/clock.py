"""Frame arithmetic: how many frames a flash gets, and whether a screen keeps time."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from cogkiosk.display.events import Stall

MIN_PRECISE_HZ = 50
MAX_PLAUSIBLE_HZ = 600
LATE_FRAMES = 1.5
MAX_LATE_SHARE = 0.02
MAX_SPREAD_FRAMES = 0.2
MAX_STALL_S = 0.1

Problem = Literal["imitated", "slow", "uneven"]


def is_slow(refresh_hz: float) -> bool:
    # Rounded, so that a 50 Hz screen that measures 49.98 is not called slow.
    return refresh_hz + 0.5 < MIN_PRECISE_HZ


def frames_for(ms: float, refresh_hz: float) -> int:
    """The nearest whole count, half up; on a slow screen, never longer than asked."""
    if is_slow(refresh_hz):
        # The allowance keeps 100 ms at 3 frames when 30 Hz measures 29.97.
        return max(1, math.floor(ms * refresh_hz / 1000 * 1.005))
    return max(1, math.floor((ms * math.floor(refresh_hz + 0.5) + 500) / 1000))


@dataclass(frozen=True)
class Timing:
    """The verdict on a screen."""

    refresh_hz: float
    frames: int
    late_frames: int
    jitter_ms: float
    problem: Problem | None

    @property
    def precise(self) -> bool:
        return self.problem is None


def judge(intervals: Sequence[float], imitated: Callable[[float], bool]) -> Timing:
    """Judge a screen by the seconds between its flips."""
    period = _period(intervals)
    late = sum(interval > LATE_FRAMES * period for interval in intervals)
    spread = median(abs(interval - period) for interval in intervals)

    problem: Problem | None = None
    if imitated(period) or 1 / period > MAX_PLAUSIBLE_HZ:
        problem = "imitated"
    elif is_slow(1 / period):
        problem = "slow"
    elif late > MAX_LATE_SHARE * len(intervals) or spread > MAX_SPREAD_FRAMES * period:
        problem = "uneven"
    return Timing(1 / period, len(intervals), late, spread * 1000, problem)


def _period(intervals: Sequence[float]) -> float:
    """All the time over all the refreshes, which cancels both jitter and dropped frames."""
    period = max(median(intervals), 1e-6)
    for _ in range(3):  # a better period gives a better count
        refreshes, lag = 0, 0.0
        for interval in intervals:
            # A flip that was stamped late makes the next interval short, so its lag carries over.
            frames = interval / period + lag / 2
            refreshes += round(frames)
            lag = frames - round(frames)
        period = max(sum(intervals) / max(refreshes, 1), 1e-6)
    return period


def late_frames(intervals: Sequence[float]) -> list[int]:
    """The places of the intervals in which a frame was dropped."""
    limit = LATE_FRAMES * median(intervals)
    return [place for place, interval in enumerate(intervals) if interval > limit]


def is_disturbed(intervals: Sequence[float]) -> bool:
    """Whether a stream dropped too many frames, or stalled for long enough to be seen."""
    uneven = len(late_frames(intervals)) > MAX_LATE_SHARE * len(intervals)
    return uneven or max(intervals) > median(intervals) + MAX_STALL_S


def matches_sdl_sleeps(period: float, nominal_hz: float) -> bool:
    """SDL imitates vsync with sleeps of whole milliseconds: 16 where 16.67 is due."""
    true_ms = 1000 / (nominal_hz or 60)
    sleep_ms = math.floor(true_ms)
    return true_ms - sleep_ms > 0.25 and abs(period * 1000 - sleep_ms) < 0.1


class StallWatch:
    """Notices that the loop has not been running, each time that it is asked."""

    _SHORTEST_S = 0.25
    # Windows's steady clock runs on through a sleep, which then looks like a long freeze.
    _AS_GOOD_AS_SLEEP_S = 30
    _CLOCK_CORRECTION_S = 5

    def __init__(self) -> None:
        self._steady = self._wall = math.inf

    def check(self, steady: float, wall: float) -> Stall | None:
        frozen, passed = steady - self._steady, wall - self._wall
        self._steady, self._wall = steady, wall
        if passed > frozen + self._CLOCK_CORRECTION_S:
            return Stall(steady, passed, slept=True)
        if frozen > self._SHORTEST_S:
            return Stall(steady, frozen, slept=frozen > self._AS_GOOD_AS_SLEEP_S)
        return None
