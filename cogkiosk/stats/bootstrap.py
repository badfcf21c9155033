"""Resampling that gives the same interval for the same answers."""

import math

import numpy as np
from numpy.random import Generator, default_rng

from cogkiosk.stats.likelihood import Array


def resampler() -> Generator:
    return default_rng(0)


def narrowest_interval(draws: Array) -> tuple[float, float]:
    ordered, held = np.sort(draws), math.ceil(0.95 * len(draws))
    start = int(np.argmin(ordered[held - 1 :] - ordered[: len(ordered) - held + 1]))
    return float(ordered[start]), float(ordered[start + held - 1])


def percentile_interval(draws: Array) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)
