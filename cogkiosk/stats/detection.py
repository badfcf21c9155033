"""Signal detection: d' and the criterion, from four counts."""

import math
from statistics import NormalDist
from typing import NamedTuple

_NORMAL = NormalDist()
Z_95 = _NORMAL.inv_cdf(0.975)


class Sensitivity(NamedTuple):
    d_prime: float
    variance: float
    criterion: float


class Detections(NamedTuple):
    hits: int
    misses: int
    false_alarms: int
    correct_rejections: int

    @property
    def hit_rate(self) -> float | None:
        """With no misses, half of one is assumed, so that d' stays finite."""
        if not self.misses:
            return (self.hits - 0.5) / self.hits if self.hits else None
        return self.hits / (self.hits + self.misses)

    @property
    def false_alarm_rate(self) -> float | None:
        """With no false alarms, half of one is assumed."""
        if not self.false_alarms:
            return 0.5 / self.correct_rejections if self.correct_rejections else None
        return self.false_alarms / (self.false_alarms + self.correct_rejections)

    @property
    def adjusted_rates(self) -> tuple[float, float]:
        """The log-linear rule: half a trial is added to each of the four counts."""
        hits, misses, false_alarms, rejections = (count + 0.5 for count in self)
        return hits / (hits + misses), false_alarms / (false_alarms + rejections)

    def sensitivity(self, hit_rate: float, false_alarm_rate: float) -> Sensitivity:
        """With the variance of Gourevitch and Galanter, by the delta method."""
        z_hit, z_false = _NORMAL.inv_cdf(hit_rate), _NORMAL.inv_cdf(false_alarm_rate)
        sides = (
            (hit_rate, z_hit, self.hits + self.misses),
            (false_alarm_rate, z_false, self.false_alarms + self.correct_rejections),
        )
        variance = sum(p * (1 - p) / (trials * _NORMAL.pdf(z) ** 2) for p, z, trials in sides)
        return Sensitivity(z_hit - z_false, variance, -(z_hit + z_false) / 2)


def normal_interval(value: float, variance: float) -> tuple[float, float, float]:
    margin = Z_95 * math.sqrt(variance)
    return value, value - margin, value + margin
