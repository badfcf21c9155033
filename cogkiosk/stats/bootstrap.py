"""Resampling that gives the same interval for the same answers."""

import numpy as np
from numpy.random import Generator, default_rng

from cogkiosk.stats.likelihood import Array


def resampler() -> Generator:
    return default_rng(0)


def percentile_interval(draws: Array) -> tuple[float, float]:
    low, high = np.percentile(draws, [2.5, 97.5])
    return float(low), float(high)
